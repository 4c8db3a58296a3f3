import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import estimand as es


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
def test_the_law_is_that_of_all_possible_resamples(n):
    x = 3.0 ** np.arange(n)[::-1]
    values, ways = np.unique(np.median([*itertools.product(x, repeat=n)], 1), return_counts=True)
    result = es.bootstrap(x, np.median, rng=n, n_resamples=100_000)
    found, counts = np.unique(result.distribution, return_counts=True)
    assert result.estimate == np.median(x)
    assert set(found) <= set(values)
    observed = np.zeros(len(values))
    observed[np.searchsorted(values, found)] = counts
    assert stats.chisquare(observed, ways * 100_000 / n**n).pvalue > 1e-5


def test_coverage(answers):
    rng = np.random.default_rng(0)
    covered = [
        es.bootstrap(x, np.median, rng=rng, method="percentile", n_resamples=999).covers(0)
        for x in rng.normal(size=(1000, 30))
    ]
    assert np.mean(covered) == pytest.approx(answers["boot.median.cover"], abs=4 * 0.0076)


@pytest.mark.parametrize("n", [8, 9, 30, 31])
def test_bca_uses_the_plain_jackknife(n):
    x = np.random.default_rng(n).exponential(size=n)
    found = es.bootstrap(x, np.median, rng=1, method="bca")
    same = SimpleNamespace(bootstrap_distribution=found.distribution)
    ends = stats.bootstrap(
        (x,), np.median, n_resamples=0, bootstrap_result=same
    ).confidence_interval
    assert [found.low, found.high] == pytest.approx(ends)
