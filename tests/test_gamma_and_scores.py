import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score

import featlab as fl


@pytest.mark.parametrize("alpha", [0.5, 1, 2.5, 29.9, 30.1, 127, 500, 1e5])
@pytest.mark.parametrize("lam", [1, -1])
def test_density_is_scipys_at_any_shape(alpha, lam):
    x = stats.gamma.ppf([1e-3, 0.1, 0.5, 0.9, 0.999], alpha, scale=3)
    assert fl.threshold.gamma_density(40 + lam * x, alpha, 3, 40, lam) == pytest.approx(
        stats.gamma.pdf(x, alpha, scale=3), rel=1e-7
    )


def test_density_is_zero_behind_its_wall_and_needs_a_unit_direction():
    assert not fl.threshold.gamma_density([40, 41, 200], 0.5, 3, 40, -1).any()
    with pytest.raises(ValueError, match="lam must be one of 1, -1"):
        fl.threshold.gamma_density(1, 2, 3, 0, 2)


@pytest.mark.parametrize("skewness", [0, 1e-12, -1e-7])
def test_gamma_becomes_the_gaussian_smoothly(skewness):
    z = np.linspace(-5, 5, 21)
    first_order = stats.norm.logpdf(z) + skewness * (z**3 - 3 * z) / 6
    assert fl.threshold.log_density(z, 0, 1, skewness) == pytest.approx(first_order, abs=1e-11)


def test_source_has_the_moments_asked_for_and_follows_its_seed():
    truth = fl.phantoms.blobs(0.5, 512)
    image = fl.threshold.sample_source(truth, (70, 170), (9, 12), (0, -1.2), seed=3)
    for pixels, moments in ((image[~truth], (70, 9, 0)), (image[truth], (170, 12, -1.2))):
        assert (pixels.mean(), pixels.std(), stats.skew(pixels)) == pytest.approx(moments, abs=0.1)
    assert np.array_equal(
        image, fl.threshold.sample_source(truth, (70, 170), (9, 12), (0, -1.2), seed=3)
    )
    assert truth.mean() == pytest.approx(0.5, abs=1e-4)


def test_f1_and_its_curve_agree_with_scikit_learn():
    image, truth = next(fl.threshold.phantom_set("low contrast, skewed", 1))
    counts = [np.bincount(image[part], minlength=256) for part in (truth, ~truth)]
    for t in (95, 105, 115):
        assert fl.threshold.f1(image > t, truth * 255) == pytest.approx(
            f1_score(truth.ravel(), image.ravel() > t)
        )
        assert fl.threshold.f1_curve(*counts)[t] == pytest.approx(fl.threshold.f1(image > t, truth))
        assert fl.threshold.f1_curve(*counts, dark=True)[t] == pytest.approx(
            fl.threshold.f1(image <= t, truth)
        )
    assert fl.threshold.f1([0, 0], [0, 0]) == 1


def test_mse_is_the_mean_over_the_levels():
    assert fl.threshold.mse([6, 2, 0, 0], [0.5, 0.5, 0, 0]) == 2 * 0.25**2 / 4
    with pytest.raises(ValueError, match="one entry for each level"):
        fl.threshold.mse([1, 2], [1])
