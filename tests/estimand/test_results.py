import dataclasses
import math

import numpy as np
import pytest

import estimand as es
from estimand import Interval


def test_an_interval_holds_its_ends_and_is_frozen():
    interval = Interval(2.0, 1.0, 4.0, 0.95, "t")
    assert interval.width == 3
    assert interval.covers([0.9, 1, 4, 4.1]).tolist() == [False, True, True, False]
    assert interval.covers(2) is True
    assert interval in {Interval(2.0, 1.0, 4.0, 0.95, "t")}
    with pytest.raises(dataclasses.FrozenInstanceError):
        interval.low = 0


def test_many_intervals_compare_and_print():
    many = Interval(np.ones(3), np.zeros(3), np.full(3, 2), 0.999, "t")
    assert repr(many) == "3 intervals at 99.9% (t)"
    assert many == dataclasses.replace(many, low=np.zeros(3))
    assert many != dataclasses.replace(many, low=np.ones(3))
    assert many != "an interval"
    with pytest.raises(ValueError, match="shapes must match"):
        many.covers([1, 2])


def test_a_narrow_interval_prints_ends_that_differ():
    narrow = Interval(1000.125, 1000.1, math.inf, 0.9, "t")
    assert repr(narrow) == "1000.125, 90% interval [1000.1, inf] (t)"


@pytest.mark.parametrize(
    ("test", "method", "symbol", "used"),
    [
        (es.welch_test, {}, "t", "welch"),
        (es.paired_test, {}, "t", "paired"),
        (es.ks_test, {}, "D", "exact"),
        (es.ks_test, {"method": "asymptotic"}, "D", "asymptotic"),
        (es.mann_whitney_test, {}, "U", "exact"),
        (es.mann_whitney_test, {"method": "asymptotic"}, "U", "asymptotic"),
    ],
)
def test_a_test_says_how_it_was_done(test, method, symbol, used):
    result = test([1, 2, 4], [3, 7, 5], alternative="less", **method)
    assert (result.symbol, result.method, result.alternative) == (symbol, used, "less")


@pytest.mark.parametrize(
    ("fit", "options", "method", "rule"),
    [
        (es.fit_normal, {}, "normal, maximum likelihood", "chi-square"),
        (es.fit_exponential, {}, "exponential, maximum likelihood", "exact"),
        (es.fit_gamma, {"errors": "sandwich"}, "gamma, sandwich errors", "t, log scale"),
        (es.fit_beta_moments, {}, "beta, moments", "chi-square"),
    ],
)
def test_a_fit_says_how_it_was_done(fit, options, method, rule):
    result = fit([0.1, 0.2, 0.4, 0.8], **options)
    interval = result.interval(list(result.params)[-1], confidence_level=0.8)
    assert (result.method, result.n) == (method, 4)
    assert (interval.method, interval.confidence_level) == (rule, 0.8)


def test_models_and_plans_are_labelled():
    assert [f([1], [2]).symbol for f in (es.ix.mann_whitney_test, es.ix.ks_test)] == ["U", "D"]
    runs = np.repeat([1e7, 1e8, 1e9], 3), np.tile([1e9, 1e10, 1e11], 3)
    plan = es.ScalingLaw.published("hoffmann").plan(*runs, noise_sd=1)
    assert plan.method == "planned scaling law"
