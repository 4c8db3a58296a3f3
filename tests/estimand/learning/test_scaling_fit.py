import itertools
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import optimize, special, stats

import estimand as es

HOFFMANN = np.array([1.69, 406.4, 410.7, 0.34, 0.28])
BESIROGLU = np.array([1.8169, 482.01, 2085.43, 0.3478, 0.3659])
GRID = np.repeat(np.logspace(8, 12, 6), 6), np.tile(np.logspace(9, 13, 6), 6)
METHODS = ["huber", "least_squares"]


def law(runs, E, A, B, alpha, beta):
    return E + A / runs[0] ** alpha + B / runs[1] ** beta


def fit_law(*runs, **options):
    if options.get("method", "huber") == "huber" and "axis" not in options:
        options = {"rng": 1, "n_resamples": 99} | options
    return es.fit_scaling_law(*runs, **options)


def values(mapping):
    return np.array(list(mapping.values()))


def training_runs(seed, n=240, sets=()):
    """Slices of equal compute with heavy-tailed noise, and the five shortest runs far off."""
    rng = np.random.default_rng(seed)
    compute = rng.choice([6e18, 1e19, 3e19, 6e19, 1e20, 3e20, 6e20, 1e21, 3e21], n)
    N = (np.sqrt(compute / 120) * np.exp(rng.uniform(-1.5, 2.5, n))).clip(5e7, 2e10)
    D = compute / 6 / N
    loss = law((N, D), *BESIROGLU) * np.exp(0.005 * rng.standard_t(4, (*sets, n)))
    if not sets:
        loss[np.argsort(D / N)[:5]] *= rng.uniform(1.1, 1.6, 5)
    return N, D, loss


def noisy_grid(seed, sets=()):
    return law(GRID, *HOFFMANN) + np.random.default_rng(seed).normal(0, 0.01, (*sets, 36))


@pytest.mark.parametrize("seed", range(3))
def test_huber_reaches_the_minimum_that_scipy_finds_from_many_starts(seed):
    N, D, loss = training_runs(seed)

    def residuals(x):
        terms = [x[0] + 0 * N, x[1] - x[3] * np.log(N / 1e9), x[2] - x[4] * np.log(D / 1e10)]
        return np.logaddexp.reduce(terms) - np.log(loss)

    tight = {"loss": "huber", "f_scale": 1e-3, "ftol": 1e-14, "xtol": 1e-14, "gtol": 1e-14}
    starts = itertools.product([0.2, 0.7], repeat=2)
    searches = [optimize.least_squares(residuals, [0.5, -1, -1, *s], **tight) for s in starts]
    best = min(searches, key=lambda search: search.cost)
    fit = fit_law(N, D, loss)
    ours = np.log(fit.predict(N, D) / loss)
    assert special.huber(1e-3, ours).sum() <= best.cost * (1 + 1e-12)
    assert values(fit.params)[3:] == pytest.approx(best.x[3:], rel=1e-5)
    laplace = stats.laplace.logpdf(ours, scale=np.abs(ours).mean()) - np.log(loss)
    assert fit.loglik == pytest.approx(laplace.sum())


def test_only_the_default_withstands_failed_runs():
    runs = training_runs(0)
    assert fit_law(*runs).params["beta"] == pytest.approx(0.3659, abs=0.03)
    assert fit_law(*runs, method="least_squares").params["beta"] > 0.45


def test_least_squares_agrees_with_scipy():
    loss = noisy_grid(0)
    estimate, covariance = optimize.curve_fit(law, GRID, loss, HOFFMANN, ftol=1e-14, xtol=1e-14)
    fit = fit_law(*GRID, loss, method="least_squares")
    assert values(fit.params) == pytest.approx(estimate, rel=1e-6)
    scale = np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    assert fit.covariance / scale == pytest.approx(covariance / scale, abs=1e-4)
    residuals = loss - law(GRID, *estimate)
    assert fit.loglik == pytest.approx(stats.norm.logpdf(residuals, scale=residuals.std()).sum())
    margin = stats.t.ppf(0.95, 31) * np.sqrt(covariance.diagonal())
    alpha, A = (fit.interval(name, confidence_level=0.9) for name in ("alpha", "A"))
    assert [alpha.low, alpha.high] == pytest.approx(estimate[3] + margin[3] * np.array([-1, 1]))
    ratio = np.exp(margin[1] / estimate[1])
    assert [A.low, A.high] == pytest.approx([estimate[1] / ratio, estimate[1] * ratio], rel=1e-5)
    assert A.method == f"{alpha.method}, log scale"
    assert (fit.distribution, type(fit.params["E"])) == (None, float)
    assert repr(fit).startswith("scaling law by least squares: n = 36")


