"""A picture whose panels are ordinary matplotlib Axes."""

import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from featlab.classroom.drawing.canvas import Canvas
from featlab.classroom.drawing.colors import CLASSES
from featlab.classroom.drawing.picture import Layout, Placement, Sheet

# At this resolution matplotlib's usual 10-point text is as large as a Panel's.
_DPI = 115
_STYLE: Any = {"axes.prop_cycle": cycler(color=CLASSES)}


class AxesPicture(Sheet):
    """Each panel has a Figure of its own, so that the panels can wrap. There is no pyplot state."""

    panels: list[Axes]

    def _make_panels(self, count: int) -> list[Axes]:
        self._figures = [Figure(dpi=_DPI, layout="constrained") for _ in range(count)]
        with matplotlib.rc_context(_STYLE):
            return [figure.add_subplot() for figure in self._figures]

    def _draw_panels(self, canvas: Canvas, cells: list[Bbox]) -> list[Placement]:
        placements: list[Placement] = []
        for figure, axes, cell in zip(self._figures, self.panels, cells, strict=True):
            # Half a pixel more, because matplotlib rounds the size down.
            figure.set_size_inches((cell.width + 0.5) / _DPI, (cell.height + 0.5) / _DPI)
            agg = FigureCanvasAgg(figure)
            with warnings.catch_warnings():
                # Placing a legend warns if it takes a second, as it may on any busy computer.
                warnings.filterwarnings("ignore", "Creating legend with loc")
                agg.draw()
            sizes = [float(text.get_fontsize()) for text in figure.findobj(Text)]
            canvas.smallest_type = min(canvas.smallest_type, int(min(sizes) * _DPI / 72))
            left, bottom = int(cell.x0), int(cell.y0)
            canvas.paste(np.asarray(agg.buffer_rgba()).view(np.uint32)[..., 0], left, bottom)
            shift = Affine2D().translate(left, bottom)
            placements.append((axes.bbox.transformed(shift), axes.transData + shift))
        return placements

    def _captions(self) -> list[tuple[str, str, str]]:
        return [(axes.get_title(), axes.get_xlabel(), axes.get_ylabel()) for axes in self.panels]


def subplots(panels: Layout = 1) -> tuple[AxesPicture, Any]:
    """Like pyplot's: a picture, and its Axes or a list of them. End the cell with the picture."""
    picture = AxesPicture(panels)
    return picture, picture.panels if len(picture.panels) > 1 else picture.panels[0]
