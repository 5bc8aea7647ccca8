"""A forward-chaining engine. It knows nothing of images: a database gives words their meaning."""

import re
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple, Protocol

from featlab.validation import as_choice

# When several rules apply, the work in hand is finished before attention moves on.
KINDS = ("knowledge", "focus", "strategy")
_VARIABLE = re.compile(r"\?\w+")
_NOT = re.compile(r"\bnot ")

type Bindings = dict[str, Any]


def _tidied(sentence: str) -> str:
    """With single spaces, and the spelling that the vocabulary uses."""
    return " ".join(sentence.replace("analyzed", "analysed").split())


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
            object.__setattr__(self, part, tuple(map(_tidied, sentences)))

    def __repr__(self) -> str:
        heading = f"{self.name} ({self.kind}{', ours' * self.ours})"
        when, then = ("\n  and  ".join(sentences) for sentences in (self.when, self.then))
        return f"{heading}\n  if   {when}\n  then {then}"


class Vocabulary(NamedTuple):
    """Sentences, with ? for each variable, and the functions of those variables that they mean.

    A test is true or false. A finder lists the values of its last variable that make it true.
    `evidence` gives, for some of the tests, the numbers behind the answer.
    """

    tests: Mapping[str, Callable[..., bool]]
    finders: Mapping[str, Callable[..., Iterable[Any]]]
    actions: Mapping[str, Callable[..., object]]
    evidence: Mapping[str, Callable[..., str]]


class Database(Protocol):
    vocabulary: Vocabulary
    stopped: bool

    def state(self) -> Hashable:
        """A value that changes whenever an action changes anything."""


class Firing(NamedTuple):
    """A rule that fired, what its variables stood for, and the evidence for each condition."""

    rule: Rule
    bindings: Bindings
    evidence: tuple[str, ...]

    def __str__(self) -> str:
        facts = (f" ({fact})" if fact else "" for fact in self.evidence)
        when = [self._filled(s) + fact for s, fact in zip(self.rule.when, facts, strict=True)]
        then = [self._filled(sentence) for sentence in self.rule.then]
        return repr(Rule(self.rule.name, self.rule.kind, when, then, self.rule.ours))

    def _filled(self, sentence: str) -> str:
        return _VARIABLE.sub(lambda variable: f"#{self.bindings[variable[0]]}", sentence)


class Clause(NamedTuple):
    """A sentence made ready to run. `finds` is the variable that it gives a value to, if any."""

    phrase: str
    meaning: Callable[..., Any]
    variables: Sequence[str]
    wanted: bool = True
    finds: str = ""

    def ask(self, bindings: Bindings) -> Any:
        return self.meaning(*[bindings[variable] for variable in self.variables])


def _look_up(
    phrase: str, words: Mapping[str, Callable[..., Any]], rule: Rule
) -> Callable[..., Any]:
    if phrase not in words:
        nearest = get_close_matches(phrase, words, n=1, cutoff=0)[0]
        raise ValueError(
            f"{rule.name} says '{phrase}', which is not in the vocabulary for that part of a rule. "
            f"The nearest is '{nearest}', where each ? stands for a variable such as ?x."
        )
    return words[phrase]


def _as_test(finder: Callable[..., Iterable[Any]]) -> Callable[..., bool]:
    return lambda *values: values[-1] in finder(*values[:-1])


def _without_not(sentence: str, phrases: Container[str]) -> tuple[str, bool]:
    """The phrase to look up, and the answer wanted of it. A phrase may have a "not" of its own."""
    phrase, wanted = _VARIABLE.sub("?", sentence), True
    while phrase not in phrases and _NOT.search(phrase) and not phrase.startswith("no "):
        phrase, wanted = _NOT.sub("", phrase, count=1), not wanted
    return phrase, wanted


def _compile(rule: Rule, words: Vocabulary) -> tuple[list[Clause], list[Clause]]:
    known: set[str] = set()

    def require_known(variables: Sequence[str], sentence: str) -> None:
        for variable in variables:
            if variable not in known:
                raise ValueError(
                    f"{rule.name} says '{sentence}' before any condition has found {variable}. "
                    f"First find it with one of these: {'; '.join(words.finders)}."
                )

    conditions, actions, questions = [], [], {**words.tests, **words.finders}
    for sentence in rule.when:
        phrase, wanted = _without_not(sentence, questions)
        meaning = _look_up(phrase, questions, rule)
        variables, finds = _VARIABLE.findall(sentence), ""
        if phrase in words.finders:
            if wanted and variables[-1] not in known:
                finds = variables.pop()
            else:
                meaning = _as_test(meaning)
        require_known(variables, sentence)
        known.add(finds)
        conditions.append(Clause(phrase, meaning, variables, wanted, finds))
    for sentence in rule.then:
        phrase, variables = _VARIABLE.sub("?", sentence), _VARIABLE.findall(sentence)
        actions.append(Clause(phrase, _look_up(phrase, words.actions, rule), variables))
        require_known(variables, sentence)
    return conditions, actions


def matches(conditions: list[Clause], bindings: Bindings) -> Iterator[Bindings]:
    """Every way to give the variables values so that all the conditions hold."""
    for index, condition in enumerate(conditions):
        answer = condition.ask(bindings)
        if condition.finds:
            for value in answer:
                yield from matches(conditions[index + 1 :], {**bindings, condition.finds: value})
            return
        if bool(answer) != condition.wanted:
            return
    yield bindings


type Program = list[tuple[Rule, list[Clause], list[Clause]]]


def _evidence(conditions: list[Clause], bindings: Bindings, words: Vocabulary) -> tuple[str, ...]:
    return tuple(
        words.evidence[c.phrase](*map(bindings.get, c.variables))
        if c.phrase in words.evidence
        else ""
        for c in conditions
    )


def fire_one(program: Program, database: Database) -> Firing | None:
    """Fire the first rule whose conditions hold and whose actions change something."""
    before = database.state()
    for rule, conditions, actions in program:
        for bindings in matches(conditions, {}):
            evidence = _evidence(conditions, bindings, database.vocabulary)
            for action in actions:
                action.ask(bindings)
            if database.state() != before:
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
    rules.sort(key=lambda rule: KINDS.index(rule.kind))
    program = [(rule, *_compile(rule, database.vocabulary)) for rule in rules]
    seen = set()
    while not database.stopped and database.state() not in seen:
        seen.add(database.state())
        if firing := fire_one(program, database):
            yield firing
