"""A reader's days with a whole lesson, by real keys and clicks in JupyterLab."""

import shutil
import sysconfig
import urllib.error
import urllib.request

import nbformat
import numpy as np
import pytest
from PIL import Image

from featlab.classroom.drawing.picture import PICTURE_TYPE
from tests.browser import (
    NOTEBOOK,
    PLAIN_LAB,
    SCREEN,
    changes_pixels,
    chromium,
    command,
    course_server,
    lab_server,
    needs_chromium,
    new_page,
    open_notebook,
    run_all,
    visit,
    wait_for_cells,
    wait_for_explorers,
)

pytestmark = needs_chromium
LESSON = "notebooks/14_otsu.ipynb"
PANEL = "jupyterapp.shell.currentWidget"
CELLS = f"{PANEL}.content.widgets.map(cell => [cell.model.type, cell.model.sharedModel.source])"
TRUSTED = f"{PANEL}.content.widgets.every(c => c.model.type != 'code' || c.model.trusted)"


def save(page):
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")


def wait_for_kernel(page):
    page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status == 'idle'")
    wait_for_cells(page)


def wait_for_live(page, count):
    page.wait_for_function("n => document.querySelectorAll('.featlab-live').length == n", arg=count)
    wait_for_cells(page)
    wait_for_explorers(page)


def buttons(page):
    return page.locator(NOTEBOOK).locator(".featlab-invitation button")


def slider_works(page, explorer):
    knob = explorer.locator(".noUi-handle").first
    key = "Home" if knob.evaluate("k => k.ariaValueNow == k.ariaValueMax") else "End"
    return changes_pixels(page, explorer.locator(SCREEN), lambda: knob.press(key))


def with_a_slider(page):
    return page.locator(".featlab-explorer", has=page.locator(".noUi-handle"))


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def yesterday(browser, tmp_path_factory):
    """A course in which a lesson was run and saved, before the server was stopped."""
    home = tmp_path_factory.mktemp("home")
    with course_server(home / "course", home=home) as server, new_page(browser) as page:
        visit(page, server)
        first = page.evaluate(f"{PANEL}.context.path")
        with page.expect_response(
            lambda r: (
                "/workspaces/" in r.url
                and f'"current":"notebook:{LESSON}' in (r.request.post_data or "")
            )
        ):
            open_notebook(page, LESSON)
        run_all(page)
        explorers = page.locator(".featlab-live").count()
        save(page)
    return {"home": home, "folder": home / "course", "first": first, "explorers": explorers}


def test_the_next_start_returns_to_the_lesson_with_nothing_in_the_way(browser, yesterday):
    assert yesterday["first"] == "notebooks/00_images.ipynb"
    with course_server(yesterday["folder"]) as server, new_page(browser) as page:
        assert server["hostname"] in ("localhost", "127.0.0.1") and server["token"]
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(f"{server['url']}api/contents")
        visit(page, server)
        wait_for_kernel(page)
        assert page.evaluate(f"{PANEL}.context.path") == LESSON
        assert buttons(page).count() == yesterday["explorers"] > 1
        assert page.locator(".jp-FileBrowser").is_visible()
        words = page.locator("body").inner_text()
        assert "Jupyter news" not in words and "Nbgrader" not in words and "Validate" not in words


@pytest.fixture(scope="module")
def plain_lab(yesterday):
    """Plain `jupyter lab`, in yesterday's folder and with yesterday's trust."""

    with lab_server([*PLAIN_LAB, yesterday["folder"]], yesterday["home"]) as server:
        yield server


@pytest.fixture
def reopen(browser, yesterday, plain_lab, request):
    """Opens a copy of yesterday's lesson, with a kernel and a workspace of its own."""
    name, pages = request.node.originalname, []

    def reopen(change=None, **screen):
        copy = shutil.copy(yesterday["folder"] / LESSON, yesterday["folder"] / f"{name}.ipynb")
        if change:
            change(notebook := nbformat.read(copy, 4))
            nbformat.write(notebook, copy)
        pages.append(page := new_page(browser, **screen))
        visit(page, plain_lab, f"lab/workspaces/{name}/tree/{name}.ipynb")
        wait_for_kernel(page)
        return page

    yield reopen
    for page in pages:
        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        page.close()


