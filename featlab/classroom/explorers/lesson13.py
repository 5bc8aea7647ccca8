"""Explorers for lesson 13, neural networks."""

from functools import cache
from itertools import islice, pairwise

import numpy as np
from skimage.draw import line
from sklearn.datasets import load_breast_cancer, make_circles, make_moons
from sklearn.preprocessing import scale

import featlab as fl
from featlab.classify import Epoch, HopfieldMemory, MapStep, Recall, forward
from featlab.classroom import (
    BadSetting,
    Explorer,
    State,
    Steps,
    Yours,
    choice,
    remember,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.feature_plane import grid, mark_centres
from featlab.validation import Array, BoolArray

_CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
_GATES = {"AND": (0, 0, 0, 1), "OR": (0, 1, 1, 1), "XOR": (0, 1, 1, 0)}
_PROBLEMS = ("rings", "moons", "XOR", "spirals", "real tumours")
_CELLS = 90
_EPOCHS = 300
_MOST_FLIPS = 1000


def _plane(panel: Panel, title: str, span: tuple[float, float]) -> None:
    # The neurons' lines have no ends, and wide Gaussians reach beyond the points.
    panel.axes(title, x="x₁", y="x₂", xlim=span, ylim=span, equal=True, cropped=True)


def _span(points: Array) -> tuple[float, float]:
    """Limits that hold all these standardised points."""
    reach = max(2.5, float(abs(points).max()) + 0.1)
    return -reach, reach


def _shade(panel: Panel, output: Array, title: str, span: tuple[float, float]) -> None:
    """Blue where the output is 0, white where it is a half, and orange where it is 1."""
    tones = np.array([(150, 200, 232), (255, 255, 255), (250, 212, 140)])
    shades = [np.interp(output, (0, 0.5, 1), channel).astype(np.uint8) for channel in tones.T]
    panel.image(np.stack(shades, -1).reshape(_CELLS, _CELLS, 3), extent=(*span, *span))
    _plane(panel, title, span)


def _examples(panel: Panel, X: Array, y: Array, size: float = 5, named: bool = False) -> None:
    panel.points(X[y == 0, 0], X[y == 0, 1], colors.BLUE, "should be 0" * named, size=size)
    panel.points(
        X[y == 1, 0], X[y == 1, 1], colors.RED, "should be 1" * named, size=size, marker="^"
    )


def _zero_lines(panel: Panel, layer: Array, color: str, width: float) -> None:
    """The line phi = 0 of each neuron, given as a row (w1, w2, w0)."""
    normal = layer[:, :1] + 1j * layer[:, 1:2]
    bias, normal = layer[normal[:, 0] != 0, 2:], normal[normal[:, 0] != 0]
    ends = normal / abs(normal) * (-bias / abs(normal) + np.array([-9j, 9j]))
    panel.segments(np.stack([ends.real, ends.imag], -1), color, width=width)


def neuron() -> Explorer:
    """One neuron's weights, against three logic gates."""
    span = (-0.5, 1.5)

    def draw(
        panels: list[Panel], gate: str, w1: float, w2: float, w0: float, x: tuple[float, float]
    ) -> Numbers:
        y, phi = np.array(_GATES[gate]), fl.classify.net_input(_CORNERS, [w1, w2], w0)
        output = fl.classify.neuron(_CORNERS, [w1, w2], w0)
        _shade(
            panels[0],
            fl.classify.neuron(grid((*span, *span), _CELLS), [w1, w2], w0),
            "Output",
            span,
        )
        _zero_lines(panels[0], np.array([[w1, w2, w0]]), colors.INK, 2)
        _examples(panels[0], _CORNERS, y, 14)
        along = np.linspace(-12, 12, 97)
        panels[1].line(along, fl.classify.neuron(along[:, None], [1]), colors.GREY)
        panels[1].vline(0, colors.INK)
        _examples(panels[1], np.column_stack([phi.clip(-12, 12), output]), y, 14, named=True)
        panels[1].axes("The sigmoid", x="net input φ", y="output", xlim=(-13, 13), ylim=(-0.1, 1.1))
        its_phi = float(fl.classify.net_input(x, [w1, w2], w0).round(9)) + 0
        its_output = float(fl.classify.neuron(x, [w1, w2], w0))
        for panel, (across, up) in zip(
            panels, (x, (np.clip(its_phi, -12, 12), its_output)), strict=True
        ):
            panel.points(
                across, up, colors.WHITE, "your input", size=13, marker="D", edge=colors.INK
            )
        return {
            "your input x": f"({x[0]:g}, {x[1]:g})",
            "its net input φ": f"{its_phi:g}",
            "its output p": f"{its_output:.3f}",
            "corners right": f"{np.sum((phi > 0) == y)} of 4",
        }

    explorer = Explorer(
        draw,
        panels=2,
        gate=choice("gate", list(_GATES)),
        w1=slider("w₁", -8, 8, 4, 0.5),
        w2=slider("w₂", -8, 8, 4, 0.5),
        w0=slider("bias w₀", -12, 12, -2, 0.5),
        x=State((0.5, 0.25)),
    )
    return explorer.on_drag(
        0, lambda x1, x2: {"x": (round(20 * x1) / 20, round(20 * x2) / 20)}, "Drag the input."
    )


@cache
def _problem(name: str) -> tuple[Array, Array, Array, Array]:
    """Points of two classes: 150 to train on, already standardised, and 300 to test on."""
    rng = np.random.default_rng(13)
    y, noise = np.arange(450) % 2, rng.normal(size=(450, 2))
    if name == "rings":
        X, y = make_circles(450, noise=0.13, factor=0.45, random_state=13)
    elif name == "moons":
        X, y = make_moons(450, noise=0.22, random_state=13)
    elif name == "real tumours":
        table, cases = load_breast_cancer(), rng.permutation(569)[:450]
        # The nuclei's mean radius and texture. Malignant becomes class 1.
        X, y = table.data[cases, :2], 1 - table.target[cases]
    elif name == "XOR":
        corners = _CORNERS[rng.integers(4, size=450)]
        X, y = corners + 0.2 * noise, corners.sum(axis=1) % 2
    else:
        along = rng.uniform(0.15, 1, 450)
        arms = along * np.exp(1j * (8 * along + np.pi * y))
        X = np.column_stack([arms.real, arms.imag]) + 0.04 * noise
    return scale(X[:150]), y[:150], (X[150:] - X[:150].mean(0)) / X[:150].std(0), y[150:]


@remember
def _training(name: str, hidden: int, rate: float) -> list[Epoch]:
    network = fl.classify.Backprop(hidden, epochs=_EPOCHS, learning_rate=rate, batch_size=150)
    return list(network.fit_steps(*_problem(name)[:2]))


def backpropagation() -> Explorer:
    """A network's boundary, hidden neurons and loss, epoch by epoch."""

    def draw(panels: list[Panel], name: str, hidden: int, rate: float, epoch: int) -> Numbers:
        X, y, X_test, y_test = _problem(name)
        run, span = _training(name, hidden, rate), _span(X)
        layers, losses = run[epoch].layers, np.array([step.loss for step in run])

        def output(points: Array) -> Array:
            return forward(layers, points.T)[-1][1]

        _examples(panels[0], X, y)
        _zero_lines(panels[0], layers[0], colors.INK, 1.5)
        _plane(panels[0], "Each hidden neuron's line", span)
        _shade(panels[1], output(grid((*span, *span), _CELLS)), "Output", span)
        _examples(panels[1], X, y)
        panels[2].line(np.arange(len(run)), losses, colors.GREEN, width=2)
        panels[2].points(epoch, losses[epoch], colors.INK, size=10)
        panels[2].axes(
            "Loss",
            x="epoch",
            y="cross-entropy",
            xlim=(-8, _EPOCHS + 8),
            ylim=(0, max(1, losses.max())),
        )
        return {
            "epoch": epoch,
            "loss": f"{losses[epoch]:.2f}",
            "training accuracy": f"{np.mean((output(X) > 0.5) == y):.0%}",
            "test accuracy": f"{np.mean((output(X_test) > 0.5) == y_test):.0%}",
        }

    return Explorer(
        draw,
        name=choice("points", _PROBLEMS),
        hidden=slider("hidden neurons", 1, 12, 6),
        rate=choice("learning rate", (0.003, 0.03, 0.1, 0.3, 1, 3, 10), 0.3),
        epoch=Steps("epoch", _EPOCHS, _EPOCHS, interval=80),
    )


def radial_basis() -> Explorer:
    """The number and width of the Gaussians, against the boundary that they make."""
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 33))

    def draw(panels: list[Panel], name: str, count: int, width: float) -> Numbers:
        X, y, X_test, y_test = _problem(name)
        network, span = fl.classify.RBFNetwork(count, width=width).fit(X, y), _span(X)
        rings = (network.centers_ @ [1, 1j])[:, None] + network.sigma_ * circle
        _examples(panels[0], X, y)
        panels[0].segments(np.stack([rings.real, rings.imag], -1), colors.GREY, width=1)
        mark_centres(panels[0], network.centers_)
        _plane(panels[0], "Centres, with circles of radius σ", span)
        lead = network.decision_function(grid((*span, *span), _CELLS))
        _shade(panels[1], 0.5 + lead, "Output", span)
        _examples(panels[1], X, y)
        return {
            "σ": f"{network.sigma_:.2f}",
            "training accuracy": f"{np.mean(network.predict(X) == y):.0%}",
            "test accuracy": f"{np.mean(network.predict(X_test) == y_test):.0%}",
        }

    return Explorer(
        draw,
        panels=2,
        name=choice("points", _PROBLEMS, "spirals"),
        count=slider("centres", 2, 40, 8),
        width=slider("width", 0.1, 4, 1.0, 0.1),
    )


