"""The process in which a notebook's cells run: IPython, answering over a pipe."""

import _thread
import json
import multiprocessing
import os
import sys
from dataclasses import asdict, dataclass
from multiprocessing.connection import Connection
from threading import Timer
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

_MAX_TEXT = 2000


@dataclass
class Outcome:
    """What a cell gave. `status` and `verdict` are those of the last check that it showed."""

    status: str = ""
    verdict: str = ""
    value: str = ""
    error: str = ""
    stopped: bool = False


class _Verdicts(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **__: Any) -> None:
        if status := (metadata or {}).get("featlab", {}).get("status"):
            outcome = _Shell.instance().outcome
            outcome.status, outcome.verdict = status, data.get("text/plain", "")[:_MAX_TEXT]


class _Values(DisplayHook):
    def compute_format_data(self, result: Any) -> tuple[dict[str, str], dict[str, str]]:
        # Nobody sees a cell's value, so no picture is drawn. A check's value is its credit.
        return {}, {}


class _Shell(InteractiveShell):
    outcome = Outcome()

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` asks for this."""

    def ask_exit(self) -> None:
        raise SystemExit("It called exit().")

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """A traceback is slow to make, and may quote the check's own solution."""

    def answer(self, code: str, seconds: float) -> Outcome:
        self.outcome = outcome = Outcome()

        def interrupt() -> None:
            outcome.stopped = True
            _thread.interrupt_main()

        timer = Timer(seconds, interrupt)
        timer.start()
        result = self.run_cell(code, store_history=True)
        timer.cancel()
        if (error := result.error_before_exec or result.error_in_exec) is not None:
            outcome.error = f"{type(error).__name__}: {error}"[:_MAX_TEXT]
        elif isinstance(result.result, float | int):
            outcome.value = f"{result.result:.4f}" if abs(result.result) <= 1 else ""
        return outcome


def serve(pipe: Connection, folder: str, environment: dict[str, str]) -> None:
    """Run each cell that arrives, in `folder`, and send back its outcome."""
    if sys.platform != "win32":
        # Ctrl+C is for the marker, which then ends this process.
        os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")
    # As in a notebook, modules beside it can be imported, and none beside the teacher.
    sys.path[:] = ["", *(entry for entry in sys.path if entry != os.getcwd())]  # noqa: PTH109
    sys.argv[1:] = []
    multiprocessing.set_start_method(None, force=True)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    shell = _Shell.instance(
        config=Config(HistoryManager={"enabled": False}),
        display_pub_class=_Verdicts,
        displayhook_class=_Values,
    )
    pipe.send_bytes(b"{}")
    while True:
        code, seconds = json.loads(pipe.recv_bytes())
        pipe.send_bytes(json.dumps(asdict(shell.answer(code, seconds))).encode())
