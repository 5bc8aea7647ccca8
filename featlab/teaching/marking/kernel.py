"""Runs a student's cells in a process that may hang, crash or flood, and outlasts all three."""

import json
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock
from typing import Any

import psutil
from joblib import cpu_count

from featlab.teaching.marking.shell import Outcome, serve

MAX_MEMORY = 2 * 2**30
START_SECONDS = 120
_INTERRUPT_SECONDS = 2
# A fork server imports the libraries once, and runs nobody's code. Only Linux forks safely.
_START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
_SETTINGS = {
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # A forgotten `%pip install` should not change the Python that does the marking.
    "PIP_NO_INDEX": "1",
}
# multiprocessing keeps its children, and we set their environment, in state that threads share.
_PROCESSES = Lock()


def _launch(pipe: Any, folder: Path, student: str) -> Any:
    context: Any = multiprocessing.get_context(_START_METHOD)
    if _START_METHOD == "forkserver":
        context.set_forkserver_preload(["featlab.teaching.marking.preload"])
    with _PROCESSES:
        ours = dict(os.environ)
        theirs = {"FEATLAB_STUDENT": student, "IPYTHONDIR": str(folder / ".ipython")}
        process = context.Process(target=serve, args=(pipe, str(folder), ours | _SETTINGS | theirs))
        # Libraries read these as they are imported, and none is to come from the current folder.
        os.environ.update(_SETTINGS, PYTHONSAFEPATH="1")
        try:
            process.start()
        finally:
            for name in (*_SETTINGS, "PYTHONSAFEPATH"):
                if name in ours:
                    os.environ[name] = ours[name]
                else:
                    del os.environ[name]
    return process


class Kernel:
    """This Python, working in `folder`. After a crash it starts again and redoes the good cells."""

    def __init__(self, folder: Path, student: str, cancelled: Event) -> None:
        self._folder, self._student, self._cancelled = folder, student, cancelled
        self._done: list[tuple[str, float]] = []
        self._running = False

    def run(self, code: str, seconds: float, *, replay: bool = True) -> Outcome:
        """Run one cell. With `replay`, later cells need it, so it is run again after a crash."""
        while not self._running:
            self._start()
            self._done = [c for c in self._done if self._running and not self._try(*c).stopped]
        outcome = self._try(code, seconds)
        if replay and not outcome.stopped:
            self._done.append((code, seconds))
        return outcome

    def _start(self) -> None:
        self._pipe, other_end = multiprocessing.Pipe()
        with other_end:
            self._child = _launch(other_end, self._folder, self._student)
        self._process, self._running = psutil.Process(self._child.pid), True
        if self._reply(START_SECONDS) is None:
            raise ChildProcessError("Python did not start.")

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self._process, *self._process.children(recursive=True)]
        return []

    def _memory(self) -> int:
        with suppress(psutil.Error):
            return sum(process.memory_info().rss for process in self._family())
        return 0

    def close(self) -> None:
        """End the kernel, and every process that it started."""
        if self._running:
            self._running = False
            for process in self._family():
                with suppress(psutil.Error):
                    process.kill()
            if sys.platform != "win32":
                # Those that a crash has orphaned.
                with suppress(OSError):
                    os.killpg(self._child.pid, signal.SIGKILL)
            self._pipe.close()
            with _PROCESSES:
                self._child.join()
                self._child.close()

    def _try(self, code: str, seconds: float) -> Outcome:
        reason = f"it was still running after {seconds:g} s. Is there an endless loop?"
        try:
            with suppress(ConnectionError):
                self._pipe.send_bytes(json.dumps([code, seconds]).encode())
            outcome = self._reply(seconds + _INTERRUPT_SECONDS)
        except ChildProcessError as error:
            outcome, reason = None, str(error)
        if outcome is None:
            self.close()
        elif not outcome.stopped:
            return outcome
        return Outcome(error=f"Stopped: {reason}", stopped=True)

    def _reply(self, seconds: float) -> Outcome | None:
        """What the kernel sends next, unless the time is up first."""
        deadline = time.monotonic() + seconds
        try:
            while not self._pipe.poll(0.2):
                if self._cancelled.is_set():
                    raise KeyboardInterrupt
                if self._memory() > MAX_MEMORY:
                    raise ChildProcessError(f"it took over {MAX_MEMORY >> 30} GB of memory.")
                if time.monotonic() > deadline:
                    return None
            # JSON, since unpickling would run the student's code here.
            return Outcome(**json.loads(self._pipe.recv_bytes()))
        except EOFError, ConnectionError:
            raise ChildProcessError("it ended or crashed Python.") from None


def side_by_side[Job, Result](
    work: Callable[[Job, Event], Result], jobs: Sequence[Job], workers: int | None = None
) -> Generator[Result]:
    """Each job's result in order, with a kernel to a core. Ctrl+C ends the kernels too."""
    cancelled = Event()
    room = max(1, psutil.virtual_memory().total // (2 * MAX_MEMORY))
    # A kernel holds a few open files, and macOS allows 256 in all.
    pool = ThreadPoolExecutor(min(workers or min(cpu_count(), room), 32))
    try:
        for future in [pool.submit(work, job, cancelled) for job in jobs]:
            # Windows does not deliver Ctrl+C during a wait that has no end.
            while not future.done():
                wait([future], timeout=0.2)
            yield future.result()
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
