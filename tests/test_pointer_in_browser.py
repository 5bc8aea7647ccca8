"""The drawing pad, pointing at pictures and narrow screens, by mouse, finger and keys."""

import json
import re

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import course_server, lab_page, needs_chromium, open_notebook, run_all

pytestmark = needs_chromium
PATIENCE = {"timeout": 60_000}

# These follow a whole lesson. Each tells what its drawing was given, in the picture's description.
ADDED = [
    """
from featlab.classroom import Explorer, ImageChoice, ShapeChoice, slider

def draw(panels, mask):
    panels[0].image(mask)
    rows, cols = mask.nonzero()
    return {"area": f"{mask.mean():.3f}", "row": f"{rows.mean() / len(mask):.3f}",
            "col": f"{cols.mean() / mask.shape[1]:.3f}"}

Explorer(draw, mask=ShapeChoice()).add_class("shapes")
""",
    """
def draw(panels, image, t):
    panels[0].image(image, "Image")
    panels[1].axes("Line", x="t", xlim=(0, 200))
    panels[1].vline(t)
    return {"t": t, "mean": f"{image.mean():.0f}"}

picker = ImageChoice(["coins"], crop=True)
explorer = Explorer(draw, image=picker, t=slider("t", 0, 200, 0, 2))
explorer.on_drag(1, lambda x, y: {"t": x}, "Drag the line.").add_class("dragged")
""",
    """
from featlab.classroom import Steps, choice

def draw(panels, count, step):
    return {"step": steps.within(count)}

steps = Steps(last=10)
Explorer(draw, count=choice("count", [11, 41]), step=steps).add_class("stepped")
""",
]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    with course_server(str(folder)) as server, lab_page(server, 1280, 900) as page:
        lesson = nbformat.read(folder / "notebooks/14_otsu.ipynb", 4)
        lesson.cells += map(nbformat.v4.new_code_cell, ADDED)
        nbformat.write(lesson, folder / "notebooks/added.ipynb")
        open_notebook(page, "notebooks/added.ipynb")
        run_all(page)
        yield page


def picture(explorer):
    return explorer.locator(".featlab-main .featlab-screen canvas")


def numbers(explorer):
    listed = picture(explorer).get_attribute("aria-label").split(". ")[-1]
    return [json.loads(pair.split(": ")[1]) for pair in listed.split("; ")]


def after(explorer, action):
    before = picture(explorer).get_attribute("aria-label")
    action()
    expect(picture(explorer)).not_to_have_attribute("aria-label", before, **PATIENCE)
    return numbers(explorer)


def places_on(target, places):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in places]


def drag(target, *places):
    first, *rest = places_on(target, places)
    target.page.mouse.move(*first)
    target.page.mouse.down()
    for place in rest:
        target.page.mouse.move(*place, steps=5)
    target.page.mouse.up()


def touch(target, *places):
    browser = target.page.context.new_cdp_session(target.page)
    for index, (x, y) in enumerate(places_on(target, places)):
        kind = "touchMove" if index else "touchStart"
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def is_inked(pad, x, y):
    return pad.evaluate(
        "(pad, [x, y]) => pad.getContext('2d').getImageData(x * 256, y * 256, 1, 1).data[3] > 0",
        [x, y],
    )


def upload(explorer, path):
    with explorer.page.expect_file_chooser() as chooser:
        explorer.get_by_text("Upload").click()
    return after(explorer, lambda: chooser.value.set_files(path))


@pytest.fixture
def shapes(page):
    explorer = page.locator(".shapes")
    explorer.scroll_into_view_if_needed()
    if not explorer.locator(".featlab-pad").count():
        explorer.get_by_role("button", name="Draw").click()
    return explorer


@pytest.mark.parametrize(("draw", "top"), [(drag, 0.2), (touch, 0.3)])
def test_a_stroke_is_filled_on_release(shapes, draw, top):
    corners = (0.1, top), (0.9, top), (0.9, top + 0.4)
    found = after(shapes, lambda: draw(shapes.locator(".featlab-pad"), *corners))
    assert found == pytest.approx([0.17, top + 0.133, 0.63], abs=0.015)


def test_a_stroke_that_slips_off_the_pad_goes_on(shapes):
    corners = (0.5, 0.2), (-0.3, 0.2), (-0.3, 0.8), (0.5, 0.8)
    found = after(shapes, lambda: drag(shapes.locator(".featlab-pad"), *corners))
    assert found == pytest.approx([0.31, 0.5, 0.25], abs=0.015)


def test_a_stray_click_keeps_the_drawing_and_ctrl_s_saves(shapes, page):
    pad = shapes.locator(".featlab-pad")
    drawn = after(shapes, lambda: drag(pad, (0.2, 0.2), (0.6, 0.2), (0.6, 0.6), (0.2, 0.6)))
    drag(pad, (0.8, 0.8), (0.81, 0.8))
    with page.expect_response(lambda r: r.request.method == "PUT" and "added.ipynb" in r.url):
        page.keyboard.press("Control+s")
    assert is_inked(pad, 0.4, 0.4) and numbers(shapes) == drawn