@cache
def _patterns(others: str) -> Array:
    """Eighty 16 × 16 masks, a row each. The first, a cross, is the one to be recalled."""
    masks = np.random.default_rng(13).random((80, 16, 16)) < 0.5
    if others == "shapes":
        names = [name for name in fl.phantoms.SILHOUETTES if name != "cross"]
        for n in range(1, 80):
            masks[n] = fl.phantoms.silhouette(names[n % len(names)], 16, scale=1.35, angle=25 * n)
    masks[0] = fl.phantoms.silhouette("cross", 16, scale=1.45)
    return masks.reshape(80, -1)


@remember
def _weights(others: str, count: int, rule: str) -> Array:
    return HopfieldMemory(rule).fit(_patterns(others)[:count]).weights_


@remember
def _your_weights(yours: Yours, others: str, count: int) -> Array:
    signs = np.where(_patterns(others)[:count], 1, -1)
    weights = run_yours(yours, signs, like=_weights(others, count, "hebb")).astype(float)
    if not np.allclose(weights, weights.T):
        raise BadSetting("Your matrix is not symmetric, so the network has no energy to lower.")
    return weights


@remember
def _recall(weights: Array, damage: int, painted: BoolArray) -> list[Recall]:
    flipped = (np.random.default_rng(0).permutation(256) < 2.56 * damage) | painted.ravel()
    probe = np.where(_patterns("random")[0] ^ flipped, 1.0, -1.0)
    # With a negative diagonal, which a student's weights may have, the flips need never end.
    return list(islice(fl.classify.settle(weights, probe), _MOST_FLIPS))


