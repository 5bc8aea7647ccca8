"""A student's result, the expected one and their difference, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from featlab.classroom.meaning import as_mask, numbers_in
from featlab.validation import Array

if TYPE_CHECKING:
    from featlab.classroom.drawing import Numbers, Panel, Picture

type Kind = Literal["mask", "image", "labels", "outline", "curve"]
_TITLES = ("Yours", "Expected")
_LONGEST_WRITTEN_SIDE = 8


def _xy(outline: Array) -> Array:
    """Complex points x + iy, or rows of (row, col), as the rows x and y."""
    if outline.ndim == 1:
        return np.array([outline.real, outline.imag], float)
    rows, cols = outline.T.astype(float)
    return np.array([cols, -rows])


def _range(*arrays: Array) -> tuple[float, float]:
    values = np.concatenate([array[np.isfinite(array)] for array in arrays])
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    return low, high if high > low else low + 1


@dataclass(frozen=True, eq=False)
class Comparison:
    """`over` is the image that a mask was made from, to show behind its differences."""

    yours: Any
    expected: Any
    kind: Kind
    over: Any = None

    def picture(self) -> Picture | None:
        """None if the student's result is not a thing of this kind."""
        from featlab.classroom.drawing import Picture

        picture = Picture(3, 300)
        try:
            picture.numbers = self.draw(picture.panels)
        except TypeError, ValueError:
            return None
        return picture

    def draw(self, panels: Sequence[Panel]) -> Numbers:
        """Fill three panels, and return the key numbers."""
        yours, expected = numbers_in(self.yours), numbers_in(self.expected)
        if yours.ndim != expected.ndim or not yours.size:
            raise ValueError(f"Your result has shape {yours.shape}, not {expected.shape}.")
        if self.kind in ("outline", "curve"):
            return self._lines(panels, yours, expected)
        if self.kind == "mask":
            yours, expected = as_mask(yours, yours.shape), expected != 0
        yours, expected = yours.real.astype(float), expected.real.astype(float)
        colors = "classes" if self.kind == "labels" else "gray"
        limits = (0, 1) if self.kind == "mask" else _range(expected)
        for panel, values, title in zip(panels, (yours, expected), _TITLES, strict=False):
            self._grid(panel, values, title, colors=colors, limits=limits)
        if yours.shape != expected.shape:
            panels[2].paragraph(f"The shapes differ: {yours.shape} and {expected.shape}.")
            return {}
        wrong = ~np.isclose(yours, expected, 1e-6, 1e-9, equal_nan=True)
        numbers = {"values that differ": f"{wrong.sum():,} of {wrong.size:,}"}
        if self.kind == "image":
            gap = np.where(wrong, yours - expected, 0)
            most = _range(abs(gap), np.zeros(1))[1]
            self._grid(panels[2], gap, "Yours − expected", colors="RdBu_r", limits=(-most, most))
            return numbers | {"largest difference": f"{abs(gap).max():.3g}"}
        self._mismatch(panels[2], wrong, expected)
        return numbers

    def _grid(self, panel: Panel, values: Array, title: str, **style: Any) -> None:
        is_small = values.ndim == 2 and max(values.shape) <= _LONGEST_WRITTEN_SIDE
        if self.kind == "image" and is_small:
            panel.matrix(values, title, **style)
        else:
            panel.image(np.nan_to_num(values), title, bar=self.kind == "image", **style)

    def _mismatch(self, panel: Panel, wrong: Array, expected: Array) -> None:
        from featlab.classroom.drawing import colors

        panel.image(expected if self.over is None else self.over, "Difference")
        if self.kind == "mask":
            panel.overlay(wrong & (expected == 0), colors.ORANGE, 0.9, "only in yours")
            panel.overlay(wrong & (expected != 0), colors.SKY, 0.9, "missing from yours")
        else:
            panel.overlay(wrong, colors.ORANGE, 0.9, "another label")

    def _lines(self, panels: Sequence[Panel], yours: Array, expected: Array) -> Numbers:
        from featlab.classroom.drawing import colors

        is_outline = self.kind == "outline"
        ours, theirs = (
            _xy(values) if is_outline else np.array([np.arange(len(values)), values.real], float)
            for values in (expected, yours)
        )
        for panel in panels[1:3]:
            panel.line(ours[0], ours[1], colors.BLUE, "expected" * (panel is panels[2]), width=5)
        for panel in panels[0], panels[2]:
            panel.line(theirs[0], theirs[1], colors.ORANGE, "yours" * (panel is panels[2]))
        x, y = ("x", "y") if is_outline else ("index", "value")
        for panel, title in zip(panels, (*_TITLES, "Both"), strict=False):
            panel.axes(title, x=x, y=y, equal=is_outline)
        if theirs.shape != ours.shape:
            return {"your points": len(yours), "expected points": len(expected)}
        if is_outline:
            panels[2].segments(np.stack([theirs.T, ours.T], axis=1), colors.GREY, width=1)
        return {"largest difference": f"{np.hypot(*(theirs - ours)).max().round(9):.3g}"}
