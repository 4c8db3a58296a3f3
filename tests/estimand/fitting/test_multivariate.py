import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import estimand as es

X = np.array([[0.0, 0], [2, 2], [0, 2], [2, 4], [3, 1]])


@pytest.mark.parametrize("ddof", [0, 1])
def test_many_samples_match_numpy_and_scipy(ddof):
    samples = np.random.default_rng(1).normal(size=(4, 7, 3))
    fit = es.fit_multivariate_normal(samples, ddof=ddof)
    for i, x in enumerate(samples):
        covariance = np.cov(x.T, ddof=ddof)
        assert_allclose(fit.mean[i], x.mean(axis=0))
        assert_allclose(fit.covariance[i], covariance)
        assert_allclose(fit.eigenvalues[i], np.linalg.eigvalsh(covariance))
        law = stats.multivariate_normal(x.mean(axis=0), covariance)
        assert_allclose(fit.loglik[i], law.logpdf(x).sum())
    assert repr(fit) == "normal in 3 dimension(s): n = 7, 4 fits"


def test_scale_and_offset():
    scale = np.array([1e-150, 1e150])
    expected = np.cov(X.T, ddof=0)
    assert_allclose(es.fit_multivariate_normal(X + 1e15).covariance, expected, rtol=1e-12)
    scaled = es.fit_multivariate_normal(X * scale)
    assert_allclose(scaled.covariance, expected * np.outer(scale, scale), rtol=1e-12)
    assert scaled.loglik == pytest.approx(es.fit_multivariate_normal(X).loglik)


def test_printing():
    assert repr(es.fit_multivariate_normal(X[:4])) == (
        "normal in 2 dimension(s): n = 4, log-likelihood -11.3515\n"
        "    mean  covariance\n"
        "x1     1           1  1\n"
        "x2     2           1  2"
    )
    lines = [repr(es.fit_multivariate_normal(np.eye(6)[:, :d])).count("\n") for d in (4, 5)]
    assert lines == [5, 0]