def test_the_pad_works_after_a_reload(shapes, page):
    pad = shapes.locator(".featlab-pad")
    after(shapes, lambda: drag(pad, (0.6, 0.6), (0.9, 0.6), (0.9, 0.9), (0.6, 0.9)))
    with page.expect_response(lambda r: r.request.method == "PUT" and "added.ipynb" in r.url):
        page.keyboard.press("Control+s")
    page.reload()
    pad.scroll_into_view_if_needed()
    assert is_inked(pad, 0.75, 0.75)
    found = after(shapes, lambda: drag(pad, (0.1, 0.1), (0.3, 0.1), (0.3, 0.3), (0.1, 0.3)))
    assert found[1:] == pytest.approx([0.2, 0.2], abs=0.015)


def test_a_photo_shows_its_outline_and_a_click_corrects_it(shapes, tmp_path):
    photo = np.random.default_rng(0).normal(190, 6, (900, 1200))
    photo[200:700, 100:500] -= 140
    photo[300:500, 800:1000] -= 140
    Image.fromarray(photo.clip(0, 255).astype(np.uint8)).save(tmp_path / "two.jpg")
    upload(shapes, tmp_path / "two.jpg")
    outline = shapes.locator(".featlab-aside .featlab-area")
    found = after(shapes, lambda: drag(outline, (0.75, 0.45)))
    assert found == pytest.approx([0.037, 0.444, 0.75], abs=0.01)


@pytest.mark.parametrize(("move", "end"), [(drag, 0.75), (touch, 0.4), (drag, 1.3)])
def test_dragging_on_the_picture_moves_the_slider(page, move, end):
    explorer = page.locator(".dragged")
    move(explorer.locator(".featlab-main .featlab-area"), (0.1, 0.5), (0.3, 0.4), (end, 0.5))
    expect(explorer.locator(".widget-readout")).to_have_text(f"{200 * min(end, 1):.0f}", **PATIENCE)


def test_the_keyboard_points_too(page):
    explorer = page.locator(".dragged")
    drag(explorer.locator(".featlab-main .featlab-area"), (0.5, 0.5))
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(explorer.locator(".widget-readout")).to_have_text("112", **PATIENCE)


def test_home_and_end_reach_the_ends_of_a_range_that_has_changed(page):
    explorer = page.locator(".stepped")
    handle, readout = explorer.get_by_role("slider"), explorer.locator(".widget-readout")
    explorer.locator("select").select_option(label="41")
    expect(handle).to_have_attribute("aria-valuemax", "40.0", **PATIENCE)
    for key, step in ("End", "40"), ("Home", "0"):
        handle.press(key)
        expect(picture(explorer)).to_have_attribute(
            "aria-label", re.compile(f"step: {step}$"), timeout=10_000
        )
        expect(readout).to_have_text(step)


def test_the_reader_moves_a_full_resolution_crop(page, tmp_path):
    halves = np.kron([[40, 200]], np.ones((1500, 1500))).astype(np.uint8)
    Image.fromarray(halves).save(tmp_path / "halves.png")
    explorer = page.locator(".dragged")
    assert upload(explorer, tmp_path / "halves.png")[1] == 120
    whole = explorer.locator(".featlab-aside .featlab-area")
    assert after(explorer, lambda: drag(whole, (0.95, 0.5)))[1] == 200


def test_one_line_loads_an_explorer_that_runs_in_its_new_cell(page):
    cells = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell")
    count = cells.count()
    cells.last.locator(".cm-content").click()
    page.keyboard.press("Escape")
    page.keyboard.press("b")
    expect(cells).to_have_count(count + 1)
    cells.last.locator(".cm-content").click()
    page.keyboard.insert_text("fl.classroom.edit(explore.threshold)")
    page.keyboard.press("Control+Enter")
    expect(cells).to_have_count(count + 2, **PATIENCE)
    cells.last.locator(".cm-line").first.click()
    page.keyboard.press("Control+Enter")
    expect(picture(cells.last)).to_have_attribute("aria-label", re.compile("Histogram"), **PATIENCE)


def test_no_label_is_under_11_pixels_on_a_tablet(page):
    page.set_viewport_size({"width": 768, "height": 1024})
    for canvas in page.locator(".featlab-main .featlab-screen canvas").all():
        canvas.scroll_into_view_if_needed()
        page.wait_for_function(
            "canvas => 13 * canvas.clientWidth / canvas.width >= 10.95",
            arg=canvas.element_handle(),
            **PATIENCE,
        )
        assert canvas.bounding_box()["x"] + canvas.bounding_box()["width"] <= 768
