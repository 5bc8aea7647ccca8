"""Explorers for lesson 12, rules, grammars and models."""

from functools import partial

import numpy as np
from scipy import ndimage

import featlab as fl
from featlab.classify import CHEST_RULES, GROW_RULE, LUNG_RULE, Analysis, Firing, Parse
from featlab.classify.grammars import OUTLINE_POINTS, ModelFit
from featlab.classroom import (
    BadSetting,
    Explorer,
    ImageChoice,
    OwnImage,
    ShapeChoice,
    State,
    Steps,
    Yours,
    choice,
    remember,
    run_yours,
    slider,
    switch,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.drawing.raster import to_bytes
from featlab.classroom.explorers.diagrams import MODELS, borders, draw_ranking, rgb
from featlab.shape.outline_points import from_complex, to_complex
from featlab.validation import Array, BoolArray

_RULE_SETS = {
    "the slides' and ours": CHEST_RULES,
    "the slides' alone": tuple(rule for rule in CHEST_RULES if not rule.ours),
    "with KR2": (GROW_RULE, *CHEST_RULES),
    "with KR3": (LUNG_RULE, *CHEST_RULES),
    "with KR2 and KR3": (GROW_RULE, LUNG_RULE, *CHEST_RULES),
}
_WINDOW = (-1100, 700)

_SPINE = "real CT of a spine"
# (top, bottom, left, right). The image's edge cuts both lungs, so chest_areas cannot find them.
_SPINE_BOXES = {
    "spinal cord": (5, 85, 35, 90),
    "left lung": (0, 65, 90, 128),
    "right lung": (0, 65, 0, 35),
}

_pieces = remember(fl.relational.oversegment)


@remember
def _areas(image: Array, is_spine: bool = False) -> dict[str, BoolArray]:
    if not is_spine:
        return fl.classify.chest_areas(image)
    areas = {name: np.zeros(image.shape, bool) for name in _SPINE_BOXES}
    for name, (top, bottom, left, right) in _SPINE_BOXES.items():
        areas[name][top:bottom, left:right] = True
    return areas


@remember
def _analysis(image: Array, is_spine: bool, rules: str) -> Analysis:
    areas = _areas(image, is_spine)
    return fl.classify.analyse_regions(_pieces(image), image, _RULE_SETS[rules], areas=areas)


@remember
def _around(run: Analysis, step: int) -> tuple[Array, Array, BoolArray]:
    """The labels before and after one firing, and the pixels analysed by then."""
    return run.labels_after(step), run.labels_after(step + 1), run.analysed_after(step + 1)


def _pixel_at(place: tuple[float, float], image: Array) -> tuple[int, int]:
    """The (row, col) nearest to (x, y). The place may have been chosen on a larger image."""
    row, col = np.clip(np.round(place[::-1]), 0, np.subtract(image.shape, 1)).astype(int)
    return row, col


def _box(mask: BoolArray) -> tuple[int, int, int, int]:
    rows, cols = (np.flatnonzero(mask.any(axis=axis)) for axis in (1, 0))
    return rows[0], cols[0], rows[-1], cols[-1]


def outlined(image: Array, labels: Array) -> Array:
    """A CT slice as RGB, with its regions' borders in yellow."""
    picture = np.dstack([to_bytes(image, _WINDOW)] * 3)
    picture[borders(labels)] = rgb([colors.YELLOW])
    return picture


def _draw_regions(
    panel: Panel,
    image: Array,
    labels: Array,
    title: str,
    areas: dict[str, BoolArray],
    analysed: BoolArray | None = None,
) -> None:
    """Zoomed to the three areas, since no rule looks far beyond them."""
    panel.image(image, title, limits=_WINDOW)
    if analysed is not None:
        panel.overlay(analysed, colors.GREEN, 0.3, "analysed")
    panel.overlay(borders(labels), colors.YELLOW, 0.7)
    top, left, bottom, right = _box(np.any(list(areas.values()), axis=0))
    margin = 0.05 * (right - left)
    xlim = max(left - margin, 0), min(right + margin, image.shape[1] - 1)
    panel.axes(xlim=xlim, ylim=(min(bottom + margin, len(image) - 1), max(top - margin, 0)))


def _write_firing(panel: Panel, firing: Firing) -> None:
    heading, *lines = str(firing).splitlines()
    for row, line in enumerate(lines):
        word, sentence = line.split(maxsplit=1)
        color = colors.INK if row < len(firing.rule.when) else colors.BLUE
        panel.text(0.1, row, word, color, size=17, anchor=(1, 0.5), bold=True)
        panel.text(0.13, row, sentence, color, size=17, anchor=(0, 0.5))
    panel.axes(heading, xlim=(0, 1), ylim=(10, -0.8), boxed=False)


def engine(image: OwnImage = None) -> Explorer:
    """The rules at work on a chest slice, one firing at a time."""
    steps = Steps("step", 400, 7, interval=700)
    samples = {
        "chest phantom": lambda: fl.phantoms.chest().image,
        _SPINE: lambda: fl.sample("ct_spine"),
    }
    picker = ImageChoice(samples, image, kind="stored", side=256)

    def draw(
        panels: list[Panel], image: Array, rules: str, step: int, place: tuple[float, float] | None
    ) -> Numbers:
        scan, reason, tally = panels
        is_spine = picker.menu.value == _SPINE
        areas, run = _areas(image, is_spine), _analysis(image, is_spine, rules)
        step = steps.within(len(run.steps))
        firing, state = run.steps[step]
        before, after, analysed = _around(run, step)
        title = "Regions" if picker.scale == 1 else "Regions of the reduced slice"
        _draw_regions(scan, image, after, title, areas, analysed)
        for variable, color in (("?x", colors.RED), ("?y", colors.SKY)):
            scan.overlay(before == firing.bindings.get(variable, -1), color, 0.8, variable)
        box = []
        if state.focus:
            top, left, bottom, right = _box(areas[state.focus])
            box = [[(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]]
        scan.segments(box, colors.PINK, "focus", width=3)
        _write_firing(reason, firing)
        names = [done.firing.rule.name for done in run.steps[: step + 1]]
        fired = {rule.name: names.count(rule.name) for rule in _RULE_SETS[rules]}
        most = max(10, *fired.values())
        draw_ranking(tally, fired, firing.rule.name, "Fired so far", "times", most)
        pointed = "none"
        if place:
            region = after == (label := after[_pixel_at(place, after)])
            scan.overlay(region, colors.WHITE, 0.8)
            pointed = f"#{label}: {region.mean():.2%}, {image[region].mean():.0f} HU"
        return {
            "focus": state.focus or "none",
            "regions": run.n_start - state.n_merged,
            "pointed at: size, mean": pointed,
            "engine": run.ending if step == len(run.steps) - 1 else "running",
        }

    explorer = Explorer(
        draw,
        panels=[[1.7, 2.1, 1]],
        image=picker,
        rules=choice("rules", list(_RULE_SETS)),
        step=steps,
        place=State(),
    )
    return explorer.on_hover(0, lambda x, y: {"place": (x, y)}, "Point at a region.")


def terms() -> Explorer:
    """The end of the run, as the numbers behind the rules' words change."""
    image, truth = fl.phantoms.chest(192)
    pieces, areas, kinds = _pieces(image), _areas(image), len(fl.phantoms.CHEST_TISSUES)

    def draw(
        panels: list[Panel], small: float, adjacency: int, difference: int, grow: bool
    ) -> Numbers:
        words = fl.classify.Terms(
            small=small / 100, high_adjacency=adjacency / 100, low_difference=difference
        )
        rules = (GROW_RULE, *CHEST_RULES) if grow else CHEST_RULES
        run = fl.classify.analyse_regions(pieces, image, rules, areas=areas, terms=words)
        labels = run.labels
        votes = np.bincount((labels * kinds + truth).ravel(), minlength=run.n_start * kinds)
        tissue = votes.reshape(-1, kinds).argmax(axis=1)
        wrong = tissue[labels] != truth
        _draw_regions(panels[0], image, pieces, "Before", areas)
        _draw_regions(panels[1], image, labels, "After", areas)
        _draw_regions(panels[2], image, labels, "Misplaced pixels", areas)
        panels[2].overlay(wrong, colors.RED, 0.9)
        is_left_lung = tissue == fl.phantoms.CHEST_TISSUES.index("left lung")
        return {
            "firings": len(run.steps),
            "merges": run.steps[-1].state.n_merged,
            "regions of left lung": int(is_left_lung.sum()),
            "misplaced pixels": f"{wrong.mean():.1%}",
        }

    return Explorer(
        draw,
        small=slider("small, % of image", 0.0, 1.0, 0.5, 0.05),
        adjacency=slider("high adjacency, %", 0, 100, 15, 5),
        difference=slider("low difference, HU", 0, 1000, 100, 20),
        grow=switch("add KR2"),
    )


_MOST_OBJECTS = 2000


@remember
def _objects(mask: Array, scale: int) -> tuple[Array, dict[str, Array]]:
    """The labels to show, at every `scale`th pixel, and the features at full size."""
    labels, count = ndimage.label(mask)
    if count > _MOST_OBJECTS:
        raise BadSetting(f"The mask has {count:,} objects. Use one with up to {_MOST_OBJECTS:,}.")
    table = fl.region_table(labels, groups=["shape"])
    features = {name: table[name].to_numpy() for name in ("area", "circularity")}
    return labels[::scale, ::scale].copy(), features


def predicates(mask: OwnImage = None) -> Explorer:
    """Two comparisons and a connective, in the image and in the feature space."""
    samples = {
        "coins above 107": lambda: ndimage.binary_fill_holes(fl.sample("coins") > 107),
        "nuclei in tissue": lambda: fl.sample("nuclei_mask"),
    }
    picker, least_area = ImageChoice(samples, mask, kind="mask"), slider("area ≥", 0, 3000, 0, 10)

    def draw(
        panels: list[Panel],
        mask: Array,
        area: int,
        logic: str,
        roundness: float,
        place: tuple[float, float] | None,
    ) -> Numbers:
        labels, table = _objects(picker.original, picker.scale)
        least_area.max = max(3000, int(table["area"].max()))
        area = least_area.value
        large = fl.classify.Feature("area") >= area
        round_ = fl.classify.Feature("circularity") >= roundness
        predicate = {"and": large & round_, "or": large | round_, "and not": large & ~round_}[logic]
        chosen = predicate(table)
        panels[0].image(mask, "Objects")
        panels[0].overlay(np.append(False, chosen)[labels], colors.ORANGE, 1)
        x, y = np.log10(table["area"]), table["circularity"]
        panels[1].points(x[~chosen], y[~chosen], colors.GREY, "false", marker="x")
        panels[1].points(x[chosen], y[chosen], colors.ORANGE, "true", edge=colors.INK)
        panels[1].vline(np.log10(max(area, 0.7)), colors.BLUE, dashed=True)
        panels[1].hline(roundness, colors.BLUE, dashed=True)
        pointed = "none"
        if place and (label := labels[_pixel_at(place, labels)]):
            panels[0].overlay(labels == label, colors.SKY, 1)
            panels[1].points(x[label - 1], y[label - 1], colors.SKY, size=15, edge=colors.INK)
            pointed = f"{table['area'][label - 1]:,.0f} pixels, {y[label - 1]:.2f}"
        widest = max(4.2, x.max() + 0.2)
        powers = range(0, int(widest) + 1, 1 if widest < 5 else 2)
        panels[1].axes(
            str(predicate)[1:-1],
            x="area, pixels",
            y="circularity",
            xlim=(-0.2, widest),
            ylim=(-0.03, 1.05),
            xticks={power: f"{10**power:,}" for power in powers},
        )
        return {
            "objects": len(chosen),
            "true of": int(chosen.sum()),
            "pointed at: area, circularity": pointed,
        }

    explorer = Explorer(
        draw,
        panels=[[1, 1.4]],
        mask=picker,
        area=least_area,
        logic=choice("joined by", ["and", "or", "and not"]),
        roundness=slider("circularity ≥", 0.0, 1.0, 0.0, 0.02),
        place=State(),
    )
    explorer.on_hover(0, lambda x, y: {"place": (x, y)}, "Point at an object.")
    return explorer.on_drag(1, lambda x, y: {"area": 10**x, "roundness": y}, "Drag the two limits.")


def _drawn_shape(name: str, half: int, dent: bool) -> BoolArray:
    """A mask 2 * half + 1 pixels wide, from the height of each of its columns."""
    col = np.arange(2 * half + 1)
    heights = {
        "house": 3 + half - abs(col - half),
        "rectangle": np.full(len(col), 4),
        "triangle": half - abs(col - half),
        "lopsided house": 3 + half - abs(col - half + 1),
    }[name]
    mask = np.zeros((13, 19), bool)
    mask[1:-1, 9 - half : 10 + half] = np.arange(11)[::-1, None] <= heights
    mask[-2, 9] = not dent
    return mask


def _draw_parse(panel: Panel, parse: Parse) -> None:
    for place, digit in enumerate(parse.code):
        stuck = not parse and place >= parse.read
        panel.text(place + 0.5, 4, digit, colors.RED if stuck else colors.INK, bold=stuck)
    for depth, symbol, start, stop in parse.spans:
        left, right, top, bottom = start + 0.06, stop - 0.06, depth - 0.4, depth + 0.4
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        panel.polygons([corners], (colors.PALE, colors.ORANGE, colors.SKY, colors.YELLOW)[depth])
        panel.text((start + stop) / 2, depth, symbol)
    if not parse:
        panel.text(len(parse.code) / 2, 2, str(parse), colors.RED, size=18)
    panel.axes("Parse tree", xlim=(0, len(parse.code)), ylim=(4.5, -0.5), boxed=False)


def grammar() -> Explorer:
    """A shape's chain code, and its parse by SHAPE_GRAMMAR."""
    shapes = fl.classify.Grammar()

    def draw(panels: list[Panel], shape: str, half: int, dent: bool) -> Numbers:
        mask = _drawn_shape(shape, half, dent)
        boundary = fl.shape.trace_boundary(mask)
        code = fl.shape.chain_text(fl.shape.chain_code(boundary))
        parse = shapes.parse(code, any_start=True)
        panels[0].image(mask.astype(float), "Each pixel's next step", colors="Blues", limits=(0, 3))
        for (row, col), digit in zip(boundary, code, strict=True):
            panels[0].text(col, row, digit)
        _draw_parse(panels[1], parse)
        return {"digits": len(code), "class": parse.spans[1].symbol if parse else "none"}

    return Explorer(
        draw,
        panels=[[1, 1.8]],
        shape=choice("shape", ["house", "rectangle", "triangle", "lopsided house"]),
        half=slider("half width", 2, 7, 5),
        dent=switch("remove one pixel"),
    )


def _draw_fit(panel: Panel, whole: Array, seen: Array, outline: Array, title: str) -> None:
    panel.image(seen, title)
    panel.overlay(whole & ~seen, colors.GREY, 0.6)
    rows, cols = np.vstack([outline, outline[:1]]).T
    panel.line(cols, rows, colors.ORANGE)
    panel.axes(cropped=True)  # A poor fit may reach beyond the image.


def _your_fit(yours: Yours, fit: ModelFit, seen: Array) -> ModelFit:
    """The same model and the same pairs of points, placed by the student's factor."""
    shape = to_complex(fl.shape.resample_outline(fl.shape.trace_boundary(seen), OUTLINE_POINTS))
    best = fit.scale * np.exp(1j * np.radians(fit.angle))
    model = to_complex(fit.outline) / best
    a = run_yours(yours, model, shape, like=best)
    placed = a * (model - model.mean()) + shape.mean()
    misfit = float(np.linalg.norm(shape - placed) / np.linalg.norm(shape - shape.mean()))
    return ModelFit(fit.name, misfit, float(np.angle(a, deg=True)), abs(a), from_complex(placed))


def _readings(fit: ModelFit) -> dict[str, str]:
    return {
        "misfit": f"{fit.misfit:.2f}",
        "its angle": f"{round(fit.angle) % 360}°",
        "its scale": f"{fit.scale:.2f}",
    }


def models(mask: OwnImage = None, yours: Yours = None) -> Explorer:
    """Stored outlines fitted to a shape that is rotated, scaled and partly hidden."""
    stored = fl.classify.ShapeModels({name: fl.phantoms.silhouette(name, 200) for name in MODELS})

    def draw(panels: list[Panel], mask: Array, angle: int, scale: float, hidden: int) -> Numbers:
        whole = fl.phantoms.pose(mask, 200, angle=angle, scale=scale)
        fraction_above = np.cumsum(whole.sum(axis=1)) / max(1, int(whole.sum()))
        seen = whole & (fraction_above > hidden / 100)[:, None]
        fits = stored.match(seen)
        shown = (
            {"Best": fits[0], "Second": fits[1]}
            if yours is None
            else {"Yours": _your_fit(yours, fits[0], seen), "Expected": fits[0]}
        )
        for panel, (rank, fit) in zip(panels, shown.items(), strict=False):
            _draw_fit(panel, whole, seen, fit.outline, f"{rank}: {fit.name}")
        misfits = dict.fromkeys(MODELS, 0.0) | {fit.name: fit.misfit for fit in fits}
        most = max(0.8, fits[-1].misfit)
        draw_ranking(panels[2], misfits, fits[0].name, "Every model", "misfit", most)
        if yours is not None:
            return {
                f"{whose.lower()}: misfit, angle, scale": ", ".join(_readings(fit).values())
                for whose, fit in shown.items()
            }
        return {"best model": fits[0].name} | _readings(fits[0])

    samples = {name: partial(fl.phantoms.silhouette, name) for name in MODELS[:6]}
    samples["horse"] = partial(fl.sample, "horse")
    samples |= {f"real {name}": partial(fl.sample, f"{name}_mask") for name in ("cell", "liver")}
    return Explorer(
        draw,
        mask=ShapeChoice(mask, samples, side=256),
        angle=slider("rotation, degrees", 0, 355, 40, 5),
        scale=slider("size", 0.4, 1.3, 1.1, 0.05),
        hidden=slider("hidden, %", 0, 60, 0, 5),
    )
