"""Runs a lesson or a solution, and stores it in the form that is committed."""

import os
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode, from_dict

from featlab.teaching.exercises import add_grading_metadata
from featlab.teaching.notebook_files import drop_widgets, name_cells, parse_notebook, write_notebook

_KERNEL = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_STYLES = "@deathbeds/jupyterlab-fonts"


def _drop_computed_slides(notebook: NotebookNode) -> None:
    """Format 1 stored computed slide breaks with their styles. They would pass for the author's."""
    if ".featlab-explorer" in str(notebook.metadata.get(_STYLES)):
        del notebook.metadata[_STYLES]
        for cell in notebook.cells:
            if cell.metadata.get("slideshow", {}).get("slide_type") in ("slide", "fragment"):
                del cell.metadata["slideshow"]


def refresh(path: Path) -> None:
    saved = path.read_bytes()
    notebook = parse_notebook(saved, path)
    name_cells(notebook)
    notebook.metadata.update(_KERNEL)
    client = NotebookClient(
        notebook,
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": path.parent}},
    )
    try:
        # What is stored has the standard numbers, whoever's ID the folder holds.
        client.execute(env=os.environ | {"FEATLAB_STUDENT": ""})
    except (CellExecutionError, DeadKernelError) as error:
        raise ValueError(f"{path} is unchanged, because a cell failed.\n{error}") from None
    # The kernel has noted its Python's version, which would make a difference in git.
    notebook.metadata.update(from_dict(_KERNEL))
    drop_widgets(notebook)
    _drop_computed_slides(notebook)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    if path.resolve().parent.name == "solutions":
        add_grading_metadata(notebook)
    if path.read_bytes() != saved:
        raise ValueError(f"{path} was saved while it ran, and is left as saved. Refresh it again.")
    write_notebook(notebook, path)
