"""The control that picks an explorer's image: a sample, the reader's array, or an upload."""

import html
import io
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import ceil
from os import PathLike
from typing import Any, Literal

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

import featlab as fl
from featlab.classroom.controls import choice
from featlab.validation import Array, as_image, as_mask, as_numbers

OwnImage = ArrayLike | str | PathLike[str] | None
Kind = Literal["grey", "stored", "color", "mask"]

_YOURS = "your image"


class ImageChoice(widgets.Box, widgets.ValueWidget):
    """Its value is a read-only array, no longer than `side` pixels either way.

    `samples` names some of `featlab.sample`'s images, or maps names to functions that make them.
    `kind` is what the explorer works on: "grey" (8 bits), "stored" (grey at its own depth),
    "color" (8 bits, RGB if the image has colour) or "mask". Any change made to fit is shown.
    """

    def __init__(
        self,
        samples: Sequence[str] | Mapping[str, Callable[[], Array]],
        own: OwnImage = None,
        *,
        kind: Kind = "grey",
        side: int = 512,
        label: str = "image",
    ) -> None:
        if not isinstance(samples, Mapping):
            samples = {name: partial(fl.sample, name, color=kind == "color") for name in samples}
        self.kind, self._side, self._samples = kind, side, samples
        self._ready: dict[str, tuple[Array, str]] = {}
        self.menu = choice(label, list(samples))
        self.upload = widgets.FileUpload(
            description="Upload",
            tooltip="Use an image of your own",
            layout={"width": "max-content"},
        )
        self.note = widgets.HTML(layout={"margin": "2px 14px 2px 6px"})
        super().__init__([self.menu, self.upload, self.note], layout={"flex_flow": "row wrap"})
        self.menu.observe(self._show, "value")
        self.upload.observe(self._receive, "value")
        if own is None:
            self._show()
        else:
            self.offer(self._read(own) if isinstance(own, str | PathLike) else own)

    def offer(self, image: ArrayLike, name: str = "") -> None:
        """Put an image in the list as the reader's own, and show it."""
        array, changes = self._fit(image)
        self._ready[_YOURS] = array, ", ".join(filter(None, [name, changes]))
        if self.menu.value == _YOURS:
            self._show()
        else:
            self.menu.options = [_YOURS, *self._samples]
            self.menu.value = _YOURS

    def _read(self, file: Any) -> Array:
        return (
            fl.read_mask(file)
            if self.kind == "mask"
            else fl.read_image(file, color=self.kind == "color")
        )

    def _fit(self, image: ArrayLike) -> tuple[Array, str]:
        array, changes = as_numbers(image), []
        if (stride := ceil(max(array.shape[:2], default=1) / self._side)) > 1 and array.ndim > 1:
            rows, cols = array.shape[:2]
            # Sampling, unlike averaging, invents no grey levels and keeps the histogram's shape.
            array = array[::stride, ::stride]
            changes.append(f"reduced from {cols}×{rows} to {array.shape[1]}×{array.shape[0]}")
        if array.shape[2:] in ((3,), (4,)) and (self.kind, array.shape[2]) != ("color", 3):
            array = fl.images.to_grey(array)
            changes.append("shown in grey")
        if self.kind == "mask":
            array = as_mask(array)
        elif not (self.kind == "color" and array.shape[2:] == (3,)):
            array = as_image(array)
        if self.kind in ("grey", "color") and array.dtype != np.uint8:
            changes.append(f"values {array.min():g} to {array.max():g} shown as 0 to 255")
            array = fl.quantize(array.reshape(len(array), -1), 256).reshape(array.shape)
        array = array.copy()
        array.setflags(write=False)
        return array, ", ".join(changes)

    def _show(self, _change: object = None) -> None:
        name = self.menu.value
        if name not in self._ready:
            self._ready[name] = self._fit(self._samples[name]())
        array, note = self._ready[name]
        self.note.value = html.escape(note)
        self.value = array

    def _receive(self, _change: object) -> None:
        for upload in self.upload.value:
            file = io.BytesIO(upload["content"])
            file.name = upload["name"]
            try:
                self.offer(self._read(file), file.name)
            except (ValueError, OSError) as error:
                self.note.value = (
                    f'<b style="color: var(--jp-error-color1)">{html.escape(str(error))}</b>'
                )
            self.upload.value = ()
