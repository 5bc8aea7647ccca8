"""A small view of the reader's whole picture, on which they can point."""

from collections.abc import Callable

import numpy as np

from featlab.classroom.drawing import Panel, Picture
from featlab.classroom.reduction import reduce
from featlab.classroom.screen import Gesture, Screen, Target
from featlab.validation import Array

_SIDE = 256


class Thumbnail(Screen):
    """`annotate(panel)` draws over the photo, and `respond(row, col)` hears the pointer.

    Both count in the pixels of the whole photo.
    """

    def __init__(
        self,
        annotate: Callable[[Panel], None],
        gesture: Gesture,
        hint: str,
        respond: Callable[[int, int], None],
    ) -> None:
        super().__init__(self.redraw)
        self.width, self._annotate = _SIDE, annotate
        self.listen(Target(0, gesture, hint, lambda path: respond(*map(round, path[-1, ::-1]))))

    def set_photo(self, photo: Array) -> None:
        self._small, self._shape = reduce(photo, _SIDE), photo.shape[:2]

    def redraw(self) -> None:
        rows, cols = self._shape
        picture = Picture(1, 46 + round(np.clip(rows / cols, 0.3, 1) * (self.width - 16)))
        (panel,) = picture.panels
        panel.image(self._small, extent=(-0.5, cols - 0.5, rows - 0.5, -0.5))
        panel.axes(equal=True)
        self._annotate(panel)
        self.show(picture)
