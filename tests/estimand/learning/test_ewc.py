import numpy as np
import pytest
from scipy import optimize

import estimand as es

NEW = es.LinearTask([0.5, 3], noise_sd=0.1)
FORMS = [3, [1, 0, 4], [[2, 1, 0], [1, 2, 1], [0, 1, 9]], np.ones((3, 3))]


def old_task(covariance=1):
    return es.LinearTask([2, 1], noise_sd=0.1, input_covariance=covariance)


def total(old, information, strength):
    weights = NEW.fit_ewc(old_weights=old.weights, information=information, strength=strength)
    return old.mse(weights) + NEW.mse(weights)


def best_total(old, information):
    return optimize.minimize_scalar(lambda s: total(old, information, s), bounds=(0, 10)).fun


@pytest.mark.parametrize("strength", [0, 2, 10])
def test_population_losses(answers, strength):
    expected = answers[f"ewc.lambda{strength}"]
    weights = NEW.fit_ewc(old_weights=[2, 1], information=1, strength=strength)
    found = [*weights, old_task().mse(weights), NEW.mse(weights)]
    assert found == pytest.approx([*expected["w"], expected["task1"], expected["task2"]], rel=1e-9)


def test_designs_in_which_the_information_matters(answers):
    uneven, correlated = old_task([1, 0.01]), old_task([[1, 0.95], [0.95, 1]])
    found = [total(uneven, [1, 0.01], 2), best_total(uneven, 1)]
    assert found == pytest.approx(list(answers["ewc.anisotropic"].values()), rel=1e-8)
    full = total(correlated, correlated.input_covariance, 2)
    found = [full, total(correlated, 1, 2), best_total(correlated, 1)]
    assert found == pytest.approx(list(answers["ewc.correlated"].values()), rel=1e-8)
    assert old_task().information == pytest.approx(answers["ewc.fisher"] * np.eye(2))


@pytest.mark.parametrize("information", FORMS)
def test_the_fit_solves_the_normal_equations(information):
    rng = np.random.default_rng(0)
    X, y, old = rng.normal(size=(20, 3)), rng.normal(size=20), rng.normal(size=3)
    F = np.array(information) if np.ndim(information) == 2 else np.eye(3) * information
    expected = np.linalg.solve(X.T @ X / 10 + 5 * F, X.T @ y / 10 + 5 * F @ old)
    found = es.fit_ewc(X, y, old_weights=old, information=information, strength=5)
    assert found == pytest.approx(expected, rel=1e-9)
    penalty = es.ewc_penalty(found, old, information=information, strength=5)
    assert penalty == pytest.approx(2.5 * (found - old) @ F @ (found - old))


@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_a_column_may_have_any_unit(unit):
    X = np.array([[1, 0], [0, 1], [1, 1]]) * [1, unit]
    found = es.fit_ewc(X, [2, 3, 5], old_weights=[0, 0], information=1, strength=0)
    assert found * [1, unit] == pytest.approx([2, 3])
    assert es.linear_information([unit, -unit], noise_sd=unit).tolist() == [[1]]


def test_samples_have_the_moments_of_their_task():
    task = old_task([[4, 1], [1, 1]])
    X, y = task.sample(40_000, rng=0)
    # Each entry's relative standard error is at most √(5/40,000), and 5% is over four of those.
    assert es.linear_information(X, noise_sd=0.1) == pytest.approx(task.information, rel=0.05)
    assert np.mean((y - X @ [2, 1]) ** 2) == pytest.approx(0.01, rel=0.05)
    assert np.array_equal(task.sample(3, rng=1)[1], task.sample(3, rng=1)[1])
    assert repr(task) == "linear task with 2 weight(s), noise SD 0.1"


def test_other_refusals():
    with pytest.raises(ValueError, match="lengths must match"):
        NEW.mse([1])
    with pytest.raises(ValueError, match="penalty on weights is beyond the range"):
        es.ewc_penalty([1e170], [0], information=1, strength=1)
    with pytest.raises(ValueError, match="input_covariance must be symmetric"):
        old_task([[1, 2], [2, 1]])
    with pytest.raises(ValueError, match="noise_sd is not positive"):
        es.LinearTask([1], noise_sd=0)


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_linear_information_in_any_units(unit):
    assert es.linear_information([2 * unit], noise_sd=unit) == pytest.approx(4)


def test_a_move_that_a_singular_penalty_ignores_costs_nothing():
    information = np.outer([1.0, 3, 7], [1.0, 3, 7])
    assert es.ewc_penalty([3, -1, 0], [0, 0, 0], information=information, strength=2) == 0
    assert es.ewc_penalty([1], [0], information=1, strength=0) == 0