def test_many_fits_cover_and_match_single_fits(answers):
    losses = noisy_grid(1, (1000,))
    fits = fit_law(*GRID, losses.T, method="least_squares", axis=0)
    for name, truth in zip(fits.params, HOFFMANN, strict=True):
        assert fits.interval(name).covers(truth).mean() == pytest.approx(0.95, abs=0.028)  # 4 SEs
    spread = np.quantile(fits.law.allocate(6e20).parameters, [0.025, 0.975])
    assert spread == pytest.approx(answers["scale.Nopt.range"], rel=0.006)
    single = fit_law(*GRID, losses[900], method="least_squares")
    assert values(fits.params)[:, 900] == pytest.approx(values(single.params), rel=1e-6)
    assert fits.allocation_error(1e21)[900] == pytest.approx(single.allocation_error(1e21))
    assert repr(fits.law) == "1000 scaling laws"


def test_the_default_errors_match_the_spread_of_estimates():
    N, D, losses = training_runs(2, sets=(300,))
    fits = fit_law(N, D, losses, axis=-1)
    spread = values(fits.params).std(axis=1)
    booted = [fit_law(N, D, loss, rng=0, n_resamples=50) for loss in losses[:8]]
    errors = np.mean([values(fit.standard_errors) for fit in booted], axis=0)
    assert errors == pytest.approx(spread, rel=0.35)


@pytest.mark.parametrize("method", METHODS)
def test_the_bootstrap_is_the_same_for_any_workers(method):
    runs = training_runs(3, sets=(1,))
    one, two = (
        fit_law(*runs[:2], runs[2][0], method=method, rng=5, n_resamples=199, workers=w)
        for w in (1, 2)
    )
    alphas = one.distribution.alpha
    assert alphas.shape == (199,)
    assert np.array_equal(alphas, two.distribution.alpha)
    assert one.standard_errors["alpha"] == pytest.approx(alphas.std(ddof=1))
    interval = one.interval("alpha", confidence_level=0.8)
    assert [interval.low, interval.high] == pytest.approx(np.percentile(alphas, [10, 90]))
    assert interval.method == "percentile"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "truth",
    [HOFFMANN, [0, 10, 20, 0.08, 0.1], [0.01, 1e6, 30, 0.8, 0.2], [50, 30, 1e9, 0.2, 1.0]],
)
def test_exact_losses_give_back_their_law(method, truth):
    fit = fit_law(*GRID, law(GRID, *truth), method=method)
    assert values(fit.params) == pytest.approx(truth, rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_units_change_nothing(method, unit):
    usual = fit_law(*GRID, noisy_grid(4), method=method)
    scaled = fit_law(*GRID, noisy_grid(4) * unit, method=method)
    units = [unit, unit, unit, 1, 1]
    assert values(scaled.params) / units == pytest.approx(values(usual.params), rel=1e-6)
    errors = values(scaled.standard_errors) / units
    assert errors == pytest.approx(values(usual.standard_errors), rel=1e-5)
    resized = fit_law(GRID[0] * unit, GRID[1], noisy_grid(4), method=method)
    assert resized.params["alpha"] == pytest.approx(usual.params["alpha"], rel=1e-6)


def test_any_kind_of_column():
    N, D, loss = GRID[0].round(), GRID[1], noisy_grid(5)
    columns = N.astype(np.int64).tolist(), pl.Series(D), pd.Series(loss, index=range(36, 0, -1))
    assert fit_law(*columns).params == fit_law(N, D, loss).params


def test_the_floor_stays_at_or_above_zero():
    assert fit_law(*GRID, law(GRID, -0.1, 400, 400, 0.3, 0.25)).params["E"] == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("jitter", "noise"), [(0.02, 1e-3), (0.05, 3e-3), (0.2, 1e-2)])
def test_a_design_close_to_a_ray_is_never_confidently_wrong(method, jitter, noise):
    rng = np.random.default_rng(6)
    N = np.logspace(8, 12, 36)
    D = 20 * N * np.exp(rng.normal(0, jitter, 36))
    for loss in law((N, D), *HOFFMANN) + rng.normal(0, noise, (3, 36)):
        try:
            fit = fit_law(N, D, loss, method=method)
        except ValueError:
            continue
        assert np.all(abs(values(fit.params) - HOFFMANN)[3:] < 5 * values(fit.standard_errors)[3:])


