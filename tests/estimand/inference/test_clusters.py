import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import estimand as es

SIZES = [1, 2, 9, 4, 25, 3]
GROUPS = np.random.default_rng(0).permutation(np.repeat(np.arange(6), SIZES))
X = np.random.default_rng(1).normal(GROUPS)
DESIGNS = [[20] * 8, [4] * 4 + [100] * 4, [4, 6, 10, 16, 25, 40, 63, 100], [2] * 25 + [50] * 5]


def simulated(sizes, studies, rng):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    shared = rng.normal(size=(studies, len(sizes)))[:, groups]
    return shared + rng.normal(size=shared.shape), groups


def test_the_error_leaves_out_each_cluster_and_unequal_sizes_cost_degrees_of_freedom():
    without = np.array([X[GROUPS != g].mean() for g in range(6)])  # noqa: SIM300
    error = np.sqrt(5 / 6 * np.sum((without - without.mean()) ** 2))
    df = sum(SIZES) ** 2 / np.square(SIZES).sum() - 1
    interval = es.t_interval(X, groups=GROUPS)
    assert es.standard_error(X, groups=GROUPS) == pytest.approx(error)
    assert (interval.low, interval.high) == pytest.approx(
        stats.t.interval(0.95, df, X.mean(), error)
    )


def test_equal_clusters_give_the_t_test_on_their_means():
    hans = pd.DataFrame(es.data.hans())
    means = hans.groupby("subcase").mean()
    result = es.paired_test(hans["bert"], hans["esim"], groups=hans["subcase"])
    expected = stats.ttest_rel(means["bert"], means["esim"])
    assert (result.statistic, result.pvalue, result.df) == pytest.approx((*expected, 29))
    assert (result.interval.low, result.interval.high) == pytest.approx(
        expected.confidence_interval()
    )


def test_one_dominant_cluster_still_leaves_a_degree_of_freedom():
    assert es.paired_test(X, 0 * X, groups=np.minimum(range(len(X)), 2)).df == 1


@pytest.mark.parametrize(
    "spelt",
    [
        [f"thème {g}" for g in GROUPS],
        [[0, "a", 2.5, "b", -7, "c"][g] for g in GROUPS],
        [(g // 2, "xy"[g % 2]) for g in GROUPS],
        GROUPS.astype("datetime64[D]"),
        pd.Series(-GROUPS, dtype="category"),
        pl.Series(GROUPS).cast(pl.String),
    ],
)
def test_labels_of_any_kind_give_the_same_answers(spelt):
    assert es.t_interval(X, groups=spelt) == es.t_interval(X, groups=GROUPS)
    boots = [es.bootstrap(X, np.mean, groups=g, rng=1, n_resamples=50) for g in (spelt, GROUPS)]
    assert boots[0] == boots[1]


@pytest.mark.parametrize(("scale", "offset"), [(1e-170, 0), (1e170, 0), (1, 1e15)])
def test_the_units_do_not_matter(scale, offset):
    x = np.round(8 * X)
    error = es.standard_error(x * scale + offset, groups=GROUPS)
    assert error / scale == pytest.approx(es.standard_error(x, groups=GROUPS))


@pytest.mark.parametrize("sizes", DESIGNS)
def test_the_interval_covers_from_eight_clusters(sizes):
    x, groups = simulated(sizes, 10_000, np.random.default_rng(0))
    assert es.t_interval(x.T, groups=groups, axis=0).covers(0).mean() >= 0.93
    assert es.t_interval(x, axis=1).covers(0).mean() < 0.7


@pytest.mark.parametrize("sizes", DESIGNS[:3])
def test_the_bootstrap_covers_from_eight_clusters(sizes):
    x, groups = simulated(sizes, 1500, rng := np.random.default_rng(0))
    intervals = (es.bootstrap(row, np.mean, groups=groups, rng=rng, n_resamples=999) for row in x)
    assert np.mean([interval.covers(0) for interval in intervals]) >= 0.93


@pytest.mark.parametrize("statistic", [np.mean, np.median, np.var, lambda x: x.max() - x.mean()])
def test_the_bootstrap_resamples_whole_clusters(statistic):
    clusters = [X[GROUPS == g] for g in dict.fromkeys(GROUPS)]  # noqa: SIM300
    drawn = es.resample_positions(6, rng=1, n_resamples=60)
    expected = [statistic(np.concatenate([clusters[g] for g in row])) for row in drawn]
    result = es.bootstrap(X, statistic, groups=GROUPS, rng=1, n_resamples=60)
    assert result.estimate == pytest.approx(statistic(X))
    assert result.distribution == pytest.approx(expected)


def test_paired_columns_are_resampled_by_cluster_together():
    options = {"groups": GROUPS, "rng": 1, "n_resamples": 60}
    both = es.bootstrap((X**2, X), lambda x, y: x.mean() - y.mean(), paired=True, **options)
    one = es.bootstrap(X**2 - X, np.mean, **options)
    assert (both.low, both.high) == pytest.approx((one.low, one.high))


@pytest.mark.parametrize("statistic", [np.mean, np.median])
def test_the_interval_is_the_same_however_the_statistic_is_spelt(statistic):
    options = {"groups": GROUPS, "rng": 1, "n_resamples": 200, "method": "bca"}
    quick, plain = (es.bootstrap(X, f, **options) for f in (statistic, lambda x: statistic(x)))
    assert (quick.low, quick.high) == pytest.approx((plain.low, plain.high))


def test_each_row_of_a_table_has_its_own_clustered_error():
    x, groups = np.random.default_rng(0).normal(size=(2, 12)), np.arange(12) // 3
    between_equal_clusters = x.reshape(2, 4, 3).mean(axis=2).std(axis=1, ddof=1) / 2
    assert es.standard_error(x, groups=groups, axis=1) == pytest.approx(between_equal_clusters)
