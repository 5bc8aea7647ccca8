"""Explorers for lesson 01, histograms and statistical features."""

import numpy as np

import featlab as fl
from featlab.classroom import Explorer, ImageChoice, OwnImage, choice, remember, slider
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.grey_levels import box, shares, unit_noise
from featlab.statistical import Features
from featlab.validation import Array

_LEVELS = np.arange(256)


def _histogram(panel: Panel, image: Array, found: Features) -> None:
    percent, deviation = 100 * shares(image), found.variance**0.5
    top = 1.35 * percent.max()
    left, right = found.mean - deviation, found.mean + deviation
    panel.polygons(
        [[(left, 0), (right, 0), (right, top), (left, top)]], colors.ORANGE, "m ± σ", alpha=0.25
    )
    panel.area(_LEVELS, percent, colors.BLUE)
    panel.vline(found.mean, colors.RED, "mean m")
    panel.axes("Histogram", x="grey level r", y="% of pixels", xlim=(-1, 256), ylim=(0, top))


def _numbers(found: Features) -> Numbers:
    return {
        "mean": f"{found.mean:.1f}",
        "variance": f"{found.variance:.1f}",
        "skewness": f"{found.skewness:z.2f}",
        "kurtosis": f"{found.kurtosis:z.2f}",
        "energy": f"{found.energy:.4f}",
        "entropy, bits": f"{found.entropy:.2f}",
    }


def region(image: OwnImage = None) -> Explorer:
    """A movable square, with its histogram and moments."""

    def draw(panels: list[Panel], image: Array, down: int, across: int, side: int) -> Numbers:
        panels[0].image(image, "Image")
        patch = image[box(panels[0], image.shape, down, across, side)]
        found = fl.statistical.features(patch)
        panels[1].image(patch, "Region")
        _histogram(panels[2], patch, found)
        return _numbers(found)

    return Explorer(
        draw,
        panels=[[3, 2, 4]],
        image=ImageChoice(("camera", "coins", "brick", "cell"), image),
        down=slider("down, %", 0, 100, 10),
        across=slider("across, %", 0, 100, 0),
        side=slider("side", 8, 200, 80, 4),
    )


def lighting(image: OwnImage = None) -> Explorer:
    """Which features follow a change of brightness or of gain, and which stay."""

    def draw(panels: list[Panel], image: Array, gain: float, offset: int) -> Numbers:
        lit = np.floor(gain * _LEVELS + offset + 0.5).clip(0, 255).astype(np.uint8).take(image)
        found = fl.statistical.features(lit)
        panels[0].image(lit, f"{gain:.2f} × image {'−' if offset < 0 else '+'} {abs(offset)}")
        _histogram(panels[1], lit, found)
        return _numbers(found)

    return Explorer(
        draw,
        panels=[[2, 3]],
        image=ImageChoice(("brick", "text", "coins", "moon"), image),
        gain=slider("gain", 0.1, 2.0, 1.0, 0.05),
        offset=slider("offset", -100, 100, 0, 5),
    )


@remember
def _shuffled(image: Array, tile: int) -> Array:
    """Whole tiles change places; a strip too narrow for one stays where it is."""
    down, across = image.shape[0] // tile, image.shape[1] // tile
    mixed = image.copy()
    tiles = mixed[: down * tile, : across * tile].reshape(down, tile, across, tile).swapaxes(1, 2)
    order = np.random.default_rng(1).permutation(down * across).reshape(down, across)
    tiles[:] = tiles[np.divmod(order, max(across, 1))]
    return mixed


def shuffle(image: OwnImage = None) -> Explorer:
    """The same pixels in other places."""

    def draw(panels: list[Panel], image: Array, cuts: int) -> Numbers:
        tile = 256 >> cuts
        mixed = _shuffled(image, tile)
        found = fl.statistical.features(mixed)
        panels[0].image(mixed, f"Shuffled in tiles of {tile} × {tile}" if cuts else "Image")
        _histogram(panels[1], mixed, found)
        return _numbers(found)

    samples = ImageChoice(("camera", "coins", "brick"), image, side=256)
    return Explorer(draw, panels=[[2, 3]], image=samples, cuts=slider("times halved", 0, 8, 0))


