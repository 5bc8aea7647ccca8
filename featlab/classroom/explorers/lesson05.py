"""Explorers for lesson 05, moments."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.polynomial import Polynomial

import featlab as fl
from featlab.classroom import (
    Explorer,
    OwnImage,
    ShapeChoice,
    State,
    Yours,
    choice,
    remember,
    run_yours,
    slider,
    switch,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.outline_marks import posed
from featlab.shape.moments import normalize_moments
from featlab.validation import Array

_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 61))
_SECOND_ORDER = {"μ20": (2, 0), "μ02": (0, 2), "μ11": (1, 1)}
_STORED = ("disc", "square", "triangle", "star", "cross", "heart", "fish", "key", "liver", "kidney")


def _shapes(*names: str) -> dict[str, Callable[[], Array]]:
    """Phantoms, the horse, and organs from scans, by name."""
    return {
        name: partial(fl.phantoms.silhouette, name)
        if name in fl.phantoms.SILHOUETTES
        else partial(fl.sample, name if name == "horse" else f"{name}_mask")
        for name in names
    }


def _stroke(path: Array, shape: tuple[int, ...], radius: int) -> Array:
    """The pixels that a round brush covers along a path of (x, y)."""
    along = np.linspace(0, len(path) - 1, max(shape) * len(path))
    cols, rows = (np.interp(along, range(len(path)), v).round().astype(int) for v in path.T)
    line = np.zeros(shape, bool)
    line[rows, cols] = True
    return fl.shape.dilation(line, radius)


def _draw_ellipse(
    panel: Panel, page: Array, moments: Array, color: str, label: str = "", width: float = 2.5
) -> None:
    """The equivalent ellipse of (μ20, μ02, μ11), with its major axis."""
    variances, directions = np.linalg.eigh(moments[[[0, 2], [2, 1]]] / np.count_nonzero(page))
    minor, major = 2 * np.sqrt(np.maximum(variances, 0)) * ([1, 1j] @ directions)
    curve = np.append(major * _CIRCLE.real + minor * _CIRCLE.imag, -major)
    row, col = fl.shape.centroid(page)
    panel.line(col + curve.real, row - curve.imag, color, label, width=width)
    panel.points(col, row, color)


def ellipse(mask: OwnImage = None, yours: Yours = None) -> Explorer:
    """Paint a shape, and watch its moments; with `yours(mask, p, q)`, the student's too."""

    def page_of(mask: Array, painting: tuple[Array, Array] | None) -> Array:
        # A painting belongs to the shape that it was begun on.
        if painting and painting[0] is mask:
            return painting[1]
        return np.pad(posed(mask, 160), ((0, 0), (20, 140)))

    def draw(
        panels: list[Panel], mask: Array, brush: int, erase: bool, painting: tuple[Array, Array]
    ) -> Numbers:
        page = page_of(mask, painting)
        grey = np.where(page, np.uint8(170), np.uint8(255))
        panels[0].image(grey, "Page, and the equivalent ellipse", limits=(0, 255))
        panels[0].axes(cropped=True)
        tip = brush * _CIRCLE + (brush + 3) * (1 + 1j)
        panels[0].line(tip.real, tip.imag, colors.RED if erase else colors.INK, width=1)
        panels[0].text(2 * brush + 6, brush + 3, "eraser" if erase else "brush", anchor=(0, 0.5))
        if not page.any():
            panels[1].paragraph("The page is empty. Paint a shape on it.", "Second moments")
            return {"area on this page": 0}
        mu, found = fl.shape.central_moments(page), fl.shape.equivalent_ellipse(page)
        moments = np.array([mu[order] for order in _SECOND_ORDER.values()])
        panels[1].bars(range(3), moments / mu[0, 0])
        panels[1].axes("Second moments", y="μ / area", xticks=dict(enumerate(_SECOND_ORDER)))
        if yours is None:
            _draw_ellipse(panels[0], page, moments, colors.BLUE)
            return {
                "area on this page": f"{mu[0, 0]:,.0f}",
                "major axis there": f"{found.major_axis:.0f}",
                "minor axis there": f"{found.minor_axis:.0f}",
                "angle": f"{found.angle:z.0f}°",
                "eccentricity": f"{found.eccentricity:.2f}",
            }
        own = np.array([run_yours(yours, page, *pq, like=0.0) for pq in _SECOND_ORDER.values()])
        _draw_ellipse(panels[0], page, moments, colors.BLUE, "featlab", 6)
        _draw_ellipse(panels[0], page, own, colors.ORANGE, "yours")
        panels[1].bars(range(3), own / mu[0, 0], colors.ORANGE, width=0.35)
        return {
            f"{whose} {name}": f"{value:z,.0f}"
            for name, *pair in zip(_SECOND_ORDER, own, moments, strict=True)
            for whose, value in zip(("your", "featlab's"), pair, strict=True)
        }

    def paint(path: Array) -> dict[str, tuple[Array, Array]]:
        page = page_of(picker.value, painting.value)
        stroke = _stroke(path, page.shape, brush.value)
        return {"painting": (picker.value, page & ~stroke if erase.value else page | stroke)}

    fish = partial(fl.phantoms.silhouette, "fish", angle=60)
    picker = ShapeChoice(mask, {"fish": fish, **_shapes("kidney", "liver", "horse", "square")})
    brush, erase, painting = slider("brush", 1, 15, 3), switch("erase"), State()
    explorer = Explorer(
        draw, panels=[[2, 1]], mask=picker, brush=brush, erase=erase, painting=painting
    )
    explorer.add_button("Start again", lambda: {"painting": None})
    explorer.add_button(
        "Empty page",
        lambda: {"painting": (picker.value, np.zeros((160, 320), bool)), "erase": False},
    )
    return explorer.on_paint(0, paint, "Paint on the page.")


