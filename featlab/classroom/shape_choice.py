"""The control that picks an explorer's shape: a sample, an upload, or a drawing."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial

import ipywidgets as widgets

import featlab as fl
from featlab.classroom.drawing_pad import DrawingPad
from featlab.classroom.image_choice import ImageChoice, OwnImage
from featlab.validation import Array

# An open pad takes a strip on the explorer's right: a slide has width to spare, but no height.
_STYLE = """<style>
canvas.featlab-pad { width: 220px; height: 220px; background: white; cursor: crosshair;
    outline: 1px solid #666; margin: 2px; }
.featlab-explorer:has(.featlab-pad) { position: relative; padding-right: 232px; min-height: 226px; }
.featlab-explorer :has(.featlab-pad) { position: static; contain: none; }
.featlab-explorer .featlab-pad { position: absolute; top: 0; right: 0; }
.featlab-explorer:has(.featlab-drawing ~ .featlab-drawing) { min-height: 452px; }
.featlab-drawing ~ .featlab-drawing .featlab-pad { top: 226px; }
</style>"""


class ShapeChoice(ImageChoice):
    """Its value is a read-only mask. The Draw button opens and closes a pad.

    `samples` names "horse" or some of `featlab.phantoms.SILHOUETTES`, or maps names to functions
    that make masks.
    """

    def __init__(
        self,
        own: OwnImage = None,
        samples: Sequence[str] | Mapping[str, Callable[[], Array]] = (
            "horse",
            "fish",
            "leaf",
            "key",
            "star",
            "letter F",
        ),
        *,
        side: int = 512,
        label: str = "shape",
    ) -> None:
        if not isinstance(samples, Mapping):
            samples = {
                name: partial(fl.sample if name == "horse" else fl.phantoms.silhouette, name)
                for name in samples
            }
        super().__init__(samples, own, kind="mask", side=side, label=label)
        self.draw = widgets.Button(
            description="Draw", icon="pencil", tooltip="Draw a shape", layout={"width": "80px"}
        )
        self.draw.on_click(self._toggle_pad)
        style = widgets.HTML(_STYLE, layout={"display": "none"})
        self._row = (self.menu, self.upload, self.draw, self.note, style)
        self.children: tuple[widgets.Widget, ...] = self._row

    @cached_property
    def pad(self) -> DrawingPad:
        return DrawingPad(self.offer)

    def _toggle_pad(self, _button: object) -> None:
        opening = self.children == self._row
        self.children = (*self._row, self.pad) if opening else self._row
        self.draw.description, self.draw.icon = ("Done", "check") if opening else ("Draw", "pencil")
        (self.add_class if opening else self.remove_class)("featlab-drawing")