def test_two_laws_that_fit_alike_are_refused():
    sizes, skew = np.logspace(8, 12, 18).repeat(2), np.exp(0.03 * (-1.0) ** np.arange(36))
    N, D = sizes * skew, 20 * sizes / skew
    # Runs and losses are symmetric in N and D/20, so each law has a mirror image as good.
    loss = (law((N, D / 20), 1, 9e4, 9, 0.6, 0.15) + law((D / 20, N), 1, 9e4, 9, 0.6, 0.15)) / 2
    with pytest.raises(ValueError, match="not enough to determine"):
        fit_law(N, D, loss, method="least_squares", rng=1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tokens": 20 * GRID[0]}, "tokens rise in step with parameters"),
        ({"tokens": GRID[0] * GRID[1] ** 0.1, "method": "least_squares"}, "or nearly: pass rng"),
        ({"tokens": [1e9, 1e10] * 18}, "tokens needs at least 3 distinct values"),
        ({"parameters": [1e9] * 36}, "parameters needs at least 3 distinct values"),
        ({"parameters": range(1, 6)}, "parameters needs at least 6"),
        ({"parameters": range(36)}, "parameters has 1 value that is not positive"),
        ({"loss": [2] * 35}, "lengths must match"),
        ({"loss": [2] * 35 + [None]}, "loss has 1 value that is missing"),
        ({"loss": [2] * 36}, "loss is not enough to determine the constants"),
        ({"loss": 2 + 400 / GRID[0] ** 0.3}, "loss is not enough to determine the constants"),
        ({"loss": np.log(GRID[0] * GRID[1])}, "loss is not enough to determine the constants"),
        ({"loss": np.ones((2, 36))}, "loss must be one-dimensional"),
        ({"loss": np.ones((0, 36)), "axis": 1}, "loss is empty"),
        ({"loss": np.ones((2, 36)), "axis": 1, "rng": 0}, "loss holds many"),
        ({"method": "l1"}, "method must be one of"),
        ({"rng": -1}, "rng must be"),
        ({"rng": 0, "n_resamples": 1}, "n_resamples must be at least 2"),
    ],
)
def test_runs_that_determine_nothing_are_refused(change, message):
    arguments = {"parameters": GRID[0], "tokens": GRID[1], "loss": noisy_grid(7)}
    with pytest.raises(ValueError, match=message):
        fit_law(**arguments | change)


def test_too_few_runs_to_resample():
    runs = np.repeat([1e8, 1e9, 1e10], 3), np.tile([1e9, 1e10, 1e11], 3)
    with pytest.raises(ValueError, match="of 200 resamples cannot determine the constants"):
        fit_law(*runs, law(runs, *HOFFMANN), rng=0, n_resamples=200)


@pytest.mark.parametrize("method", METHODS)
def test_sets_in_far_apart_units_are_fitted_apart(method):
    sets = noisy_grid(0, (3,)) * [[1], [1e-60], [1e60]]
    together = fit_law(*GRID, sets, axis=1, method=method)
    for i, loss in enumerate(sets):
        alone = fit_law(*GRID, loss, method=method)
        assert values(together.params)[:, i] == pytest.approx(values(alone.params), rel=1e-5, abs=0)
        assert together.loglik[i] == pytest.approx(alone.loglik)


def test_an_exponent_past_the_searchs_limit_is_refused():
    runs = np.repeat(np.linspace(1, 1.5, 6), 6), np.tile(np.logspace(0, 3, 6), 6)
    with pytest.raises(ValueError, match=r"^loss is not enough to determine the constants"):
        fit_law(*runs, law(runs, 1, 1, 1, 6, 0.3))


@pytest.fixture(scope="module")
def published():
    runs = es.data.training_runs()
    rpj = runs[runs["corpus"] == "rpj"]
    return es.fit_scaling_law(rpj["parameters"], rpj["tokens"], rpj["loss"], rng=1)


def test_errors_on_published_runs(published):
    assert published.standard_errors["E"] == pytest.approx(0.2, rel=0.15)
    assert published.standard_errors["beta"] == pytest.approx(0.03, rel=0.15)
    assert published.allocation_error(1e20) == pytest.approx(0.21, rel=0.1)


def test_a_function_of_a_bootstrapped_law_is_judged_by_the_resamples(published):
    def log_size(A, B, alpha, beta):
        return (math.log(alpha * A / (beta * B)) + beta * math.log(1e20 / 6)) / (alpha + beta)

    found = es.delta_method(published, log_size, confidence_level=0.9)
    logs = np.log(published.distribution.allocate(1e20).parameters)
    assert found.standard_error == pytest.approx(logs.std(ddof=1))
    assert found.standard_error == pytest.approx(published.allocation_error(1e20))
    assert [found.low, found.high] == pytest.approx(np.quantile(logs, [0.05, 0.95]))
    assert (found.method, found.confidence_level) == ("percentile", 0.9)
    assert found.estimate == pytest.approx(math.log(published.law.allocate(1e20).parameters))


def test_default_intervals_cover_on_a_small_grid():
    fits = [fit_law(*GRID, loss, n_resamples=199) for loss in noisy_grid(8, (100,))]
    for name, truth in ("alpha", 0.34), ("E", 1.69):
        assert np.mean([fit.interval(name).covers(truth) for fit in fits]) > 0.95 - 3 * 0.022