def _draw_stored(panel: Panel, patterns: Array) -> None:
    side = int(np.ceil(np.sqrt(len(patterns))))
    tiles = np.full((side**2, 18, 18), 255, np.uint8)
    tiles[: len(patterns), 1:-1, 1:-1] = np.where(patterns.reshape(-1, 16, 16), 200, 0)
    panel.image(tiles.reshape(side, side, 18, 18).swapaxes(1, 2).reshape(18 * side, -1), "Stored")


def _draw_state(panel: Panel, now: Recall, title: str) -> int:
    """Gives the number of pixels that differ from the cross."""
    state = now.state.reshape(16, 16) > 0
    rows, cols = np.nonzero(state != _patterns("random")[0].reshape(16, 16))
    panel.image(state, title)
    panel.points(cols, rows, colors.RED, "wrong", size=7)
    return len(rows)


def hopfield(yours: Yours = None) -> Explorer:
    """A damaged cross restored flip by flip, among more and more stored patterns."""
    _patterns("shapes")  # Drawn now, so that choosing them later is instant.
    unpainted = np.zeros((16, 16), bool)
    brush = State(unpainted)

    def draw(
        panels: list[Panel],
        others: str,
        count: int,
        damage: int,
        percent: int,
        painted: BoolArray,
        rule: str = "hebb",
    ) -> Numbers:
        def recall(weights: Array) -> tuple[list[Recall], Recall]:
            run = _recall(weights, damage, painted)
            return run, run[round(percent / 100 * (len(run) - 1))]

        run, now = recall(_weights(others, count, rule))
        _draw_stored(panels[0], _patterns(others)[:count])
        panels[1].image(run[0].state.reshape(16, 16) > 0, "Probe")
        if yours is not None:
            _, your_now = recall(_your_weights(yours, others, count))
            return {
                "your wrong pixels": _draw_state(panels[2], your_now, "With your weights"),
                "your energy": f"{your_now.energy:.1f}",
                "expected wrong pixels": _draw_state(panels[3], now, "Expected"),
                "expected energy": f"{now.energy:.1f}",
            }
        panels[3].line(np.arange(len(run)), [step.energy for step in run], colors.GREEN)
        panels[3].points(now.flips, now.energy, colors.INK, size=10)
        panels[3].axes("Energy", x="flips", y="E", xlim=(-1, max(10, len(run))))
        return {
            "patterns per neuron": f"{count / 256:.3f}",
            "flips": f"{now.flips} of {len(run) - 1}",
            "energy": f"{now.energy:.1f}",
            "wrong pixels": _draw_state(panels[2], now, "State"),
        }

    def paint(path: Array) -> dict[str, BoolArray]:
        painted, pixels = brush.value.copy(), path[:, ::-1].round().clip(0, 15).astype(int)
        for start, end in pairwise([pixels[0], *pixels]):
            painted[line(*start, *end)] = True
        return {"painted": painted}

    rules = {"rule": choice("rule", {"Hebb": "hebb", "projection": "projection"})}
    explorer = Explorer(
        draw,
        panels=[[3, 3, 3, 4]],
        others=choice("other patterns", ("random", "shapes")),
        **(rules if yours is None else {}),
        count=slider("stored", 1, 80, 9),
        damage=slider("damage, %", 0, 100, 20),
        percent=Steps("recall, %", 100, 100, interval=80),
        painted=brush,
    )
    explorer.on_paint(1, paint, "Paint on the probe to damage it.")
    return explorer.add_button("Erase paint", lambda: {"painted": unpainted})


