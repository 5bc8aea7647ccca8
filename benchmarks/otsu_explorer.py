"""The four-panel Otsu explorer beside the same figure under `interact` and under ipympl.

All are run within the whole of lesson 14.
"""

from statistics import median

from benchmarks.latency import FLOOR, floor_time, run_lesson, slider_times, timed_course
from benchmarks.timing import print_table

FIGURE = """
import ipywidgets as w, matplotlib.pyplot as plt, featlab as fl
image = fl.sample("camera")
best = fl.threshold.otsu(image)
within, percent, levels = best.within_class_variance, 100 * best.histogram, best.levels
def numbers(t):
    return {"t": t, "weight of class 0": f"{best.histogram[: t + 1].sum():.3f}",
            "within-class variance": f"{within[t]:.1f}", "Otsu's t": best.value,
            "least variance": f"{within.min():.1f}"}
def figure(t):
    fig, (first, a, b, c) = plt.subplots(1, 4, figsize=(12, 4.2), dpi=100)
    fig.subplots_adjust(0.01, 0.26, 0.98, 0.84, 0.25)
    first.imshow(image, cmap="gray")
    first.set(title="Image", xticks=[], yticks=[])
    mask = a.imshow(image > t, cmap="gray")
    dark = b.stairs(percent * (levels <= t), fill=True, label="class 0")
    bright = b.stairs(percent * (levels > t), fill=True, label="class 1")
    line = b.axvline(t, color="k")
    c.plot(within)
    c.axvline(best.value, color="grey", linestyle="--", label="Otsu's t")
    (dot,) = c.plot([t], [within[t]], "ko", label="your t")
    a.set(title="Pixels above t", xticks=[], yticks=[])
    b.set(xlabel="grey level", ylabel="% of pixels")
    c.set(xlabel="threshold t", ylabel="variance")
    for axes, title in ((b, "Histogram"), (c, "Within-class variance")):
        axes.set_title(title, pad=28)
        axes.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    values = []
    for index, (name, value) in enumerate(numbers(t).items()):
        fig.text(index / 5 + 0.1, 0.08, name, ha="center")
        values.append(fig.text(index / 5 + 0.1, 0.02, value, ha="center", weight="bold"))
    return fig, mask, dark, bright, line, dot, values
"""
WAYS = {
    "empty widget": FLOOR,
    "featlab": """
import featlab as fl
from featlab.classroom.explorers import lesson14
lesson14.threshold(fl.sample("camera"))
""",
    "interact": "%matplotlib inline"
    + FIGURE
    + "@w.interact(t=(0, 255))\ndef draw(t=60):\n    figure(t)\n    plt.show()",
    "ipympl": "%matplotlib widget"
    + FIGURE
    + """
with plt.ioff():
    fig, mask, dark, bright, line, dot, values = figure(60)
def move(change):
    mask.set_data(image > change.new)
    dark.set_data(percent * (levels <= change.new))
    bright.set_data(percent * (levels > change.new))
    for text, value in zip(values, numbers(change.new).values()):
        text.set_text(value)
    line.set_xdata([change.new] * 2)
    dot.set_data([change.new], [within[change.new]])
    fig.canvas.draw_idle()
knob = w.IntSlider(60, max=255)
knob.observe(move, "value")
w.VBox([knob, fig.canvas])
""",
}


def main():
    presses = {name: [] for name in WAYS}
    with timed_course() as (page, _):
        floor = floor_time(page)
        run_lesson(page, "14_otsu")
        # The ways take turns, so that none has the browser's first, slow seconds to itself.
        for _ in range(3):
            for name, code in WAYS.items():
                presses[name] += slider_times(page, code)
    presses["empty widget, in an empty notebook"] = [floor]
    times = {name: median(measured) for name, measured in presses.items()}
    print_table(
        ["Method", "Median ms", "Times featlab's"],
        ([name, ms, ms / times["featlab"]] for name, ms in times.items()),
    )


if __name__ == "__main__":
    main()
