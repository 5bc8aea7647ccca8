"""Explorers for lesson 08, spectral and structural texture."""

from functools import cache, partial

import numpy as np
import pywt
from scipy import fft

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Comparison,
    Explorer,
    ImageChoice,
    OwnImage,
    Yours,
    choice,
    remember,
    run_yours,
    slider,
)
from featlab.classroom.drawing import Numbers, Panel, colors
from featlab.classroom.explorers.textures import TEXTURES, Samples, rotated, texture_choice
from featlab.texture import Period, center_primitive, find_period, recover_primitive, tile
from featlab.validation import Array

_REACH = 80
_BANDS = 8
_TILED = 192, 192

_ring_numbers, _wedge_numbers = cache(fl.texture.ring_numbers), cache(fl.texture.wedge_numbers)
_autocorrelation, _find_period = remember(fl.texture.autocorrelation), remember(find_period)


def shifts(image: OwnImage = None) -> Explorer:
    """The image laid on a shifted copy of itself, and the autocorrelation at every shift."""

    def draw(panels: list[Panel], image: Array, right: int, down: int) -> Numbers:
        rho = _autocorrelation(image, reach=_REACH)
        below, beside = np.array(rho.shape) // 2
        if abs(down) > below or abs(right) > beside:
            raise BadSetting("At this shift the two copies no longer overlap.")
        rows, cols = image.shape
        overlap = np.s_[max(0, -down) : rows - max(0, down), max(0, -right) : cols - max(0, right)]
        first, second = image[overlap], np.roll(image, (-down, -right), (0, 1))[overlap]
        both = np.zeros((rows, cols, 3), np.uint8)
        both[overlap] = np.dstack([first, first // 2 + second // 2, second])
        panels[0].image(both, "Grey where the copies agree")
        extent = -beside - 0.5, beside + 0.5, below + 0.5, -below - 0.5
        panels[1].image(rho, colors="RdBu_r", limits=(-1, 1), extent=extent, bar=True)
        panels[1].hline(down, colors.GREY, dashed=True)
        panels[1].points(right, down, colors.YELLOW, size=10, edge=colors.INK)
        panels[1].axes("ρ at every shift", x="shift right", y="shift down", equal=True)
        profile, value = rho[below + down], rho[below + down, beside + right]
        top = max(1.1, float(np.abs(profile).max()))
        panels[2].hline(0, colors.PALE)
        panels[2].line(np.arange(-beside, beside + 1), profile)
        panels[2].points(right, value, colors.YELLOW, size=12, edge=colors.INK)
        panels[2].axes(
            "Along the dashed line",
            x="shift right",
            y="ρ",
            xlim=(-_REACH, _REACH),
            ylim=(-top, top),
        )
        return {"shift right": right, "shift down": down, "ρ": f"{value:z.2f}"}

    return Explorer(
        draw,
        panels=[[1, 1.3, 1.2]],
        image=texture_choice(image, "gravel"),
        right=slider("shift right", -_REACH, _REACH, 5),
        down=slider("shift down", -_REACH, _REACH, 0),
    ).on_drag(1, lambda x, y: {"right": x, "down": y}, "Drag over the map to choose the shift.")


def _draw_spectrum(panel: Panel, power: Array) -> None:
    u, v = fl.texture.frequencies(power.shape)
    half_u, half_v = 0.5 / u.size, 0.5 / v.size
    extent = u.min() - half_u, u.max() + half_u, v.min() - half_v, v.max() + half_v
    log_power = np.log10(power + 1e-12, dtype=np.float32)
    panel.image(log_power, colors="magma", limits=(-6.5, -2), extent=extent)
    ticks, limits = {-0.4: "−0.4", 0: "0", 0.4: "0.4"}, (-0.5, 0.5)
    panel.axes(
        "Power, log scale",
        x="u",
        y="v",
        xlim=limits,
        ylim=limits,
        xticks=ticks,
        yticks=ticks,
        equal=True,
    )


@remember
def _transform(image: Array) -> tuple[Array, Array]:
    return fft.fft2(image.astype(np.float32)), fl.texture.power_spectrum(image, taper=False)


def one_wave(image: OwnImage = None) -> Explorer:
    """Point at the spectrum to see the wave of that frequency."""

    def draw(panels: list[Panel], image: Array, u: float, v: float) -> Numbers:
        transform, power = _transform(image)
        rows, cols = image.shape
        # The transform holds only whole numbers of cycles across the image.
        up, right = round(v * rows), round(u * cols)
        u, v = right / cols, up / rows
        # Two samples a pixel each way, or resizing the picture would add stripes of its own.
        row, col = (
            steps.astype(np.float32) / 2 - 0.25 for steps in np.ogrid[: 2 * rows, : 2 * cols]
        )
        phase = float(np.angle(transform[-up % rows, right % cols]))
        wave = np.cos(2 * np.pi * (u * col - v * row) + phase)
        panels[0].image(image, "Texture")
        _draw_spectrum(panels[1], power)
        panels[1].points([u, -u], [v, -v], "none", size=13, edge=colors.SKY)
        panels[2].image(wave, "That wave, at full contrast", limits=(-1, 1))
        both_dots = {((rows // 2 - s * up) % rows, (cols // 2 + s * right) % cols) for s in (1, -1)}
        is_wave = bool(u or v)
        return {
            "frequency (u, v)": f"({u:z.3f}, {v:z.3f})",
            "period, pixels": f"{1 / np.hypot(u, v):.1f}" if is_wave else "none",
            "direction": f"{np.degrees(np.arctan2(v, u)) % 180:.0f}°" if is_wave else "none",
            "fraction of the power": f"{sum(power[dot] for dot in both_dots):.3%}",
        }

    return Explorer(
        draw,
        image=texture_choice(image),
        u=slider("u", -0.5, 0.5, 0.03, 0.002),
        v=slider("v", -0.5, 0.5, 0.03, 0.002),
    ).on_hover(1, lambda x, y: {"u": x, "v": y}, "Point at the spectrum to see that wave.")


def spectrum(image: OwnImage = None) -> Explorer:
    """Rotating a texture moves its power between wedges. Enlarging moves it between rings."""

    def draw(panels: list[Panel], image: Array, rotation: int, zoom: float) -> Numbers:
        view = rotated(image, rotation, zoom)
        power = fl.texture.power_spectrum(view)
        rings, wedges = (
            100 * fl.texture.ring_sums(power, 16),
            100 * fl.texture.wedge_sums(power, 12),
        )
        panels[0].image(view, "Texture")
        _draw_spectrum(panels[1], power)
        panels[2].bars((np.arange(16) + 0.5) / 32, rings, width=0.026)
        panels[2].axes("Rings", x="cycles per pixel", y="% of power", xlim=(0, 0.5), ylim=(0, 100))
        panels[3].bars(15 * np.arange(12), wedges, colors.ORANGE, width=12)
        ticks = {float(angle): str(angle) for angle in (0, 60, 120)}
        panels[3].axes(
            "Wedges", x="direction, °", y="% of power", xlim=(-10, 175), ylim=(0, 100), xticks=ticks
        )
        return {
            "strongest ring": int(rings.argmax()),
            "power in that ring": f"{rings.max():.0f}%",
            "strongest wedge": f"{15 * wedges.argmax()}°",
            "power in that wedge": f"{wedges.max():.0f}%",
        }

    return Explorer(
        draw,
        panels=[[0.9, 1.1, 1, 1]],
        image=texture_choice(image, "stripes (phantom)"),
        rotation=slider("rotation, °", 0, 180, 0, 5),
        zoom=slider("enlarge", 1, 4, 1, 0.1),
    )


def one_band(image: OwnImage = None) -> Explorer:
    """What one ring or wedge holds, transformed back into an image."""

    def draw(panels: list[Panel], image: Array, kind: str, number: int) -> Numbers:
        transform, power = _transform(image)
        kept = (_ring_numbers if kind == "ring" else _wedge_numbers)(image.shape, _BANDS) == number
        part = fft.ifft2(transform * fft.ifftshift(kept)).real
        panels[0].image(image, "Texture")
        _draw_spectrum(panels[1], power * np.where(kept, 1, 0.02))
        circle = np.exp(1j * np.linspace(0, 2 * np.pi, 60))
        if kind == "ring":
            edges = np.outer([number, number + 1], circle) / (2 * _BANDS)
            holds = (
                f"{number / (2 * _BANDS):.3f} to {(number + 1) / (2 * _BANDS):.3f} cycles per pixel"
            )
        else:
            edges = np.outer(
                np.exp(1j * np.pi * (number + np.array([-0.5, 0.5])) / _BANDS), [-0.5, 0.5]
            )
            holds = f"waves with a direction near {180 * number / _BANDS:g}°"
        panels[1].segments(np.stack([edges.real, edges.imag], -1), colors.SKY, width=2)
        limit = max(3 * float(part.std()), 1.0)
        panels[2].image(part, f"Only {kind} {number}", limits=(-limit, limit))
        return {
            f"{kind} {number} holds": holds,
            "fraction of the power": f"{power[kept].sum():.1%}",
        }

    def band_at(u: float, v: float) -> dict[str, int]:
        if kinds.value == "ring":
            return {"number": int(np.hypot(u, v) * 2 * _BANDS)}
        return {"number": round(np.arctan2(v, u) * _BANDS / np.pi) % _BANDS}

    kinds = choice("keep one", ["wedge", "ring"])
    return Explorer(
        draw, image=texture_choice(image), kind=kinds, number=slider("number", 0, _BANDS - 1, 2)
    ).on_drag(1, band_at, "Drag over the spectrum to choose a wedge or a ring.")


def _draw_sub_bands(panel: Panel, view: Array, wavelet: str, levels: int) -> None:
    """Each step's four bands in the place of the band that they came from, scaled to be seen."""
    approximation, steps = view.astype(np.float32), []
    full = 1.5 * max(float(view.std()), 1)
    for level in range(1, levels + 1):
        approximation, details = pywt.dwt2(approximation, wavelet, "periodization")
        steps.append([np.sqrt(np.abs(band) / (full * 2**level)) for band in details])
    picture = approximation / (255 * 2**levels)
    for horizontal, vertical, diagonal in reversed(steps):
        picture = picture[: len(diagonal), : len(diagonal)]
        picture = np.block([[picture, vertical], [horizontal, diagonal]])
    panel.image(picture, "Sub-bands", limits=(0, 1))
    for level, (band, *_) in enumerate(steps, 1):
        side = len(band)
        cross = np.array([[(0, 1), (2, 1)], [(1, 0), (1, 2)]]) * side - 0.5
        panel.segments(cross, colors.YELLOW, width=1)
        # Deeper bands are too small to hold a label.
        for letter, x, y in (("H", 0.5, 1.5), ("V", 1.5, 0.5), ("D", 1.5, 1.5)) * (level <= 3):
            place = x * side - 0.5, y * side - 0.5
            panel.text(
                *place, f"{letter}{level}", size=(18, 15, 13)[level - 1], backing=colors.WHITE
            )


def wavelets(image: OwnImage = None) -> Explorer:
    """The sub-bands of a texture that can be rotated, and the energy in each."""

    def draw(
        panels: list[Panel], image: Array, wavelet: str, levels: int, rotation: int
    ) -> Numbers:
        view = rotated(image, rotation)
        energies = fl.texture.wavelet_energies(view, wavelet=wavelet, levels=levels)
        panels[0].image(view, "Texture")
        _draw_sub_bands(panels[1], view, wavelet, levels)
        numbers = {}
        for place, (name, band) in enumerate(energies._asdict().items()):
            at = np.arange(1, levels + 1) + 0.27 * (place - 1)
            panels[2].bars(at, 100 * band, colors.CLASSES[place], name, width=0.25)
            numbers[name] = f"{band.sum():.1%}"
        ticks = {float(level): str(level) for level in range(1, 6)}
        panels[2].axes(
            "Energies",
            x="level, from fine to coarse",
            y="% of variance",
            xlim=(0.4, 5.6),
            ylim=(0, max(60, 105 * np.max(energies))),
            xticks=ticks,
        )
        return numbers

    return Explorer(
        draw,
        panels=[[1, 1, 1.5]],
        image=texture_choice(image),
        wavelet=choice("wavelet", ["haar", "db2", "sym4"]),
        levels=slider("levels", 1, 5, 3),
        rotation=slider("rotation, °", 0, 90, 0, 5),
    )


def _written(period: Period) -> dict[str, str]:
    return {
        f"period found, {name}": "none" if value is None else f"{value:g}"
        for name, value in period._asdict().items()
    }


def tiling(yours: Yours = None) -> Explorer:
    """A primitive is tiled, hidden by noise and found again. `yours` is f(image, height, width)."""
    grain = np.random.default_rng(8).standard_normal(_TILED)

    def draw(panels: list[Panel], motif: str, height: int, width: int, noise: int) -> Numbers:
        primitive = fl.phantoms.motif(motif, (height, width))
        image = tile(primitive, _TILED) + noise * grain
        if yours is not None:
            whole = image[: len(image) // height * height, : image.shape[1] // width * width]
            expected = recover_primitive(whole, (height, width))
            result = run_yours(yours, whole, height, width, like=expected)
            panels[0].image(whole, "Tiled, with noise", limits=(0, 255))
            return Comparison(result, expected, "image").draw(panels[1:])
        period = find_period(image)
        panels[0].image(primitive, "Primitive")
        panels[1].image(image, "Tiled, with noise", limits=(0, 255))
        for axis, name in enumerate(Period._fields):
            match = fl.texture.self_match(image, axis)[:97]
            panels[2].line(np.arange(97), match, colors.CLASSES[axis], name, dashed=bool(axis))
        panels[2].axes("Match with itself", x="shift d", y="m(d)", xlim=(0, 96), ylim=(-1.05, 1.05))
        if None in period:
            panels[3].paragraph("No peak is high enough to be trusted.", "Mean of the tiles")
        else:
            panels[3].image(recover_primitive(image, period), "Mean of the tiles", limits=(0, 255))
        return {"true period, down": height, "true period, across": width, **_written(period)}

    return Explorer(
        draw,
        panels=[[0.7, 1, 1.4, 0.7]] if yours is None else 4,
        motif=choice("primitive", fl.phantoms.MOTIFS),
        height=slider("height", 12, 48, 24),
        width=slider("width", 12, 48, 32),
        noise=slider("noise σ", 0, 150, 30, 5),
    )


def folding(image: OwnImage = None) -> Explorer:
    """Choose the periods yourself: the mean of the tiles is sharp only when they are right."""

    def draw(panels: list[Panel], image: Array, down: int, across: float) -> Numbers:
        rows, cols = image.shape
        period = min(down, rows), min(across, cols)
        primitive = recover_primitive(image, period)
        rebuilt = tile(primitive.astype(np.float32), (rows, cols), period)
        cuts = [[(x, 0), (x, rows)] for x in np.arange(0, cols, across)]
        cuts += [[(0, y), (cols, y)] for y in np.arange(0, rows, down)]
        limits = float(image.min()), float(image.max())
        panels[0].image(image, "Cut into tiles", limits=limits)
        panels[0].segments(np.subtract(cuts, 0.5), colors.ORANGE, width=1)
        panels[1].image(center_primitive(primitive), "Their mean, centred", limits=limits)
        panels[2].image(rebuilt, "The mean, tiled", limits=limits)
        explained = rebuilt.var() / (image.var(dtype=np.float32) or 1)
        return {"variance explained": f"{explained:.0%}", **_written(_find_period(image))}

    samples: Samples = {
        "coins": partial(fl.sample, "coins"),
        "brick, a strip": lambda: fl.sample("brick")[384:432],
        "brick": TEXTURES["brick"],
        "gravel": TEXTURES["gravel"],
        "tiles (phantom)": TEXTURES["tiles (phantom)"],
    }
    return Explorer(
        draw,
        panels=[[1.3, 0.8, 1.3]],
        image=ImageChoice(samples, image, crop=True),
        down=slider("period down", 8, 100, 50),
        across=slider("period across", 8, 100, 45, 0.5),
    )
