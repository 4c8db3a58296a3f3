import math

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import estimand as es


def race(step_size, natural=False):
    return es.gradient_ascent(
        lambda p: 39 / p - 11 / (1 - p),
        0.5,
        step_size=step_size,
        information=(lambda p: 50 / (p * (1 - p))) if natural else None,
        bounds=(1e-6, 1 - 1e-6),
    )


@pytest.mark.parametrize("method", ["plain", "natural"])
def test_steps_in_the_bernoulli_race(answers, method):
    for step_size, steps in answers[f"ng.{method}"].items():
        ascent = race(float(step_size), method == "natural")
        assert ascent.steps_to(0.78, tolerance=0.01) == (None if steps < 0 else steps)
        assert (ascent.method, ascent.path.shape) == (method, (201,))


def test_plain_steps_are_stable_up_to_a_limit(answers):
    assert race(0.95 * answers["ng.stable"]).steps_to(0.78, tolerance=1e-4) is not None
    assert race(1.05 * answers["ng.stable"]).steps_to(0.78, tolerance=1e-4) is None
    assert race(0.1).diverged
    assert (race(0.1).path.min(), race(0.1).path.max()) == (1e-6, 1 - 1e-6)


def test_a_natural_step_in_log_odds(answers):
    ascent = es.gradient_ascent(
        lambda t: 39 - 50 * expit(t),
        0,
        step_size=1,
        steps=1,
        information=lambda t: 50 * expit(t) * expit(-t),
    )
    assert type(ascent.estimate) is float
    assert expit(ascent.estimate) == pytest.approx(answers["ng.logit"], rel=1e-9)


@pytest.mark.parametrize("units", [100, 1e12])
def test_natural_steps_ignore_the_units_of_a_logistic_regression(units):
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(200, 2))
    y = rng.random(200) < expit(Z @ [1, -1])
    X = Z * [1, units]
    best = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-10).fit(Z, y).coef_[0]
    ascent = es.gradient_ascent(
        lambda w: X.T @ (y - expit(X @ w)),
        [0, 0],
        step_size=1,
        steps=8,
        information=lambda w: X.T * (expit(X @ w) * expit(-X @ w)) @ X,
    )
    assert ascent.estimate * [1, units] == pytest.approx(best, rel=1e-6)


@pytest.mark.parametrize("information", [[2, 0], [[2, 0], [0, 0]]])
def test_a_parameter_without_information(information):
    options = {"step_size": 1, "steps": 1, "information": lambda w: information}
    assert es.gradient_ascent(lambda w: [4, 0], [0, 7], **options).estimate.tolist() == [2, 7]
    with pytest.raises(ValueError, match="start has no finite direction"):
        es.gradient_ascent(lambda w: [4, 1], [0, 7], **options)


def test_singular_information_takes_the_shortest_step():
    ascent = es.gradient_ascent(
        lambda w: [[2], [-2]], [[0], [0]], step_size=1, information=lambda w: [[1, -1], [-1, 1]]
    )
    assert ascent.path[1].ravel() == pytest.approx([1, -1])


@pytest.mark.parametrize(
    ("rate", "diverged"), [(0.5, False), (1, False), (1.99, False), (2.01, True), (1e6, True)]
)
@pytest.mark.parametrize("start", [1e-170, 1.0, 1e170])
def test_a_parabola_diverges_beyond_a_step_of_two(rate, diverged, start):
    ascent = es.gradient_ascent(lambda x: -x, start, step_size=rate)
    assert ascent.diverged is diverged
    assert np.isfinite(ascent.path).all()


def test_steady_growth_is_not_a_swing_and_an_overflow_error_is_divergence():
    assert not es.gradient_ascent(lambda x: x, 1, step_size=0.1).diverged
    ascent = es.gradient_ascent(math.exp, 1, step_size=1)
    assert ascent.diverged
    assert ascent.steps_to(ascent.estimate, tolerance=1) is None


def test_steps_to_counts_from_the_last_excursion():
    ascent = es.Ascent(np.array([[9.0, 9], [0, 0], [4, 4], [3, 4], [0, 0]]), False, "plain")
    assert [ascent.steps_to([0, 0], tolerance=t) for t in (4.9, 5, 13)] == [4, 3, 0]
    with pytest.raises(ValueError, match=r"target must have shape \(2,\), not \(\)"):
        ascent.steps_to(0, tolerance=1)


def test_the_start_survives_a_gradient_that_writes_to_its_argument():
    start = np.arange(4.0)
    ascent = es.gradient_ascent(lambda w: np.negative(w, out=w), start, step_size=0.5, steps=1)
    assert start.tolist() == [0, 1, 2, 3]
    assert repr(ascent) == "plain ascent: at 0, 0.5, 1, … after 1 step"


@pytest.mark.parametrize(
    ("path", "diverged"),
    [
        ([0, 1], False),
        ([0, 0, 0], False),
        ([0, 1, -1], True),
        ([0, 1, 0], False),
        ([0, 1, 3], False),
        ([0, 1, 9, 7], True),
        ([0, 3, 4, 2], False),
        ([1, 1, 1 + 1e-12, 1], False),
    ],
)
@pytest.mark.parametrize("unit", [2.0**-600, 1, 2.0**600])
def test_divergence_is_a_reversal_wider_than_the_first_step(path, diverged, unit):
    moves = iter(unit * np.diff(path))
    found = es.gradient_ascent(
        lambda _: next(moves), unit * path[0], step_size=1, steps=len(path) - 1
    )
    assert found.diverged == diverged


@pytest.mark.parametrize(("tolerance", "steps"), [(4, 0), (2, 1), (1.9, 2), (1, 2), (0.9, None)])
def test_a_gap_equal_to_the_tolerance_is_within_it(tolerance, steps):
    assert es.Ascent(np.array([4.0, 2, 1]), False, "").steps_to(0, tolerance=tolerance) == steps


def test_an_ascent_works_in_double_precision_whatever_it_is_given():
    found = es.gradient_ascent(
        lambda _: np.float16(1), 0, step_size=0.1, steps=1, information=lambda _: np.float16(3)
    )
    assert found.estimate == pytest.approx(0.1 / 3, rel=1e-15)


def test_an_overflow_on_the_last_step_is_divergence():
    found = es.gradient_ascent(lambda v: 1 / (1 - float(v)), 0, step_size=1, steps=2)
    assert (found.path.tolist(), found.diverged) == ([0, 1], True)


def test_a_noisy_gradient_is_seldom_taken_for_divergence():
    rng = np.random.default_rng(0)
    runs = [
        es.gradient_ascent(lambda t: 1 - t + rng.normal(), 0, step_size=0.1) for _ in range(100)
    ]
    assert sum(run.diverged for run in runs) <= 3


def test_a_bound_may_be_on_one_side_only():
    assert es.gradient_ascent(lambda t: -1 - t, 1, step_size=0.5, bounds=(0, np.inf)).estimate == 0
