"""Every control of every explorer, on each of its images. New explorers are found by themselves."""

import inspect

import numpy as np
import pytest

from featlab.classroom import BadSetting, ImageChoice, catalogue
from featlab.classroom.drawing import Panel
from featlab.classroom.editing import standalone_source

EXPLORERS = catalogue.explorers()
WITH_OWN_IMAGE = [
    name
    for name, build in EXPLORERS.items()
    if {"image", "mask"} & set(inspect.signature(build).parameters)
]


def look(explorer, where):
    """The picture, once it is known to have been drawn with no error and no text cut short."""
    if explorer.problem and not isinstance(explorer.problem, BadSetting):
        raise AssertionError(where) from explorer.problem
    assert not explorer.screen.cramped, where
    panels = [panel for panel in explorer.picture.panels if isinstance(panel, Panel)]
    assert not [panel.caption() for panel in panels if panel.is_clipped()], f"cut off at {where}"
    return str(explorer.problem) if explorer.problem else explorer.screen.value


def knobs(explorer):
    return [knob for control in explorer.controls.values() for knob in catalogue.knobs(control)]


def changes_picture(explorer, index):
    widget, trait, settings = knobs(explorer)[index]
    before, pictures = getattr(widget, trait), set()
    for setting in settings:
        setattr(widget, trait, setting)
        pictures.add(look(explorer, f"{widget.description} = {widget.value!r}"))
    setattr(widget, trait, before)
    return len(pictures) > 1 or len(set(settings)) == 1


def changes_picture_in_another_mode(explorer, index, menus):
    """For a control that matters to only one of the methods on offer."""
    for widget, trait, settings in knobs(explorer):
        if widget not in menus and (trait == "index" or settings == [False, True]):
            before = getattr(widget, trait)
            for setting in settings:
                setattr(widget, trait, setting)
                if changes_picture(explorer, index):
                    setattr(widget, trait, before)
                    return True
            setattr(widget, trait, before)
    return False


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_control_changes_the_picture_on_every_sample(name):
    explorer = EXPLORERS[name]()
    assert explorer.problem is None
    menus = [c.menu for c in explorer.controls.values() if isinstance(c, ImageChoice)]
    samples = [(menu, option) for menu in menus for option, _ in menu.options] or [(None, None)]
    for menu, sample in samples:
        if menu:
            menu.value = sample
        for index, (widget, *_) in enumerate(knobs(explorer)):
            if widget not in menus or sample == menu.options[0][0]:
                changes = changes_picture(explorer, index) or changes_picture_in_another_mode(
                    explorer, index, menus
                )
                assert changes, f"{widget.description} does nothing on {sample}"


@pytest.mark.parametrize("name", EXPLORERS)
@pytest.mark.parametrize("end", [0, -1])
def test_all_controls_at_one_end(name, end):
    explorer = EXPLORERS[name]()
    for index in range(len(knobs(explorer))):
        widget, trait, settings = knobs(explorer)[index]
        setattr(widget, trait, settings[end])
        assert look(explorer, f"{widget.description} = {widget.value!r}")


@pytest.mark.parametrize("name", EXPLORERS)
def test_text_fits_on_a_laptop_and_a_tablet(name):
    explorer = EXPLORERS[name]()
    for explorer.screen.width in (900, 700):
        explorer.redraw()
        assert look(explorer, f"a sheet {explorer.screen.width} wide")


@pytest.mark.parametrize("name", EXPLORERS)
def test_pointing_anywhere_is_safe_and_changes_the_picture(name):
    explorer = EXPLORERS[name]()
    for index, area in enumerate(explorer.screen.areas):
        pictures = {explorer.screen.value}
        for place in [(0.5, 0.5), (0, 0), (1, 1), (0.3, 0.6), (0, 1), (1, 0), (0.7, 0.2)]:
            explorer.screen.point(index, [place])
            pictures.add(look(explorer, f"{area['hint']} {place}"))
        assert len(pictures) > 1, area["hint"]


@pytest.mark.parametrize("name", EXPLORERS)
def test_the_source_runs_by_itself_and_draws_the_same(name):
    *definitions, call = standalone_source(EXPLORERS[name]).splitlines()
    scope = {"__name__": "__main__"}
    exec("\n".join(definitions), scope)
    assert eval(call, scope).screen.value == EXPLORERS[name]().screen.value


@pytest.mark.parametrize("name", WITH_OWN_IMAGE)
def test_awkward_images_give_a_picture_or_a_sentence(name):
    rng = np.random.default_rng(0)
    explorer = EXPLORERS[name](rng.integers(0, 4000, (90, 1300)).astype(np.uint16))
    picker = next(c for c in explorer.controls.values() if isinstance(c, ImageChoice))
    assert "1300×90" in picker.note.value
    for image in (
        rng.normal(size=(70, 41)),
        np.full((30, 30), 7),
        np.array([[0, 9], [9, 9]]),
        np.ones((1, 1)),
    ):
        picker.offer(image)
        # featlab's own messages are whole sentences; NumPy's are not.
        assert explorer.problem is None or str(explorer.problem).endswith("."), explorer.problem
