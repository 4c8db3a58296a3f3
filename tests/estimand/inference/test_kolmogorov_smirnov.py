import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import estimand as es


def test_reference_cases(library_cases, alternative):
    suffix = "" if alternative == "two-sided" else f"_{alternative}"
    for case in library_cases("ks"):
        result = es.ks_test(**case["input"], alternative=alternative)
        expected = [case["expected"][k + suffix] for k in ("statistic", "pvalue", "log_pvalue")]
        found = [result.statistic, result.pvalue, result.log_pvalue]
        assert found == pytest.approx(expected, rel=1e-9, abs=0)
        assert (result.method, result.alternative) == ("exact", alternative)


def test_small_samples_agree_with_enumeration(enumerated, alternative):
    rng = np.random.default_rng(1)
    for levels in [1, 2, 3, 4, 6, 10, 1000] * 8:
        x, y = (rng.integers(levels, size=rng.integers(1, 6)) for _ in "xy")
        assert es.ks_test(x, y, alternative=alternative).pvalue == enumerated(x, y, alternative)[1]


@pytest.mark.parametrize("shift", [0, 0.4, -1.5, 5])
@pytest.mark.parametrize("step", [1e-9, 0.1, 2, 100])
@pytest.mark.parametrize(("m", "n"), [(150, 150), (190, 230), (200, 4)])
def test_larger_samples_agree_with_counting(
    counted_d, assert_exact, alternative, m, n, step, shift
):
    rng = np.random.default_rng(2)
    x, y = (rng.normal(shift, size=m) // step, rng.normal(size=n) // step)
    assert_exact(es.ks_test(x, y, alternative=alternative), counted_d(x, y, alternative))


@pytest.mark.parametrize(("shift", "step"), [(0.1, 1e-9), (1, 0.1), (4, 1e-9), (4, 2)])
def test_counts_too_large_for_floats(counted_d, assert_exact, alternative, shift, step):
    rng = np.random.default_rng(3)
    x, y = (rng.normal(size=800) // step, rng.normal(shift, size=900) // step)
    assert_exact(es.ks_test(x, y, alternative=alternative), counted_d(x, y, alternative))


@pytest.mark.parametrize("n", [60, 61])
@pytest.mark.parametrize("lead", [1, 2, 3, 7, 8, 20])
def test_log_p_is_accurate_near_one(counted_d, assert_exact, alternative, n, lead):
    x, y = np.arange(60), np.arange(n) + lead - 0.5
    assert_exact(es.ks_test(x, y, alternative=alternative), counted_d(x, y, alternative))


def test_rows_that_peers_get_wrong():
    tied = es.ks_test([1] * 8 + [2] * 2, [1] * 2 + [2] * 8)
    assert tied.pvalue == pytest.approx(0.023014, abs=5e-7)
    x, y = np.arange(900), 2.25 * np.arange(400) + 90.1
    assert es.ks_test(x, y, alternative="greater").pvalue == pytest.approx(0.003227, abs=5e-7)


@pytest.mark.parametrize(
    ("m", "n", "tied"), [(5000, 5000, 1), (5000, 5000, 5000), (1500, 1500, 3), (20_000, 20_000, 1)]
)
def test_separation_of_large_samples(assert_exact, m, n, tied):
    result = es.ks_test(np.arange(m) // tied, np.arange(n) // tied + m, method="exact")
    assert_exact(result, Fraction(2, math.comb(m + n, m)))


def test_order_is_all_that_matters():
    rng = np.random.default_rng(4)
    x, y = rng.integers(9, size=14), rng.integers(12, size=17)
    result = es.ks_test(x, y, alternative="greater")
    for change in (np.exp, lambda v: v * 1e-170, lambda v: v + 1e15):
        assert es.ks_test(change(x), change(y), alternative="greater") == result
    assert es.ks_test(y, x, alternative="less").pvalue == result.pvalue


@pytest.mark.parametrize("lead", [1, 10, 42, 43, 100])
def test_the_asymptotic_method_is_kolmogorovs_limit(lead):
    x, y, t = np.arange(100), np.arange(100) + lead - 0.5, lead / 100 * math.sqrt(50)
    result = es.ks_test(x, y, method="asymptotic")
    assert result.pvalue == pytest.approx(stats.kstwobign.sf(t), rel=1e-12, abs=0)
    assert repr(result).startswith(f"D = {lead / 100:g}, p = ")
    one_sided = es.ks_test(x, y, method="asymptotic", alternative="greater")
    assert (one_sided.log_pvalue, one_sided.method) == (pytest.approx(-2 * t**2), "asymptotic")


def test_past_the_limit_exact_refuses_and_auto_is_kolmogorov():
    x, y = np.arange(10_001), np.arange(10_000) + 150.5
    with pytest.raises(ValueError, match="'exact' is past its limit"):
        es.ks_test(x, y, method="exact")
    assert es.ks_test(x, y) == es.ks_test(x, y, method="asymptotic")


def test_few_distinct_values_are_exact_at_any_size():
    # Only the first group's end can be extreme, so the p-value is hypergeometric.
    x, y = np.repeat([0, 1, 2], [50_300, 49_699, 1]), np.repeat([0, 1, 2], [50_000, 49_999, 1])
    result = es.ks_test(x, y, alternative="greater")
    assert result.method == "exact"
    expected = stats.hypergeom.sf(50_299, 200_000, 100_300, 100_000)
    assert result.pvalue == pytest.approx(expected, rel=1e-9)


def test_auto_allows_for_one_small_sample_past_the_limit():
    x, y = np.array([0.01, 0.1, 0.2, 0.3]), np.linspace(0, 1, 10**6 + 1)
    result = es.ks_test(x, y)
    assert result.method == "asymptotic"
    assert result.pvalue == pytest.approx(stats.kstwo.sf(0.7, 4), rel=0.01)


def test_the_limit_keeps_log_p_where_p_underflows():
    # With D = 1, t² = 1000, and only the first term of Kolmogorov's series counts.
    result = es.ks_test(np.arange(2000), np.arange(2000, 4000), method="asymptotic")
    assert result.log_pvalue == pytest.approx(math.log(2) - 2000)


def zeros_then(lead, zeros, rest):
    return (np.append(np.zeros(zeros), np.arange(rest) + shift) for shift in (1, lead + 0.5))


@pytest.mark.parametrize(("m", "n"), [(10_000, 10_000), (100, 10**6)])
def test_the_stated_sizes_are_counted_with_any_ties(m, n):
    x, y = np.arange(m) * 7000 // m, np.arange(n) * 7000 // n + 50
    assert es.ks_test(x, y).method == "exact"


@pytest.mark.parametrize(("alternative", "lead"), [("two-sided", 30), ("greater", 100)])
def test_one_more_value_past_the_limit_hardly_changes_p(alternative, lead):
    x, y = zeros_then(lead, 8000, 2000)
    counted, grouped = (es.ks_test(v, y, alternative=alternative) for v in (x, np.append(x, 0)))
    assert grouped.method == "exact"
    assert grouped.log_pvalue == pytest.approx(counted.log_pvalue, abs=0.2)


def test_auto_allows_for_one_huge_tie_past_the_limit():
    x, y = zeros_then(150, 57_000, 3000)
    result = es.ks_test(x, y)
    # Beyond the zeros the lead is a Brownian bridge's last twentieth, so integrate over its start.
    bound, start = 150 / math.sqrt(120_000), stats.norm(0, math.sqrt(0.95 * 0.05))
    crossing = start.expect(lambda v: math.exp(min(0, -2 * bound * (bound - v) / 0.05)))
    assert (result.method, result.pvalue) == ("asymptotic", pytest.approx(2 * crossing, rel=0.05))
    assert es.ks_test(x, y, method="asymptotic").pvalue > 0.95


@pytest.mark.parametrize("moved", [100, 2000])
def test_auto_bounds_a_far_tail_past_the_limit_from_above(moved):
    x, y = np.repeat([0, 1], [20_000 - moved, moved]), np.zeros(20_000)
    result = es.ks_test(x, y, alternative="less")
    exact = stats.hypergeom.logpmf(0, 40_000, moved, 20_000)
    assert result.method == "asymptotic"
    assert exact < result.log_pvalue < math.log(1e-18)
    assert result.log_pvalue <= math.log(2) - moved**2 / 20_000 + 1e-9