@cache
def _cloud(name: str) -> Array:
    """600 standardised points: scattered evenly over a silhouette, or the colours of a tissue."""
    if name == "real tissue colours":
        pixels = fl.sample("immunohistochemistry", color=True).reshape(-1, 3).astype(float)
        red, green, blue = np.random.default_rng(13).choice(pixels, 600).T
        return scale(np.column_stack([red - blue, red + green + blue]))
    pixels = np.argwhere(fl.phantoms.silhouette(name))
    return scale(fl.images.to_xy(np.random.default_rng(13).choice(pixels, 600)))


@remember
def _unfolding(name: str, shape: tuple[int, int], radius: float) -> list[MapStep]:
    som = fl.classify.SelfOrganizingMap(shape, rounds=60, radius=radius)
    return list(som.fit_steps(_cloud(name)))


def unfolding() -> Explorer:
    """A self-organising map spreading over a cloud of points."""

    def draw(
        panels: list[Panel], name: str, shape: tuple[int, int], radius: float, number: int
    ) -> Numbers:
        X, run = _cloud(name), _unfolding(name, shape, radius)
        span = _span(X)
        for panel, step in zip(panels, (run[0], run[number]), strict=True):
            panel.points(X[:, 0], X[:, 1], colors.PALE, size=3)
            panel.segments(step.weights, colors.BLUE)
            panel.segments(step.weights.swapaxes(0, 1), colors.ORANGE)
            panel.points(step.weights[..., 0], step.weights[..., 1], colors.INK, size=4)
            _plane(panel, f"After {step.number} rounds" if step.number else "Start", span)
        gaps = abs((X @ [1, 1j])[:, None] - (run[number].weights @ [1, 1j]).ravel())
        nearest_two = np.divmod(np.argpartition(gaps, 1)[:, :2], shape[1])
        apart = (abs(np.diff(nearest_two)) > 1).any(axis=0)
        return {
            "radius now": f"{run[max(number, 1)].radius:.1f}",
            "quantisation error": f"{gaps.min(axis=1).mean():.2f}",
            "topographic error": f"{apart.mean():.0%}",
        }

    return Explorer(
        draw,
        panels=2,
        name=choice(
            "points", ("square", "disc", "triangle", "cross", "heart", "real tissue colours")
        ),
        shape=choice("grid", {"8 × 8": (8, 8), "5 × 5": (5, 5), "chain of 40": (1, 40)}),
        radius=slider("first radius", 0.2, 8, 4.0, 0.2),
        number=Steps("round", 60, 60, interval=150),
    )
