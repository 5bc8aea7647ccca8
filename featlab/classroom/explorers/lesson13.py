"""Explorers for lesson 13, neural networks."""

from functools import cache

import numpy as np
from sklearn.datasets import make_circles, make_moons
from sklearn.preprocessing import scale

import featlab as fl
from featlab.classify import Epoch, HopfieldMemory, MapStep, Recall, forward
from featlab.classroom import Explorer, Steps, choice, remember, slider
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.feature_plane import grid, mark_centres
from featlab.validation import Array

_CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
_GATES = {"AND": (0, 0, 0, 1), "OR": (0, 1, 1, 1), "XOR": (0, 1, 1, 0)}
_PROBLEMS = ("rings", "moons", "XOR", "spirals")
_CELLS = 90
_FEATURE_RANGE = (-2.5, 2.5)
_FEATURE_GRID = grid((*_FEATURE_RANGE, *_FEATURE_RANGE), _CELLS)
_EPOCHS = 300


def _plane(panel: Panel, title: str, span: tuple[float, float]) -> None:
    panel.axes(title, x="x₁", y="x₂", xlim=span, ylim=span, equal=True)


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

    def draw(panels: list[Panel], gate: str, w1: float, w2: float, w0: float) -> Numbers:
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
        sums = {f"φ at ({a}, {b})": f"{p + 0:g}" for (a, b), p in zip(_CORNERS, phi, strict=True)}
        return sums | {"right": f"{np.sum((phi > 0) == y)} of 4"}

    return Explorer(
        draw,
        panels=2,
        gate=choice("gate", list(_GATES)),
        w1=slider("w₁", -8, 8, 4, 0.5),
        w2=slider("w₂", -8, 8, 4, 0.5),
        w0=slider("bias w₀", -12, 12, -2, 0.5),
    )


@cache
def _problem(name: str) -> tuple[Array, Array, Array, Array]:
    """Made-up points of two classes: 150 to train on, already standardised, and 300 to test on."""
    rng = np.random.default_rng(13)
    y, noise = np.arange(450) % 2, rng.normal(size=(450, 2))
    if name == "rings":
        X, y = make_circles(450, noise=0.13, factor=0.45, random_state=13)
    elif name == "moons":
        X, y = make_moons(450, noise=0.22, random_state=13)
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
        run = _training(name, hidden, rate)
        layers, losses = run[epoch].layers, np.array([step.loss for step in run])

        def output(points: Array) -> Array:
            return forward(layers, points.T)[-1][1]

        _examples(panels[0], X, y)
        _zero_lines(panels[0], layers[0], colors.INK, 1.5)
        _plane(panels[0], "Each hidden neuron's line", _FEATURE_RANGE)
        _shade(panels[1], output(_FEATURE_GRID), "Output", _FEATURE_RANGE)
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
            "right in training": f"{np.mean((output(X) > 0.5) == y):.0%}",
            "right on new points": f"{np.mean((output(X_test) > 0.5) == y_test):.0%}",
        }

    return Explorer(
        draw,
        name=choice("points", _PROBLEMS),
        hidden=slider("hidden neurons", 1, 12, 4),
        rate=choice("learning rate", (0.003, 0.03, 0.1, 0.3, 1, 3, 10), 0.3),
        epoch=Steps("epoch", _EPOCHS, 100, interval=80),
    )


