import math
import statistics

import numpy as np
import pytest

import estimand as es


def test_reference_cases(library_cases, answers):
    for case in library_cases("variance"):
        x, expected = case["input"]["x"], case["expected"]
        assert es.variance(x) == pytest.approx(expected["variance"], rel=1e-12)
        assert es.standard_error(x) == pytest.approx(expected["sd"] / math.sqrt(len(x)), rel=1e-12)
        assert es.t_interval(x).estimate == pytest.approx(expected["mean"], rel=1e-15)
    assert es.variance(range(1, 6), ddof=0) == answers["welch.var"]["n"]
    assert es.variance(range(1, 6), ddof=-1) == 10 / 6


@pytest.mark.parametrize("scale", [1e-300, 1e-170, 1e-90, 1e90, 1e170, 1e300])
def test_the_standard_error_survives_any_scale(scale):
    x = np.array([1, 2, 4]) * scale
    assert es.standard_error(x) / scale == pytest.approx(math.sqrt(7 / 9), rel=1e-14)
    assert es.t_interval(x).estimate / scale == pytest.approx(7 / 3, rel=1e-14)


@pytest.mark.parametrize("offset", [0, 1e9, -1e15])
@pytest.mark.parametrize("scale", [1, 1e-140, 1e130])
def test_variance_agrees_with_exact_fractions(offset, scale):
    x = (np.random.default_rng(1).normal(size=37) + offset) * scale
    assert es.variance(x) == pytest.approx(statistics.variance(x.tolist()), rel=1e-13, abs=0)


@pytest.mark.parametrize("value", [0, 0.7, 0.1, 1e-300, 1e300])
def test_a_constant_has_no_spread_at_all(value):
    for n in range(2, 40):
        assert es.variance([value] * n) == es.standard_error([value] * n) == 0


def test_each_of_many_samples_keeps_its_own_scale():
    scales = np.array([1e-200, 1, 1e200])
    errors = es.standard_error(np.outer([1, 1, 1, 5], scales), axis=0)
    np.testing.assert_allclose(errors, scales, rtol=1e-14)
    x = np.random.default_rng(2).normal(size=(3, 4, 5))
    np.testing.assert_allclose(es.variance(x, axis=1), x.var(axis=1, ddof=1))


def test_too_few_values_are_refused():
    assert es.variance([3], ddof=0) == 0
    for function in (es.variance, es.standard_error, es.t_interval):
        with pytest.raises(ValueError, match="x needs at least 2"):
            function([3])
    with pytest.raises(ValueError, match="x needs at least 1"):
        es.variance([], ddof=-1)
    with pytest.raises(ValueError, match="ddof must be at least -1"):
        es.variance([1, 2], ddof=-2)
