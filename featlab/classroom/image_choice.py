"""The control that picks an explorer's image: a sample, the reader's array, or an upload."""

import html
import io
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from os import PathLike
from typing import Any, Literal, NamedTuple

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike
from skimage.measure import find_contours

import featlab as fl
from featlab.classroom.controls import choice
from featlab.classroom.drawing import Panel, colors
from featlab.classroom.reduction import reduce, reduction_factor
from featlab.classroom.thumbnail import Thumbnail
from featlab.images.levels import robust_limits
from featlab.validation import Array, as_image, as_mask, as_numbers

type OwnImage = ArrayLike | str | PathLike[str] | None
type Kind = Literal["grey", "stored", "color", "mask"]

_YOURS = "your image"


class _Entry(NamedTuple):
    original: Array
    name: str = ""
    # The picture in which a mask was found.
    photo: Array | None = None


def _read_only(array: Array) -> Array:
    array = array.copy()
    array.setflags(write=False)
    return array


class ImageChoice(widgets.Box, widgets.ValueWidget):
    """Its value is a read-only array, no longer than `side` pixels either way.

    `samples` names some of `featlab.sample`'s images, or maps names to functions that make them.
    `kind` is what the explorer works on: "grey" (8 bits), "stored" (grey at its own depth),
    "color" (8 bits, RGB if the image has colour) or "mask". A larger image is averaged down or,
    with `crop`, seen through a window that the reader moves. Any such change is told.

    Numbers about the file come from `original`, which has all its pixels in their own units.
    One pixel of the value is `scale` of those across.
    """

    def __init__(
        self,
        samples: Sequence[str] | Mapping[str, Callable[[], Array]],
        own: OwnImage = None,
        *,
        kind: Kind = "grey",
        side: int = 512,
        label: str = "image",
        crop: bool = False,
    ) -> None:
        if not isinstance(samples, Mapping):
            samples = {name: partial(fl.sample, name, color=kind == "color") for name in samples}
        self.kind, self._side, self._samples, self._crop = kind, side, samples, crop
        self._entries: dict[str, _Entry] = {}
        self.menu = choice(label, list(samples))
        self.upload = widgets.FileUpload(
            description="Upload",
            tooltip="Use an image of your own",
            layout={"width": "max-content"},
        )
        self.note = widgets.HTML(layout={"margin": "2px 14px 2px 6px"})
        self.aside = widgets.VBox()
        super().__init__(
            [self.menu, self.upload, self.note],
            layout={"flex_flow": "row wrap", "max_width": "100%"},
        )
        self.menu.observe(self._show, "value")
        self.upload.observe(self._receive, "value")
        if own is None:
            self._show()
        elif isinstance(own, str | PathLike):
            self._adopt(self._read(lambda: own))
        else:
            self.offer(own)

    def offer(self, image: ArrayLike, name: str = "") -> None:
        """Put an image in the list as the reader's own, and show it."""
        self._adopt(self._entry(image, name))

    def _entry(self, image: ArrayLike, name: str = "") -> _Entry:
        array = as_numbers(image)
        has_color = array.ndim == 3 and array.shape[2] in (3, 4)
        if self.kind == "mask" and has_color:
            return _Entry(_read_only(fl.images.find_object(array)), name, array[..., :3].copy())
        if self.kind == "mask":
            return _Entry(_read_only(as_mask(array)), name)
        if has_color and (self.kind, array.shape[2]) == ("color", 3):
            return _Entry(_read_only(array), name)
        return _Entry(_read_only(as_image(fl.images.to_grey(array) if has_color else array)), name)

    def _read(self, file: Callable[[], Any], name: str = "") -> _Entry:
        """`file()` gives the file anew, since a mask's is read twice."""
        if self.kind != "mask":
            return self._entry(fl.read_image(file(), color=self.kind == "color"), name)
        return self._entry(fl.read_mask(file()), name)._replace(
            photo=fl.read_image(file(), color=True)
        )

    def _receive(self, _change: object) -> None:
        for upload in self.upload.value:
            try:
                self._adopt(self._read(partial(_as_file, upload), upload["name"]))
            except (ValueError, OSError) as error:
                self.note.value = (
                    f'<b style="color: var(--jp-error-color1)">{html.escape(str(error))}</b>'
                )
            self.upload.value = ()

    def _adopt(self, entry: _Entry) -> None:
        self._entries[_YOURS] = entry
        if self.menu.value == _YOURS:
            self._show()
        else:
            self.menu.options = [_YOURS, *self._samples]
            self.menu.value = _YOURS

    def _show(self, _change: object = None) -> None:
        name = self.menu.value
        if name not in self._entries:
            self._entries[name] = self._entry(self._samples[name]())
        self._chosen = self._entries[name]
        self.original = self._chosen.original
        factor = reduction_factor(self.original.shape, self._side)
        self.scale = 1 if self._crop else factor
        if self._crop and factor > 1:
            self._window_finder.set_photo(self.original)
            self.aside.children = [self._window_finder]
            self._move_window(len(self.original) // 2, self.original.shape[1] // 2)
            return
        small = reduce(self.original, self._side)
        self._deliver(small, f"shown reduced from {_size(self.original)}" * (factor > 1))
        if self._chosen.photo is None:
            self.aside.children = [w for w in self.aside.children if not isinstance(w, Thumbnail)]
        else:
            self._object_finder.set_photo(self._chosen.photo)
            self._object_finder.redraw()
            self.aside.children = [self._object_finder]

    def _deliver(self, array: Array, change: str) -> None:
        notes = [self._chosen.name, change]
        if self.kind in ("grey", "color") and array.dtype != np.uint8:
            low, high = robust_limits(array.ravel())
            notes.append(f"values {low:g} to {high:g} shown as 0 to 255")
            levels = fl.quantize(array.reshape(len(array), -1), 256, limits=(low, high))
            array = levels.reshape(array.shape)
        self.note.value = html.escape(", ".join(filter(None, notes)))
        self.value = _read_only(array)

    @cached_property
    def _window_finder(self) -> Thumbnail:
        def outline(panel: Panel) -> None:
            (top, bottom), (left, right) = ((s.start - 0.5, s.stop - 0.5) for s in self._window)
            panel.line(
                [left, right, right, left, left], [top, top, bottom, bottom, top], colors.ORANGE
            )
            panel.axes("The part in use")

        return Thumbnail(outline, "drag", "Drag to move it.", self._move_window)

    def _move_window(self, *centre: int) -> None:
        lengths = np.minimum(self.original.shape[:2], self._side)
        starts = np.clip(centre - lengths // 2, 0, self.original.shape[:2] - lengths)
        self._window = tuple(map(slice, starts, starts + lengths, strict=True))
        part = self.original[self._window]
        self._deliver(part, f"a {_size(part)} part of {_size(self.original)}, at full resolution")
        self._window_finder.redraw()

    @cached_property
    def _object_finder(self) -> Thumbnail:
        def outline(panel: Panel) -> None:
            contours = find_contours(np.pad(self.value, 1), 0.5)
            broken = [np.vstack([contour, [np.nan] * 2]) for contour in contours]
            rows, cols = (np.vstack([np.empty((0, 2)), *broken]).T - 0.5) * self.scale - 0.5
            panel.line(cols, rows, colors.ORANGE, width=2)
            panel.axes("Outline found")

        return Thumbnail(outline, "click", "Wrong? Click on the object.", self._find_object_at)

    def _find_object_at(self, *point: int) -> None:
        assert self._chosen.photo is not None
        mask = fl.images.find_object(self._chosen.photo, at=point)
        if mask.any():
            self._adopt(self._chosen._replace(original=_read_only(mask)))


def _size(image: Array) -> str:
    return f"{image.shape[1]}×{image.shape[0]}"


def _as_file(upload: Mapping[str, Any]) -> io.BytesIO:
    file = io.BytesIO(upload["content"])
    file.name = upload["name"]
    return file