def radial_basis() -> Explorer:
    """The number and width of the bumps, against the boundary that they make."""
    turn = np.exp(1j * np.linspace(0, 2 * np.pi, 33))

    def draw(panels: list[Panel], name: str, count: int, width: float) -> Numbers:
        X, y, X_test, y_test = _problem(name)
        network = fl.classify.RBFNetwork(count, width=width).fit(X, y)
        rings = (network.centers_ @ [1, 1j])[:, None] + network.sigma_ * turn
        _examples(panels[0], X, y)
        panels[0].segments(np.stack([rings.real, rings.imag], -1), colors.GREY, width=1)
        mark_centres(panels[0], network.centers_)
        _plane(panels[0], "Centres, with rings of radius σ", _FEATURE_RANGE)
        lead = network.decision_function(_FEATURE_GRID)
        _shade(panels[1], 0.5 + lead, "Output", _FEATURE_RANGE)
        _examples(panels[1], X, y)
        return {
            "σ": f"{network.sigma_:.2f}",
            "right in training": f"{np.mean(network.predict(X) == y):.0%}",
            "right on new points": f"{np.mean(network.predict(X_test) == y_test):.0%}",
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
def _memory(others: str, count: int, rule: str) -> HopfieldMemory:
    return HopfieldMemory(rule).fit(_patterns(others)[:count])


@remember
def _recall(memory: HopfieldMemory, damage: int) -> list[Recall]:
    flipped = np.random.default_rng(0).permutation(256) < 2.56 * damage
    return list(memory.recall_steps((_patterns("random")[0] ^ flipped).reshape(16, 16)))


def hopfield() -> Explorer:
    """A damaged cross restored flip by flip, among more and more stored patterns."""
    _patterns("shapes")  # Drawn now, so that choosing them later is instant.

    def draw(
        panels: list[Panel], others: str, rule: str, count: int, damage: int, percent: int
    ) -> Numbers:
        stored = _patterns(others).reshape(-1, 16, 16)
        run = _recall(_memory(others, count, rule), damage)
        now = run[round(percent / 100 * (len(run) - 1))]
        wrong = (now.state > 0) != stored[0]
        side = int(np.ceil(np.sqrt(count)))
        tiles = np.full((side**2, 18, 18), 255, np.uint8)
        tiles[:count, 1:-1, 1:-1] = np.where(stored[:count], 200, 0)
        sheet = tiles.reshape(side, side, 18, 18).swapaxes(1, 2).reshape(18 * side, -1)
        panels[0].image(sheet, "Stored")
        panels[1].image(run[0].state > 0, "Damaged copy")
        panels[2].image(now.state > 0, "State")
        rows, cols = np.nonzero(wrong)
        panels[2].points(cols, rows, colors.RED, "wrong", size=7)
        panels[3].line(np.arange(len(run)), [step.energy for step in run], colors.GREEN)
        panels[3].points(now.flips, now.energy, colors.INK, size=10)
        panels[3].axes("Energy", x="flips", y="E", xlim=(-1, max(10, len(run))))
        return {
            "patterns per neuron": f"{count / 256:.3f}",
            "flips": f"{now.flips} of {len(run) - 1}",
            "energy": f"{now.energy:.1f}",
            "wrong pixels": wrong.sum(),
        }

    return Explorer(
        draw,
        panels=[[3, 3, 3, 4]],
        others=choice("other patterns", ("random", "shapes")),
        rule=choice("rule", {"Hebb": "hebb", "projection": "projection"}),
        count=slider("stored", 1, 80, 9),
        damage=slider("damage, %", 0, 100, 20),
        percent=Steps("recall, %", 100, 100, interval=80),
    )


@cache
def _cloud(name: str) -> Array:
    """600 standardised points, scattered evenly over a silhouette."""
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
        for panel, step in zip(panels, (run[0], run[number]), strict=True):
            panel.points(X[:, 0], X[:, 1], colors.PALE, size=3)
            panel.segments(step.weights, colors.BLUE)
            panel.segments(step.weights.swapaxes(0, 1), colors.ORANGE)
            panel.points(step.weights[..., 0], step.weights[..., 1], colors.INK, size=4)
            _plane(panel, f"After {step.number} rounds" if step.number else "Start", _FEATURE_RANGE)
        gaps = abs((X @ [1, 1j])[:, None] - (run[number].weights @ [1, 1j]).ravel())
        nearest_two = np.divmod(np.argpartition(gaps, 1)[:, :2], shape[1])
        apart = (abs(np.diff(nearest_two)) > 1).any(axis=0)
        return {
            "radius now": f"{run[max(number, 1)].radius:.1f}",
            "mean distance to the winner": f"{gaps.min(axis=1).mean():.2f}",
            "winner and runner-up not neighbours": f"{apart.mean():.0%}",
        }

    return Explorer(
        draw,
        panels=2,
        name=choice("points", ("square", "disc", "triangle", "cross", "heart")),
        shape=choice("grid", {"8 × 8": (8, 8), "5 × 5": (5, 5), "chain of 40": (1, 40)}),
        radius=slider("first radius", 0.2, 8, 4.0, 0.2),
        number=Steps("round", 60, 60, interval=150),
    )