_central_moments = remember(fl.shape.central_moments)
_centroid = remember(fl.shape.centroid)


def _transformed(mu: Array, angle: float, scale: float = 1, mirror: bool = False) -> Array:
    """The central moments, up to third order, when every pixel is moved exactly, on no grid."""
    cos, sin = scale * np.cos(np.radians(angle)), scale * np.sin(np.radians(angle))
    flip = -1 if mirror else 1
    # The new x and y, as polynomials in x / y. Multiplying out x^p y^q gives the old moments.
    x, y = Polynomial([-sin, flip * cos]), Polynomial([cos, flip * sin])
    new = np.zeros((4, 4))
    for p, q in np.ndindex(4, 4):
        if p + q <= 3:
            new[p, q] = sum(c * mu[k, p + q - k] for k, c in enumerate((x**p * y**q).coef))
    return scale**2 * new


def _arrows(eta: Array) -> Array:
    """U, V and W. One that symmetry makes 0 is exactly 0."""
    u = eta[2, 0] - eta[0, 2] + 2j * eta[1, 1]
    v = eta[3, 0] - 3 * eta[1, 2] + 1j * (3 * eta[2, 1] - eta[0, 3])
    w = eta[3, 0] + eta[1, 2] + 1j * (eta[2, 1] + eta[0, 3])
    found = np.array([u, v, w])
    return found * (abs(found) > 1e-10)


def arrows(mask: OwnImage = None) -> Explorer:
    """The three complex moments behind Hu's invariants, as the shape rotates."""
    picker = ShapeChoice(mask, _shapes("letter F", "liver", "kidney", "horse", "key"))

    def draw(panels: list[Panel], mask: Array, angle: int, mirror: bool) -> Numbers:
        mu = _central_moments(picker.original)
        before = _arrows(normalize_moments(mu))
        after = _arrows(normalize_moments(_transformed(mu, angle, mirror=mirror)))
        panels[0].image(fl.phantoms.pose(mask, 201, angle=angle, mirror=mirror), "Shape")
        handle = 95 * np.exp(1j * np.radians(angle))
        panels[0].line([100, 100 + handle.real], [100, 100 - handle.imag], colors.ORANGE)
        panels[0].points(100 + handle.real, 100 - handle.imag, colors.ORANGE, size=12)
        numbers = {}
        for panel, name, old, new in zip(panels[1:], "UVW", before, after, strict=True):
            panel.line(_CIRCLE.real, _CIRCLE.imag, colors.PALE, width=1.5)
            for arrow, color in (old, colors.PALE), (new, colors.BLUE):
                if old:
                    end = arrow / abs(old)
                    panel.arrow((0, 0), (end.real, end.imag), color, width=4)
            rotation = round(np.degrees(np.angle(new / old))) % 360 if old else None
            title = f"{name}: rotated by {rotation}°" if old else f"{name} = 0"
            panel.axes(title, xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), equal=True, boxed=False)
            numbers[f"length of {name}"] = f"{abs(new):.3g}"
        _, v, w = after
        between = f"{np.degrees(np.angle(v / w**3)):z.0f}°" if v and w else "none"
        return {**numbers, "angle from W³ to V": between}

    explorer = Explorer(
        draw, panels=4, mask=picker, angle=slider("angle, °", 0, 355, 0, 5), mirror=switch("mirror")
    )
    return explorer.on_drag(
        0,
        lambda x, y: {"angle": np.degrees(np.arctan2(100 - y, x - 100)) % 360},
        "Drag the orange handle to rotate the shape.",
    )


def _values(mu: Array, x_bar: float) -> dict[str, float]:
    """One moment from each step on the way, and then Hu's seven."""
    eta = normalize_moments(mu)
    u, v, w = _arrows(eta)
    # From the arrows, so that rounding errors cannot give a sign to what symmetry makes 0.
    odd, even = v * w.conjugate() ** 3, u * w.conjugate() ** 2
    parts = (odd.real, odd), (even.real, even), (odd.imag, odd)
    last = [part if abs(part) > 1e-9 * abs(whole) else 0.0 for part, whole in parts]
    phi = [eta[2, 0] + eta[0, 2], abs(u) ** 2, abs(v) ** 2, abs(w) ** 2, *last]
    return {
        "raw m20": mu[2, 0] + mu[0, 0] * x_bar**2,
        "central μ20": mu[2, 0],
        "normalised η20": eta[2, 0],
        **{f"φ{k}": value for k, value in enumerate(phi, 1)},
        "misprinted φ3": u.real**2 + v.imag**2,
    }


