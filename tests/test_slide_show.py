"""A lesson presented with a clicker's keys, in Chromium."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.browser import (
    SCREEN,
    changes_pixels,
    command,
    course_server,
    lab_page,
    needs_chromium,
    open_notebook,
    run_all,
)
from tests.decks import look, start_show, steps

pytestmark = needs_chromium
CONTENT = "jupyterapp.shell.currentWidget.model.toString()"
EXPLORER = """import ipywidgets as w
from featlab.classroom import Explorer
def draw(panels, n, title):
    panels[0].image([[0, n], [9, 3]], title)
def make():
    return Explorer(draw, 1, n=w.IntSlider(5, max=9), title=w.Text("a"))
"""


def marked(text, kind):
    return new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind}})


def teachers_notebook():
    lines = "\n".join(f"- line {number}" for number in range(60))
    cells = [
        new_markdown_cell("# Title\n\nFirst."),
        marked("A note to myself.", "notes"),
        marked("Second.", "subslide"),
        marked("Left out.", "skip"),
        new_code_cell(EXPLORER),
        new_markdown_cell("## Try\n\n" + "Background. " * 90 + "\n\n**Predict first.** Which?"),
        new_code_cell("make()"),
        new_markdown_cell(
            "<details><summary>Answer</summary>\n\n" + "This. " * 130 + "\n\n</details>"
        ),
        new_markdown_cell("So it was this.\n\n### Long\n\n" + lines),
        new_markdown_cell("## End\n\nGo to [the next lesson](notebooks/00_images.ipynb)."),
    ]
    kernel = {"name": "python3", "display_name": "Python 3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    with course_server(folder) as server, lab_page(server, 1280, 720) as page:
        nbformat.write(teachers_notebook(), folder / "own.ipynb")
        yield page


def present(page, path):
    page.keyboard.press("Escape")
    open_notebook(page, path)
    run_all(page)
    start_show(page)
    page.keyboard.press("Home")
    return page


def go_to_explorer(page):
    return next(step for step in steps(page) if step.explorer)


def showing(page):
    return page.locator(".featlab-show").count() == 1


def test_a_clicker_takes_a_whole_lesson_on_and_back_and_no_key_edits_it(lab):
    page = present(lab, "notebooks/14_otsu.ipynb")
    content = page.evaluate(CONTENT)
    onward = list(steps(page, "PageDown"))
    assert [step.faults() for step in onward if step.explorer and step.faults()] == []
    assert all(step.heading and step.text * 720 >= 23.99 for step in onward)
    cells = page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length")
    assert {cell for step in onward for cell in step.cells} == set(range(cells))
    assert any(step.answers_open for step in onward)

    def unscrolled(walk):
        return list(dict.fromkeys(step.place[:2] for step in walk))

    for back, on in (("PageUp", "ArrowRight"), ("ArrowLeft", "Space")):
        assert unscrolled(steps(page, back)) == unscrolled(onward)[::-1]
        assert unscrolled(steps(page, on)) == unscrolled(onward)

    page.keyboard.press("Home")
    page.locator(".featlab-show h1").dblclick()
    for key in [*"bbamddxvz1", "Enter", "Shift+Enter", "Shift+M", "Control+Shift+ArrowLeft", "F5"]:
        page.keyboard.press(key, delay=30)
    assert look(page).place == onward[0].place
    page.keyboard.press("Escape")
    assert not showing(page) and page.evaluate(CONTENT) == content
    assert page.locator(".jp-FileBrowser").is_visible()
    assert not page.locator("details[open]").count()


def test_question_explorer_and_answer_share_a_slide_and_the_picture_makes_room(lab):
    page = present(lab, "own.ipynb")
    folded = go_to_explorer(page)
    assert (folded.cells, folded.heading, folded.answers_open) == ([5, 6, 7], "Try", 0)
    assert not page.locator(".cm-line", has_text="make()").last.is_visible()
    page.keyboard.press("PageDown")
    unfolded = look(page)
    assert (unfolded.slide, unfolded.answers_open, unfolded.faults()) == (folded.slide, 1, [])
    assert unfolded.picture_scale < folded.picture_scale


def test_the_clicker_works_just_after_a_control_was_used(lab):
    page = present(lab, "own.ipynb")
    here = go_to_explorer(page).place
    content, screen = page.evaluate(CONTENT), page.locator(SCREEN)
    knob, field = page.locator(".noUi-handle"), page.locator(".featlab-explorer input[type=text]")
    for on, back in (("ArrowRight", "ArrowLeft"), ("Space", "PageUp"), ("PageDown", "PageUp")):
        knob.click()
        assert changes_pixels(page, screen, lambda: page.keyboard.press("ArrowUp"))
        page.keyboard.press("m")
        assert look(page).place == here
        value = knob.get_attribute("aria-valuenow")
        page.keyboard.press(on)
        assert look(page).answers_open == 1 and knob.get_attribute("aria-valuenow") == value
        page.keyboard.press(back)
    field.click()
    for key in ("End", "Space", "d", "ArrowLeft", "b"):
        page.keyboard.press(key)
    assert field.input_value() == "a bd" and look(page).place == here
    page.keyboard.press("PageDown")
    assert look(page).answers_open == 1
    field.click()
    page.keyboard.press("Escape")
    assert not showing(page) and page.evaluate(CONTENT) == content


def test_an_authors_marks_hold_and_a_tall_slide_is_read_to_its_end(lab):
    page = present(lab, "own.ipynb")
    walk, lines = [], set()
    for step in steps(page):
        walk.append(step)
        lines |= set(
            page.evaluate("""[...document.querySelectorAll(".featlab-show li")].filter(line => {
                const {top, bottom, height} = line.getBoundingClientRect();
                return height && top >= 0 && bottom <= 697;
            }).map(line => line.innerText)""")
        )
    assert walk[0].cells == [0] and walk[1].cells[:2] == [0, 2]
    assert not {1, 3} & {cell for step in walk for cell in step.cells}
    assert len(lines) == 60 and walk[-1].heading == "End"
    assert any("too tall" in fault for step in walk for fault in step.faults())


def test_the_show_ends_with_its_tab(lab):
    page = present(lab, "own.ipynb")
    page.keyboard.press("End")
    page.get_by_role("link", name="the next lesson").click()
    page.wait_for_selector(".featlab-show", state="detached")

    open_notebook(page, "own.ipynb")
    page.keyboard.press("Control+Shift+c")
    page.keyboard.type("start slide show")
    page.locator(".lm-CommandPalette-item", has_text="Start Slide Show").click()
    page.wait_for_selector(".featlab-show")
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    assert page.locator(".jp-FileBrowser").is_visible()
    assert not page.locator(".featlab-show-bar").count()
    command(page, "docmanager:open", path="own.ipynb")
    assert not showing(page)
