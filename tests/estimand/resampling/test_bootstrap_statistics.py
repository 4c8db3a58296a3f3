"""How a reader's statistic is called, and on what form of their data."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest

import estimand as es

from .bootstrap_cases import OTHER, SKEWED, correlation, run, summary


def sorts_in_place(x):
    x.sort()
    return x[3]


@pytest.mark.parametrize(
    "statistic",
    [
        np.mean,
        np.max,
        max,
        es.variance,
        sorts_in_place,
        lambda x, axis=None: np.mean(x),
        lambda x, axis=None: x.mean(axis=axis) / x.max(),
        lambda x, axis=None: x.mean(axis=axis) - x.min(),
        lambda x, axis=None: x.sum(axis=axis) / len(x),
        lambda x, axis=None: (x - x.mean(axis=axis)).max(axis=axis),
        lambda x, **ignored: x.mean() > x[0],
    ],
)
@pytest.mark.parametrize("x", [SKEWED, SKEWED[:5], np.arange(18.0) // 2])
def test_any_callable_gets_the_plain_definition(statistic, x):
    before = x.copy()
    expected = [statistic(row) for row in x[es.resample_positions(len(x), rng=1, n_resamples=499)]]
    assert run(x, statistic).distribution == pytest.approx(np.array(expected, float), rel=1e-12)
    assert (x == before).all()


def test_a_vectorised_statistic_is_called_on_blocks():
    calls = []

    def mean(x, axis):
        calls.append(x.shape)
        return x.mean(axis=axis)

    assert summary(run(SKEWED, mean)) == pytest.approx(summary(run(SKEWED, np.mean)))
    assert len(calls) < 50


def test_containers(container):
    x, y = [1, 2, 4, 100, 200, 250], [3, 1, 4, 1, 5, 9]
    assert run(container(x), np.mean) == run(np.array(x, float), np.mean)
    assert run((container(x), y), np.dot) == run((np.array(x, float), np.array(y)), np.dot)


def test_tables_and_string_labels_are_resampled_by_row():
    table = pd.DataFrame({"x": SKEWED, "y": OTHER}, index=range(25)[::-1])
    assert run((table,), lambda t: correlation(*t.T)) == run((SKEWED, OTHER), correlation)
    assert run((table,), np.mean).estimate == pytest.approx(table.to_numpy().mean())
    labels = np.arange(25) % 2
    assert run(([*"ab" * 12, "a"], OTHER), es.auc) == run((labels, OTHER), es.auc)


def test_missing_values_are_refused(incomplete):
    with pytest.raises(ValueError, match=r"^x has 1 .* position 2"):
        run(incomplete, np.mean)
    with pytest.raises(ValueError, match=r"^x\[1\] has 1 .* position 2"):
        run((range(4), incomplete), np.dot)


def test_a_statistic_that_misuses_axis_is_caught_in_tiny_units():
    def statistic(x, axis=None):
        return x.mean(axis=axis) - x.min()

    x = np.random.default_rng(0).exponential(size=12) * 1e-12
    found, looped = (
        es.bootstrap(x, f, rng=0, n_resamples=50) for f in (statistic, lambda x: statistic(x))
    )
    assert found == looped


def test_a_statistic_may_reuse_the_array_that_it_returns():
    out = np.empty(())
    assert summary(run(SKEWED, lambda x: x.mean(out=out))) == pytest.approx(
        summary(run(SKEWED, np.mean))
    )


@pytest.mark.parametrize("column", [np.array, list, pd.Series])
def test_masks_and_indices_keep_their_types(column):
    mask, rows = np.arange(25) % 4 > 0, np.arange(25)
    masked = run((SKEWED, column(mask)), lambda x, keep: x[keep].mean())
    weighted = run((SKEWED, 1.0 * mask), lambda x, w: np.average(x, weights=w))
    assert summary(masked) == pytest.approx(summary(weighted))
    indexed = run(column(rows.astype(np.uint8)), lambda i: SKEWED[i].mean())
    assert summary(indexed) == pytest.approx(summary(run(SKEWED, np.mean)))


@pytest.mark.parametrize(
    ("dtype", "size"), [(bool, 1), (np.uint8, 200), (int, 3 * 10**6), (object, 10**10)]
)
def test_arithmetic_on_whole_numbers_neither_fails_nor_wraps(dtype, size):
    def statistic(x, y):
        return np.mean((x - y) ** 3)

    x, y = size * (np.arange(25) % 2), size * (np.arange(25) % 3 == 0)
    assert run((x.astype(dtype), y.astype(dtype)), statistic) == run((1.0 * x, 1.0 * y), statistic)


def test_large_indices_and_masks_of_objects_still_serve():
    table, rows = np.sin(np.arange(5000)), np.arange(25) * 200
    assert run(rows, lambda i: table[i].mean()) == run(table[rows], lambda x: x.mean())
    masks = [(SKEWED > 0.2).astype(kind) for kind in (bool, object)]
    first, second = (run((SKEWED, mask), lambda x, keep: x[keep].sum()) for mask in masks)
    assert first == second


@pytest.mark.parametrize(
    ("frame", "statistic"),
    [
        (partial(pd.DataFrame, index=range(25)[::-1]), lambda t: t["x"][t["keep"]].mean()),
        (pl.DataFrame, lambda t: t.filter("keep")["x"].mean()),
    ],
)
@pytest.mark.parametrize("groups", [None, np.arange(25) // 2])
def test_a_data_frame_keeps_a_mask_beside_its_measurements(frame, statistic, groups):
    keep, options = np.arange(25) % 4 > 0, {"groups": groups, "n_resamples": 49}
    found = run(frame({"x": SKEWED, "keep": keep}), statistic, **options)
    expected = run((SKEWED, keep), lambda x, keep: x[keep].mean(), **options)
    assert summary(found) == pytest.approx(summary(expected))


def test_a_mask_taken_from_a_tables_array_is_refused_with_the_remedy():
    table = pd.DataFrame({"x": SKEWED, "keep": SKEWED > 0.2})
    with pytest.raises(ValueError, match=r"^statistic cannot index its data .* \(x, mask\)$"):
        run(table, lambda t: t[t[:, 1], 0].mean())


def test_a_series_keeps_the_methods_that_an_array_lacks():
    series = pd.Series(SKEWED, index=range(25)[::-1])
    assert run(series, lambda s: s.quantile(0.8)) == run(SKEWED, lambda x: np.quantile(x, 0.8))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("order", [["x", "arm"], ["arm", "x"]])
def test_a_data_frame_may_have_a_column_of_text(frame, order):
    arm = np.array([*"ab" * 12, "a"])
    table = frame({"x": SKEWED, "arm": arm})[order]
    found = run(table, lambda t: t["x"].to_numpy()[t["arm"].to_numpy() == "a"].mean())
    assert found == run((SKEWED, arm), lambda x, arm: x[arm == "a"].mean())


def test_a_random_statistic_of_a_frame_is_not_taken_for_two_readings():
    frame, rng = pd.DataFrame({"x": SKEWED, "y": OTHER}), np.random.default_rng(0)
    assert run(frame, lambda t: np.mean(t) + rng.normal()).standard_error == pytest.approx(
        1, abs=0.2
    )