def _verdict(old: float, new: float) -> str:
    if np.isclose(new, old, rtol=1e-7, atol=1e-60):
        return "same"
    return "opposite sign" if np.isclose(-new, old, rtol=1e-7, atol=0) else "changes"


def _compare(panel: Panel, before: dict[str, float], after: dict[str, float]) -> None:
    for x, heading in (0.5, "at first"), (0.73, "now"):
        panel.text(x, 0, heading, colors.GREY, anchor=(1, 0.5))
    for line, name in enumerate(before, 1):
        verdict = _verdict(before[name], after[name])
        color = colors.BLUE if verdict == "same" else colors.RED
        panel.text(0.01, line, name, anchor=(0, 0.5), size=18)
        for x, value in (0.5, before[name]), (0.73, after[name]):
            panel.text(x, line, f"{value:.3g}", anchor=(1, 0.5), size=18)
        panel.text(0.77, line, verdict, color, anchor=(0, 0.5), size=18, bold=verdict != "same")
    panel.axes("Its moments", xlim=(0, 1), ylim=(len(before) + 0.5, -0.5), boxed=False)


def invariance(mask: OwnImage = None) -> Explorer:
    """Translate, scale, rotate and mirror a shape, and see which of its moments change."""
    picker = ShapeChoice(mask, _shapes("letter F", "liver", "kidney", "horse", "key"))

    def draw(
        panels: list[Panel], mask: Array, shift: int, scale: float, angle: int, mirror: bool
    ) -> Numbers:
        shape = fl.phantoms.pose(
            mask, 420, angle=angle, scale=0.75 * scale, shift=(0, shift), mirror=mirror
        )
        panels[0].image(shape, "Shape")
        mu, x_bar = _central_moments(picker.original), _centroid(picker.original)[1]
        before = _values(mu, x_bar)
        after = _values(_transformed(mu, angle, scale, mirror), x_bar + shift)
        _compare(panels[1], before, after)
        changed = [name for name in before if _verdict(before[name], after[name]) != "same"]
        return {"values that differ": ", ".join(changed) or "none"}

    return Explorer(
        draw,
        panels=[[1, 2]],
        mask=picker,
        mirror=switch("mirror"),
        shift=slider("move", -60, 60, 0, 15),
        scale=slider("scale", 0.7, 1.3, 1, 0.1),
        angle=slider("angle, °", 0, 355, 0, 5),
    )


def _log_hu(mask: Array) -> Array:
    phi = fl.shape.hu_moments(mask)
    return np.sign(phi) * np.log10(np.abs(phi) + 1e-30)


@remember
def _stored_shapes() -> list[Array]:
    return [fl.phantoms.pose(make(), 160) for make in _shapes(*_STORED).values()]


@remember
def _stored_features(describe: Callable[[Array], Array]) -> Array:
    return np.array([describe(shape) for shape in _stored_shapes()])


def matching(mask: OwnImage = None) -> Explorer:
    """The nearest stored shape, by three ways of comparing Hu's moments."""

    def draw(
        panels: list[Panel], mask: Array, describe: Callable[[Array], Array], angle: int, size: int
    ) -> Numbers:
        query = posed(mask, size, angle=angle)
        distances = np.linalg.norm(_stored_features(describe) - describe(query), axis=1)
        best, second = np.argsort(distances)[:2]
        places = np.arange(len(_STORED))
        panels[0].image(query, f"Query, at {size} pixels")
        tints = [colors.ORANGE if place == best else colors.BLUE for place in places]
        panels[1].bars(places, distances, tints, sideways=True)
        panels[1].points(distances[best], best, colors.ORANGE, edge=colors.INK)
        panels[1].axes(
            "Stored shapes",
            x="distance",
            ylim=(len(_STORED) - 0.4, -0.6),
            yticks=dict(enumerate(_STORED)),
        )
        panels[2].image(_stored_shapes()[best], f"Nearest: {_STORED[best]}")
        return {
            "nearest": f"{_STORED[best]}, {distances[best]:.3f}",
            "next": f"{_STORED[second]}, {distances[second]:.3f}",
        }

    methods = {
        "logarithms": _log_hu,
        "plain φ": fl.shape.hu_moments,
        "hu_signature": fl.shape.hu_signature,
    }
    return Explorer(
        draw,
        panels=[[1, 1.5, 1]],
        mask=ShapeChoice(mask, _shapes("triangle", "star", "square", "heart", "liver", "kidney")),
        describe=choice("compare", methods),
        angle=slider("angle, °", 0, 355, 0, 5),
        size=slider("size", 40, 240, 160, 20),
    )
