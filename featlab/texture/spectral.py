"""Autocorrelation, and the power spectrum summed over rings and wedges (lesson 08)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from featlab.texture.variation import cropped_region, standard_scores
from featlab.validation import Array, FloatArray, IntArray, as_count, as_image, as_region, as_shape


def _squared_magnitude(spectrum: Array) -> FloatArray:
    return spectrum.real**2 + spectrum.imag**2


def _shifted_products(z: FloatArray, down: IntArray, right: IntArray) -> FloatArray:
    """Σ z[row, col] z[row + down, col + right] for every shift, from the power spectrum."""
    # Padded with zeros, or the transform would pair one edge with the opposite one.
    rows = fft.next_fast_len(z.shape[0] + down.max(), real=True)
    cols = fft.next_fast_len(z.shape[1] + right.max(), real=True)
    power = _squared_magnitude(fft.rfft2(z, (rows, cols)))
    # Back one axis at a time, to skip the rows of shifts that nobody asked for.
    return fft.irfft(fft.ifft(power, axis=0)[down], cols)[:, right]


def autocorrelation(
    image: ArrayLike, mask: ArrayLike | None = None, *, reach: int | None = None
) -> FloatArray:
    """ρ(shift) = the mean of z(pixel) z(pixel + shift), where z = (f - μ) / σ (lesson 08).

    Shift 0 is at the centre of the result. Shifts go to `reach` pixels each way, or to the end
    of the image if that is sooner; by default, to half of each side. The mean is over the pairs
    that exist, so ρ does not fade with distance, and where they are few it may pass 1. A shift
    with no pairs in the mask gives 0, and a flat image 1, like the GLCM's correlation.

    >>> autocorrelation([[0, 1, 0, 1]]).round(6)
    array([[ 1., -1.,  1., -1.,  1.]])
    """
    grey, inside = as_region(image, mask)
    ends = [
        side // 2 if reach is None else min(as_count(reach, "reach", 0), side - 1)
        for side in grey.shape
    ]
    down, right = (np.arange(-end, end + 1) for end in ends)
    if inside is None:
        pairs = np.outer(grey.shape[0] - np.abs(down), grey.shape[1] - np.abs(right))
    else:
        pairs = _shifted_products(inside.astype(np.float64), down, right).round()
    z = standard_scores(grey, inside)
    products = _shifted_products(z, down, right) if z.any() else pairs
    return np.divide(products, pairs, out=np.zeros(pairs.shape), where=pairs > 0)


def _hann(length: int) -> FloatArray:
    return np.sin(np.pi * (np.arange(length) + 0.5) / length) ** 2


def power_spectrum(
    image: ArrayLike, mask: ArrayLike | None = None, *, taper: bool = True
) -> FloatArray:
    """P = |F|² / Σ |F|²: the fraction of the variance at each frequency (lesson 08).

    F is the Fourier transform of the image minus its mean, with frequency 0 at the centre. `taper`
    first fades the image towards its border (a Hann window), which would otherwise act as an edge.
    With a mask, the result has the shape of its bounding box, and the rest of the box is filled
    with the mean. A flat image has no power anywhere.

    >>> power_spectrum([[0, 1, 0, 1]], taper=False)
    array([[1., 0., 0., 0.]])
    """
    z = standard_scores(*cropped_region(image, mask))
    rows, cols = z.shape
    if taper:
        z *= _hann(rows)[:, None]
        z *= _hann(cols)
    half = _squared_magnitude(fft.rfft2(z))
    half /= z.size * np.vdot(z, z) or 1
    # A real image has P(-u, -v) = P(u, v), so the left half is the right one rotated by 180°.
    v = np.arange(rows) - rows // 2
    return np.hstack([half[-v, cols // 2 : 0 : -1], half[v, : (cols + 1) // 2]])


def frequencies(shape: tuple[int, ...]) -> tuple[FloatArray, FloatArray]:
    """(u, v) in cycles per pixel, rightwards and upwards, for a `power_spectrum` of this shape.

    u is a row and v a column, which broadcast to that shape.
    """
    down, right = (fft.fftshift(fft.fftfreq(side)) for side in as_shape(shape))
    return right[None, :], 0 - down[:, None]


def _in_disc(u: FloatArray, v: FloatArray, numbers: Array) -> IntArray:
    """Frequency 0 has no direction, and the corners beyond 1/2 would favour the diagonals."""
    squared = u**2 + v**2
    return np.where((squared > 0) & (squared <= 0.25), numbers.astype(np.int64), -1)


def ring_numbers(shape: tuple[int, ...], rings: int = 8) -> IntArray:
    """The ring of each frequency, or -1. Ring k starts at k / (2 rings) cycles per pixel."""
    rings, (u, v) = as_count(rings, "rings", 1, 4096), frequencies(shape)
    return _in_disc(u, v, np.minimum(np.sqrt(u**2 + v**2) * (2 * rings) + 1e-9, rings - 1))


def wedge_numbers(shape: tuple[int, ...], wedges: int = 8) -> IntArray:
    """The wedge of each frequency, or -1. Wedge k is centred on 180 k / wedges degrees."""
    wedges, (u, v) = as_count(wedges, "wedges", 1, 4096), frequencies(shape)
    # 180° is added to make the angle positive; a wedge includes its opposite anyway.
    nearest = (np.arctan2(v, u) * (wedges / np.pi) + (wedges + 0.5 + 1e-9)).astype(np.int64)
    return _in_disc(u, v, nearest % wedges)


def _sums(power: ArrayLike, numbering: Callable[..., IntArray], count: int) -> Array:
    """The total power in each of `count` rings or wedges."""
    power = as_image(power)
    if power.min() < 0:
        raise ValueError("Power is never negative. Pass the result of power_spectrum(image).")
    return np.bincount(numbering(power.shape, count).ravel() + 1, power.ravel(), count + 1)[1:]


def ring_sums(power: ArrayLike, rings: int = 8) -> FloatArray:
    """The power in equally wide rings from 0 to 1/2 cycle per pixel: coarse to fine (lesson 08).

    >>> ring_sums(power_spectrum([[0, 1, 0, 1]], taper=False), 2)
    array([0., 1.])
    """
    return _sums(power, ring_numbers, rings)


def wedge_sums(power: ArrayLike, wedges: int = 8) -> FloatArray:
    """The power in each direction, out to 1/2 cycle per pixel (lesson 08).

    A wave travels across its stripes: vertical stripes fall in wedge 0, and horizontal ones at 90°.

    >>> wedge_sums(power_spectrum([[0, 1, 0, 1]], taper=False), 4)
    array([1., 0., 0., 0.])
    """
    return _sums(power, wedge_numbers, wedges)
