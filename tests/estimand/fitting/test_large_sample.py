import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

import estimand as es


def wavy(t):
    return t + np.sin(2 * np.pi * t)


def test_log_odds_for_every_count(answers):
    p = np.arange(1, 100) / 100
    fits = es.fit_bernoulli(np.tri(100)[:-1], axis=1)
    result = es.delta_method(fits, special.logit, confidence_level=0.9)
    error = 1 / np.sqrt(100 * p * (1 - p))
    assert_allclose(result.standard_error, error, rtol=1e-9)
    assert_allclose(result.high, special.logit(p) + special.ndtri(0.95) * error, rtol=1e-7)
    assert result.estimate[29] == pytest.approx(answers["logodds.true"])
    assert result.standard_error[29] ** 2 == pytest.approx(
        answers["logodds.n100"]["delta_variance"]
    )


@pytest.mark.parametrize(
    ("estimate", "error", "function", "slope"),
    [
        (1e-170, 1e-171, np.log, 1e170),
        (1e170, 1e169, np.log, 1e-170),
        (20000.1, 0.01, wavy, 1 + 2 * np.pi * np.cos(0.2 * np.pi)),
        (-3e5, 1e-3, wavy, 1 + 2 * np.pi),
        (0.1, 1e-3, lambda t: wavy(1000 + t), 1 + 2 * np.pi * np.cos(0.2 * np.pi)),
        (1e-4, 1, math.log, 1e4),
        (1e-17, 1, math.exp, 1),
        (0, 1, np.sin, 1),
        (1e6, 1, lambda v: special.expit(v - 1e6), 0.25),
        (1 - 1e-9, 1e-10, special.logit, 1 / (1 - (1 - 1e-9))),
    ],
)
def test_slopes_at_any_scale_and_near_an_edge(estimate, error, function, slope):
    result = es.delta_method(estimate, function, standard_error=error)
    assert_allclose(result.standard_error, slope * error, rtol=1e-5)  # the documented five digits
    assert type(result.standard_error) is float


def test_several_estimates():
    root = np.array([[0.2, 0], [0.05, 0.3]])
    fit = es.Fit({"a": np.array([2.0, 3]), "b": np.array([4.0, 2])}, root, np.zeros(2), 9, "two")
    gradients = np.array([[1 / 4, -2 / 16], [1 / 2, -3 / 4]])
    result = es.delta_method(fit, lambda a, b: a / b)
    assert_allclose(result.standard_error**2, np.diag(gradients @ root @ root.T @ gradients.T))
    assert_allclose(es.delta_method(fit, lambda a, b: a).standard_error, 0.2)


@pytest.mark.parametrize("offset", [0, 1e7])
def test_a_fit_passes_its_parameters_by_name_and_keeps_their_correlation(offset):
    fit = es.fit_gamma(np.array([1, 2, 4]) + offset)
    error = (offset + 7 / 3) / math.sqrt(3 * fit.params["shape"])
    for mean in (lambda rate, shape: shape / rate, lambda a, b: a / b):
        assert es.delta_method(fit, mean).standard_error == pytest.approx(error, rel=1e-5)
    only = es.delta_method(fit, lambda rate: rate)
    assert only.standard_error == pytest.approx(fit.standard_errors["rate"])


def test_degrees_of_freedom_carry_over():
    fit = es.Fit({"a": 1.0}, np.array([[2.0]]), 0.0, 4, "line", df=3)
    assert es.delta_method(fit, lambda a: a).high == pytest.approx(fit.interval("a").high)


def test_sandwich_gives_whites_covariance_for_least_squares():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(20, 3)), rng.normal(size=20)
    inverse = np.linalg.pinv(x)
    residuals = y - x @ inverse @ y
    expected = inverse * residuals**2 @ inverse.T
    for units in (np.ones(3), np.array([1e-100, 1, 1e100])):
        z = x * units
        found = es.sandwich(z * residuals[:, None], z.T @ z / 20)
        assert_allclose(found * np.outer(units, units), expected, rtol=1e-10)
    lopsided = es.sandwich(np.eye(2), [[0, 1], [2, 1]])
    assert_allclose(lopsided, np.array([[0.5, -0.5], [-0.5, 1]]) / 4)


@pytest.mark.parametrize("model", ["poisson", "exponential", "normal", "gamma", "beta"])
def test_general_sandwich_matches_each_fit(model):
    x = np.array([1, 2, 2, 5, 9]) / (10 if model == "beta" else 1)
    fit = getattr(es, f"fit_{model}")(x, errors="sandwich")
    scores, information = (
        es.score(x, model, **fit.params),
        es.fisher_information(model, **fit.params),
    )
    assert_allclose(es.sandwich(scores, information), fit.covariance, rtol=1e-10)


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_the_numerical_slope_is_as_good_in_any_units(unit):
    result = es.delta_method(1.0, lambda t: unit * np.exp(5 * t), standard_error=4.0)
    assert_allclose(result.standard_error, 4 * 5 * unit * math.exp(5), rtol=1e-8)


def test_a_function_of_a_small_normal_fit_keeps_its_level():
    fits = es.fit_normal(np.random.default_rng(0).normal(3, 1, (4000, 10)), axis=1)
    assert es.delta_method(fits, lambda mean: np.log(mean)).covers(np.log(3)).mean() > 0.92


def test_a_function_may_reuse_the_array_that_it_returns():
    out = np.empty(2)
    found = es.delta_method([1, 2], lambda t: np.square(t, out=out), standard_error=0.1)
    assert_allclose([found.estimate, found.standard_error], [[1, 4], [0.2, 0.4]])


def test_a_logistic_fit_passes_its_coefficients():
    fit = es.fit_logistic([0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1])
    assert es.delta_method(fit, lambda x1: x1).standard_error == pytest.approx(math.sqrt(3))


@pytest.mark.parametrize(("estimate", "error"), [(1e6, 1e-4), (1.7e9, 0.1), (1e15, 1)])
def test_an_error_near_the_rounding_of_the_value_keeps_two_digits(estimate, error):
    found = es.delta_method(estimate, np.log, standard_error=error).standard_error
    assert_allclose(found, error / estimate, rtol=5e-3)
