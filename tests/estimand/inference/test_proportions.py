import numpy as np
import pytest
from scipy import stats

import estimand as es


@pytest.fixture(params=["wilson", "wald", "clopper_pearson"])
def method(request):
    return request.param


def test_reference_cases(library_cases, method):
    for case in library_cases("binomial_interval"):
        k, n, level = case["input"].values()
        found = es.proportion_interval(k, n, method=method, confidence_level=level)
        assert [found.low, found.high] == pytest.approx(case["expected"][method], rel=1e-9, abs=0)
        assert (found.estimate, found.method, type(found.low)) == (k / n, method, float)


def test_arrays_give_what_single_counts_do(method):
    counts = np.random.default_rng(1).integers(6, size=20)
    singles = [es.proportion_interval(k, 5, method=method) for k in counts]
    for trials in (5, np.full(20, 5)):
        many = es.proportion_interval(counts, trials, method=method)
        assert many.low == pytest.approx([single.low for single in singles])
        assert many.high == pytest.approx([single.high for single in singles])


def test_coverage_and_width_in_the_lesson(answers, method):
    expected = answers[f"ci.{method}"]
    coverage = es.proportion_coverage(50, [0.3, 0.01], method=method)
    assert coverage == pytest.approx(
        [expected["coverage"], answers[f"ci.{method}.p0.01"]], rel=1e-9
    )
    # The reference leaves Wald's interval unclipped.
    tolerance = 1e-6 if method == "wald" else 1e-11
    widths = es.proportion_interval(range(51), 50, method=method).width
    width = es.binomial_probabilities(50, 0.3) @ widths
    assert width == pytest.approx(expected["mean_width"], abs=tolerance)


def test_wilsons_worst_case_is_just_below_an_end(answers):
    worst = answers["ci.wilson.min.n1000"]
    coverage = es.proportion_coverage(1000, worst["p"] * (1 - 1e-10))
    assert coverage == pytest.approx(worst["coverage"], rel=1e-9)


@pytest.mark.parametrize("n", [1, 2, 7, 31, 32, 300])
@pytest.mark.parametrize("level", [0.5, 0.99])
def test_coverage_agrees_with_a_sum_over_every_count(method, n, level):
    options, k = {"method": method, "confidence_level": level}, np.arange(n + 1)
    intervals = es.proportion_interval(k, n, **options)
    p = np.concatenate([[0, 1, intervals.low[1], intervals.high[n - 1]], np.linspace(0, 1, 400)])
    chances = stats.binom.pmf(k, n, p[:, None])
    expected = (chances * intervals.covers(p[:, None])).sum(axis=1)
    assert es.proportion_coverage(n, p, **options) == pytest.approx(expected, abs=1e-13)
    singles = [es.proportion_coverage(n, value, **options) for value in p[:6]]
    assert singles == pytest.approx(expected[:6], abs=1e-13)


def test_coverage_tends_to_the_stated_level(method):
    assert es.proportion_coverage(10**10, 0.3, method=method) == pytest.approx(0.95, abs=1e-5)


def test_a_tiny_coverage_keeps_its_digits():
    assert es.proportion_coverage(50, 1e-20, method="wald") == pytest.approx(5e-19, rel=1e-9, abs=0)


def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match="method must be one of"):
        es.proportion_coverage(5, 0.5, method="exact")
