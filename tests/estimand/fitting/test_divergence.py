import math

import numpy as np
import pytest
from scipy.stats import beta, cauchy, expon, gamma, norm, uniform

import estimand as es


def test_the_nearest_normal_to_a_mixture(answers):
    def mixture(x):
        return np.logaddexp(math.log(0.4) + norm.logpdf(x), math.log(0.6) + norm.logpdf(x, 4))

    found = es.kl_divergence(mixture, norm(2.4, 2.2).logpdf)
    assert found == pytest.approx(answers["mis.projection"]["kl_nats"], rel=1e-9)


@pytest.mark.parametrize(("mean", "sd"), [(0, 1), (0, 1e-170), (0, 1e170), (-700, 1), (1850, 10)])
def test_normals_anywhere(mean, sd):
    found = es.kl_divergence(norm(mean, sd).logpdf, norm(mean + sd, sd / 2).logpdf)
    assert found == pytest.approx(3.5 - math.log(2), rel=1e-9)


@pytest.mark.parametrize(
    ("truth", "model", "expected"),
    [
        (norm(), norm(), 0),
        (uniform(0.3, 0.4), uniform(), math.log(2.5)),
        (norm(), expon(), math.inf),
        (uniform(0, 1.001), uniform(), math.inf),
        (cauchy(), norm(), math.inf),
        (cauchy(), cauchy(2), math.log(2)),
        (gamma(0.3), expon(), 0.3 - gamma(0.3).entropy()),
        (beta(0.5, 0.5), uniform(), math.log(4 / math.pi)),
    ],
)
def test_edges_poles_and_heavy_tails(truth, model, expected):
    assert es.kl_divergence(truth.logpdf, model.logpdf) == pytest.approx(expected, rel=1e-5)


def test_a_narrow_peak_is_refused_until_support_finds_it():
    truth, model = norm(1e6, 1).logpdf, norm(1e6 + 1, 1).logpdf
    with pytest.raises(ValueError, match=r"probability of 0: .* support"):
        es.kl_divergence(truth, model)
    assert es.kl_divergence(truth, model, support=(1e6 - 20, 1e6 + 20)) == pytest.approx(0.5)
