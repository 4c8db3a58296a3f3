import math

import mpmath as mp
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special
from sklearn import metrics

import estimand as es

X = np.array([[1.0, 3], [2, 1], [3, 4], [4, 1], [5, 5], [6, 9], [7, 2], [8, 6], [9, 5]])
Y = np.array([0, 1, 0, 0, 1, 0, 1, 1, 0])


def assert_is_the_maximum(x, y, rtol=1e-9):
    """Polish the fit by Newton's method in 80 digits, and require that nothing moves."""
    fit = es.fit_logistic(x, y)
    with mp.workdps(80):
        design = mp.matrix(np.column_stack([np.ones(len(y)), x]).tolist())
        coef = mp.matrix(fit.coef.tolist())
        for _ in range(6):
            p = [1 / (1 + mp.exp(-v)) for v in design * coef]
            inverse = (design.T * mp.diag([v * (1 - v) for v in p]) * design) ** -1
            coef += inverse * design.T * mp.matrix([int(t) - v for t, v in zip(y, p, strict=True)])
        errors = [float(mp.sqrt(inverse[j, j])) for j in range(len(coef))]
    assert_allclose(fit.coef, [float(v) for v in coef], rtol=rtol)
    assert_allclose(fit.standard_errors, errors, rtol=rtol)


def test_reference_cases(library_cases):
    for case in library_cases("logistic"):
        given, expected = case["input"], case["expected"]
        if expected.get("undefined"):
            with pytest.raises(ValueError, match="no finite estimate"):
                es.fit_logistic(**given)
            continue
        fit = es.fit_logistic(**given)
        assert_allclose(fit.coef, expected["coef"], rtol=1e-9)
        assert_allclose(fit.standard_errors, expected["se"], rtol=1e-9)
        assert fit.loglik == fit.named.loglik == pytest.approx(expected["loglik"], rel=1e-9)
        loss = es.log_loss(given["y"], fit.predict(given["X"]))
        assert loss == pytest.approx(-expected["loglik"] / len(given["y"]), rel=1e-9)


@pytest.mark.parametrize(("scale", "offset"), [([1e-170, 1e170], 0), (1, [1e15, -1e9]), (1e300, 0)])
def test_columns_of_any_scale_and_offset(scale, offset):
    base, fit = es.fit_logistic(X, Y), es.fit_logistic(X * scale + offset, Y)
    assert_allclose(fit.coef[1:] * scale, base.coef[1:], rtol=1e-9)
    assert_allclose(fit.standard_errors[1:] * scale, base.standard_errors[1:], rtol=1e-9)
    assert_allclose(fit.predict(X * scale + offset), base.predict(X), rtol=1e-9)


@pytest.mark.parametrize("overlap", [1e-2, 1e-6])
def test_a_large_finite_estimate_is_not_separation(overlap):
    assert_is_the_maximum([1, 2, 3 + overlap, 3, 4, 5], [0, 0, 0, 1, 1, 1])
    assert_is_the_maximum([-9, -2 * overlap, overlap, 0, 3 * overlap, 5, 6], [0, 0, 0, 1, 1, 1, 1])


@pytest.mark.parametrize("far", [[1e3, 0], [1e12, 2], [-1e8, 2], [1e8, -1e8]])
def test_outliers(far):
    assert_is_the_maximum(np.vstack([X, far]), [*Y, 1])


def test_nearly_collinear_columns_are_fitted():
    assert_is_the_maximum(X @ [[1, 1], [0, 1e-7]], Y, rtol=1e-7)


def test_separation_agrees_with_linear_programming():
    rng = np.random.default_rng(3)
    seen = set()
    for _ in range(200):
        d = rng.integers(1, 4)
        x = rng.integers(-2, 3, (rng.integers(6, 14), d))
        y = rng.random(len(x)) < special.expit(x.sum(axis=1))
        signed = np.column_stack([np.ones(len(x)), x]) * (2 * y - 1)[:, None]
        if np.ptp(signed[:, 0]) == 0 or np.linalg.matrix_rank(signed) <= d:
            continue
        best = optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(len(x)), bounds=(-1, 1))
        seen.add(separated := best.fun < -1e-6)
        if separated:
            with pytest.raises(ValueError, match=r"^X separates the classes of y"):
                es.fit_logistic(x * 0.1 + 0.7, y)
        else:
            residuals = y - es.fit_logistic(x, y).predict(x)
            assert_allclose([residuals.sum(), *residuals @ x], 0, atol=1e-11)
    assert seen == {True, False}


def test_labels_and_tables_of_any_kind():
    base = es.fit_logistic(X, Y)
    words = np.array(["no", "yes"])[Y]
    backwards = range(9, 0, -1)
    for x, y in [
        (pd.DataFrame(X, backwards).convert_dtypes(), pd.Series(words, index=backwards)),
        (pl.DataFrame(X), pl.Series(words)),
        (X.astype(np.uint8), 2 * Y - 1),
    ]:
        assert es.fit_logistic(x, y).named == base.named
    assert es.fit_logistic(X, words).classes.tolist() == ["no", "yes"]
    assert repr(base).startswith("logistic regression: n = 9,")
    assert list(base.named.params) == ["intercept", "x1", "x2"]
    expected = es.wald_interval(base.coef[2], base.standard_errors[2], confidence_level=0.8)
    assert base.interval("x2", confidence_level=0.8) == expected
    assert base.interval("x1").confidence_level == 0.95


def test_log_loss():
    p = np.linspace(0.1, 0.9, 9)
    assert es.log_loss(np.array(["a", "b"])[Y], p) == pytest.approx(metrics.log_loss(Y, p))
    assert es.log_loss([0], [1e-20]) == 1e-20
    assert es.log_loss([True], [0.25]) == pytest.approx(math.log(4))
    assert es.log_loss([0, 1], [0, 1]) == 0
    assert es.log_loss([0, 1], [1, 1]) == math.inf


def test_a_newton_step_that_overshoots_is_shortened():
    rng = np.random.default_rng(0)
    for _ in range(200):
        x, y = rng.standard_cauchy((12, 3)) ** 3, rng.permutation(12) < 2
        signed = np.column_stack([np.ones(12), x]) * (2 * y - 1)[:, None]
        if optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(12), bounds=(-1, 1)).fun > -1e-9:
            residuals = y - es.fit_logistic(x, y).predict(x)
            assert_allclose(residuals @ (x / abs(x).max(axis=0)), 0, atol=1e-9)
