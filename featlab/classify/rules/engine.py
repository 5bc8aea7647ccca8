"""A forward-chaining engine. It knows nothing of images: a database gives words their meaning."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, NamedTuple, Protocol

from featlab.validation import as_choice

# When several rules apply, the work in hand is finished before attention moves on.
KINDS = ("knowledge", "focus", "strategy")
_VARIABLE = re.compile(r"\?\w+")
_NOT = re.compile(r"^(?!no )(.*?)\bnot ")

Bindings = dict[str, Any]
Program = list[tuple["Rule", list["Clause"], list["Clause"]]]
Meanings = dict[str, Callable[..., Any]]


@dataclass(frozen=True)
class Rule:
    """If every sentence of `when` holds, do those of `then` (lesson 12).

    A word such as ?x is a variable, and "not" reverses a condition. `ours` marks the rules that
    featlab adds to those of the slides.

    >>> Rule("FR9", "focus", when=["?x is active", "?x is not small"], then=["mark ?x analysed"])
    FR9 (focus)
      if   ?x is active
      and  ?x is not small
      then mark ?x analysed
    """

    name: str
    kind: str
    when: Sequence[str]
    then: Sequence[str]
    ours: bool = False

    def __post_init__(self) -> None:
        as_choice(self.kind, "A rule's kind", KINDS)
        for part in ("when", "then"):
            sentences = getattr(self, part)
            listed = isinstance(sentences, list | tuple) and len(sentences) > 0
            if not (listed and all(isinstance(sentence, str) for sentence in sentences)):
                raise TypeError(f"In {self.name}, {part} must be a list of one or more sentences.")
            tidied = (" ".join(s.replace("analyzed", "analysed").split()) for s in sentences)
            object.__setattr__(self, part, tuple(tidied))

    def __repr__(self) -> str:
        heading = f"{self.name} ({self.kind}{', ours' * self.ours})"
        when, then = ("\n  and  ".join(sentences) for sentences in (self.when, self.then))
        return f"{heading}\n  if   {when}\n  then {then}"


class Database(Protocol):
    """Its vocabulary: sentences, with ? for each variable, and the functions that they mean.

    A test is true or false. A finder lists the values of its last variable that make it true.
    `evidence` gives, for some of the tests, the numbers behind the answer.
    """

    tests: Meanings
    finders: Meanings
    actions: Meanings
    evidence: Meanings
    state: Any  # Changes whenever an action changes anything, and says if the run has `stopped`.


class Firing(NamedTuple):
    """A rule that fired, what its variables stood for, and the evidence for each condition."""

    rule: Rule
    bindings: Bindings
    evidence: tuple[str, ...]

    def __str__(self) -> str:
        facts = zip(self.rule.when, self.evidence, strict=True)
        rule = replace(self.rule, when=[f"{s} ({fact})" if fact else s for s, fact in facts])
        heading, _, body = repr(rule).partition("\n")
        return heading + "\n" + _VARIABLE.sub(lambda name: f"#{self.bindings[name[0]]}", body)


class Clause(NamedTuple):
    """A sentence made ready to run. `finds` is the variable that it gives a value to, if any."""

    meaning: Callable[..., Any]
    evidence: Callable[..., str]
    variables: list[str]
    wanted: bool
    finds: str

    def values(self, bindings: Bindings) -> list[Any]:
        return [bindings[variable] for variable in self.variables]


def _clause(sentence: str, words: Meanings, known: set[str], name: str, db: Database) -> Clause:
    """Look up a sentence of the rule called `name`, and add what it finds to the `known` variables."""
    phrase, variables, wanted = _VARIABLE.sub("?", sentence), _VARIABLE.findall(sentence), True
    # A phrase may have a "not" of its own, and only a condition can be reversed.
    while phrase not in words and words is not db.actions and _NOT.match(phrase):
        phrase, wanted = _NOT.sub(r"\1", phrase, count=1), not wanted
    if phrase not in words:
        nearest = get_close_matches(phrase, words, n=1, cutoff=0)[0]
        raise ValueError(
            f"{name} says '{phrase}', which is not in the vocabulary for that part of a rule. "
            f"The nearest is '{nearest}', where each ? stands for a variable such as ?x."
        )
    is_finder = phrase in db.finders
    finds = variables.pop() if is_finder and wanted and variables[-1] not in known else ""
    if unknown := [variable for variable in variables if variable not in known]:
        raise ValueError(
            f"{name} says '{sentence}' before any condition has found {unknown[0]}. "
            f"First find it with one of these: {'; '.join(db.finders)}."
        )
    known.add(finds)
    ask = words[phrase]
    # A finder with nothing left to find is a test of its last variable.
    meaning = (lambda *values: values[-1] in ask(*values[:-1])) if is_finder and not finds else ask
    return Clause(meaning, db.evidence.get(phrase, lambda *_: ""), variables, wanted, finds)


def matches(conditions: list[Clause], bindings: Bindings) -> Iterator[Bindings]:
    """Every way to give the variables values so that all the conditions hold."""
    for index, condition in enumerate(conditions):
        answer = condition.meaning(*condition.values(bindings))
        if condition.finds:
            for value in answer:
                yield from matches(conditions[index + 1 :], {**bindings, condition.finds: value})
            return
        if bool(answer) != condition.wanted:
            return
    yield bindings


def fire_one(program: Program, database: Database) -> Firing | None:
    """Fire the first rule whose conditions hold and whose actions change something."""
    before = database.state
    for rule, conditions, actions in program:
        for bindings in matches(conditions, {}):
            evidence = tuple(c.evidence(*c.values(bindings)) for c in conditions)
            for action in actions:
                action.meaning(*action.values(bindings))
            if database.state != before:
                return Firing(rule, bindings, evidence)
    return None


def forward_chain(rules: Iterable[Rule], database: Database) -> Iterator[Firing]:
    """Fire rules until one says stop, none applies, or the database is as it was once before.

    Knowledge rules are tried first, then focus rules, then strategy rules; each kind in the order
    given. A database with finitely many states therefore stops any rules at all (lesson 12).
    """
    rules = [rules] if isinstance(rules, Rule) else list(rules)
    if not all(isinstance(rule, Rule) for rule in rules):
        raise TypeError("Give a flat list of rules, such as [*CHEST_RULES, Rule(...)].")
    program, questions = [], database.tests | database.finders
    for rule in sorted(rules, key=lambda rule: KINDS.index(rule.kind)):
        known: set[str] = set()
        when = [_clause(s, questions, known, rule.name, database) for s in rule.when]
        then = [_clause(s, database.actions, known, rule.name, database) for s in rule.then]
        program.append((rule, when, then))
    seen = set()
    while not database.state.stopped and database.state not in seen:
        seen.add(database.state)
        if firing := fire_one(program, database):
            yield firing
