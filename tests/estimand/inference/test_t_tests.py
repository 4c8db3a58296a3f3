import math

import mpmath
import numpy as np
import pytest
from scipy import stats

import estimand as es

X, Y = np.array([1.0, 2, 4]), np.array([3.0, 5, 9])


def test_reference_cases(library_cases):
    for case in library_cases("welch"):
        x, y, level = case["input"].values()
        result = es.welch_test(x, y, confidence_level=level)
        found = vars(result) | vars(result.interval)
        for side in ("less", "greater"):
            found[f"pvalue_{side}"] = es.welch_test(x, y, alternative=side).pvalue
        expected = case["expected"]
        assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-9, abs=0)


def test_the_lesson(answers):
    result = es.welch_test(range(1, 6), range(2, 7))
    expected = [answers[f"welch.{key}"] for key in ("t", "df", "p")]
    assert [result.statistic, result.df, result.pvalue] == pytest.approx(expected, rel=1e-12)
    assert {type(v) for v in (result.statistic, result.df, result.log_pvalue)} == {float}


@pytest.mark.parametrize("paired", [True, False])
def test_many_tests_agree_with_scipy(alternative, paired):
    x, y = np.random.default_rng(1).normal(size=(2, 6, 30))
    options = {"alternative": alternative, "axis": 0}
    if paired:
        ours = es.paired_test(x, y, confidence_level=0.9, **options)
        theirs = stats.ttest_rel(x, y, **options)
    else:
        ours = es.welch_test(x, y[:4], confidence_level=0.9, **options)
        theirs = stats.ttest_ind(x, y[:4], equal_var=False, **options)
    np.testing.assert_allclose(
        [ours.statistic, ours.df, ours.pvalue, ours.log_pvalue],
        [theirs.statistic, theirs.df, theirs.pvalue, np.log(theirs.pvalue)],
    )
    ends = [ours.interval.low, ours.interval.high]
    np.testing.assert_allclose(ends, theirs.confidence_interval(0.9))


@pytest.mark.parametrize("test", [es.welch_test, es.paired_test])
@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-300, 0), (1e-170, 0), (1e-90, 0), (1e170, 0), (1e300, 0), (1, 1e15)]
)
def test_scale_and_offset_change_nothing(test, scale, offset):
    result, plain = test(X * scale + offset, Y * scale + offset), test(X, Y)
    assert result.pvalue == pytest.approx(plain.pvalue, rel=1e-12)
    assert result.interval.low / scale == pytest.approx(plain.interval.low, rel=1e-12)
    assert es.welch_test(X, Y).pvalue == pytest.approx(0.191370, abs=5e-7)


def test_a_tail_that_underflows_keeps_its_logarithm():
    x = np.arange(1000)
    result = es.welch_test(x, x + 2000)
    assert result.log_pvalue == pytest.approx(-2566.37, abs=0.005)
    assert repr(result).startswith("t = -154.8, df = 1998, p = 2.7")
    assert repr(result).endswith("e-1115 (two-sided, welch)")
    assert es.welch_test(x, x + 2000, alternative="greater").pvalue == 1


@pytest.mark.parametrize(("t", "df"), [(34, 10**6), (40, 5000), (200, 300), (1e10, 30)])
def test_the_far_tail_agrees_with_mpmath(t, df):
    d = np.append(np.tile([-1.0, 1], df // 2), 0) + t / math.sqrt(df + 1)  # its SD is 1
    result = es.paired_test(d, 0 * d, alternative="greater")
    with mpmath.workdps(300):
        x = df / (df + mpmath.mpf(result.statistic) ** 2)
        expected = float(mpmath.log(mpmath.betainc(df / 2, 0.5, 0, x, regularized=True) / 2))
    assert result.statistic == pytest.approx(t)
    assert result.log_pvalue == pytest.approx(expected, abs=1e-9)


def test_one_constant_sample_leaves_the_other_to_supply_the_error():
    result = es.welch_test([1e5] * 3, [-1e-5, 1e-5])
    assert (result.statistic, result.df) == (pytest.approx(1e10), 1)
    assert result.pvalue == pytest.approx(2 / (math.pi * 1e10), rel=1e-9, abs=0)


def test_the_true_size_with_unequal_samples(answers):
    rng = np.random.default_rng(2)
    p = es.welch_test(rng.normal(size=(20_000, 3)), rng.normal(size=(20_000, 20)), axis=1).pvalue
    assert np.mean(p <= 0.05) == pytest.approx(answers["welch.size.3v20"], abs=4 * 0.0019)


@pytest.mark.parametrize(
    ("test", "x", "y", "message"),
    [
        (es.welch_test, [0.7] * 6, [0.7] * 25, "each of x and y is constant"),
        (es.welch_test, [1], [1, 2], "x needs at least 2"),
        (es.paired_test, X, X + 0.1, "x - y is constant up to rounding"),
        (es.paired_test, [0, 0], [0, 0], "x - y is constant up to rounding"),
        (es.paired_test, X, [1, 2], "x has 3, y has 2"),
        (es.paired_test, [1], [2], "x needs at least 2"),
    ],
)
def test_undefined_tests_are_refused(test, x, y, message):
    with pytest.raises(ValueError, match=message):
        test(x, y)


def test_an_unknown_alternative_is_refused():
    with pytest.raises(ValueError, match="alternative must be one of"):
        es.welch_test(X, Y, alternative="two_sided")
