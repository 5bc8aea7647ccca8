"""Exercises that check an answer and say what is probably wrong with it."""

import html
import inspect
import math
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache, partial, wraps
from typing import Any, Literal, NamedTuple

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display

from featlab.classroom.comparison import Comparison, Kind
from featlab.classroom.meaning import WrongForm, as_word, brief, matches, settled
from featlab.classroom.meaning import agree as agree
from featlab.classroom.student_code import Call, call, describe_error
from featlab.validation import Array

type Status = Literal["not attempted", "correct", "not yet"]
_BORDERS = {"not attempted": "#999999", "correct": "#009e73", "not yet": "#e69f00"}


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str = ""
    credit: float = 0.0
    comparison: Comparison | None = field(default=None, compare=False)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        heading = f"{self.status.capitalize()}."
        border = f"border-left: 5px solid {_BORDERS[self.status]}"
        style = f"{border}; padding: 4px 10px; white-space: pre-wrap"
        return {
            "text/plain": f"{heading} {self.message}".strip(),
            "text/html": f'<div style="{style}"><b>{heading}</b> {html.escape(self.message)}</div>',
        }


CORRECT = Verdict("correct", credit=1.0)


class Mistake(NamedTuple):
    """A wrong answer that students really give, and what to tell them."""

    answer: Any
    message: str


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, list | tuple) and answer:
        return all(map(_is_blank, answer))
    return answer is ... or answer is None


class Exercise(ABC):
    """Has a `solution` and known `mistakes`, so that tests can try the check on both."""

    solution: Any
    mistakes: Sequence[Mistake]
    _unanswered = Verdict("not attempted")

    @abstractmethod
    def _judge(self, answer: Any) -> Verdict: ...

    def verdict(self, answer: Any) -> Verdict:
        try:
            return self._unanswered if _is_blank(answer) else self._judge(answer)
        except NotImplementedError:
            return self._unanswered

    def check(self, answer: Any) -> float | None:
        """Show the verdict. While hand-ins are marked, also give the credit, from 0 to 1."""
        verdict = self.verdict(answer)
        display(verdict, metadata={"featlab": {"status": verdict.status}})
        is_marking = os.environ.get("NBGRADER_EXECUTION")
        wants_picture = not is_marking or os.environ.get("FEATLAB_PICTURES")
        if wants_picture and verdict.comparison and (picture := verdict.comparison.picture()):
            display(picture)
        return verdict.credit if is_marking else None


@dataclass
class Value(Exercise):
    """A number, array, string or tuple of them, worked out on paper or in a cell.

    A tuple with `parts`, which names its items, is marked item by item. With `percent`, a number
    from 0 to 1 may also be given as a percentage.
    """

    solution: Any
    mistakes: Sequence[Mistake]
    advice: str
    tolerance: float = 1e-3
    parts: Sequence[str] = ()
    percent: bool = False

    def precision(self) -> str:
        """The sentence that states the precision needed, if the solution has to be rounded."""
        if matches(self.solution, self.solution, lambda a, _: abs(a - a.round(1)) < 1e-9):
            return ""
        places = max(1, math.ceil(-math.log10(self.tolerance or 1e-9)))
        return f"Where you round, keep at least {places} decimal place{'s' * (places > 1)}."

    def _matches(self, given: Any, expected: Any, *, roughly: bool = False) -> bool:
        def close(a: Array, e: Array) -> Any:
            if self.percent and np.isrealobj(a):
                a = np.where((a > 1) & (e > 0) & (e <= 1), a / 100, a)
            near = np.isclose(a, e, 0, self.tolerance, equal_nan=True)
            if roughly:
                for places in 1, 2:
                    near |= (abs(a - a.round(places)) < 1e-9) & (abs(a - e) <= 0.501 * 0.1**places)
            return near

        return matches(given, expected, close)

    def _advice_on(self, answer: Any) -> str:
        for mistake in self.mistakes:
            if self._matches(answer, mistake.answer):
                return mistake.message
        if self.precision() and self._matches(answer, self.solution, roughly=True):
            return f"That is close, but not precise enough. {self.precision()}"
        return self.advice

    def _judge(self, answer: Any) -> Verdict:
        answer = settled(answer)
        if self._matches(answer, self.solution):
            return CORRECT
        advice = self._advice_on(answer)
        given = np.asarray(answer).tolist() if hasattr(answer, "__array__") else answer
        if not (isinstance(given, tuple | list) and len(given) == len(self.parts) > 0):
            wanted = f" Give ({', '.join(self.parts)})." if self.parts else ""
            return Verdict("not yet", f"You gave {brief(answer)}.{wanted} {advice}")
        items = zip(self.parts, given, self.solution, strict=True)
        wrong = {name: item for name, item, expected in items if not self._matches(item, expected)}
        task = "Still to answer:" if _is_blank(list(wrong.values())) else "Look again at"
        return Verdict(
            "not yet", f"{task} {', '.join(wrong)}. {advice}", 1 - len(wrong) / len(self.parts)
        )


