"""The pixels of one picture. Positions are in pixels from the bottom left, as in matplotlib."""

import io
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike
from PIL import Image

from featlab.classroom.drawing.colors import INK
from featlab.classroom.drawing.lettering import lettering, width
from featlab.validation import Array

SMALLEST_TYPE = 13
# Artists ask their figure for its resolution: at 72 dpi, a point is a pixel.
_FIGURE = Figure(dpi=72)


@lru_cache
def _packed(color: str) -> np.uint32:
    return np.multiply(to_rgba(color), 255).round().astype(np.uint8).view(np.uint32)[0]


@dataclass
class Canvas:
    """A white sheet. `cramped` lists the text that did not fit, which the tests require to be none."""

    width: int
    height: int
    cramped: list[str] = field(default_factory=list)
    smallest_type: int = 21

    def __post_init__(self) -> None:
        self.renderer = RendererAgg(self.width, self.height, dpi=72)
        self.pixels = np.asarray(self.renderer.buffer_rgba())
        self.pixels.fill(255)

    def packed(self) -> Array:
        """The pixels, each as one uint32."""
        return self.pixels.view(np.uint32)[..., 0]

    def paste(self, packed: Array, left: int, bottom: int) -> None:
        high, wide = packed.shape
        top = self.height - bottom - high
        self.packed()[top : top + high, left : left + wide] = packed

    def stencil(self, coverage: Array, left: int, bottom: int, color: str) -> None:
        """Lay one colour on, as thickly as `coverage` (0 to 255) says."""
        if coverage.size:
            rgba = np.full(coverage.shape, _packed(color))[..., None].view(np.uint8)
            rgba[..., 3] = coverage[::-1]
            self.renderer.draw_image(self.renderer.new_gc(), left, bottom, rgba)

    def draw(self, artist: Artist) -> None:
        artist.set_figure(_FIGURE)
        artist.draw(self.renderer)

    def rule(self, points: ArrayLike, color: str) -> None:
        """Hairlines, one for each pair of points."""
        vertices = np.reshape(points, (-1, 2))
        pen = self.renderer.new_gc()
        pen.set_foreground(color)
        codes = np.array([Path.MOVETO, Path.LINETO] * (len(vertices) // 2))
        self.renderer.draw_path(pen, Path(vertices, codes), IdentityTransform())

    def write(
        self,
        text: str,
        x: float,
        y: float,
        size: int,
        *,
        anchor: tuple[float, float] = (0.5, 0.5),
        color: str = INK,
        bold: bool = False,
        room: float = np.inf,
        upright: bool = False,
        backing: str | None = None,
    ) -> None:
        """One line, shrunk if need be to fit `room`. `anchor` is the point of it put at (x, y)."""
        size = max(size, SMALLEST_TYPE)
        while size > SMALLEST_TYPE and width(text, size, bold) > room:
            size -= 1
        if text:
            self.smallest_type = min(self.smallest_type, size)
        coverage = lettering(text, size, bold)
        if coverage.shape[1] > room:
            self.cramped.append(text)
            coverage = coverage[:, : max(0, int(room) - size)]
            coverage = np.hstack([coverage, lettering("…", size, bold)])
        if upright:
            coverage = np.rot90(coverage)
        high, wide = coverage.shape
        left = int(min(max(x - anchor[0] * wide, 0), self.width - wide))
        bottom = int(y - anchor[1] * high)
        if backing:
            self.stencil(np.full((high, wide + 6), 225, np.uint8), left - 3, bottom, backing)
        self.stencil(coverage, left, bottom, color)

    def to_jpeg(self) -> bytes:
        """Far quicker than PNG. Colour is kept at full resolution, for thin lines."""
        shared = Image.frombuffer(
            "RGBX", (self.width, self.height), self.pixels, "raw", "RGBX", 0, 1
        )
        shared.save(jpeg := io.BytesIO(), "JPEG", quality=88, subsampling=0)
        return jpeg.getvalue()

    def to_image(self) -> Image.Image:
        return Image.fromarray(self.pixels).convert("RGB")
