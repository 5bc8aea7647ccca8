"""Which notebooks are open in JupyterLab, where they may have changes that are not yet saved."""

import json
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener


def open_notebooks(folder: Path) -> set[Path]:
    """Asks the user's own servers, as `jupyter server list` finds them, that serve this folder."""
    from jupyter_server.serverapp import list_running_servers

    found = set()
    # An update loses nothing if a server does not answer: JupyterLab then asks before it saves.
    with suppress(OSError, ValueError):
        for server in list_running_servers():
            root = Path(server["root_dir"]).resolve()
            if folder.is_relative_to(root) or root.is_relative_to(folder):
                token = {"Authorization": f"token {server['token']}"}
                request = Request(f"{server['url']}api/sessions", headers=token)
                with (
                    suppress(OSError, ValueError),
                    build_opener(ProxyHandler({})).open(request, timeout=5) as reply,
                ):
                    found |= {root / session["path"] for session in json.load(reply)}
    return found
