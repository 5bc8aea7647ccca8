"""The widget that shows a picture at the width it has, and hears where the reader points."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

import anywidget
import numpy as np
import traitlets

from featlab.classroom.drawing.layout import WIDTH, sheet_width
from featlab.classroom.drawing.picture import Sheet
from featlab.validation import Array

type Gesture = Literal["drag", "hover", "click", "paint"]


class Target(NamedTuple):
    """A panel that answers a gesture. `respond` gets the pointer's path as rows of (x, y)."""

    panel: int
    gesture: Gesture
    hint: str
    respond: Callable[[Array], None]


class Screen(anywidget.AnyWidget):
    """Calls `redraw` when its width needs another layout."""

    _esm = Path(__file__).with_name("screen.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("screen.css").read_text(encoding="utf-8")

    value = traitlets.Bytes().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    sentence = traitlets.Unicode().tag(sync=True)
    areas: Any = traitlets.List().tag(sync=True)
    # The browser sends one pointer message at a time, and the next when this number rises.
    answered = traitlets.Int().tag(sync=True)

    def __init__(self, redraw: Callable[[], None]) -> None:
        super().__init__()
        self.width, self._height = WIDTH, 0
        self.cramped: list[str] = []
        self._redraw = redraw
        self._targets: list[Target] = []
        self._placements: list[Any] = []
        self.on_msg(self._receive)

    def show(self, picture: Sheet) -> None:
        canvas = picture.render(self.width)
        self.cramped = canvas.cramped
        self._height, self._placements = canvas.height, list(picture.placements)
        with self.hold_sync():
            # A browser shows a data URL sooner than raw bytes, which it must first store as a blob.
            self.value = b"data:image/jpeg;base64," + base64.b64encode(canvas.to_jpeg())
            self.alt, self.sentence = picture.description(), ""
            self._mark_areas()

    def listen(self, target: Target) -> None:
        self._targets.append(target)
        self._mark_areas()

    def point(self, index: int, path: list[tuple[float, float]]) -> None:
        """Give a target the pointer's path, in fractions of its area from the top left."""
        target = self._targets[index]
        if placement := self._placements[target.panel]:
            box, to_pixels = placement
            # Short of the very edge, so that rounding gives a pixel that is in the image.
            across, down = np.clip(path, 1e-6, 1 - 1e-6).T
            pixels = np.column_stack([box.x0 + across * box.width, box.y1 - down * box.height])
            target.respond(to_pixels.inverted().transform(pixels))

    def _mark_areas(self) -> None:
        self.areas = [
            {"gesture": target.gesture, "hint": target.hint, "box": self._box(target.panel)}
            for target in self._targets
        ]

    def _box(self, panel: int) -> list[float] | None:
        """Left, top, width and height, in fractions of the sheet."""
        if not (self._placements and self._placements[panel]):
            return None
        box = self._placements[panel][0]
        pixels = [box.x0, self._height - box.y1, box.width, box.height]
        return np.divide(pixels, [self.width, self._height] * 2).tolist()

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if "path" in message:
            with self.hold_sync():
                self.answered += 1
                self.point(message["area"], message["path"])
        elif (width := sheet_width(message["width"])) != self.width:
            self.width = width
            self._redraw()
