"""From a key or a pointer to new pixels in JupyterLab, measured inside Chromium."""

import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import nbformat
from nbformat.v4 import new_notebook

from tests.browser import command, course_server, lab_page, open_notebook, run_all

# The least that a slider and a picture can take: a widget that draws nothing.
FLOOR = """
import io, ipywidgets as w, PIL.Image
def tiny(value):
    PIL.Image.new("L", (8, 8), value).save(file := io.BytesIO(), "PNG")
    return file.getvalue()
knob, screen = w.IntSlider(60, max=255), w.Image(value=tiny(0))
knob.observe(lambda change: setattr(screen, "value", tiny(change.new)), "value")
w.VBox([knob, screen])
"""
# The clock stops at the first animation frame after a new image has loaded or a canvas is painted.
_STOPWATCH = """() => {
    window.watch = {painted: 0, unanswered: new Set()};
    const painted = () => requestAnimationFrame(() => {
        watch.painted = performance.now();
        if (watch.pressed) watch.done?.(watch.painted - watch.pressed);
    });
    for (const type of ["keydown", "pointerdown", "pointermove"])
        window.addEventListener(type, event => watch.pressed = event.timeStamp, true);
    document.addEventListener("featlab-painted", painted);
    document.addEventListener("load", event => event.target.tagName == "IMG" && painted(), true);
    const drawImage = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (...args) {
        if (this.canvas.closest?.(".jupyter-matplotlib")) painted();
        return drawImage.apply(this, args);
    };
}"""
# The kernel's status is no guide: once an explorer is live, it leaves out widgets' messages.
_FOLLOW_KERNEL = """() => {
    watch.unanswered.clear();
    jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect((_, {msg, direction}) => {
        if (direction == "send" && msg.header.msg_type == "comm_msg") watch.unanswered.add(msg.header.msg_id);
        if (msg.content.execution_state == "idle") watch.unanswered.delete(msg.parent_header.msg_id);
    });
}"""
_DELAYS = random.Random(0)


@contextmanager
def timed_course():
    """Yields a page that shows an empty notebook, and the names of the lessons."""
    with tempfile.TemporaryDirectory() as folder, course_server(folder) as server:
        kernel = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(new_notebook(metadata={"kernelspec": kernel}), Path(folder, "empty.ipynb"))
        with lab_page(server) as page:
            page.evaluate(_STOPWATCH)
            open_notebook(page, "empty.ipynb")
            page.evaluate(_FOLLOW_KERNEL)
            yield page, sorted(path.stem for path in Path(folder).glob("notebooks/*.ipynb"))


def run_lesson(page, name):
    lesson = open_notebook(page, f"notebooks/{name}.ipynb")
    page.evaluate(_FOLLOW_KERNEL)
    run_all(page)
    settle(page, 500)
    return lesson


def settle(page, pause=40):
    page.wait_for_timeout(pause)
    page.wait_for_function("watch.unanswered.size == 0")


@contextmanager
def extra_cell(page, code):
    """Run the code in a new cell of the open notebook, and yield its slider."""
    command(page, "notebook:insert-cell-below")
    page.evaluate(
        "code => jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(code)",
        code,
    )
    command(page, "notebook:run-cell")
    output = page.locator(".jp-Cell.jp-mod-active .jp-Cell-outputArea")
    output.locator("img, canvas").first.wait_for(state="attached")
    centre(page, output)
    yield output.locator(".noUi-handle").first
    command(page, "notebook:delete-cell")


def centre(page, part):
    part.evaluate("part => part.scrollIntoView({block: 'center'})")
    settle(page, 400)


def timed(page, action):
    """Milliseconds to new pixels, or None if this action leaves the picture as it was."""
    page.evaluate("""() => {
        watch.pressed = 0;
        watch.answer = new Promise(done => { watch.done = done });
    }""")
    # Otherwise every press would fall at the same point between two screen refreshes.
    time.sleep(_DELAYS.uniform(0, 1 / 60))
    action()
    answer = page.evaluate("""async () => {
        const pause = time => new Promise(done => setTimeout(done, time, null));
        while (true) {
            const answered = watch.unanswered.size == 0;
            const answer = await Promise.race([watch.answer, pause(300)]);
            if (answer !== null || answered && watch.unanswered.size == 0) return answer;
        }
    }""")
    settle(page)
    return answer


def press(page, knob, key):
    knob.focus()
    return timed(page, lambda: page.keyboard.press(key))


def slider_times(page, code, presses=20):
    with extra_cell(page, code) as knob:
        return [press(page, knob, "ArrowRight") for _ in range(3 + presses)][3:]


def floor_time(page):
    return median(slider_times(page, FLOOR))
