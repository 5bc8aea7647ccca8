"""A teacher's further tests, in `hidden/LESSON.py`, which are never handed out.

The module may set two dictionaries, by exercise name: `inputs`, of argument tuples for a function,
and `checks`, of further exercises for the same answer.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from featlab.teaching.marking.answers import Step


def with_hidden_tests(steps: list[Step], checks: Sequence[Step], module: Path) -> Iterator[Step]:
    """The same steps, with the hidden tests in place of these checks, and no other check."""
    call = f"__import__({__name__!r}, fromlist=['']).checker({str(module)!r}, exercise, "
    for step in steps:
        if not step.is_check:
            yield step
        elif any(step is check for check in checks):
            before, _, after = step.code.partition(f"exercise.{step.exercise}.check(")
            yield step._replace(code=f"{before}{call}{step.exercise!r})({after}")


def checker(module: str, exercises: Any, name: str) -> Callable[[Any], float]:
    """In the kernel: what stands in for an exercise's `check`. The lowest credit counts."""
    from IPython.display import display

    from featlab.classroom.exercise import CORRECT

    found: dict[str, Any] = {"__file__": module, "__name__": "hidden"}
    # Not imported, so that the student's code finds it nowhere in sys.modules.
    exec(compile(Path(module).read_bytes(), "hidden", "exec"), found)
    inputs, checks = found.get("inputs", {}), found.get("checks", {})
    if not (inputs or checks):
        raise ValueError("It sets neither `inputs` nor `checks`.")
    if unknown := [key for key in (*inputs, *checks) if not hasattr(exercises, key)]:
        raise ValueError(f"The lesson has no exercise {unknown[0]!r}.")
    tests = [checks[name]] if name in checks else []
    if name in inputs:
        further = copy.copy(getattr(exercises, name))
        if not hasattr(further, "cases"):
            raise ValueError(f"{name} takes no inputs. Give it one of `checks`.")
        cases = [case if isinstance(case, tuple) else (case,) for case in inputs[name]]
        further.cases = lambda: cases
        tests.append(further)

    def check(answer: Any) -> float:
        verdict = min([CORRECT, *(test.verdict(answer) for test in tests)], key=lambda v: v.credit)
        shown = {"text/plain": verdict.message}
        display(shown, raw=True, metadata={"featlab": {"status": verdict.status}})
        return float(verdict.credit)

    return check
