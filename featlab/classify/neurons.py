"""One artificial neuron (lesson 13)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from featlab.validation import FloatArray, as_numbers, as_real, require_finite


def net_input(x: ArrayLike, weights: ArrayLike, bias: float = 0.0) -> FloatArray:
    """phi = sum_t x_t w_t + w_0, for one feature vector or for each row of a table.

    >>> net_input([[3, 1], [0, 2]], [2, -1], bias=-4)
    array([ 1., -6.])
    """
    features, w = as_numbers(x, "input"), as_numbers(weights, "list of weights")
    if w.ndim != 1 or features.shape[-1:] != w.shape:
        raise ValueError(
            f"The input has shape {features.shape} and the weights {w.shape}. "
            "Give one weight for each feature."
        )
    require_finite(features, "input")
    require_finite(np.append(w, as_real(bias, "bias")), "list of weights and bias")
    return features @ w.astype(float) + bias


def neuron(x: ArrayLike, weights: ArrayLike, bias: float = 0.0) -> FloatArray:
    """The output 1 / (1 + exp(-phi)) of a neuron with a sigmoid activation (lesson 13).

    >>> neuron([[3, 1], [2, 0]], [2, -1], bias=-4).round(3)
    array([0.731, 0.5  ])
    """
    return expit(net_input(x, weights, bias))
