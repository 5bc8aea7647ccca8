"""Runs a lesson or a solution, and stores it in the form that is committed."""

import hashlib
from collections import Counter
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode, from_dict

from featlab.teaching.exercises import add_grading_metadata
from featlab.teaching.notebook_files import read_notebook, write_notebook
from featlab.teaching.slides import add_slides

_KERNEL = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def _name_cells(notebook: NotebookNode) -> None:
    """Ids that come from the text, so that an unchanged cell makes no difference in git."""
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]}{cell.source}".encode()).hexdigest()[:10]
        cell.metadata.pop("execution", None)


def refresh(path: Path) -> None:
    notebook = read_notebook(path)
    notebook.nbformat_minor = 5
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
        client.execute()
    except (CellExecutionError, DeadKernelError) as error:
        raise ValueError(f"{path} is unchanged, because a cell failed.\n{error}") from None
    notebook.metadata = from_dict(_KERNEL)
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            # With no widget to look for, JupyterLab shows the explorer's still picture.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    _name_cells(notebook)
    if path.resolve().parent.name == "solutions":
        add_grading_metadata(notebook)
    else:
        add_slides(notebook)
    write_notebook(notebook, path)
