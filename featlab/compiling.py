"""Compiling a loop with Numba, whose cache on disk saves time but is never needed."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache


def _try_writing(locator: Any) -> None:
    """Numba tries with tempfile, which on Windows retries a forbidden folder for hours (its issue 8755)."""
    probe = Path(locator.get_cache_path(), f"probe.{os.getpid()}")
    probe.parent.mkdir(parents=True, exist_ok=True)
    probe.touch()
    probe.unlink()


class _Places(CompileResultCacheImpl):
    _locator_classes: list[Any] = [  # noqa: RUF012 (as Numba declares it)
        type(place.__name__, (place,), {"ensure_cache_path": _try_writing})
        for place in CompileResultCacheImpl._locator_classes
    ]


class _OptionalCache(FunctionCache):
    _impl_class = _Places

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        # Unpickling a damaged file can raise anything. Start afresh, so that the next run is quick.
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def kernel[Loop: Callable[..., Any]](loop: Loop, **options: Any) -> Loop:
    """Compile a function at its first call. As in NumPy, dividing by zero gives inf or NaN."""
    compiled: Any = numba.njit(error_model="numpy", nogil=True, **options)(loop)
    # With no folder to write in, Numba raises RuntimeError. The loop is then compiled in each run.
    with suppress(RuntimeError):
        compiled._cache = _OptionalCache(loop)
    return compiled
