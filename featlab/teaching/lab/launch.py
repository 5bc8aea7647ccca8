"""Starts JupyterLab in a course folder, at the notebook last used there."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import zmq
from jupyterlab.labapp import LabApp
from jupyterlab_server.workspaces_handler import WorkspacesManager

from featlab.teaching.versions import originals

# Each course folder keeps its own open tabs.
WORKSPACES = Path(".featlab", "workspaces")
# The news prompt, and nbgrader's menus: `featlab mark` needs none of them.
DISTRACTIONS = ["@jupyterlab/apputils-extension:announcements", "@jupyter/nbgrader"]


def opening_notebook(folder: Path) -> str | None:
    """The notebook that was in front; else the one opened last; else the first lesson."""
    try:
        state = WorkspacesManager(str(folder / WORKSPACES)).load("default")["data"]
    except ValueError:
        state = {}
    in_front = state.get("layout-restorer:data", {}).get("main", {}).get("current") or ""
    candidates = [
        in_front.removeprefix("notebook:"),
        *(recent["path"] for recent in state.get("docmanager:recents", {}).get("opened", [])),
        *(f"notebooks/{lesson.name}" for lesson in originals(folder / "notebooks")),
    ]
    return next((p for p in candidates if p.endswith(".ipynb") and (folder / p).is_file()), None)


def _without_distractions(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), *DISTRACTIONS]}


def launch(folder: Path, options: Sequence[str]) -> None:
    """Serve `folder` until JupyterLab is shut down. `options` are JupyterLab's own."""
    ours = {"LabApp.workspaces_dir": str(folder / WORKSPACES)}
    if notebook := opening_notebook(folder):
        ours["LabApp.default_url"] = f"/lab/tree/{quote(notebook)}"
    if zmq.has("curve"):
        # Otherwise, on a shared machine, other users could read what a kernel prints.
        ours["MappingKernelManager.transport_encryption"] = "auto"
    # JupyterLab refuses a setting that is given twice, and the reader's own should win.
    added = [f"--{name}={value}" for name, value in ours.items() if name not in " ".join(options)]
    os.chdir(folder)
    LabApp.serverapp_config |= {
        "root_dir": str(folder),
        "tornado_settings": {"page_config_hook": _without_distractions},
    }
    LabApp.launch_instance([*options, *added])