def _explain_bare_letter(cell: Any) -> None:
    """`letter = c` fails in the student's own cell, where no check can speak."""
    error = cell.error_in_exec
    if isinstance(error, NameError) and len(letter := error.name or "") == 1:
        line = re.search(rf"^(\w+) *= *\(?{letter}\)? *(#.*)?$", cell.info.raw_cell, re.M)
        if line:
            advice = f'If you mean the letter, it needs quotes: {line[1]} = "{letter}".'
            display(Verdict("not yet", advice))


@cache
def _watch_for_bare_letters() -> None:
    if shell := get_ipython():
        shell.events.register("post_run_cell", _explain_bare_letter)


class Choice(Exercise):
    """A lettered question. `replies` says of each letter why it is right or wrong."""

    def __init__(self, solution: str, replies: Mapping[str, str]) -> None:
        self.solution, self._replies = solution, replies
        self.mistakes = [Mistake(*reply) for reply in replies.items() if reply[0] != solution]
        letters = ", ".join(f'"{letter}"' for letter in replies)
        self._unanswered = Verdict("not attempted", f"Answer with one letter in quotes: {letters}.")
        _watch_for_bare_letters()

    def _judge(self, answer: Any) -> Verdict:
        if isinstance(answer, list | tuple | set) and len(answer) == 1:
            (answer,) = answer
        word = re.sub("^(option|answer):? ", "", as_word(answer)).strip(" ()[].*")
        # The letter may be followed by the option's words, but not by a second letter.
        if not re.search(r"\b(or|and) \(?\w\b[.)]?$|[.):] \(?\w$", word):
            word = re.sub(r"^(\w)[.):] .*", r"\1", word)
        letter = next((letter for letter in self._replies if as_word(letter) == word), None)
        if letter == self.solution:
            return replace(CORRECT, message=self._replies[self.solution])
        if letter:
            return Verdict("not yet", self._replies[letter])
        why = "" if isinstance(answer, str) else " Without quotes, a letter names a variable."
        return Verdict("not yet", f"You gave {brief(answer)}. {self._unanswered.message}{why}")


_compared: ContextVar[list[Comparison]] = ContextVar("compared")


def compare(yours: Any, expected: Any, kind: Kind, over: Any = None) -> None:
    """In an objection: show these two under the verdict. The last pair given is the one shown."""
    _compared.get([]).append(Comparison(yours, expected, kind, over))


@dataclass
class Judged(Exercise):
    """An open task with many right answers. `objection` says what is wrong with one, or None."""

    objection: Callable[[Any], str | None]
    solution: Any
    mistakes: Sequence[Mistake]

    def _judge(self, answer: Any) -> Verdict:
        compared: list[Comparison] = []
        token = _compared.set(compared)
        try:
            objection = self._objection_to(answer)
        finally:
            _compared.reset(token)
        verdict = Verdict("not yet", objection) if objection else CORRECT
        return replace(verdict, comparison=compared[-1] if compared else None)

    def _objection_to(self, answer: Any) -> str | None:
        last: Call | None = None

        @wraps(answer, updated=())
        def watched(*arguments: Any, **named: Any) -> Any:
            nonlocal last
            last = call(partial(answer, **named) if named else answer, arguments, on_copies=False)
            if last.failed:
                raise last.result
            return last.result

        is_function = inspect.isfunction(answer) or isinstance(answer, partial)
        if inspect.isfunction(self.solution) and not callable(answer):
            return "Pass the function itself, without calling it."
        try:
            objection = self.objection(watched if is_function else answer)
        except NotImplementedError:
            raise
        except Exception as error:
            if last and last.failed:
                return f"Your function raised {_below(watched, error)}{last.clues}"
            if isinstance(error, WrongForm):
                objection = str(error)
            elif last:
                objection = (
                    f"Your function gave {brief(last.result)}, which the check cannot use "
                    f"({type(error).__name__}: {error})."
                )
            else:
                return f"Trying your answer raised {_below(self.objection, error)}"
            objection += last.return_line if last else ""
        if not (objection and last):
            return objection
        if last.result is None:
            return f"Your function gives None: is a `return` missing?{last.return_line}"
        return objection + last.clues


def _below(function: Callable[..., Any], error: Exception) -> str:
    """Describe the error from this function's call onwards: the lines above are the teacher's."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code is not getattr(function, "__code__", None):
        trace = trace.tb_next
    return describe_error(error.with_traceback(trace.tb_next) if trace else error)
