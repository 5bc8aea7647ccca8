"""A square on which the reader draws an outline with the mouse, or with a finger."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets
from PIL import Image, ImageDraw
from scipy import ndimage

from featlab.validation import BoolArray

type Point = tuple[float, float]

_SIDE, _PEN = 256, 3


def enclosed(stroke: list[Point]) -> BoolArray:
    """The stroke, closed by a straight line, and all that it surrounds. Points are (x, y)."""
    points = [tuple(point) for point in np.clip(stroke, _PEN, _SIDE - 1 - _PEN).tolist()]
    page = Image.new("1", (_SIDE, _SIDE))
    ImageDraw.Draw(page).line([*points, *points[:2]], fill=1, width=_PEN, joint="curve")
    return ndimage.binary_fill_holes(np.asarray(page))


class DrawingPad(anywidget.AnyWidget):
    """Calls `deliver(mask)` at the end of each stroke."""

    _esm = Path(__file__).with_name("drawing_pad.js").read_text(encoding="utf-8")

    side = traitlets.Int(_SIDE).tag(sync=True)
    stroke: Any = traitlets.List().tag(sync=True)

    def __init__(self, deliver: Callable[[BoolArray], None]) -> None:
        super().__init__()
        self.observe(lambda change: deliver(enclosed(change.new)), "stroke")
