import numpy as np
import pytest
from scipy import stats

import estimand as es


@pytest.mark.parametrize("n", [2, 7, 1986, 2048, 2049, 70_000])
def test_every_position_is_equally_likely(n):
    positions = es.resample_positions(n, rng=n, n_resamples=10**6 // max(n, 100))
    counts = np.bincount(positions.ravel())
    assert len(counts) == n
    assert 1e-5 < stats.chisquare(counts).pvalue < 1 - 1e-5


def test_redrawn_words_favour_no_position():
    # With 1,986 positions, 3% of the short words have to be drawn again.
    counts = np.bincount(es.resample_positions(1986, rng=0, n_resamples=2000).ravel())
    assert np.abs(counts - 2000).max() < 5.5 * np.sqrt(2000)


def test_points_left_out(answers):
    positions = es.resample_positions(10, rng=1)
    assert (positions.shape, positions.dtype) == ((9999, 10), np.intp)
    distinct = es.Simulation([len(set(row)) for row in positions.tolist()]).mean
    absent = es.Simulation((positions != 3).all(axis=1)).mean
    assert abs(distinct.estimate - answers["boot.distinct10"]) < 4 * distinct.standard_error
    assert abs(absent.estimate - answers["boot.miss10"]) < 4 * absent.standard_error


def test_limits():
    assert es.resample_positions(1, rng=1, n_resamples=1).tolist() == [[0]]
    with pytest.raises(ValueError, match="at most 100,000,000"):
        es.resample_positions(10_001, rng=1, n_resamples=10_000)
    with pytest.raises(ValueError, match=r"^n must be at least 1"):
        es.resample_positions(0, rng=1)
    with pytest.raises(ValueError, match=r"^n_resamples must be at least 1"):
        es.resample_positions(3, rng=1, n_resamples=0)
