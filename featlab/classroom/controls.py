"""ipywidgets controls, sized to sit in rows above a picture."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import ipywidgets as widgets
import traitlets

_FULL_LABEL = {"description_width": "initial"}
_MARGIN = "2px 14px 2px 2px"


def slider(
    label: str, low: float, high: float, value: float, step: float = 1
) -> widgets.ValueWidget:
    """A slider of whole numbers if all four numbers are ints, and otherwise of floats."""
    whole = all(isinstance(number, int) for number in (low, high, value, step))
    decimals = max(0, -int(Decimal(str(step)).as_tuple().exponent))
    return (widgets.IntSlider if whole else widgets.FloatSlider)(
        value=value,
        min=low,
        max=high,
        step=step,
        description=label,
        readout_format="d" if whole else f".{decimals}f",
        style=_FULL_LABEL,
        layout={
            "width": f"calc({20 + len(label) / 2} * var(--jp-widgets-font-size))",
            "margin": _MARGIN,
        },
    )


def choice(
    label: str, options: Sequence[Any] | Mapping[str, Any], value: Any = None
) -> widgets.Dropdown:
    """A drop-down list of values, or of {label: value}. It starts at the first unless told."""
    pairs = (
        list(options.items()) if isinstance(options, Mapping) else [(str(o), o) for o in options]
    )
    return widgets.Dropdown(
        options=pairs,
        value=pairs[0][1] if value is None else value,
        description=label,
        style=_FULL_LABEL,
        layout={"width": "max-content", "margin": _MARGIN},
    )


def switch(label: str, value: bool = False) -> widgets.Checkbox:
    return widgets.Checkbox(
        value, description=label, indent=False, layout={"width": "max-content", "margin": _MARGIN}
    )


def button(label: str, respond: Callable[[], object], **traits: Any) -> widgets.Button:
    made = widgets.Button(description=label, layout={"width": "max-content"}, **traits)
    made.on_click(lambda _: respond())
    return made


class State(traitlets.HasTraits):
    """A control with nothing to show, for a value that the reader sets by pointing at the picture."""

    value = traitlets.Any()

    def __init__(self, value: Any = None) -> None:
        super().__init__(value=value)


class Steps(widgets.HBox, widgets.ValueWidget):
    """A step slider with play and single-step buttons, for an algorithm that runs in steps."""

    def __init__(
        self, label: str = "step", last: int = 10, value: int = 0, interval: int = 400
    ) -> None:
        self.slider = slider(label, 0, last, value)
        self._play = widgets.Play(value, min=0, max=last, interval=interval, show_repeat=False)
        back = button("", lambda: self._step(-1), icon="step-backward", tooltip="One step back")
        on = button("", lambda: self._step(1), icon="step-forward", tooltip="One step on")
        super().__init__([self._play, back, on, self.slider], value=value)
        self.layout.flex_flow, self.layout.max_width = "row wrap", "100%"
        widgets.jslink((self._play, "value"), (self.slider, "value"))
        widgets.link((self.slider, "value"), (self, "value"))

    def _step(self, change: int) -> None:
        self.slider.value += change

    def within(self, count: int) -> int:
        """Fit the slider to a run of `count` steps, and give the index of the step to draw.

        A slider that is at the end of one run stays at the end of the next.
        """
        at_end = self.slider.value == self.slider.max > 0
        self.slider.max = self._play.max = count - 1
        if at_end:
            self.slider.value = self.slider.max
        return int(self.slider.value)


def reading(control: Any) -> Any:
    """A control's value. A browser's slider can report 119.99999999999999 for 120."""
    if isinstance(control, widgets.FloatSlider) and control.step:
        return round(control.value, 9 - Decimal(control.step).adjusted())
    return control.value


def move(control: Any, value: Any) -> None:
    """Set a control. A slider goes to the nearest of its steps, and stops at its ends."""
    if isinstance(control, Steps):
        control = control.slider
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider):
        steps = round((value - control.min) / control.step)
        value = round(control.min + steps * control.step, 12)
    control.value = value


def fit_slider(control: Any, low: float, high: float, step: float) -> float:
    """Give a slider a new range. Its handle stays where it is, and its new value is returned."""
    if (control.min, control.max, control.step) != (low, high, step):
        place = (control.value - control.min) / (control.max - control.min)
        # Otherwise the browser fits the new value to the old range, and sends that back.
        control.continuous_update = False
        with control.hold_sync():
            # In this order the minimum never passes the maximum.
            control.min = min(control.min, low)
            control.max, control.min, control.step = high, low, step
            control.readout_format = "d" if low % 1 == step % 1 == 0 else ".4g"
            move(control, low + place * (high - low))
        control.continuous_update = True
    return float(control.value)
