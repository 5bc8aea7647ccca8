"""Exercises whose answer is a function, tried on varied inputs beside a reference."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from featlab.classroom.comparison import Comparison, Kind
from featlab.classroom.exercise import CORRECT, Exercise, Mistake, Verdict
from featlab.classroom.forbidden import Ban
from featlab.classroom.meaning import agree, agree_rounded, brief, matches
from featlab.classroom.student_code import Call, call, describe_error

type Case = tuple[Any, ...]
type Sameness = Callable[[Any, Any], bool]
_CREDIT_FOR_ONE_SLIP = 0.5


def _alike(same: Sameness, result: Any, other: Any) -> bool:
    if isinstance(result, Exception) or isinstance(other, Exception):
        return type(result) is type(other)
    try:
        return bool(same(result, other))
    except Exception:  # A check's own `same` may assume more of the result than it is.
        return False


def _describe(done: Call, expected: Any) -> str:
    """What can be said for sure of one wrong result."""
    result = done.result
    if done.failed:
        return f"It raised {describe_error(result)}"
    if result is None:
        return "It gives None: is a `return` missing?"
    if isinstance(result, np.ndarray) and isinstance(expected, np.ndarray):
        if agree(result.T, expected):
            return "Your result is transposed."
        if result.shape != expected.shape:
            shapes = f"Your result has shape {result.shape}, where {expected.shape} is expected."
            return shapes + done.return_line
    is_8_bit = getattr(result, "dtype", None) in (np.uint8, np.int8)
    if is_8_bit and matches(result, expected, lambda a, e: (a - e) % 256 == 0):
        return f"Your result has wrapped round in {result.dtype}. Use a wider type, such as int."
    return "Work this input by hand, and compare each step with your code."


def _safe_kind(case: Case, expected: Any) -> Kind | None:
    """Only a mask, or an array of the input image's shape, is sure to be a picture."""
    if not (isinstance(expected, np.ndarray) and expected.ndim == 2 and np.isrealobj(expected)):
        return None
    if expected.dtype == bool:
        return "mask"
    return "image" if case and getattr(case[0], "shape", None) == expected.shape else None


@dataclass
class Function(Exercise):
    """`cases()` gives tuples of arguments, the smallest first: the first to fail is shown.

    `forbid` lists the functions, classes or modules that would do the work for the student.
    `starter` is the faulty code that a find-the-bug exercise begins with. Results may be rounded to
    `decimals` places, unless that is None. Their type must be able to hold the number `largest`.
    `picture` says what kind of thing they are, where that is not plain.
    """

    solution: Callable[..., Any]
    cases: Callable[[], Iterable[Case]]
    mistakes: Sequence[Mistake]
    forbid: Sequence[Any]
    starter: Callable[..., Any] | None = None
    same: Sameness = agree
    decimals: int | None = 3
    largest: int = 0
    picture: Kind | None = None

    def _judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            return Verdict("not yet", "Pass the function itself, without calling it.")
        cases, ban = list(self.cases()), Ban(self.forbid)
        with ban.on_compiled_code():
            calls = [call(answer, case, ban.watch) for case in cases]
        if ban.breach:
            return Verdict("not yet", ban.breach)
        results, expected = [done.result for done in calls], self._results(self.solution, cases)
        for error in expected:
            if isinstance(error, Exception):
                raise error

        def first_wrong(same: Sameness) -> int | None:
            pairs = enumerate(zip(results, expected, strict=True))
            return next((index for index, pair in pairs if not _alike(same, *pair)), None)

        # A known mistake is looked for before rounding is allowed, since it may be a small one.
        wrong, diagnosis = first_wrong(self.same), None
        if wrong is not None and not (diagnosis := self._diagnose(cases, results, self.same)):
            wrong = first_wrong(self._nearly)
        if wrong is None:
            shown = self._comparison(cases[-1], results[-1], expected[-1])
            return replace(self._accept(calls), comparison=shown)
        case, done, wanted = cases[wrong], calls[wrong], expected[wrong]
        verdict = (
            diagnosis
            or self._diagnose(cases, results, self._nearly)
            or Verdict("not yet", _slip_of_form(results, expected) or _describe(done, wanted))
        )
        lines = [verdict.message + done.clues, f"Input: {', '.join(map(brief, case))}"]
        lines.append(f"Expected: {brief(wanted)}")
        if not done.failed:
            lines.append(f"Yours: {brief(done.result)}")
        elif (error := _describe(done, wanted)) != verdict.message:
            lines.append(error)
        is_attempt = verdict.status != "not attempted"
        shown = self._comparison(case, done.result, wanted) if is_attempt else None
        return replace(verdict, message="\n".join(lines), comparison=shown)

    @staticmethod
    def _results(function: Callable[..., Any], cases: list[Case]) -> list[Any]:
        return [call(function, case).result for case in cases]

    def _nearly(self, result: Any, other: Any) -> bool:
        if self.decimals is not None and agree_rounded(result, other, self.decimals):
            return True
        return self.same(result, other)

    def _accept(self, calls: list[Call]) -> Verdict:
        """The verdict on results that are all right."""
        for done in calls:
            dtype = getattr(done.result, "dtype", None)
            is_integer = isinstance(dtype, np.dtype) and dtype.kind in "iu"
            if is_integer and (most := np.iinfo(done.result.dtype).max) < self.largest:
                return Verdict(
                    "not yet",
                    f"The results are right on these small inputs, but {dtype} stops at {most:,}, "
                    "and on a real image it would overflow. Use a wider type, such as int.",
                    _CREDIT_FOR_ONE_SLIP,
                )
        if any(done.changed_input for done in calls):
            return replace(CORRECT, message="It changes its input, so callers must pass a copy.")
        return CORRECT

    def _comparison(self, case: Case, result: Any, expected: Any) -> Comparison | None:
        kind = self.picture or _safe_kind(case, expected)
        if not kind or result is None or isinstance(result, Exception):
            return None
        return Comparison(result, expected, kind)

    def _diagnose(self, cases: list[Case], results: list[Any], same: Sameness) -> Verdict | None:
        """Name the known mistake that behaves like the answer on every case."""

        def behaves_like(function: Callable[..., Any]) -> bool:
            outcomes = (call(function, case).result for case in cases)
            if all(isinstance(result, Exception) for result in results):
                # A typing error can have the type of a known mistake's error, but not its words.
                return list(map(repr, results)) == list(map(repr, outcomes))
            return all(map(partial(_alike, same), results, outcomes, strict=True))

        if self.starter and behaves_like(self.starter):
            return Verdict("not attempted", "The bug is still there.")
        # Mending the starter's bug halfway, or not at all, earns nothing.
        credit = 0.0 if self.starter else _CREDIT_FOR_ONE_SLIP
        known = (m.message for m in self.mistakes if behaves_like(m.answer))
        return next((Verdict("not yet", message, credit) for message in known), None)


def _slip_of_form(results: list[Any], expected: list[Any]) -> str:
    """What is wrong with results that would all be right in another unit or precision."""
    pairs = list(zip(results, expected, strict=True))
    if all(matches(*pair, lambda a, e: np.isclose(a / 100, e, 1e-3)) for pair in pairs):
        return "Every result is 100 times too large. Give a fraction, not a percentage."
    if all(agree_rounded(*pair, decimals=1) for pair in pairs):
        return "Every result is close, but not precise enough. Do not round."
    return ""
