"""Runs a student's cells in a kernel that may hang, crash or flood, and outlasts all three."""

import os
import subprocess
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty
from threading import Event
from typing import Any, TypeVar

import psutil
from joblib import cpu_count
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

MAX_MEMORY = 2 * 2**30
_MAX_TEXT = 2000
START_SECONDS = 120
_INTERRUPT_SECONDS = 2
_SETTINGS = {
    "NBGRADER_EXECUTION": "autograde",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # A forgotten `%pip install` should not change the Python that does the marking.
    "PIP_NO_INDEX": "1",
}


@dataclass
class Outcome:
    """What a cell gave. `status` and `verdict` are those of the last check that it showed."""

    status: str = ""
    verdict: str = ""
    value: str = ""
    error: str = ""
    stopped: bool = False

    def record(self, kind: str, content: dict[str, Any]) -> None:
        text = str(content.get("data", {}).get("text/plain", ""))[:_MAX_TEXT]
        if kind == "display_data" and "featlab" in content["metadata"]:
            self.status, self.verdict = content["metadata"]["featlab"]["status"], text
        elif kind == "execute_result":
            self.value = text
        elif kind == "error":
            # Never the traceback, which may quote the check's own solution.
            self.error = f"{content['ename']}: {content['evalue']}"[:_MAX_TEXT]


class Kernel:
    """This Python, working in `folder`. After a crash it starts again and redoes the good cells."""

    def __init__(self, folder: Path, cancelled: Event) -> None:
        self._folder, self._cancelled = folder, cancelled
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

    def _start(self, tries: int = 3) -> None:
        # With no folders to look in, the only kernel is that of the running Python.
        self._manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self._manager.start_kernel(
            cwd=str(self._folder),
            env=os.environ | _SETTINGS | {"IPYTHONDIR": str(self._folder / ".ipython")},
            extra_arguments=["--HistoryManager.enabled=False"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._process = psutil.Process(self._manager.provisioner.pid)  # type: ignore[union-attr]
        self._client, self._running = self._manager.client(), True
        self._client.start_channels()
        try:
            self._client.wait_for_ready(START_SECONDS)
        except RuntimeError:
            # Another kernel may take a port between its being chosen and its being opened.
            self.close()
            if tries == 1:
                raise
            self._start(tries - 1)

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
            self._client.stop_channels()
            self._manager.shutdown_kernel(now=True)

    def _try(self, code: str, seconds: float) -> Outcome:
        request = self._client.execute(code, allow_stdin=False, stop_on_error=False)
        outcome = Outcome()
        try:
            if self._finishes(request, outcome, seconds):
                return outcome
            self._manager.interrupt_kernel()
            if not self._finishes(request, outcome, _INTERRUPT_SECONDS):
                self.close()
            reason = f"it was still running after {seconds:g} s. Is there an endless loop?"
        except ChildProcessError as error:
            self.close()
            reason = str(error)
        return Outcome(error=f"Stopped: {reason}", stopped=True)

    def _finishes(self, request: str, outcome: Outcome, seconds: float) -> bool:
        """Record the cell's output until it ends or the time is up."""
        deadline, next_look = time.monotonic() + seconds, time.monotonic() + 0.2
        while (now := time.monotonic()) < deadline:
            if self._cancelled.is_set():
                raise KeyboardInterrupt
            if now > next_look:
                next_look = now + 0.2
                if not self._manager.is_alive():
                    raise ChildProcessError("it ended or crashed Python.")
                if self._memory() > MAX_MEMORY:
                    raise ChildProcessError(f"it took over {MAX_MEMORY >> 30} GB of memory.")
            with suppress(Empty):
                message = self._client.get_iopub_msg(timeout=0.2)
                if message["parent_header"].get("msg_id") == request:
                    outcome.record(message["msg_type"], message["content"])
                    if message["content"].get("execution_state") == "idle":
                        self._notice_exit(request)
                        return True
        return False

    def _notice_exit(self, request: str) -> None:
        """After `exit()` the kernel lives a moment longer, and the next cell would get the blame."""
        with suppress(Empty):
            reply = self._client.get_shell_msg(timeout=_INTERRUPT_SECONDS)
            while reply["parent_header"].get("msg_id") != request:
                reply = self._client.get_shell_msg(timeout=_INTERRUPT_SECONDS)
            if any(p["source"] == "ask_exit" for p in reply["content"].get("payload", ())):
                raise ChildProcessError("it called exit().")


def side_by_side(
    work: Callable[[_Job, Event], _Result], jobs: Sequence[_Job], workers: int | None = None
) -> Generator[_Result, None, None]:
    """Each job's result in order, with a kernel to a core. Ctrl+C ends the kernels too."""
    cancelled = Event()
    room = max(1, psutil.virtual_memory().total // (2 * MAX_MEMORY))
    pool = ThreadPoolExecutor(workers or min(cpu_count(), room))
    try:
        for future in [pool.submit(work, job, cancelled) for job in jobs]:
            # Windows does not deliver Ctrl+C during a wait that has no end.
            while not future.done():
                wait([future], timeout=0.2)
            yield future.result()
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
