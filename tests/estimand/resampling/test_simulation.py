import math

import numpy as np
import pytest
from scipy import stats

import estimand as es

VALUES = np.array([1.0, 2, 4, 9])


def pair(result):
    return pytest.approx((result.estimate, result.standard_error), rel=1e-12, abs=0)


def test_summaries_by_hand(container):
    run = es.Simulation(container([1, 2, 4, 9]))
    variance = 38 / 3
    error = math.sqrt((722 / 4 - variance**2 / 3) / 4)
    assert pair(run.mean) == (4, math.sqrt(variance / 4))
    assert pair(run.bias(5)) == (-1, math.sqrt(variance / 4))
    assert pair(run.variance) == (variance, error)
    assert pair(run.sd) == (math.sqrt(variance), error / 2 / math.sqrt(variance))
    assert pair(run.mse(2)) == (13.5, stats.sem([1, 0, 4, 49]))
    assert type(run.mean.estimate) is type(run.sd.standard_error) is float


def test_errors_match_the_scatter_between_runs():
    rng = np.random.default_rng(0)
    a = rng.gamma(8, size=(1000, 800))
    run = es.Simulation(a)
    ratio = es.variance_ratio(run, a + rng.normal(size=a.shape))
    for result in (run.mean, run.variance, run.sd, run.mse(7), ratio):
        # An SD from 800 runs is itself uncertain by 2.5%.
        assert result.standard_error.mean() == pytest.approx(result.estimate.std(), rel=0.11)
    assert ratio.estimate.mean() == pytest.approx(8 / 9, abs=0.003)


@pytest.mark.parametrize("value", [False, True, 0.0, 1])
def test_an_unseen_event_is_not_called_impossible(value):
    run = es.Simulation([value] * 500)
    assert pair(run.mean) == (value, 1 / 500)
    assert pair(run.mse(value)) == (0, 1 / 500)
    assert run.variance.estimate == run.sd.estimate == 0
    assert run.variance.standard_error == pytest.approx(1 / 500, rel=0.01)
    assert run.sd.standard_error == pytest.approx(0.5 / math.sqrt(500), rel=0.01)


def test_a_constant_has_no_error():
    run = es.Simulation([0.7] * 25)
    assert run.mean == es.MonteCarlo(0.7, 0)
    assert run.variance == run.sd == es.MonteCarlo(0, 0)


@pytest.mark.parametrize("scale", [1e-300, 1e-170, 1e170, 1e300])
def test_extreme_scale(scale):
    run, unit = es.Simulation(VALUES * scale), es.Simulation(VALUES)
    assert pair(run.mean) == (4 * scale, unit.mean.standard_error * scale)
    assert pair(run.sd) == (unit.sd.estimate * scale, unit.sd.standard_error * scale)
    assert es.variance_ratio(run, VALUES * scale / 2).estimate == pytest.approx(4)
    with pytest.raises(ValueError, match="the variance is beyond the range"):
        _ = run.variance
    with pytest.raises(ValueError, match="is beyond the range"):
        run.mse(0)


def test_large_offset():
    run, unit = es.Simulation(VALUES + 1e15), es.Simulation(VALUES)
    assert (run.variance, run.bias(1e15), run.mse(1e15)) == (unit.variance, unit.mean, unit.mse(0))


def test_columns_are_summarised_separately():
    run = es.Simulation(np.column_stack([VALUES, np.zeros(4)]))
    assert run.bias([1, 2])[0] == es.Simulation(VALUES).bias(1)
    assert pair(run.bias([1, 2])[1]) == (-2, 0.25)
    assert repr(run) == "4 replicates, mean of shape (2,)"
    with pytest.raises(ValueError, match=r"truth has \(4,\), replicate has"):
        run.bias(VALUES)


def test_named_entries():
    def experiment(rng, size):
        return {"hit": np.ones(size, dtype=bool), "pair": rng.random((size, 2))}

    run = es.simulate(experiment, n_replicates=20, rng=1)
    assert list(run) == ["hit", "pair"]
    assert run["hit"].values.dtype == bool
    assert run.values["pair"].shape == (20, 2)
    assert repr(run["hit"]) == "20 replicates, mean 1.000 ± 0.050"
    assert repr(run).splitlines() == [
        "      replicates           mean",
        "hit           20  1.000 ± 0.050",
        "pair          20  of shape (2,)",
    ]
    with pytest.raises(ValueError, match=r"choose an entry first, such as run\['hit'\]"):
        _ = run.mean
    with pytest.raises(KeyError, match="no entry 'miss'"):
        run["miss"]
    with pytest.raises(TypeError, match="no named entries"):
        run["hit"][0]


def test_values_are_a_copy():
    assert not np.shares_memory(es.Simulation(VALUES).values, VALUES)


def test_missing_values_are_refused(incomplete):
    with pytest.raises(ValueError, match=r"^values has 1 .* position 2"):
        es.Simulation(incomplete)
    with pytest.raises(ValueError, match=r"^experiment\(rng, size\)\['a'\] has 1 .* position 2"):
        es.simulate(lambda rng, size: {"a": incomplete}, n_replicates=4, rng=1, chunk_size=4)


def test_two_replicates_are_the_least():
    assert es.Simulation([2, 4]).mean == es.MonteCarlo(3, 1)
    for values in (3, [], [3]):
        with pytest.raises(ValueError, match="at least 2 replicates"):
            es.Simulation(values)
    with pytest.raises(ValueError, match="n_replicates must be at least 2"):
        es.simulate(np.random.Generator.random, n_replicates=1, rng=1)


def test_variance_ratio_by_hand():
    # The squared standardised values are (1, 1, 1, 1) and (2, 0, 0, 2).
    assert pair(es.variance_ratio([3, -3, 3, -3], [1, 0, 0, -1])) == (18, 18 / math.sqrt(3))


def test_the_mse_of_huge_errors_scales_as_their_square():
    assert es.Simulation([1e120, 3e120]).mse(0).estimate == pytest.approx(5e240)


def test_a_unanimous_run_is_doubted_by_one_zero():
    # One replicate of four would then lie at the truth: squared errors 0, 1, 1, 1.
    assert es.Simulation([True] * 4).mse(0).standard_error == pytest.approx(0.25)


def test_booleans_and_counts_keep_their_types_and_the_rest_become_floats():
    kept = [es.Simulation(np.ones(2, kind)).values.dtype for kind in (bool, "i1", "u1", "f4")]
    assert kept == [bool, np.int8, float, float]
