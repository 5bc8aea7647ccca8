"""The wiring between controls and a picture."""

import threading
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar, Self

import ipywidgets as widgets
import numpy as np

from featlab.classroom.controls import State, button, move, reading
from featlab.classroom.drawing.axes_picture import AxesPicture
from featlab.classroom.drawing.picture import PICTURE_TYPE, Layout, Numbers, Picture, Sheet
from featlab.classroom.screen import Gesture, Screen, Target
from featlab.validation import Array

# New values for some of the controls, by name.
type Changes = Mapping[str, Any] | None


class BadSetting(ValueError):
    """Raised by a drawing function to say, in a sentence, why these settings have no picture."""


class Explorer(widgets.HBox):
    """Controls over a picture that follows them.

    `draw(panels, **values)` gets fresh panels and each control's value under the control's name,
    and returns the key numbers to show. A ValueError is shown as a sentence in the picture's place.
    """

    _sheet: ClassVar[Callable[[Layout], Sheet]] = Picture

    def __init__(
        self,
        draw: Callable[..., Numbers | None],
        /,
        panels: Layout = 3,
        **controls: widgets.ValueWidget | State,
    ) -> None:
        self.controls = controls
        self.picture = type(self)._sheet(panels)
        self.problem: ValueError | None = None
        self.screen = Screen(self.redraw)
        self._draw, self._panels = draw, panels
        self._lock, self._busy = threading.RLock(), False
        self._bar = widgets.Box(
            [control for control in controls.values() if not isinstance(control, State)],
            layout={"flex_flow": "row wrap", "align_items": "center"},
        )
        # A pad or a thumbnail goes beside the picture: a slide has width to spare, but no height.
        asides = [control.aside for control in controls.values() if hasattr(control, "aside")]
        super().__init__(
            [
                widgets.VBox([self._bar, self.screen]).add_class("featlab-main"),
                widgets.VBox(asides).add_class("featlab-aside"),
            ],
            layout={"max_width": "1500px"},
        )
        self.add_class("featlab-explorer")
        self.redraw()
        for control in controls.values():
            control.observe(self.redraw, "value")

    def redraw(self, _change: object = None) -> None:
        self.change({})

    def change(self, changes: Changes) -> None:
        """Give some controls new values, and then draw once."""
        # JupyterLab may call from several threads; and drawing may itself move a control.
        with self._lock:
            if self._busy or changes is None:
                return
            self._busy = True
            try:
                for name, value in changes.items():
                    move(self.controls[name], value)
                self._paint()
                self.problem = None
            except ValueError as error:
                self.problem, self.screen.sentence = error, str(error)
            finally:
                self._busy = False

    def _paint(self) -> None:
        picture = type(self)._sheet(self._panels)
        values = {name: reading(control) for name, control in self.controls.items()}
        picture.numbers = self._draw(picture.panels, **values) or {}
        self.screen.show(picture)
        self.picture = picture

    def on_drag(self, panel: int, respond: Callable[[float, float], Changes], hint: str) -> Self:
        """While the reader presses on a panel, `respond(x, y)` gives new values for controls."""
        return self._listen(panel, "drag", hint, lambda path: respond(*path[-1].tolist()))

    def on_hover(self, panel: int, respond: Callable[[float, float], Changes], hint: str) -> Self:
        """The same, but a mouse need not be pressed."""
        return self._listen(panel, "hover", hint, lambda path: respond(*path[-1].tolist()))

    def on_click(self, panel: int, respond: Callable[[float, float], Changes], hint: str) -> Self:
        """The same, once for each click or tap."""
        return self._listen(panel, "click", hint, lambda path: respond(*path[-1].tolist()))

    def on_paint(self, panel: int, respond: Callable[[Array], Changes], hint: str) -> Self:
        """`respond(path)` gets each piece of a stroke as rows of (x, y), from where the last ended."""
        return self._listen(panel, "paint", hint, respond)

    def _listen(
        self, panel: int, gesture: Gesture, hint: str, respond: Callable[[Array], Changes]
    ) -> Self:
        self.screen.listen(Target(panel, gesture, hint, lambda path: self.change(respond(path))))
        return self

    def add_button(self, label: str, respond: Callable[[], Changes]) -> Self:
        """A button after the controls. `respond()` gives new values for them."""
        self._bar.children += (button(label, lambda: self.change(respond())),)
        return self

    def save(self, path: str | Path) -> None:
        """Write the picture, as it is now, to a new image file."""
        if self.problem:
            raise ValueError(f"There is no picture to save. {self.problem}")
        self.picture.save(path)

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """The live widget, and a still of it for readers who have no kernel."""
        picture = self.picture
        if self.problem:
            picture = Picture(1, 160)
            picture.panels[0].paragraph(str(self.problem))
        still = picture._repr_mimebundle_()
        still[PICTURE_TYPE]["explorer"] = True
        if self.problem:
            still["text/plain"] = still[PICTURE_TYPE]["alt"] = str(self.problem)
        return super()._repr_mimebundle_(**kwargs) | still


class AxesExplorer(Explorer):
    """An explorer whose `draw` gets ordinary matplotlib Axes, and so may use mathtext."""

    _sheet = AxesPicture


def remember[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Keep the last few results, so that one slider does not redo the work of another.

    Arrays among the arguments are compared by identity; the rest must be hashable.
    """
    results: dict[tuple[Any, ...], tuple[Any, T]] = {}

    @wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        given = (*args, *kwargs.values())
        key = (*kwargs, *(("id", id(a)) if isinstance(a, np.ndarray) else a for a in given))
        # The arguments are kept with the result, or a new array could take an old one's id.
        results[key] = results.pop(key) if key in results else (given, function(*args, **kwargs))
        if len(results) > 8:
            del results[next(iter(results))]
        return results[key][1]

    return remembered
