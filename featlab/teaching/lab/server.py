"""The Jupyter server extension. Any Jupyter server in featlab's environment loads it."""

import os
import shlex
import sysconfig
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import FileFindHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyter_server.utils import url_path_join

STATIC = Path(__file__).with_name("static")
# Tornado's own limit of 10 MB would drop the connection when a large photo is uploaded.
MAX_UPLOAD_BYTES = 500_000_000


class _PromptConnection(ZMQChannelsWebsocketConnection):
    """Without Nagle's algorithm, which holds a kernel's second message back for 40 ms."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def _load_jupyter_server_extension(server: ServerApp) -> None:
    settings = server.web_app.settings
    settings.setdefault("websocket_max_message_size", MAX_UPLOAD_BYTES)
    if settings["kernel_websocket_connection_class"] is ZMQChannelsWebsocketConnection:
        settings["kernel_websocket_connection_class"] = _PromptConnection
    route = url_path_join(server.base_url, "featlab/static/(.*)")
    files = {"path": str(STATIC), "no_cache_paths": ["/"]}
    server.web_app.add_handlers(".*$", [(route, FileFindHandler, files)])


async def _start_jupyter_server_extension(server: ServerApp) -> None:
    """Put `featlab` on the PATH of terminals and kernels, even if no environment was activated."""
    programs = sysconfig.get_path("scripts")
    if programs not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([programs, *os.get_exec_path()])
    if terminals := server.web_app.settings.get("terminal_manager"):
        shell, *options = terminals.shell_command
        # A server whose output is redirected starts login shells, whose profile may reset PATH.
        # So log in, add to PATH, and then start the shell. (csh takes no option beside -l.)
        if options == ["-l"] and not shell.endswith("csh"):
            then = ["exec", "/bin/sh", "-c", 'PATH="$0:$PATH" exec "$1"', programs, shell]
            terminals.shell_command = [shell, "-l", "-c", shlex.join(then)]
