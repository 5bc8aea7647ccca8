"""A whole picture: rows of panels over a strip of key numbers."""

import io
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.transforms import Bbox, Transform

from featlab.classroom.drawing.canvas import Canvas
from featlab.classroom.drawing.colors import GREY, PALE
from featlab.classroom.drawing.frame import number
from featlab.classroom.drawing.layout import WIDTH, Rows, arrange
from featlab.classroom.drawing.panel import Panel

type Layout = int | Rows
type Numbers = Mapping[str, float | str]
# The box that a panel's marks fill, and the map from its data to the sheet's pixels.
type Placement = tuple[Bbox, Transform]

# JupyterLab shows this type with featlab's extension, and otherwise falls back on the others.
PICTURE_TYPE = "application/vnd.featlab.picture+json"
_STORED_BYTES = 100_000


def tallest_row(rows: int) -> int:
    return 360 if rows == 1 else 280


class Sheet(ABC):
    """`panels` is a count, for one row, or the relative widths in each row: [[2, 1], [1, 1, 1]]."""

    def __init__(self, panels: Layout = 3, row_height: int | None = None) -> None:
        self._rows = [[1.0] * panels] if isinstance(panels, int) else panels
        self._row_height = row_height or tallest_row(len(self._rows))
        self.panels = self._make_panels(sum(map(len, self._rows)))
        self.numbers: Numbers = {}
        self.placements: Sequence[Placement | None] = []

    @abstractmethod
    def _make_panels(self, count: int) -> list[Any]: ...

    @abstractmethod
    def _draw_panels(self, canvas: Canvas, cells: list[Bbox]) -> Sequence[Placement | None]: ...

    @abstractmethod
    def _captions(self) -> list[tuple[str, str, str]]:
        """Each panel's title, x label and y label."""

    def written_numbers(self) -> dict[str, str]:
        return {
            name: value if isinstance(value, str) else number(value)
            for name, value in self.numbers.items()
        }

    def _listed_numbers(self) -> str:
        return "; ".join(f"{name}: {value}" for name, value in self.written_numbers().items())

    def description(self) -> str:
        """Alternative text, from the titles, the axis labels and the key numbers."""
        panels = [
            ": ".join(filter(None, [title, " against ".join(filter(None, [y, x]))]))
            for title, x, y in self._captions()
        ]
        return ". ".join(filter(None, [*panels, self._listed_numbers()])) or "A picture"

    def render(self, width: int = WIDTH) -> Canvas:
        height, cells, number_cells = arrange(
            self._rows, self._row_height, len(self.numbers), width
        )
        canvas = Canvas(width, height)
        self.placements = self._draw_panels(canvas, cells)
        for cell, (name, value) in zip(number_cells, self.written_numbers().items(), strict=True):
            centre, room = (cell.x0 + cell.x1) / 2, cell.width - 10
            canvas.rule([(cell.x0, cell.y1 - 2), (cell.x1, cell.y1 - 2)], PALE)
            canvas.write(name, centre, cell.y0 + 43, 16, color=GREY, room=room)
            canvas.write(value, centre, cell.y0 + 18, 21, bold=True, room=room)
        return canvas

    def save(self, path: str | Path) -> None:
        """Write the picture to a new image file, in the format that its suffix names."""
        if Path(path).exists():
            raise FileExistsError(
                f"{path} exists already. Choose another name, or delete it first."
            )
        self.render().to_image().save(path)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        canvas = self.render()
        image, png = canvas.to_image(), io.BytesIO()
        image.save(png, "PNG")
        # A lesson stores twenty pictures, and must stay small.
        for colors in (256, 96):
            if png.tell() > _STORED_BYTES:
                image.quantize(colors, kmeans=2).save(png := io.BytesIO(), "PNG")
        height, cells, numbers = arrange(self._rows, self._row_height, len(self.numbers), WIDTH)
        tiles = [[c.x0, height - c.y1, c.width, c.height] for c in cells + numbers]
        return {
            "image/png": png.getvalue(),
            "text/plain": self._listed_numbers() or "A picture",
            PICTURE_TYPE: {
                "explorer": False,
                "alt": self.description(),
                "size": [WIDTH, height],
                "smallest_type": canvas.smallest_type,
                "tiles": [list(map(int, tile)) for tile in tiles],
            },
        }


class Picture(Sheet):
    """A picture whose panels are `Panel`s, which draw quickly enough for any slider."""

    panels: list[Panel]

    def _make_panels(self, count: int) -> list[Panel]:
        return [Panel() for _ in range(count)]

    def _draw_panels(self, canvas: Canvas, cells: list[Bbox]) -> list[Placement | None]:
        return [panel.render(canvas, cell) for panel, cell in zip(self.panels, cells, strict=True)]

    def _captions(self) -> list[tuple[str, str, str]]:
        return [panel.caption() for panel in self.panels]
