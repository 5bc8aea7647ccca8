"""A square on which the reader draws an outline with the mouse, or with a finger."""

from collections.abc import Callable

import numpy as np
from ipycanvas import Canvas, hold_canvas
from PIL import Image, ImageDraw
from scipy import ndimage

from featlab.classroom.drawing import colors
from featlab.validation import BoolArray

Point = tuple[float, float]

_SIDE, _PEN = 256, 3
_STRAY = 12  # A stroke that spans fewer pixels is a click, or a slip of the hand.


def enclosed(stroke: list[Point]) -> BoolArray:
    """The stroke, closed by a straight line, and all that it surrounds. Points are (x, y)."""
    page = Image.new("1", (_SIDE, _SIDE))
    ImageDraw.Draw(page).line([*stroke, *stroke[:2]], fill=1, width=_PEN, joint="curve")
    return ndimage.binary_fill_holes(np.asarray(page))


class DrawingPad(Canvas):
    """Calls `deliver(mask)` at the end of each stroke: on release, or on leaving the pad."""

    def __init__(self, deliver: Callable[[BoolArray], None]) -> None:
        super().__init__(width=_SIDE, height=_SIDE)
        self._deliver = deliver
        self._stroke: list[Point] = []
        self._mask: BoolArray | None = None
        self.add_class("featlab-pad")
        self.on_client_ready(self._paint)
        self.on_mouse_down(self._begin)
        self.on_mouse_move(self._extend)
        self.on_mouse_up(self._finish)
        # The pad does not hear a release that happens outside it.
        self.on_mouse_out(self._finish)
        self.on_touch_start(lambda touches: self._begin(*touches[0]))
        self.on_touch_move(lambda touches: self._extend(*touches[0]))
        self.on_touch_end(lambda _: self._finish())
        self.on_touch_cancel(lambda _: self._finish())

    def _begin(self, x: float, y: float) -> None:
        self._stroke = [_on_pad(x, y)]
        with hold_canvas():
            self.clear()
            self.stroke_style, self.line_width, self.line_cap = colors.BLUE, _PEN, "round"

    def _extend(self, x: float, y: float) -> None:
        if self._stroke:
            self._stroke.append(_on_pad(x, y))
            self.stroke_line(*self._stroke[-2], *self._stroke[-1])

    def _finish(self, *last: float) -> None:
        if not self._stroke:
            return
        if last:
            self._extend(*last)
        stroke, self._stroke = self._stroke, []
        if np.ptp(stroke, axis=0).max() >= _STRAY:
            self._mask = enclosed(stroke)
            self._deliver(self._mask)
        self._paint()

    def _paint(self) -> None:
        with hold_canvas():
            self.clear()
            if self._mask is None:
                self.fill_style, self.font = colors.GREY, "20px sans-serif"
                self.text_align = "center"
                self.fill_text("Draw an outline here,", _SIDE / 2, _SIDE / 2 - 8)
                self.fill_text("in one stroke", _SIDE / 2, _SIDE / 2 + 20)
            else:
                runs = np.diff(self._mask, prepend=False, append=False)
                (rows, starts), (_, stops) = (np.argwhere(runs)[k::2].T for k in (0, 1))
                self.fill_style = colors.BLUE
                self.fill_rects(starts, rows, stops - starts, 1)


def _on_pad(x: float, y: float) -> Point:
    return min(max(x, _PEN), _SIDE - 1 - _PEN), min(max(y, _PEN), _SIDE - 1 - _PEN)
