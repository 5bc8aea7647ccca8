"""What the explorers of thresholds share: an image and a slider in the file's own units."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np

import featlab as fl
from featlab.classroom import ImageChoice, OwnImage, reduce, remember, slider
from featlab.classroom.controls import fit_slider
from featlab.classroom.drawing import Panel
from featlab.classroom.reduction import reduction_factor
from featlab.validation import Array

_SIDE = 700
_MOST_BARS = 256


def image_choice(
    samples: Sequence[str] | Mapping[str, Callable[[], Array]], own: OwnImage
) -> ImageChoice:
    return ImageChoice(samples, own, kind="stored", side=_SIDE)


def written(value: float) -> str:
    """A level or a variance, which may be in any units."""
    if isinstance(value, int):
        return str(value)
    return f"{value:.1f}" if 100 <= abs(value) < 1e7 else f"{value:.4g}"


class View:
    """All that is drawn of an image, prepared once so that a slider never reads every pixel.

    The axis covers `limits`, or else every level but those of a few faulty pixels.
    """

    def __init__(self, image: Array, limits: tuple[int, int] | None = None) -> None:
        counted = fl.threshold.gamma(image)
        self.image = image
        self.levels = np.arange(limits[0], limits[1] + 1) if limits else counted.levels
        self.low, self.high = float(self.levels[0]), float(self.levels[-1])
        self.step = (self.high - self.low) / (self.levels.size - 1)
        in_a_bar = -(-self.levels.size // _MOST_BARS)
        bars = -(-self.levels.size // in_a_bar)
        self._edges = self.low + self.step * (in_a_bar * np.arange(bars + 1) - 0.5)
        self.centres = (self._edges[:-1] + self._edges[1:]) / 2
        self.percent = self.in_bars(counted.levels, counted.histogram)
        self.picture = fl.quantize(reduce(image, _SIDE), 256, limits=(self.low, self.high))
        self.pixels = _from_each_block(image)

    def in_bars(self, levels: Array, fractions: Array) -> Array:
        """Fractions of the pixels at each level, as percentages in each bar."""
        return 100 * np.diff(np.append(0, fractions.cumsum())[levels.searchsorted(self._edges)])

    def at_bars(self, levels: Array, curve: Array) -> Array:
        """A curve over thresholds, at the middle of each bar."""
        return curve[index_of(levels, self.centres)]

    def mask(self, t: float) -> Array:
        """Where a large image is reduced, a block is as bright as its fraction above t."""
        above = (self.pixels > t).sum(0, np.uint16)
        return (above * 255 // len(self.pixels)).astype(np.uint8)

    def follow(self, threshold: widgets.ValueWidget) -> Any:
        """Fit the slider to these levels, and give the level that it is at."""
        value = fit_slider(threshold, self.low, self.high, self.step)
        return self.levels[round((value - self.low) / self.step)].item()

    def axes(self, panel: Panel, title: str, x: str, y: str, **options: Any) -> None:
        panel.axes(title, x=x, y=y, xlim=(self._edges[0], self._edges[-1]), **options)

    def histogram_axes(self, panel: Panel, title: str, *curves: Array, y: bool = True) -> None:
        # A saturated spike would flatten all the rest, so the two tallest bars may run off the top.
        rows = [self.percent, *curves]
        top = 1.2 * max(np.sort(row[row > 0])[-3:].min(initial=row.max()) for row in rows)
        has_spike = any(row.max() > top for row in rows)
        self.axes(panel, title, "grey level", "% of pixels" * y, ylim=(0, top), cropped=has_spike)


view_of = remember(View)


def _from_each_block(image: Array) -> Array:
    """Layers of real pixels: one from every row and column of each block that is shown as one.

    Thresholding the block's mean instead would hide noise and thin lines.
    """
    side = reduction_factor(image.shape, _SIDE)
    down, across = (np.arange(0, length, side) for length in image.shape)
    offsets = enumerate(np.random.default_rng(0).permutation(side))
    return np.stack(
        [image.take(down + r, 0, mode="clip").take(across + c, 1, mode="clip") for r, c in offsets]
    )


def index_of(levels: Array, t: Any) -> Any:
    """The place of the last level at or below t."""
    return np.maximum(levels.searchsorted(t, "right") - 1, 0)


def level_slider(label: str, high: int, value: int) -> widgets.ValueWidget:
    """A slider for an 8-bit image, which `fit_slider` can give any other units."""
    made = slider(label, 0, high, value, 1.0)
    made.readout_format = "d"
    return made
