"""Cuts a lesson into slides for jupyterlab-deck, and styles them to fill any screen alike."""

import base64
import io
import re
from math import ceil

from nbformat import NotebookNode, from_dict
from PIL import Image

# Heights are estimates, in pixels of a 1280×720 screen.
SLIDE_HEIGHT = 680
_PROSE_LINE, _CODE_LINE, _LETTERS_IN_A_LINE = 27, 19.5, 118
_PICTURE_WIDTH, _TALLEST_PICTURE, _CONTROLS = 1100, 420, 110

_WHILE_PRESENTING = {
    "": {
        "--jp-content-font-size1": "2.5vh",
        "--jp-content-line-height": "1.5",
        "--jp-code-font-size": "2.05vh",
    },
    ".jp-Notebook": {"background": "var(--jp-layout-color0)"},
    # Hidden cells, and the room that JupyterLab leaves under the last one, would scroll the slide away.
    ".jp-Cell:not(.jp-deck-mod-onscreen), .jp-Notebook-footer, .jp-WindowedPanel-outer::after": {
        "display": "none !important"
    },
    ".jp-Cell": {"content-visibility": "visible !important", "margin-block": "0.6vh"},
    ".jp-RenderedMarkdown pre, .jp-RenderedMarkdown pre code": {
        "font-size": "2.05vh",
        "line-height": "1.3",
        "margin": "0",
    },
    ".jp-WindowedPanel-outer": {"height": "auto", "max-height": "100vh", "padding": "0"},
    ".jp-Collapser, .jp-InputPrompt, .jp-OutputPrompt, .jp-OutputArea-promptOverlay": {
        "display": "none"
    },
    ".jp-Cell:has(.featlab-explorer) .jp-Cell-inputWrapper": {"display": "none"},
    ".jp-RenderedHTMLCommon h1": {"font-size": "5vh"},
    ".jp-RenderedHTMLCommon h2": {"font-size": "4vh"},
    ".jp-RenderedHTMLCommon h3": {"font-size": "3.2vh"},
    ".jp-RenderedHTMLCommon table": {"font-size": "2.3vh"},
    ".jp-RenderedImage img": {"width": "100%", "max-height": "58vh", "object-fit": "contain"},
    ".featlab-explorer": {
        "max-width": "none !important",
        "--jp-widgets-font-size": "max(13px, 1.9vh)",
        "--jp-widgets-inline-height": "max(28px, 3.9vh)",
    },
    ".featlab-explorer > .widget-gridbox img": {"max-height": "72vh !important"},
}


def _prose_height(text: str) -> float:
    """With every folded answer open."""
    height = 0.0
    text, formulas = re.subn(r"\$\$.*?\$\$", "", text, flags=re.S)
    for listing in re.findall(r"```.*?```", text, flags=re.S):
        height += _CODE_LINE * listing.count("\n") + 30
        text = text.replace(listing, "")
    text = re.sub(r"\]\([^)]*\)|\\[a-zA-Z]+(?=.)|[$*{}_^]|</?\w+>", "", text)
    for block in filter(str.strip, text.split("\n\n")):
        lines = re.split(r"\n(?=\||- |\d+\. )", block.strip())
        rows = sum(ceil(len(line) / _LETTERS_IN_A_LINE) for line in lines)
        height += (
            70
            if block.lstrip().startswith("#")
            else 18 + rows * (36 if "\n|" in block else _PROSE_LINE)
        )
    return height + 85 * formulas


def _output_height(output: NotebookNode) -> float:
    data = output.get("data", {})
    if "image/png" in data:
        width, height = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).size
        return min(_TALLEST_PICTURE, height * _PICTURE_WIDTH / width) + 15
    if "text/markdown" in data:
        return _prose_height(data["text/markdown"])
    lines = len(output.get("text", data.get("text/plain", "")).splitlines())
    return lines * (38 if "text/html" in data else _CODE_LINE) + 15


def cell_height(cell: NotebookNode) -> float:
    if cell.cell_type != "code":
        return _prose_height(cell.source) + 15
    outputs = sum(map(_output_height, cell.outputs))
    if re.match(r"explore\.\w+\(", cell.source):
        return outputs * 1.1 + _CONTROLS
    return outputs + _CODE_LINE * (cell.source.count("\n") + 1) + 30


def add_slides(lesson: NotebookNode) -> None:
    """Start a slide at each main heading and wherever the next cell would not fit.

    The other cells are fragments, shown at a key press. An author's sub-slides, notes and skipped
    cells stay as they are.
    """
    filled = float("inf")
    for cell in lesson.cells:
        height, kind = cell_height(cell), cell.metadata.get("slideshow", {}).get("slide_type")
        if kind in ("notes", "skip"):
            continue
        if kind != "subslide":
            heading = cell.cell_type == "markdown" and cell.source.startswith("## ")
            kind = "slide" if heading or filled + height > SLIDE_HEIGHT else "fragment"
        cell.metadata.slideshow = from_dict({"slide_type": kind})
        filled = height + (filled if kind == "fragment" else 0)
    presenting = "body[data-jp-deck-mode='presenting']"
    rules = {
        ", ".join(f"{presenting} & {part}".strip() for part in selectors.split(", ")): style
        for selectors, style in _WHILE_PRESENTING.items()
    }
    rules[f"{presenting}:has(&) .lm-Panel"] = {"background": "var(--jp-layout-color0) !important"}
    lesson.metadata["@deathbeds/jupyterlab-fonts"] = from_dict({"styles": {":root": rules}})
