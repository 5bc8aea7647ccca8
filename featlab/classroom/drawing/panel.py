"""One panel of a picture: the marks that an explorer can ask for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike

from featlab.classroom.drawing.canvas import Canvas
from featlab.classroom.drawing.colors import BLUE, INK, ORANGE, PALE, RED, WHITE, color_table
from featlab.classroom.drawing.frame import Frame, Limits, Ticks, number, round_limits
from featlab.classroom.drawing.lettering import wrap
from featlab.classroom.drawing.raster import Extent, Raster, natural_limits, pixel_extent, to_bytes
from featlab.validation import Array

type Mark = Callable[[Canvas, Bbox, Affine2D], None]


class Panel:
    """Collects marks, which are drawn in order. Over an image, x is the column and y the row."""

    def __init__(self) -> None:
        self._frame = Frame()
        self._marks: list[Mark] = []
        self._points: list[tuple[ArrayLike, ArrayLike]] = []
        self._image_limits: tuple[Limits, Limits] | None = None

    def axes(
        self,
        title: str = "",
        *,
        x: str = "",
        y: str = "",
        xlim: Limits | None = None,
        ylim: Limits | None = None,
        xticks: Ticks | None = None,
        yticks: Ticks | None = None,
        equal: bool = False,
        boxed: bool = True,
        cropped: bool = False,
    ) -> None:
        """Title and axis labels. Limits follow the marks unless given; ticks are {value: label}.

        `cropped` says that marks are meant to run off the panel, so that the tests allow it.
        """
        old = self._frame
        self._frame = replace(
            old,
            title=title or old.title,
            x=x,
            y=y,
            xlim=xlim,
            ylim=ylim,
            xticks=xticks,
            yticks=yticks,
            equal=equal or old.equal,
            boxed=boxed,
            cropped=cropped,
        )

    def image(
        self,
        array: ArrayLike,
        title: str = "",
        *,
        colors: str = "gray",
        limits: Limits | None = None,
        extent: Extent | None = None,
        bar: bool = False,
    ) -> None:
        """A grey, RGB or label image. `colors` is a matplotlib colour map, or "classes" for labels.

        With `extent` = (left, right, bottom, top) it fills those axes; without, pixels are square.
        """
        values = np.asarray(array)
        limits = limits or natural_limits(values)
        shown = (
            (values % np.int64(250)).astype(np.uint8)
            if colors == "classes"
            else to_bytes(values, limits)
        )
        self._frame.title = title or self._frame.title
        self._frame.equal |= extent is None
        self._frame.color_bar = (colors, limits) if bar else None
        extent = extent or pixel_extent(values)
        self._image_limits = extent[:2], extent[2:]
        self._marks.append(Raster(shown, extent, colors))

    def overlay(
        self, mask: ArrayLike, color: str = ORANGE, alpha: float = 0.55, label: str = ""
    ) -> None:
        """Tint the pixels of a mask, over the image already shown."""
        coverage = (np.asarray(mask) != 0) * np.uint8(255 * alpha)
        self._marks.append(Raster(coverage, pixel_extent(coverage), tint=color))
        self.legend(label, color=color, linewidth=10, solid_capstyle="butt")

    def matrix(
        self,
        array: ArrayLike,
        title: str = "",
        *,
        colors: str = "Blues",
        limits: Limits | None = None,
        form: Callable[[Any], str] = number,
    ) -> None:
        """A small array, with each value written in its cell."""
        values = np.asarray(array, dtype=float)
        limits = limits or natural_limits(values)
        self.image(values, title, colors=colors, limits=limits)
        shades = color_table(colors)[to_bytes(values, limits)][..., None].view(np.uint8)
        dark = shades[..., :3] @ [0.3, 0.6, 0.1] < 128

        def write_cells(canvas: Canvas, box: Bbox, to_pixels: Affine2D) -> None:
            side = abs(to_pixels.get_matrix()[0, 0])
            size = int(np.clip(side * 0.55, 11, 22))
            for (row, col), value in np.ndenumerate(values):
                x, y = to_pixels.transform((col, row))
                canvas.write(
                    form(value), x, y, size, color=WHITE if dark[row, col] else INK, room=side
                )

        self._marks.append(write_cells)

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        color: str = BLUE,
        label: str = "",
        *,
        width: float = 2.5,
        dashed: bool = False,
    ) -> None:
        """A curve, broken wherever a value is NaN or infinite."""
        style: dict[str, Any] = {
            "color": color,
            "linewidth": width,
            "linestyle": "--" if dashed else "-",
        }
        self.add(Line2D(np.ravel(x), np.ravel(y), **style), x, y)
        self.legend(label, **style)

    def segments(
        self, ends: ArrayLike, color: str = BLUE, label: str = "", *, width: float = 1.5
    ) -> None:
        """Many separate lines of one colour, from an array (lines, points, 2) of (x, y)."""
        lines = np.asarray(ends, dtype=float)
        if lines.size:
            broken = np.concatenate([lines, np.full((len(lines), 1, 2), np.nan)], axis=1)
            self.line(broken[..., 0], broken[..., 1], color, width=width)
        self.legend(label, color=color, linewidth=width)

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        color: str = BLUE,
        label: str = "",
        *,
        size: float = 8,
        marker: str = "o",
        edge: str | None = None,
    ) -> None:
        """Markers of one colour; call it once for each class."""
        style: dict[str, Any] = {
            "color": color,
            "marker": marker,
            "linestyle": "",
            "markeredgecolor": edge or color,
        }
        self.add(Line2D(np.ravel(x), np.ravel(y), markersize=size, **style), x, y)
        self.legend(label, markersize=9, markevery=(1, 2), **style)

    def polygons(
        self,
        corners: ArrayLike,
        color: str | Sequence[str] = PALE,
        label: str = "",
        *,
        alpha: float = 1,
    ) -> None:
        """Filled shapes, from an array (shapes, corners, 2) of (x, y), in one colour or one each."""
        shapes = np.asarray(corners, dtype=float)
        if shapes.size:
            filled = PolyCollection(list(shapes), facecolors=color, linewidths=0, alpha=alpha)
            self.add(filled, shapes[..., 0], shapes[..., 1])
        if isinstance(color, str):
            self.legend(label, color=to_rgba(color, alpha), linewidth=10, solid_capstyle="butt")

    def area(
        self, x: ArrayLike, y: ArrayLike, color: str = PALE, label: str = "", *, alpha: float = 1
    ) -> None:
        """A histogram: touching bars of height y, centred on evenly spaced x."""
        centres = np.ravel(x).astype(float)
        half = (centres[1] - centres[0]) / 2 if centres.size > 1 else 0.5
        edges = np.repeat(np.append(centres - half, centres[-1:] + half), 2)
        heights = np.pad(np.repeat(np.ravel(y), 2), 1)[: edges.size]
        self.polygons([np.column_stack([edges, heights])], color, label, alpha=alpha)

    def bars(
        self,
        x: ArrayLike,
        heights: ArrayLike,
        color: str | Sequence[str] = BLUE,
        label: str = "",
        *,
        width: float = 0.8,
        sideways: bool = False,
    ) -> None:
        """Separate bars. Name them with `xticks`, or with `yticks` if they lie sideways."""
        across = np.ravel(x)[:, None] + width * np.array([-0.5, -0.5, 0.5, 0.5])
        along = np.ravel(heights)[:, None] * np.array([0, 1, 1, 0])
        self.polygons(np.stack([along, across] if sideways else [across, along], -1), color, label)

    def vline(self, x: float, color: str = RED, label: str = "", *, dashed: bool = False) -> None:
        self._rule(0, x, color, label, dashed)

    def hline(self, y: float, color: str = RED, label: str = "", *, dashed: bool = False) -> None:
        self._rule(1, y, color, label, dashed)

    def _rule(self, axis: int, value: float, color: str, label: str, dashed: bool) -> None:
        style: dict[str, Any] = {
            "color": color,
            "linewidth": 2,
            "linestyle": "--" if dashed else "-",
        }

        def rule(canvas: Canvas, box: Bbox, to_pixels: Affine2D) -> None:
            ends = box.get_points().copy()
            ends[:, axis] = to_pixels.transform((value, value))[axis]
            canvas.draw(Line2D(*ends.T, clip_box=box, **style))

        self._marks.append(rule)
        self.legend(label, **style)

    def arrow(
        self,
        start: tuple[float, float],
        end: tuple[float, float],
        color: str = INK,
        *,
        width: float = 2,
    ) -> None:
        arrow = FancyArrowPatch(
            start,
            end,
            arrowstyle="-|>",
            mutation_scale=10 + 3 * width,
            shrinkA=0,
            shrinkB=0,
            color=color,
            linewidth=width,
        )
        self.add(arrow, *np.transpose([start, end]))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        color: str = INK,
        *,
        size: int = 16,
        anchor: tuple[float, float] = (0.5, 0.5),
        bold: bool = False,
        backing: str | None = None,
    ) -> None:
        """Plain text, centred on (x, y) unless `anchor` says otherwise: (0, 0) is its bottom left."""

        def write(canvas: Canvas, box: Bbox, to_pixels: Affine2D) -> None:
            place = to_pixels.transform((x, y))
            if box.padded(1).contains(*place):
                canvas.write(
                    text,
                    place[0],
                    place[1],
                    size,
                    anchor=anchor,
                    color=color,
                    bold=bold,
                    # A line that runs to the right must end before the next panel covers it.
                    room=box.x1 - place[0] if anchor[0] == 0 else np.inf,
                    backing=backing,
                )

        self._marks.append(write)

    def paragraph(self, text: str, title: str = "", *, size: int = 18) -> None:
        """Fill the panel with wrapped text."""
        self.axes(title, boxed=False)

        def write(canvas: Canvas, box: Bbox, to_pixels: Affine2D) -> None:
            lines, fitting = wrap(text, size, box.width), int(box.height / (1.35 * size))
            canvas.cramped += lines[fitting:]
            for index, line in enumerate(lines[:fitting]):
                canvas.write(
                    line, box.x0, box.y1 - 1.35 * size * index, size, anchor=(0, 1), room=box.width
                )

        self._marks.append(write)

    def add(self, artist: Artist, x: ArrayLike = (), y: ArrayLike = ()) -> None:
        """Any matplotlib line, patch or collection. The axes stretch to hold the points x, y."""
        self._points.append((x, y))

        def draw(canvas: Canvas, box: Bbox, to_pixels: Affine2D) -> None:
            artist.set_transform(to_pixels)
            artist.set_clip_box(box)
            canvas.draw(artist)

        self._marks.append(draw)

    def legend(self, label: str, **line_style: Any) -> None:
        """A legend entry, styled as a matplotlib line. Marks that have a label add their own."""
        if label:
            self._frame.legend[label] = tuple(line_style.items())

    def _limits(self, axis: int, given: Limits | None) -> Limits:
        if limits := given or (self._image_limits and self._image_limits[axis]):
            low, high = map(float, limits)
            return low, high if high != low else low + 1
        return round_limits(*natural_limits(self._values(axis)))

    def _values(self, axis: int) -> Array:
        values = np.concatenate([[], *(np.ravel(points[axis]) for points in self._points)])
        return values[np.isfinite(values)]

    def caption(self) -> tuple[str, str, str]:
        return self._frame.title, self._frame.x, self._frame.y

    def is_clipped(self) -> bool:
        """Whether data lies outside the axes, by more than a fiftieth of them, without leave."""
        for axis, given in enumerate((self._frame.xlim, self._frame.ylim)):
            low, high = sorted(self._limits(axis, given))
            if np.any(np.abs(self._values(axis) - (low + high) / 2) > 0.52 * (high - low)):
                return not self._frame.cropped
        return False

    def render(self, canvas: Canvas, cell: Bbox) -> tuple[Bbox, Affine2D] | None:
        """Returns the box that the marks fill, and the map from data to pixels."""
        if not (self._marks or self._frame.title):
            return None
        xlim, ylim = self._limits(0, self._frame.xlim), self._limits(1, self._frame.ylim)
        box, to_pixels = self._frame.draw(canvas, cell, xlim, ylim)
        for mark in self._marks:
            mark(canvas, box, to_pixels)
        self._frame.outline(canvas, box)
        return box, to_pixels