def contrast(image: OwnImage = None) -> Explorer:
    """Local contrast, as the windows and the light change."""

    def draw(
        panels: list[Panel], image: Array, centre: int, ring: int, light: int, haze: int
    ) -> Numbers:
        lit = image * (light / 100) + haze
        surround = centre + 2 * ring
        local = fl.statistical.local_contrast(lit, centre=centre, surround=surround)
        panels[0].image(lit, "Image", limits=(0, max(255, 2.55 * light + haze)))
        for side, color, label in (
            (surround, colors.SKY, "surround"),
            (centre, colors.ORANGE, "centre"),
        ):
            square = side / 2 * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
            x, y = square + np.array(image.shape[::-1])[:, None] // 2
            panels[0].line(x, y, color, label, width=2)
        panels[1].image(local, "Local contrast C", colors="magma", limits=(0, 0.8), bar=True)
        return {
            "windows": f"{centre} and {surround}",
            "mean grey level": f"{lit.mean():.1f}",
            "mean contrast": f"{local.mean():.3f}",
            "greatest contrast": f"{local.max():.3f}",
        }

    return Explorer(
        draw,
        panels=2,
        image=ImageChoice(("page", "camera", "coins", "cell"), image, side=384),
        centre=slider("centre", 1, 21, 3, 2),
        ring=slider("ring width", 1, 20, 3),
        light=slider("light, %", 10, 100, 100, 5),
        haze=slider("haze", 0, 100, 0, 5),
    )


@remember
def _slopes(image: Array, noise: int) -> tuple[Array, fl.statistical.Gradient, Array]:
    noisy = image + noise * unit_noise(image.shape)
    gradient = fl.statistical.sobel(noisy)
    return noisy, gradient, gradient.magnitude


def edges(image: OwnImage = None) -> Explorer:
    """Sobel's gradient, the pixels that count as edges, and the directions that they face."""

    def draw(panels: list[Panel], image: Array, view: str, threshold: int, noise: int) -> Numbers:
        noisy, gradient, magnitude = _slopes(image, noise)
        edge = magnitude > threshold
        if view == "image":
            panels[0].image(noisy, "Image", limits=(0, 255))
        elif view == "magnitude":
            panels[0].image(magnitude, "Magnitude", colors="magma", limits=(0, 60), bar=True)
        else:
            slope = getattr(gradient, view)
            panels[0].image(
                slope, f"Slope along {view}", colors="RdBu_r", limits=(-40, 40), bar=True
            )
        panels[1].image(edge, f"Magnitude above {threshold}")
        facing = fl.statistical.Gradient(gradient.x[edge], gradient.y[edge]).direction
        sectors = np.bincount((facing / 15 + 0.5).astype(int) % 24, minlength=24)
        percent = 100 * sectors / max(facing.size, 1)
        panels[2].bars(15 * np.arange(24), percent, width=13)
        panels[2].axes(
            "Directions",
            x="towards brighter, °",
            y="% of edge pixels",
            xlim=(-10, 355),
            ylim=(0, max(10, 1.1 * percent.max())),
            xticks={angle: str(angle) for angle in range(0, 360, 90)},
        )
        return {"edge density": f"{edge.mean():.3f}", "mean magnitude": f"{magnitude.mean():.1f}"}

    views = {"image": "image", "slope along x": "x", "slope along y": "y", "magnitude": "magnitude"}
    return Explorer(
        draw,
        image=ImageChoice(("brick", "camera", "coins", "grass"), image, side=256),
        view=choice("show", views),
        threshold=slider("threshold", 1, 60, 15),
        noise=slider("noise σ", 0, 40, 0, 2),
    )
