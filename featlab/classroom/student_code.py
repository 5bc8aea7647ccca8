"""Calls a student's function, and says in their own lines what went wrong."""

import copy
import inspect
import linecache
import site
import sys
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from featlab.classroom.meaning import settled


@cache
def is_students(filename: str) -> bool:
    """Whether code is from a cell or a file of the reader's, and not from a library."""
    libraries = [
        Path(__file__).parents[1],
        Path(sysconfig.get_path("stdlib")),
        Path(site.getusersitepackages()),
    ]
    path = Path(filename)
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not (installed or any(map(path.is_relative_to, libraries)))


def quote_line(frame: FrameType, number: int | None = None) -> str:
    """A line of the student's, as a line of a message. Empty if it is a library's."""
    code, number = frame.f_code, number or frame.f_lineno
    text = linecache.getline(code.co_filename, number).strip()
    if not (text and is_students(code.co_filename)):
        return ""
    return f"\nIn {code.co_name}, line {number}: {text}"


def describe_error(error: BaseException) -> str:
    """The error, and the last few of the student's lines that led to it."""
    lines = dict.fromkeys(quote_line(*place) for place in traceback.walk_tb(error.__traceback__))
    return f"{type(error).__name__}: {error}" + "".join([line for line in lines if line][-3:])


@dataclass
class Call:
    """What came of one call. `result` is the exception, if it raised one.

    `return_line` and `clues` are lines to add to a message, should the result be wrong.
    """

    result: Any
    changed_input: bool = False
    return_line: str = ""
    clues: str = ""

    @property
    def failed(self) -> bool:
        return isinstance(self.result, Exception)


def _differs(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return before.tobytes() != after.tobytes()
    return isinstance(before, list) and repr(before) != repr(after)


def call(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    watch: Callable[[FrameType], None] | None = None,
    *,
    on_copies: bool = True,
) -> Call:
    """Call the function. `watch` sees the frame of each function that is entered.

    A function that returns nothing and updates one argument in place has that as its result.
    One that is not written yet raises NotImplementedError.
    """
    copies = [copy.deepcopy(argument) for argument in arguments]
    given, kept = (copies, arguments) if on_copies else (arguments, copies)
    own_code = getattr(inspect.unwrap(function), "__code__", None)
    own_frames: list[FrameType] = []

    def entered(frame: FrameType, *_: Any) -> None:
        if frame.f_code is own_code and not own_frames:
            own_frames.append(frame)
        if watch:
            watch(frame)

    previous = sys.gettrace()
    with warnings.catch_warnings(record=True, action="always") as warned:
        sys.settrace(entered)
        try:
            result = settled(function(*given))
        except NotImplementedError:
            raise
        except Exception as error:
            result = error
        finally:
            sys.settrace(previous)
    if result is ...:
        raise NotImplementedError
    changed = [new for old, new in zip(kept, given, strict=True) if _differs(old, new)]
    overflows = (
        f"\nNumPy warned of an overflow in line {w.lineno}: {text}"
        for w in warned
        if "overflow" in str(w.message) and is_students(w.filename)
        if (text := linecache.getline(w.filename, w.lineno).strip())
    )
    clues = next(overflows, "")
    if result is None and len(changed) == 1:
        result = changed[0]
        clues += (
            "\nIt gives None, so its changed input was taken as the result. Is a `return` missing?"
        )
    # A frame that has ended still knows its last line.
    return Call(result, bool(changed), "".join(map(quote_line, own_frames)), clues)
