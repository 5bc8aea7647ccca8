"""Arrays painted into a panel: one resize and one table look-up, where `imshow` resamples floats."""

from dataclasses import dataclass

import numpy as np
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from featlab.classroom.drawing.canvas import Canvas
from featlab.classroom.drawing.colors import color_table
from featlab.classroom.drawing.frame import Limits
from featlab.validation import Array

type Extent = tuple[float, float, float, float]


def pixel_extent(array: Array) -> Extent:
    """(left, right, bottom, top) such that pixel (row, col) is centred on x = col, y = row."""
    return -0.5, array.shape[1] - 0.5, array.shape[0] - 0.5, -0.5


def natural_limits(array: Array) -> Limits:
    """0 to 255 for 8-bit images, 0 to 1 for masks, and otherwise the range of the finite values."""
    if array.dtype in (np.uint8, bool):
        return 0, 255 if array.dtype == np.uint8 else 1
    finite = array[np.isfinite(array)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0, 1)


def to_bytes(array: Array, limits: Limits) -> Array:
    low, high = limits
    if array.dtype == np.uint8 and (low, high) == (0, 255):
        return array
    if array.dtype == bool and (low, high) == (0, 1):
        return array * np.uint8(255)
    scaled = np.subtract(array, low, dtype=np.float64)
    scaled *= 255.999 / ((high - low) or 1)
    return np.fmin(np.fmax(scaled, 0, out=scaled), 255, out=scaled).astype(np.uint8)


@dataclass
class Raster:
    """8-bit values shown through a colour table, as RGB, or (with `tint`) as one colour's coverage."""

    values: Array
    extent: Extent
    colors: str = "gray"
    tint: str | None = None

    def __call__(self, canvas: Canvas, box: Bbox, to_pixels: Affine2D) -> None:
        left, right, bottom, top = self.extent
        whole = Bbox(to_pixels.transform([(left, bottom), (right, top)]).round())
        shown = Bbox.intersection(whole, box)
        if shown is None or min(shown.size) < 1:
            return
        values = self.values[:: int(np.sign(whole.height)), :: int(np.sign(whole.width))]
        rows, cols = values.shape[:2]
        across, down = cols / abs(whole.width), rows / abs(whole.height)
        crop = (
            (shown.x0 - whole.xmin) * across,
            (whole.ymax - shown.y1) * down,
            min(cols, (shown.x1 - whole.xmin) * across),
            min(rows, (whole.ymax - shown.y0) * down),
        )
        # Shrinking averages, so thin lines survive; enlarging keeps each pixel a sharp square.
        # Between the two, squares of one and of two pixels would make a false pattern.
        if self.colors == "classes" or max(across, down) <= 0.5:
            method = Image.Resampling.NEAREST
        else:
            method = Image.Resampling.BOX if max(across, down) > 1 else Image.Resampling.BILINEAR
        resized = Image.fromarray(values).resize(
            (int(shown.width), int(shown.height)), method, crop
        )
        corner = int(shown.x0), int(shown.y0)
        if self.tint:
            canvas.stencil(np.asarray(resized), *corner, self.tint)
        elif values.ndim == 3:
            canvas.paste(np.asarray(resized.convert("RGBA")).view(np.uint32)[..., 0], *corner)
        else:
            canvas.paste(color_table(self.colors).take(np.asarray(resized)), *corner)
