import numpy as np
import pytest
from scipy import stats

import estimand as es


def test_errors_covariance_and_t_interval_come_from_the_root():
    fit = es.Fit({"a": 1.0, "b": 2.0}, np.array([[3.0, 4], [0, -2]]), -1.0, 9, "line", df=7)
    assert fit.standard_errors == {"a": 5, "b": 2}
    assert fit.covariance.tolist() == [[25, -8], [-8, 4]]
    interval = fit.interval("b", confidence_level=0.8)
    assert (interval.low, interval.high) == pytest.approx(stats.t.interval(0.8, 7, 2, 2))
    with pytest.raises(ValueError, match=r"name must be one of \['a', 'b'"):
        fit.interval("c")


def test_a_level_is_checked_whatever_the_rule():
    with pytest.raises(ValueError, match="confidence_level"):
        es.fit_poisson([1]).interval("rate", confidence_level=95)


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_a_covariance_that_no_float_holds_is_refused(scale):
    with pytest.raises(ValueError, match="beyond the range of a float"):
        _ = es.fit_exponential([scale]).covariance
    assert es.fit_poisson([0]).covariance == 0


def test_printing():
    assert repr(es.fit_normal([1, 2, 3, 4, 5])) == (
        "normal, maximum likelihood: n = 5, log-likelihood -8.82756\n"
        "          estimate      SE     95% interval\n"
        "mean             3  0.6325   [1.037, 4.963]\n"
        "variance         2   1.265  [0.8974, 20.64]"
    )
    assert repr(es.fit_gamma_moments([[1, 2], [1, 3], [1, 4]], axis=1)) == (
        "gamma, moments: n = 2\n3 fits of shape, rate"
    )
