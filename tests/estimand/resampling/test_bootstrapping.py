"""The intervals that the bootstrap reads from its resamples."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import estimand as es

from .bootstrap_cases import OTHER, SKEWED, correlation, run, summary

COUNTS = np.array([1.0, 2, 4, 4, 7, 9, 15, 30])


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
@pytest.mark.parametrize(
    "statistic", [np.mean, np.median, np.std, np.var, stats.gmean, correlation]
)
def test_agrees_with_scipy_on_the_same_resamples(method, statistic):
    data = (SKEWED, OTHER) if statistic is correlation else (SKEWED,)
    result = run(data, statistic, method=method, confidence_level=0.9)
    expected = stats.bootstrap(
        data,
        statistic,
        paired=True,
        method=method,
        confidence_level=0.9,
        n_resamples=0,
        bootstrap_result=SimpleNamespace(bootstrap_distribution=result.distribution),
    )
    assert summary(result) == pytest.approx(
        [statistic(*data), *expected.confidence_interval, expected.standard_error], rel=1e-9
    )
    assert (result.method, result.confidence_level) == (method, 0.9)


def test_defaults():
    result = es.bootstrap(SKEWED, np.mean, rng=1)
    assert isinstance(result, es.Interval)
    assert (result.method, result.confidence_level, len(result.distribution)) == (
        "widened bca",
        0.95,
        9999,
    )
    assert {type(v) for v in (result.estimate, result.low, result.standard_error)} == {float}


def shifted_mean_log(x):
    return 100 + np.log(x).mean()


@pytest.mark.parametrize(
    ("x", "other"),
    [(SKEWED, np.std)]
    + [(np.random.default_rng(n).exponential(size=n), shifted_mean_log) for n in (5, 30)],
)
def test_each_part_of_an_array_of_statistics_gets_the_interval_that_it_would_alone(x, other):
    both = run(x, lambda x: [x.mean(), other(x)])
    for i, statistic in enumerate([np.mean, other]):
        assert summary(both)[:, i] == pytest.approx(summary(run(x, statistic)))


def test_a_fixed_part_of_a_statistic_leaves_bca_undefined():
    assert run(SKEWED, lambda x: [x.mean(), 1], method="bca").method == "percentile"


@pytest.mark.parametrize("statistic", [np.median, lambda x: sorted(x)[len(x) // 2]])
def test_degenerate_bca_falls_back(statistic):
    result = es.bootstrap([1, 2, 3, 3, 3, 4, 9], statistic, rng=1, method="bca")
    assert (result.low, result.high, result.method) == (2, 4, "percentile")


def needs_all_eight(x):
    if len(x) < 8:
        raise ValueError("too few")
    return x.mean()


@pytest.mark.parametrize(
    ("x", "statistic", "level"),
    [
        (SKEWED, lambda x: len(set(x)) + x.mean() / 100, 0.95),
        (COUNTS, lambda x: x.mean() / (len(x) - 7), 0.95),
        (COUNTS, needs_all_eight, 0.95),
        ([0] * 30 + [1], np.mean, 1 - 1e-12),
    ],
)
def test_other_ways_for_bca_to_be_undefined(x, statistic, level):
    options = {"confidence_level": level}
    assert run(x, statistic, method="bca", **options) == run(
        x, statistic, method="percentile", **options
    )


@pytest.mark.parametrize("shift", [0, -3, 1000])
def test_rounding_noise_does_not_break_ties(shift):
    whole = np.array([1.0, 1, 2, 3, 3, 4, 7]) + shift
    tenths = run(whole / 10, lambda x: x.mean())
    assert 10 * summary(tenths) == pytest.approx(summary(run(whole, np.sum)) / 7, rel=1e-9)


@pytest.mark.parametrize("statistic", [np.mean, np.median, np.std, lambda x: (x / 8).sum()])
@pytest.mark.parametrize("scale", [1e-300, 1e-170, 1e170, 1e300])
def test_extreme_scale(statistic, scale):
    scaled = summary(run(COUNTS * scale, statistic)) / scale
    assert scaled == pytest.approx(summary(run(COUNTS, statistic)), rel=1e-9)


@pytest.mark.parametrize("offset", [1e15, -1e15])
@pytest.mark.parametrize("statistic", [np.mean, np.median, np.std, np.var])
def test_large_offset(statistic, offset):
    moved, still = run(COUNTS + offset, statistic), run(COUNTS, statistic)
    shift = offset if statistic in (np.mean, np.median) else 0
    assert moved.method == "widened bca"
    assert summary(moved) - [shift, shift, shift, 0] == pytest.approx(
        summary(still), abs=0.0625 if shift else 1e-9
    )
    assert moved.standard_error == pytest.approx(still.standard_error, rel=1e-12)


def test_coverage(answers):
    rng = np.random.default_rng(0)
    covered = [
        run(x, np.mean, rng=rng, method="percentile", n_resamples=1000).covers(1)
        for x in rng.exponential(size=(1000, 10))
    ]
    assert np.mean(covered) == pytest.approx(answers["boot.mean.cover.exponential"], abs=4 * 0.011)


@pytest.mark.parametrize(("n", "statistic"), [(20_000, np.mean), (4000, np.max)])
def test_memory_is_bounded(n, statistic):
    tracemalloc.start()
    try:
        run(np.arange(n), statistic, n_resamples=1000)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 30e6


@pytest.mark.parametrize(
    ("name", "value"),
    [("method", "t"), ("n_resamples", 1), ("confidence_level", 95), ("rng", None)],
)
def test_bad_options(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        run(COUNTS, np.mean, **{name: value})


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
def test_independent_samples_agree_with_scipy_on_the_same_resamples(method):
    def ratio(x, y, axis=None):
        return x.mean(axis=axis) / y.mean(axis=axis)

    result = run((SKEWED, COUNTS), ratio, paired=False, method=method)
    same = SimpleNamespace(bootstrap_distribution=result.distribution)
    ends = stats.bootstrap(
        (SKEWED, COUNTS), ratio, method=method, n_resamples=0, bootstrap_result=same
    ).confidence_interval
    assert [result.low, result.high] == pytest.approx(ends, rel=1e-9)
    looped = run((SKEWED, COUNTS), lambda x, y: ratio(x, y), paired=False, method=method)
    assert summary(looped) == pytest.approx(summary(result))


def test_independent_samples_add_their_variances_however_they_are_sorted():
    x, y = np.sort(SKEWED), np.sort(OTHER)
    found = run((x, y), lambda a, b: a.mean() - b.mean(), paired=False, n_resamples=5000)
    expected = np.sqrt((x.var() + y.var()) / 25)
    assert found.standard_error == pytest.approx(expected, rel=4 / np.sqrt(2 * 5000))


@pytest.mark.parametrize("n", [2, 4, 7, 8, 10])
def test_the_default_holds_its_level_for_a_few_normal_values(n):
    # The mean is independent of the deviations, so each interval gives an exact chance of covering.
    rng, chances = np.random.default_rng(n), []
    for x in rng.normal(size=(500, n)):
        found = es.bootstrap(x - x.mean(), np.mean, rng=rng, n_resamples=1999)
        chances.append(np.diff(stats.norm.cdf([found.low, found.high], scale=n**-0.5)))
    assert 0.92 < np.mean(chances) < 0.965


def test_the_default_is_bca_at_hesterbergs_wider_level():
    z = np.sqrt(25 / 24) * stats.t.ppf(0.95, 24)
    wider = run(SKEWED, np.mean, method="bca", confidence_level=2 * stats.norm.cdf(z) - 1)
    assert summary(run(SKEWED, np.mean, confidence_level=0.9)) == pytest.approx(summary(wider))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("mean", [-0.01, 0, 0.01])
def test_an_atom_at_a_bound_does_not_shrink_the_other_end(mean, sign):
    x = np.linspace(-1.7, 1.7, 30) + mean
    found = es.bootstrap(x, lambda v: sign * max(v.mean(), 0), rng=1)
    near, far = sorted([abs(found.low), abs(found.high)])
    assert (near, far) == (0, pytest.approx(es.t_interval(x).high, abs=0.02))


def test_the_default_has_width_even_if_nearly_all_resamples_agree():
    found = es.bootstrap([1] * 6 + [3] * 18 + [5] * 6, np.median, rng=1)
    assert found.low < 3 < found.high


@pytest.mark.parametrize("method", ["auto", "percentile", "bca"])
def test_no_method_turns_rounding_noise_into_an_interval(method):
    with pytest.raises(ValueError, match="the same on every resample"):
        run((SKEWED, SKEWED + 7.1), lambda x, y: (y - x).mean(), method=method)


@pytest.mark.parametrize("n", [2001, 5003])
def test_many_rows_are_left_out_in_groups_to_much_the_same_effect(n):
    x, calls = np.sort(np.random.default_rng(n).lognormal(size=n)), []
    found, shortcut = run(x, lambda v: calls.append(len(v)) or v.mean()), run(x, np.mean)
    assert summary(found) == pytest.approx(summary(shortcut), abs=0.1 * found.standard_error)
    assert len(calls) < 499 + 2010
    assert min(calls) >= n - 3


@pytest.mark.parametrize(
    "order", [np.sort, lambda x: np.sort(x)[::-1], np.random.default_rng(0).permutation]
)
def test_the_greatest_of_many_rows_counts_wherever_it_stands(order):
    x = order(np.append(np.random.default_rng(1).lognormal(size=2000), 1000))
    found, every_row = run(x, lambda v: v.mean()), run(x, np.mean)
    assert summary(found) == pytest.approx(summary(every_row), abs=0.1 * found.standard_error)


@pytest.mark.parametrize("statistic", [lambda x: abs(x.mean()), lambda x: x.mean() ** 2])
def test_an_estimate_close_to_a_bound_does_not_collapse_the_interval(statistic):
    x = np.linspace(-1.7, 1.7, 30) - 0.01
    assert es.bootstrap(x, statistic, rng=1).covers(statistic(x + 0.35))


@pytest.mark.parametrize(
    "spread", [np.var, np.ptp, stats.iqr, lambda x: x.std(ddof=1), lambda x, axis: x.var(axis)]
)
@pytest.mark.parametrize("groups", [None, [0, 0, 1, 1, 2]])
def test_a_spread_has_no_negative_end_however_it_is_spelled(spread, groups):
    assert es.bootstrap([0.1, 0.2, 0.9, 0.3, 0.4], spread, groups=groups, rng=1).low == 0


def test_a_mean_or_a_covariance_may_be_negative_though_no_resample_is():
    x, y = [0, 1, 9, 2], [1, 2, 7, 3]
    covariance = es.bootstrap((x, y), lambda a, b: np.cov(a, b)[0, 1], paired=True, rng=1)
    for found in es.bootstrap(x, lambda v: v.mean(), rng=1), covariance:
        assert found.low < 0 <= found.distribution.min()


def test_an_accuracy_in_ten_clusters_stays_below_one():
    right = np.repeat([0, 1, 0, 1], [6, 14, 1, 179])
    assert es.bootstrap(right, np.mean, groups=np.arange(200) // 20, rng=1).high <= 1


def test_a_constant_column_is_refused_even_beside_one_that_varies():
    with pytest.raises(ValueError, match="the same on every resample"):
        run((np.ones(25), SKEWED), lambda x, y: [x.mean(), y.mean()])