def test_a_saved_explorer_comes_alive_in_place_and_survives_its_kernel(reopen, yesterday):
    page = reopen()
    assert page.evaluate(TRUSTED)
    assert buttons(page).count() == yesterday["explorers"]
    assert not page.get_by_text("widget:").count()
    cell = page.locator(".jp-CodeCell", has=page.locator(".featlab-invitation")).last
    cell = page.locator(".jp-CodeCell").nth(
        cell.evaluate("c => [...document.querySelectorAll('.jp-CodeCell')].indexOf(c)")
    )

    def revive():
        button = cell.get_by_role("button", name="Make it live")
        button.hover()
        page.wait_for_timeout(500)
        top = cell.bounding_box()["y"]
        button.click()
        cell.locator(f"{SCREEN}[width]").wait_for()
        assert cell.bounding_box()["y"] == pytest.approx(top, abs=20)
        assert slider_works(page, cell)

    revive()
    page.get_by_role("menuitem", name="Kernel").click()
    page.get_by_text("Restart Kernel…").click()
    page.locator(".jp-Dialog .jp-mod-accept").click()
    wait_for_live(page, 0)
    revive()
    page.get_by_role("menuitem", name="Kernel").click()
    page.locator(".lm-Menu").get_by_text("Shut Down Kernel").click()
    wait_for_live(page, 0)
    assert cell.locator("img").first.evaluate("img => img.naturalWidth") == 1200
    revive()


def test_half_a_lesson_is_still_live_after_a_reload_or_a_closed_tab(reopen, yesterday):
    def from_elsewhere(notebook):
        notebook.metadata.title = "A change that voids the signature"

    page = reopen(from_elsewhere)
    buttons(page).first.click()
    page.locator(f"{SCREEN}[width]").wait_for()
    assert slider_works(page, with_a_slider(page).first)
    live = page.locator(".featlab-live").count()
    save(page)
    page.reload()
    wait_for_live(page, live)
    assert not page.evaluate(TRUSTED)
    assert buttons(page).count() == yesterday["explorers"] - live > 0
    assert slider_works(page, with_a_slider(page).first)

    path = page.evaluate(f"{PANEL}.context.path")
    save(page)
    command(page, "application:close")
    page.wait_for_selector(".jp-Notebook", state="detached")
    command(page, "docmanager:open", path=path)
    wait_for_live(page, live)
    assert slider_works(page, with_a_slider(page).first)


def test_a_notebook_from_elsewhere_stays_untrusted_and_its_text_stays_text(reopen):
    alt = '<b id="from-alt">bold</b>'

    def hand_in(notebook):
        for cell in notebook.cells:
            for data in (output.get("data", {}) for output in cell.get("outputs", [])):
                data.get("application/vnd.featlab.picture+json", {})["alt"] = alt
        script = {"text/html": "<script>window.ran = true</script><i>from elsewhere</i>"}
        output = nbformat.v4.new_output("display_data", script)
        notebook.cells.append(nbformat.v4.new_code_cell("pass", outputs=[output]))

    page = reopen(hand_in)
    buttons(page).first.click()
    page.locator(f"{SCREEN}[width]").wait_for()
    save(page)
    page.reload()
    page.locator("i", has_text="from elsewhere").wait_for(state="attached")
    assert page.evaluate("window.ran") is None and not page.evaluate(TRUSTED)
    assert page.get_by_role("img", name=alt, include_hidden=True).count()
    assert not page.locator("#from-alt").count()


def test_an_error_above_is_named_and_costs_no_picture(reopen, yesterday):
    page = reopen(lambda notebook: notebook.cells.insert(1, nbformat.v4.new_code_cell("1 / 0")))
    pictures = page.locator(".featlab-picture").count()
    buttons(page).first.click()
    page.get_by_text("Cell [1] above ended in an error").wait_for()
    assert page.locator(".featlab-still").count() == pictures
    buttons(page).first.click()
    page.locator(f"{SCREEN}[width]").wait_for()


