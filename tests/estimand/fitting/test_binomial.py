import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import estimand as es


@pytest.mark.parametrize("n", [1, 7, 1000, 100_000])
def test_probabilities_match_scipy_far_into_the_tails(n):
    p = np.array([0, 1e-12, 0.3, 0.5, 0.999, 1])
    expected = stats.binom.pmf(np.arange(n + 1), n, p[:, None])
    assert_allclose(es.binomial_probabilities(n, p), expected, rtol=1e-10, atol=1e-290)


def test_enumeration_gives_the_moments_of_the_log_odds(answers):
    chance = es.binomial_probabilities(20, 0.3)
    mean = np.average(special.logit(np.arange(1, 20) / 20), weights=chance[1:-1])
    assert mean == pytest.approx(answers["logodds.n20"]["mean"], rel=1e-9)


def test_exact_distance(answers):
    for n, distance in answers["ks.binomial"].items():
        assert es.binomial_normal_distance(int(n), 0.3) == pytest.approx(distance, rel=1e-9)
        assert es.binomial_normal_distance(int(n), 0.7) == pytest.approx(distance, rel=1e-9)
    assert es.binomial_normal_distance(1000, 0.35) == pytest.approx(answers["ks.binomial.1000"])


def test_sample_distance_with_ties():
    z = np.random.default_rng(1).normal(size=(30, 8)).round(1)
    assert_allclose(es.normal_distance(z, axis=0), stats.ks_1samp(z, special.ndtr).statistic)


def test_rao_blackwell_turns_two_flips_into_the_mean(answers):
    result = es.rao_blackwell(lambda x: x[:, :2].mean(axis=1), 20)
    assert_allclose(result.conditional_mean, np.arange(21) / 20)
    assert result.mean(0.4) == pytest.approx(0.4)
    assert result.variance_before(0.4) == pytest.approx(answers["rb.var"]["mean of first two"])
    assert_allclose(result.variance_after([0.4, 0.5]), [0.012, 0.0125])
    assert repr(result) == "an estimator averaged given each total from 0 to 20"


def test_rao_blackwell_of_a_product_with_an_offset():
    t = np.arange(7)
    share = t * (t - 1) / 30
    result = es.rao_blackwell(lambda x: 1e6 + x[:, 0] * x[:, -1], 6)
    assert_allclose(result.conditional_mean - 1e6, share, atol=1e-9)
    assert_allclose(result.conditional_variance, share * (1 - share))
