"""Notices when a student's function has a library do its work."""

import inspect
import os
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, ModuleType
from typing import Any

from featlab.classroom.student_code import is_students, quote_line


class Ban:
    """Functions, classes, modules and packages that must not be reached, even at second hand."""

    def __init__(self, forbidden: Iterable[Any]) -> None:
        self.breach = ""
        # By identity: a student's own function may compile to code that equals the library's.
        self._codes: set[int] = set()
        self._classes: tuple[type, ...] = ()
        self._paths: tuple[str, ...] = ()
        for thing in forbidden:
            if isinstance(thing, ModuleType):
                folders = [folder + os.sep for folder in vars(thing).get("__path__", ())]
                self._paths += tuple(folders or [inspect.getfile(thing)])
            elif isinstance(thing, type):
                self._classes += (thing,)
            elif code := getattr(inspect.unwrap(thing), "__code__", None):
                self._codes.add(id(code))
            else:
                raise TypeError(f"{thing!r} is not written in Python, so it cannot be forbidden.")

    def _covers(self, code: CodeType) -> bool:
        return id(code) in self._codes or code.co_filename.startswith(self._paths)

    def watch(self, frame: FrameType) -> None:
        code = frame.f_code
        is_method = self._classes and code.co_varnames[:1] == ("self",)
        if self._covers(code) or (
            is_method and issubclass(type(frame.f_locals.get("self")), self._classes)
        ):
            # A dataclass's __init__ is generated, and its code does not know its class.
            is_new = is_method and code.co_name == "__init__"
            name = type(frame.f_locals["self"]).__name__ if is_new else code.co_qualname
            self._record(name, frame.f_back)

    def _record(self, name: str, caller: FrameType | None) -> None:
        """Name the function that the student's own line called, which may not be the banned one."""
        if self.breach:
            return
        line = ""
        for frame, _ in traceback.walk_stack(caller):
            filename = frame.f_code.co_filename
            if filename.startswith("<frozen importlib"):
                return  # Loading a module is not using it.
            if frame.f_globals.get("__name__") == quote_line.__module__:
                break
            if is_students(filename):
                line = quote_line(frame)
                break
            if not frame.f_code.co_name.startswith(("<", "_")) and filename != __file__:
                name = frame.f_code.co_qualname
        name = name.removesuffix(".__init__")
        self.breach = f"That calls {name}, which does what you are to write.{line}"

    @contextmanager
    def on_compiled_code(self) -> Iterator[None]:
        """Numba's functions have no frames to watch, so their calls are intercepted."""
        if not (self._codes or self._paths):
            yield
            return
        from numba.core.registry import CPUDispatcher

        run = CPUDispatcher.__call__

        def watched(dispatcher: Any, *args: Any, **kwargs: Any) -> Any:
            if self._covers(code := dispatcher.py_func.__code__):
                self._record(code.co_qualname, inspect.currentframe())
            return run(dispatcher, *args, **kwargs)

        CPUDispatcher.__call__ = watched  # type: ignore[method-assign, assignment]
        try:
            yield
        finally:
            CPUDispatcher.__call__ = run  # type: ignore[method-assign]
