"""The explorers' controls in whole lessons in Chromium, from key or pointer to new pixels.

python -m benchmarks.explorers [--sliders] [--photo] [LESSON NUMBER ...]

The floor is a slider that draws nothing. It is timed first in an empty notebook, where JupyterLab
works as it does without featlab, and then in each lesson.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from PIL import Image
from tqdm import tqdm

import featlab as fl
from benchmarks.latency import centre, floor_time, press, run_lesson, settle, timed, timed_course
from benchmarks.timing import print_table

SLIDER = ".noUi-handle:visible"
KNOBS = f"{SLIDER}, select:visible, input[type=checkbox]:visible, input[type=number]:visible"
_KIND = "knob => knob.ariaValueNow ? 'slider' : 'other'"
_LABEL = "knob => knob.closest('.jupyter-widgets').querySelector('label')?.innerText || knob.type"
_CALL = "part => [...part.closest('.jp-Cell').querySelectorAll('.cm-line')].at(-1).textContent.slice(0, 40)"


class Timing(NamedTuple):
    lesson: str
    explorer: str
    control: str
    kind: str
    ms: float


def keys_for(knob):
    """Up to five presses, each to a setting not yet seen, and then any that go back."""
    kind, position, last = knob.evaluate("""k => k.ariaValueNow
        ? ["slider", k.ariaValueNow - k.ariaValueMin, k.ariaValueMax - k.ariaValueMin]
        : [k.type, k.selectedIndex ?? k.value - k.min, k.options ? k.length - 1 : k.max - k.min]""")
    if kind == "checkbox":
        return ["Space"] * 4, []
    more, less = ("ArrowDown", "ArrowUp") if kind == "select-one" else ("ArrowUp", "ArrowDown")
    onward, back = (less, more) if position > last / 2 else (more, less)
    if kind == "select-one":
        presses = min(4, max(position, last - position))
        return [onward] * presses, [back] * presses
    return [onward] * 5, []


def time_control(page, knob):
    onward, back = keys_for(knob)
    times = [press(page, knob, key) for key in onward]
    for key in back:
        press(page, knob, key)
    return times


def time_pointer(page, area):
    """Five places along the area's diagonal: clicked, or passed through with the button down."""
    box = area.bounding_box()
    first, *places = [
        (box["x"] + box["width"] * n / 8, box["y"] + box["height"] * n / 8) for n in range(1, 7)
    ]
    if "featlab-click" in area.get_attribute("class"):
        return [timed(page, partial(page.mouse.click, *place)) for place in places]
    page.mouse.move(*first)
    timed(page, page.mouse.down)
    times = [timed(page, partial(page.mouse.move, *place)) for place in places]
    page.mouse.up()
    return times


def backlog(page, knob):
    """Milliseconds from the end of a quick drag across the slider to the last new picture."""
    knob.scroll_into_view_if_needed()
    handle, track = knob.bounding_box(), knob.locator("xpath=../..").bounding_box()
    y = handle["y"] + handle["height"] / 2
    page.mouse.move(handle["x"] + handle["width"] / 2, y)
    page.mouse.down()
    for x in (track["x"], track["x"] + track["width"]):
        page.mouse.move(x, y, steps=15)
    released = page.evaluate("performance.now()")
    page.mouse.up()
    settle(page, 250)
    return max(0.0, page.evaluate("watch.painted") - released)


def upload(page, explorer, photo):
    with page.expect_file_chooser() as chooser:
        explorer.locator(".widget-upload").first.click()
    chooser.value.set_files(photo)
    explorer.get_by_text(photo.name).first.wait_for()
    settle(page, 300)


def time_explorer(page, explorer, only_sliders):
    """Yields each control's label, its kind and its times."""
    for knob in explorer.locator(SLIDER if only_sliders else KNOBS).element_handles():
        if knob.is_visible() and knob.is_enabled():
            yield knob.evaluate(_LABEL), knob.evaluate(_KIND), time_control(page, knob)
    for area in [] if only_sliders else explorer.locator(".featlab-area:visible").all():
        yield area.get_attribute("class").split("-")[-1], "pointer", time_pointer(page, area)


def report(timings, drags, empty_floor, floors):
    print_table(
        ["Lesson", "Explorer", "Control", "Median ms", "Times the floor", "Times the lesson's"],
        (
            [*t[:3], t.ms, t.ms / empty_floor, t.ms / floors[t.lesson]]
            for t in sorted(timings, key=lambda t: -t.ms)
        ),
    )
    in_lessons = median(floors.values())
    print(f"\nFloor: {empty_floor:.0f} ms in an empty notebook, {in_lessons:.0f} ms in a lesson.")
    for kind in sorted({t.kind for t in timings}, reverse=True):
        times = [t.ms for t in timings if t.kind == kind]
        print(
            f"{len(times)} {kind} controls: median {median(times):.0f} ms, "
            f"{median(times) / empty_floor:.2f} times the floor "
            f"({median(times) / in_lessons:.2f} times a lesson's), "
            f"worst {max(times) / empty_floor:.2f} ({max(times) / in_lessons:.2f})."
        )
    if drags:
        slowest = max(drags, key=drags.get)
        print(
            f"After a drag: median {median(drags.values()):.0f} ms, "
            f"worst {drags[slowest]:.0f} ms ({slowest})."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sliders", action="store_true", help="time no other control")
    parser.add_argument("--photo", action="store_true", help="upload a 12-megapixel JPEG first")
    parser.add_argument("lessons", nargs="*", default=[""], help="such as 07; by default, all")
    arguments = parser.parse_args()
    timings, drags, floors = [], {}, {}
    with tempfile.TemporaryDirectory() as scratch, timed_course() as (page, lessons):
        if not (names := [name for name in lessons if name.startswith(tuple(arguments.lessons))]):
            parser.error("No lesson has that number. Write it with two digits, such as 07.")
        photo = Path(scratch, "photo.jpg")
        coffee = Image.fromarray(fl.sample("coffee", color=True))
        coffee.resize((4000, 3000)).save(photo, quality=92)
        empty_floor = min(floor_time(page), floor_time(page))
        for name in tqdm(names):
            for explorer in run_lesson(page, name).locator(".featlab-explorer").all():
                centre(page, explorer)
                if arguments.photo:
                    if not explorer.locator(".widget-upload").count():
                        continue
                    upload(page, explorer, photo)
                call = explorer.evaluate(_CALL)
                for label, kind, times in time_explorer(page, explorer, arguments.sliders):
                    if times := [time for time in times if time is not None]:
                        timings.append(Timing(name[:2], call, label, kind, median(times)))
                if explorer.locator(SLIDER).count():
                    drags[f"{name[:2]} {call}"] = backlog(page, explorer.locator(SLIDER).first)
            floors[name[:2]] = floor_time(page)
    report(timings, drags, empty_floor, floors)


if __name__ == "__main__":
    main()
