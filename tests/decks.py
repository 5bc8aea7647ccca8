"""Pages through a lesson's slide show in Chromium, with a clicker's keys."""

from dataclasses import dataclass

from tests.browser import NOTEBOOK

LEAST_TEXT = 24 / 720

_LOOK = r"""() => {
    const show = document.querySelector(".featlab-show");
    const scroller = show.querySelector(".jp-WindowedPanel-outer");
    const seen = selector => [...show.querySelectorAll(selector)].filter(e => e.checkVisibility());
    const cells = jupyterapp.shell.currentWidget.content.widgets;
    const shown = cells.flatMap((cell, index) => cell.node.checkVisibility() ? [index] : []);
    const source = index => cells[index]?.model.sharedModel.getSource().trim() ?? "";
    const explorers = seen(".featlab-live, .featlab-invitation").map(
        explorer => cells.findIndex(cell => cell.node.contains(explorer)));
    const asked = seen(".jp-RenderedMarkdown > *").some(block => /Predict first/.test(block.innerText));
    const answered = index => !source(index + 1).startsWith("<details") || shown.includes(index + 1);
    const prose = seen(".jp-RenderedMarkdown :is(p, li, td, th, summary)");
    const wide = seen(".jp-OutputArea-output, .jp-RenderedMarkdown, .cm-scroller, mjx-container[display], pre");
    const pictures = seen(".featlab-main .featlab-screen canvas, .featlab-frame > img");
    const scale = picture => Math.min(
        picture.clientWidth / (picture.naturalWidth ?? picture.width),
        picture.clientHeight / (picture.naturalHeight ?? picture.height));
    return {
        slide: parseInt(document.querySelector(".featlab-show-bar span").textContent),
        cells: shown,
        heading: seen("h1, h2, h3")[0]?.innerText ?? "",
        answers_open: seen("details[open]").length,
        scrolled: Math.round(scroller.scrollTop),
        too_tall: scroller.scrollHeight - scroller.clientHeight,
        too_wide: Math.max(0, ...wide.map(part => part.scrollWidth - part.clientWidth - 8)),
        text: Math.min(innerHeight, ...prose.map(part => parseFloat(getComputedStyle(part).fontSize))) / innerHeight,
        picture_scale: Math.min(1, ...pictures.map(scale)),
        explorer: explorers.length > 0,
        separated: asked && !explorers.length
            || explorers.some(index => !answered(index) || /Predict first/.test(source(index - 1)) && !asked),
    };
}"""


@dataclass
class Step:
    """What is on the screen between two presses. Lengths are pixels; `text` is of the height."""

    slide: int
    cells: list[int]
    heading: str
    answers_open: int
    scrolled: int
    too_tall: int
    too_wide: int
    text: float
    picture_scale: float
    explorer: bool
    separated: bool

    @property
    def place(self):
        return self.slide, self.answers_open, self.scrolled

    def faults(self):
        found = {
            f"{self.too_tall} px too tall": self.too_tall > 1,
            f"{self.too_wide} px too wide": self.too_wide > 0,
            f"text of {self.text * 720:.0f} px at 1280×720": self.text < LEAST_TEXT - 1e-4,
            "no heading": not self.heading,
            "a question, its explorer and its answer are not together": self.separated,
        }
        return [fault for fault, present in found.items() if present]


def look(page):
    page.evaluate(
        "async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame) }"
    )
    return Step(**page.evaluate(_LOOK))


def start_show(page):
    page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Toolbar").get_by_text(
        "Slides", exact=True
    ).click()
    page.wait_for_selector(f"{NOTEBOOK}.featlab-show")


def steps(page, key="PageDown"):
    """Yield the step that is showing, and each one that this key then leads to."""
    last = None
    while (step := look(page)).place != last:
        yield step
        last = step.place
        page.keyboard.press(key)