def test_keys_belong_to_a_control_but_saving_and_running_go_through(reopen):
    page = reopen()
    run_all(page)
    cells = page.evaluate(CELLS)
    explorer = with_a_slider(page).filter(has=page.locator("select")).first
    choice, knob = explorer.locator("select").first, explorer.locator(".noUi-handle").first
    before = choice.evaluate("list => list.selectedIndex")
    assert changes_pixels(page, explorer.locator(SCREEN), lambda: choice.press("ArrowDown"))
    assert choice.evaluate("list => list.selectedIndex") == before + 1
    for control in (choice, knob):
        control.focus()
        for key in ("m", "b", "d", "d", "x", "ArrowLeft", "ArrowUp", "Shift+M"):
            page.keyboard.press(key, delay=30)
        assert control.evaluate("control => control == document.activeElement")
        save(page)
    assert page.evaluate(CELLS) == cells

    readout = explorer.locator(".widget-readout").first
    readout.click()
    save(page)
    active = page.evaluate(f"{PANEL}.content.activeCellIndex")
    count = f"{PANEL}.content.widgets[{active}].model.executionCount"
    before = page.evaluate(count)
    page.keyboard.press("Shift+Enter")
    page.wait_for_function(f"{count} > {before}")
    assert page.evaluate(f"{PANEL}.content.activeCellIndex") == active + 1
    # Outside a control, the keys are JupyterLab's again.
    page.keyboard.press("b")
    page.wait_for_function(f"{CELLS}.length == {len(cells) + 1}")


def test_on_a_tablet_no_label_is_under_11_pixels(reopen):
    page = reopen(width=768, height=1024, has_touch=True)
    page.locator(".jp-FileBrowser").wait_for(state="hidden")
    smallest = page.evaluate(
        f"""{PANEL}.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])
            .flatMap(output => output.data?.["{PICTURE_TYPE}"]?.smallest_type ?? [])"""
    )
    for still, size in zip(page.locator(".featlab-still").all(), smallest, strict=True):
        still.scroll_into_view_if_needed()
        page.wait_for_function(
            "([still, size]) => size * still.querySelector('img').width / 1200 >= 10.99",
            arg=[still.element_handle(), size],
        )
    buttons(page).first.tap()
    page.wait_for_function(
        "canvas => 13 * canvas.clientWidth / canvas.width >= 11",
        arg=page.locator(f"{SCREEN}[width]").element_handle(),
    )


def test_plain_jupyter_lab_takes_a_large_upload(reopen, tmp_path):
    # Noise does not compress, so this is past the 10 MB at which Jupyter's default would hang up.
    photo = tmp_path / "我的 photo.png"
    noise = np.random.default_rng(0).integers(256, size=(3000, 4000), dtype=np.uint8)
    Image.fromarray(noise).save(photo, compress_level=0)
    page = reopen()
    run_all(page)
    explorer = page.locator(".featlab-explorer", has=page.locator(".widget-upload")).first
    with page.expect_file_chooser() as chooser:
        explorer.locator(".widget-upload").click()
    assert changes_pixels(page, explorer.locator(SCREEN), lambda: chooser.value.set_files(photo))
    explorer.get_by_text("我的 photo.png, shown reduced from 4000×3000").wait_for()


def test_the_terminal_finds_featlab_though_the_output_is_redirected(reopen, yesterday):
    page = reopen()
    command(page, "terminal:create-new")
    page.locator(".jp-Terminal .xterm-screen").click()
    found = yesterday["folder"] / "found"
    for _ in range(60):
        # Keys are lost until the terminal has connected.
        page.keyboard.type(f"\ncommand -v featlab > part; mv part {found}\n")
        page.wait_for_timeout(1000)
        if found.exists():
            break
    assert found.read_text().strip() == shutil.which("featlab", path=sysconfig.get_path("scripts"))
