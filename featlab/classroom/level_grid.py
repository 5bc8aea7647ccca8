"""A control that is a tiny image, which the reader edits by clicking its pixels."""

from collections.abc import Sequence
from functools import partial

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

from featlab.classroom.drawing import colors


class LevelGrid(widgets.GridBox, widgets.ValueWidget):
    """A click changes a pixel to the next of `levels`. The value is a tuple of rows."""

    def __init__(self, image: ArrayLike, levels: Sequence[int]) -> None:
        pixels = np.asarray(image)
        self._levels = list(levels)
        buttons = []
        for place in np.ndindex(pixels.shape):
            button = widgets.Button(
                tooltip="Click to change this pixel",
                layout={"width": "30px", "height": "28px", "margin": "0", "padding": "0"},
            )
            button.on_click(partial(self._advance, place))
            buttons.append(button)
        super().__init__(
            buttons,
            layout={
                "grid_template_columns": f"repeat({pixels.shape[1]}, 30px)",
                "grid_gap": "2px",
                "margin": "2px 20px 2px 2px",
            },
        )
        self.observe(self._paint, "value")
        self.value = tuple(map(tuple, pixels.tolist()))

    def _advance(self, place: tuple[int, ...], _button: widgets.Button) -> None:
        pixels = np.array(self.value)
        pixels[place] = self._levels[(self._levels.index(pixels[place]) + 1) % len(self._levels)]
        self.value = tuple(map(tuple, pixels.tolist()))

    def _paint(self, _change: object) -> None:
        for button, level in zip(self.children, np.ravel(self.value), strict=True):
            shade = 70 + 160 * self._levels.index(level) // max(len(self._levels) - 1, 1)
            button.description = str(level)
            button.style.button_color = f"#{shade:02x}{shade:02x}{shade:02x}"
            button.style.text_color = colors.WHITE if shade < 128 else colors.INK
