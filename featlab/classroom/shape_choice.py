"""The control that picks an explorer's shape: a sample, an upload, or a drawing."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial

import ipywidgets as widgets

import featlab as fl
from featlab.classroom.drawing_pad import DrawingPad
from featlab.classroom.image_choice import ImageChoice, OwnImage
from featlab.validation import Array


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
            description="Draw",
            icon="pencil",
            tooltip="Draw a shape",
            layout={"width": "max-content"},
        )
        self.draw.on_click(self._toggle_pad)
        self.children = (self.menu, self.upload, self.draw, self.note)
        self.aside.observe(self._label_button, "children")

    @cached_property
    def pad(self) -> DrawingPad:
        return DrawingPad(self.offer)

    def _is_drawing(self) -> bool:
        return any(isinstance(child, DrawingPad) for child in self.aside.children)

    def _toggle_pad(self, _button: object) -> None:
        self.aside.children = [] if self._is_drawing() else [self.pad]

    def _label_button(self, _change: object) -> None:
        label = ("Done", "check") if self._is_drawing() else ("Draw", "pencil")
        self.draw.description, self.draw.icon = label
