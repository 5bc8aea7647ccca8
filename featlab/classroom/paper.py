"""Paper exercises, in which every student can have numbers of their own."""

import re
import secrets
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from IPython.display import display

from featlab.classroom.exercise import Exercise, Mistake, Value, Verdict
from featlab.classroom.student import Dice, MissingId, normalize_id, student_id

_MOST_DRAWS = 2000


class _Unsuitable(Exception):
    pass


def require(condition: Any) -> None:
    """In a paper exercise's `problem` or `draw`: unless this holds, draw other numbers."""
    if not condition:
        raise _Unsuitable


class Problem(NamedTuple):
    question: str
    exercise: Exercise

    def is_sound(self) -> bool:
        """Whether each known mistake is told from the solution and from the other mistakes."""
        verdicts = ((self.exercise.verdict(m.answer), m.message) for m in self.exercise.mistakes)
        return all(v.status == "not yet" and message in v.message for v, message in verdicts)

    def show(self, footnote: str) -> None:
        precision = self.exercise.precision() if isinstance(self.exercise, Value) else ""
        text = "\n\n".join(filter(None, [self.question.strip(), precision, f"*{footnote}*"]))
        display({"text/markdown": text, "text/plain": text}, raw=True)


class Paper(Exercise):
    """`problem(*numbers)` gives a question in Markdown and its check, usually a `Value`.

    `numbers` are the standard ones, and `draw(dice)` gives others. `name` seeds the dice, together
    with the student's ID, and ends in the name by which the notebook knows the exercise.
    """

    def __init__(
        self,
        name: str,
        problem: Callable[..., tuple[str, Exercise]],
        numbers: Sequence[Any],
        draw: Callable[[Dice], Sequence[Any]],
    ) -> None:
        self.name, self._problem, self._draw = name, problem, draw
        self._called = f"exercise.{name.rpartition('.')[2]}"
        self._standard = Problem(*problem(*numbers))
        self._practice: Problem | None = None
        self.solution: Any = self._standard.exercise.solution
        self.mistakes: Sequence[Mistake] = self._standard.exercise.mistakes

    def _drawn(self, seed: str) -> Problem:
        dice = Dice(f"{self.name}/{seed}")
        for _ in range(_MOST_DRAWS):
            try:
                problem = Problem(*self._problem(*self._draw(dice)))
            except _Unsuitable:
                continue
            if problem.is_sound() and problem.exercise.verdict(self.solution).status != "correct":
                return problem
        raise RuntimeError(f"None of {_MOST_DRAWS} draws suits {self.name}. Widen its numbers.")

    def for_student(self, student: str) -> Problem:
        """The question and check for this ID, or the standard ones for an empty ID."""
        student = normalize_id(student)
        # A spreadsheet drops the leading zeros of the IDs in a class list.
        return self._drawn(student.lstrip("0")) if student else self._standard

    def ask(self) -> None:
        """Show the question, with the numbers that `check` marks."""
        try:
            student = student_id()
        except MissingId as missing:
            display(Verdict("not attempted", str(missing)))
            return
        escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", student)
        whose = (
            f"These are the numbers for student {escaped}."
            if student
            else "These are the standard numbers. If your class uses student IDs, run this cell "
            "to see your own."
        )
        self.for_student(student).show(f"{whose} For practice, run `{self._called}.another()`.")

    def verdict(self, answer: Any) -> Verdict:
        try:
            student_id()
        except MissingId as missing:
            return Verdict("not attempted", str(missing))
        return super().verdict(answer)

    def _judge(self, answer: Any) -> Verdict:
        student = student_id()
        verdict = self.for_student(student).exercise.verdict(answer)
        if verdict.status == "correct" or not student:
            return verdict
        yours = f"Run {self._called}.ask() to see the numbers for student {student}."
        if self._standard.exercise.verdict(answer).status == "correct":
            return Verdict("not yet", f"That answers the standard numbers, not yours. {yours}")
        return Verdict(verdict.status, f"{verdict.message}\n{yours}", verdict.credit)

    def another(self) -> None:
        """Show the question with new numbers, for practice. `check` is not affected."""
        self._practice = self._drawn(f"practice {secrets.token_hex()}")
        parts = getattr(self._practice.exercise, "parts", ())
        form = f"({', '.join(parts)})" if parts else "answer"
        self._practice.show(
            f"For practice only. In a new cell, run `{self._called}.check_another({form})` "
            "with your own values in the brackets."
        )

    def check_another(self, answer: Any) -> None:
        """Show the verdict on the latest practice question. It earns no marks."""
        display(
            self._practice.exercise.verdict(answer)
            if self._practice
            else Verdict("not attempted", f"Run {self._called}.another() first.")
        )
