"""What surrounds a panel's marks: title, legend, ticks, axis labels and colour bar."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, Bbox

from featlab.classroom.drawing.canvas import Canvas
from featlab.classroom.drawing.colors import GREY, color_table
from featlab.classroom.drawing.lettering import width
from featlab.validation import Array

type Limits = tuple[float, float]
type Ticks = Mapping[float, str]
type LineStyle = tuple[tuple[str, Any], ...]

TITLE_SIZE, LABEL_SIZE, TICK_SIZE = 19, 17, 15
_LINE, _SWATCH = 22, 28


def number(value: float) -> str:
    """A number as a reader would write it, to four significant digits."""
    whole = abs(value) < 1e7 and (abs(value) >= 1000 or value == round(value))
    return (str(round(value)) if whole else f"{value:.4g}").replace("-", "−")


@lru_cache(maxsize=256)
def _round_values(low: float, high: float, count: int) -> tuple[float, ...]:
    return tuple(MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low, high))


def round_limits(low: float, high: float) -> Limits:
    """The nearest round values outside the data, so that axes seldom move under a slider."""
    margin = 0.01 * (high - low) or 0.1 * abs(high) or 1.0
    values = _round_values(low - margin * (low != 0), high + margin, 8)
    return values[0], values[-1]


def _round_ticks(limits: Limits, count: int) -> Ticks:
    low, high = sorted(limits)
    slack = 1e-9 * (high - low)
    values = [v for v in _round_values(low, high, count) if low - slack <= v <= high + slack]
    return {v: f"{v * (abs(v) > slack) + 0:.6g}".replace("-", "−") for v in values}


@lru_cache(maxsize=256)
def _swatch(style: LineStyle) -> Array:
    canvas = Canvas(_SWATCH - 2, 16)
    canvas.draw(Line2D([1, 12, 23], [8, 8, 8], **dict(style)))
    return canvas.packed().copy()


@dataclass
class Frame:
    """Not changed once it has been drawn, since it is then a key to its painted pixels."""

    title: str = ""
    x: str = ""
    y: str = ""
    xlim: Limits | None = None
    ylim: Limits | None = None
    xticks: Ticks | None = None
    yticks: Ticks | None = None
    equal: bool = False
    cropped: bool = False
    boxed: bool = True
    legend: dict[str, LineStyle] = field(default_factory=dict)
    color_bar: tuple[str, Limits] | None = None

    def __hash__(self) -> int:
        return hash((self.title, self.x, self.y))

    def draw(self, canvas: Canvas, cell: Bbox, xlim: Limits, ylim: Limits) -> tuple[Bbox, Affine2D]:
        """Draw within `cell`. Returns the box left for the marks, and the map from data to it."""
        left, bottom, wide, high = map(int, cell.bounds)
        backdrop, box, to_pixels = _backdrop(self, wide, high, xlim, ylim)
        canvas.paste(backdrop.packed(), left, bottom)
        canvas.cramped += backdrop.cramped
        canvas.smallest_type = min(canvas.smallest_type, backdrop.smallest_type)
        return box.translated(left, bottom), Affine2D(to_pixels.get_matrix()).translate(
            left, bottom
        )

    def paint(self, canvas: Canvas, xlim: Limits, ylim: Limits) -> tuple[Bbox, Affine2D]:
        cell = Bbox.from_bounds(0, 0, canvas.width, canvas.height)
        centre = (cell.x0 + cell.x1) / 2
        canvas.write(self.title, centre, cell.y1 - 17, TITLE_SIZE, bold=True, room=cell.width - 12)
        top = self._draw_legend(canvas, cell) - 6
        # An axis with no label has no ticks either, unless they are given.
        yticks = self.yticks or (_round_ticks(ylim, 5) if self.y and self.yticks is None else {})
        xticks = self.xticks or (_round_ticks(xlim, 6) if self.x and self.xticks is None else {})
        tick_room = max([36] + [width(t, TICK_SIZE) for t in yticks.values()]) + 8 if yticks else 0
        tick_room = min(tick_room, int(cell.width / 2))
        box = Bbox.from_extents(
            cell.x0 + 8 + tick_room + _LINE * bool(self.y),
            cell.y0 + 8 + _LINE * (bool(xticks) + bool(self.x)),
            cell.x1 - (76 if self.color_bar else 18 if xticks else 8),
            top,
        )
        spans = xlim[1] - xlim[0], ylim[1] - ylim[0]
        if self.equal:
            aspect = float(np.clip(abs(spans[1] / spans[0]), 0.02, 50))
            box = box.shrunk_to_aspect(aspect).anchored("C", box)
        box = Bbox(box.get_points().round())
        to_pixels = Affine2D().translate(-xlim[0], -ylim[0])
        to_pixels.scale(box.width / spans[0], box.height / spans[1]).translate(box.x0, box.y0)
        self._draw_x_axis(canvas, box, to_pixels, xticks, cell.width)
        self._draw_y_axis(canvas, box, to_pixels, yticks, tick_room, cell.height)
        self._draw_color_bar(canvas, box)
        return box, to_pixels

    def outline(self, canvas: Canvas, box: Bbox) -> None:
        if self.boxed:
            canvas.rule(box.corners()[[0, 1, 1, 3, 3, 2, 2, 0]], GREY)

    def _draw_legend(self, canvas: Canvas, cell: Bbox) -> float:
        """Above the marks, where it hides none of them. Returns the height it ends at."""
        rows: list[dict[str, int]] = []
        for label in self.legend:
            room = _SWATCH + width(label, TICK_SIZE) + 12
            if not rows or sum(rows[-1].values()) + room > cell.width:
                rows.append({})
            rows[-1][label] = room
        y = cell.y1 - 32
        for row in rows:
            x = cell.x0 + max(0, cell.width - sum(row.values())) / 2 + 6
            for label, room in row.items():
                canvas.paste(_swatch(self.legend[label]), int(x) - 1, int(y) - 18)
                canvas.write(
                    label, x + _SWATCH, y - 10, TICK_SIZE, anchor=(0, 0.5), room=cell.width - 40
                )
                x += room
            y -= 20
        return y

    def _draw_x_axis(
        self, canvas: Canvas, box: Bbox, to_pixels: Affine2D, ticks: Ticks, room: float
    ) -> None:
        places = to_pixels.transform(np.array([(value, 0) for value in ticks]).reshape(-1, 2))[:, 0]
        gap = np.abs(np.diff(places)).min(initial=room)
        labels = list(ticks.values())
        # Round ticks are thinned when crowded; named ones must all be shown.
        widest = max((width(label, TICK_SIZE) for label in labels), default=0)
        every = 1 if self.xticks else int((widest + 8) // gap) + 1
        for x, label in zip(places[::every], labels[::every], strict=True):
            canvas.write(label, x, box.y0 - 15, TICK_SIZE, room=gap * every - 2)
        canvas.rule([(x, box.y0 - drop) for x in places for drop in (0, 4)], GREY)
        centre = (box.x0 + box.x1) / 2
        canvas.write(self.x, centre, box.y0 - 15 - _LINE * bool(ticks), LABEL_SIZE, room=room - 60)

    def _draw_y_axis(
        self,
        canvas: Canvas,
        box: Bbox,
        to_pixels: Affine2D,
        ticks: Ticks,
        tick_room: int,
        room: float,
    ) -> None:
        places = to_pixels.transform(np.array([(0, value) for value in ticks]).reshape(-1, 2))[:, 1]
        for y, label in zip(places, ticks.values(), strict=True):
            canvas.write(label, box.x0 - 7, y, TICK_SIZE, anchor=(1, 0.5), room=tick_room - 8)
        canvas.rule([(box.x0 - reach, y) for y in places for reach in (0, 4)], GREY)
        centre = (box.y0 + box.y1) / 2
        canvas.write(
            self.y, box.x0 - tick_room - 14, centre, LABEL_SIZE, upright=True, room=room - 50
        )

    def _draw_color_bar(self, canvas: Canvas, box: Bbox) -> None:
        if self.color_bar is None:
            return
        colors, limits = self.color_bar
        ramp = color_table(colors)[np.linspace(255, 0, int(box.height)).astype(int)]
        canvas.paste(np.tile(ramp[:, None], 12), int(box.x1) + 6, int(box.y0))
        for value, y in zip(limits, (box.y0 + 6, box.y1 - 6), strict=True):
            label = number(float(f"{value:.3g}") if abs(value) < 1000 else value)
            canvas.write(label, box.x1 + 21, y, TICK_SIZE - 1, anchor=(0, 0.5))


@lru_cache(maxsize=24)
def _backdrop(
    frame: Frame, wide: int, high: int, xlim: Limits, ylim: Limits
) -> tuple[Canvas, Bbox, Affine2D]:
    """Most frames are the same from one slider position to the next, so they are painted once."""
    canvas = Canvas(wide, high)
    return canvas, *frame.paint(canvas, xlim, ylim)
