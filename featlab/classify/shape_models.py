"""Recognition by moving, turning and scaling stored outlines onto a shape (lesson 12)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.boundary import trace_boundary
from featlab.shape.fourier import resample_outline
from featlab.shape.outline_points import ComplexArray, from_complex, to_complex
from featlab.validation import FloatArray

POINTS = 256


class ModelFit(NamedTuple):
    """The model, turned by `angle` degrees and enlarged by `scale`, lies along `outline`.

    `misfit` is the root-mean-square gap left between paired points, over the shape's own
    root-mean-square radius: 0 is a perfect fit, and 1 is no better than a single point.
    """

    name: str
    misfit: float
    angle: float
    scale: float
    outline: FloatArray


def _outline(mask: ArrayLike) -> ComplexArray:
    boundary = trace_boundary(mask)
    if len(boundary) < 2:
        raise ValueError("A single pixel has no outline to match. Give a larger shape.")
    return to_complex(resample_outline(boundary, POINTS))


def align(model: ComplexArray, shape: ComplexArray) -> tuple[complex, ComplexArray]:
    """The factor a that brings a * model closest to the shape, and the model so placed."""
    m, z = model - model.mean(), shape - shape.mean()
    # Σ conj(m[n]) z[n + s], for every choice s of the starting point at once.
    agreement = np.fft.ifft(np.fft.fft(m).conj() * np.fft.fft(z))
    s = np.abs(agreement).round(6).argmax()
    a = agreement[s] / np.sum(np.abs(m) ** 2)
    return a, a * np.roll(m, s) + shape.mean()


class ShapeModels:
    """Named masks to match against. Each is its largest part's outer outline; none is mirrored.

    >>> import featlab as fl
    >>> models = ShapeModels({name: fl.phantoms.silhouette(name) for name in ("fish", "key")})
    >>> best = models.match(fl.phantoms.silhouette("key", angle=40, scale=0.5))[0]
    >>> best.name, round(best.angle, -1), round(best.scale, 1)
    ('key', 40.0, 0.5)
    """

    def __init__(self, models: Mapping[str, ArrayLike]) -> None:
        if not isinstance(models, Mapping) or not models:
            raise ValueError("There is nothing to match. Give models as {name: mask}.")
        self._outlines = {name: _outline(mask) for name, mask in models.items()}

    def match(self, mask: ArrayLike) -> list[ModelFit]:
        """Every model's best fit to the shape, the closest first."""
        shape, fits = _outline(mask), []
        for name, model in self._outlines.items():
            a, placed = align(model, shape)
            misfit = np.linalg.norm(shape - placed) / np.linalg.norm(shape - shape.mean())
            pose = float(np.angle(a, deg=True)), float(abs(a))
            fits.append(ModelFit(name, float(misfit), *pose, from_complex(placed)))
        return sorted(fits, key=lambda fit: fit.misfit)
