import math

import numpy as np
import pytest
from scipy import stats
from scipy.stats import beta, cauchy, expon, gamma, laplace, norm, uniform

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
        (stats.t(2), norm(), math.inf),
        (expon(), stats.invgamma(2), math.inf),
        (norm(), uniform(-6, 12), math.inf),
        (norm(10), stats.lognorm(1), math.inf),
        (expon(3), expon(2.5), 0.5),
        (uniform(), beta(2, 2), 2 - math.log(6)),
        (laplace(0, 2), laplace(), 1 - math.log(2)),
        (
            stats.rv_histogram(([1, 3], [0, 3, 6])),
            uniform(0, 6),
            math.log(2) - stats.entropy([1, 3]),
        ),
        (cauchy(), cauchy(2), math.log(2)),
        (gamma(0.3), expon(), 0.3 - gamma(0.3).entropy()),
        (beta(0.5, 0.5), uniform(), math.log(4 / math.pi)),
    ],
)
def test_edges_poles_and_heavy_tails(truth, model, expected):
    assert es.kl_divergence(truth.logpdf, model.logpdf) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_a_jump_is_found_wherever_it_lies(width):
    for a in range(-12, 13):
        found = es.kl_divergence(uniform(a, width).logpdf, uniform(a - 1, width + 2).logpdf)
        assert found == pytest.approx(math.log((width + 2) / width), rel=1e-9)


def test_a_density_that_underflows_rules_nothing_out():
    assert es.kl_divergence(norm.logpdf, lambda x: np.log(norm.pdf(x, 1))) == pytest.approx(0.5)


def test_a_narrow_peak_is_refused_until_support_finds_it():
    truth, model = norm(1e6, 1).logpdf, norm(1e6 + 1, 1).logpdf
    with pytest.raises(ValueError, match=r"probability of 0: .* support"):
        es.kl_divergence(truth, model)
    assert es.kl_divergence(truth, model, support=(1e6 - 20, 1e6 + 20)) == pytest.approx(0.5)
