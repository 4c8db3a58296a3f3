"""Means of values that share their noise: the same seeds, overlapping folds, or nearby times."""

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import multiplier, sd, spread, standardised
from estimand._types import Alternative, Axis, Data
from estimand.inference.means import differences, t_test
from estimand.results import Interval, MeanDifferenceResult

SLOW_WAVES = 8  # more would narrow the interval, but miss dependence that fades slowly


def compare_runs(
    x: Data, y: Data, *, alternative: Alternative = "two-sided", confidence_level: float = 0.95
) -> MeanDifferenceResult:
    """Compare two methods, each trained under several seeds and scored on the same items.

    The difference in mean score would change with x's seeds, with y's seeds and with the items:

        SE² = v₁ + v₂ + v₃,  the squared standard errors of x's means by seed, y's means by seed,
                             and the difference in means by item
        df = (Σv)² / Σ(v² / ν),  where ν is one less than the count behind each v

    That df is Satterthwaite's. A variance from three seeds is often far too small, which would
    raise df just when it should fall. So in df alone, each v is taken at its upper 75% limit.
    Noise that belongs to one seed on one item is counted twice, which makes the test cautious.

    Args:
        x: A table of scores with a row for each seed and a column for each item.
        y: The same for the other method. Its seeds are its own, and may be more or fewer.
        alternative: As for `welch_test`.
        confidence_level: The level of the interval for the difference.

    Raises:
        ValueError: If there are under two seeds or items, the items differ, or nothing varies.

    Examples:
        >>> import estimand as es
        >>> x = [[1, 1, 1, 0], [1, 1, 0, 1], [1, 1, 1, 1]]
        >>> y = [[1, 0, 0, 0], [1, 1, 0, 0], [0, 1, 0, 0]]
        >>> es.compare_runs(x, y).interval.estimate
        0.5
    """
    x, y = check.floats(x, "x"), check.floats(check.in_order(y, "y", check.names(x)), "y")
    shapes = f"a row for each of 2 or more seeds, and the same items, not {x.shape} and {y.shape}"
    tables = x.ndim == y.ndim == 2 and x.shape[1] == y.shape[1] and min(*x.shape, *y.shape) > 1
    check.require(tables, f"x and y need {shapes} (for one score a seed, use welch_test)")
    flat, _, unit = standardised(x.ravel(), y.ravel())
    x, y = (scores.reshape(-1, x.shape[1]) for scores in flat)

    means = [x.mean(axis=1), y.mean(axis=1), x.mean(axis=0) - y.mean(axis=0)]
    nu = np.array([len(each) - 1 for each in means])
    v = np.array([each.var(ddof=1) / len(each) for each in means])
    difference, se = unit * means[2].mean(), unit * np.sqrt(v.sum())
    check.require(se / unit > 1e-15 * abs(x).max(), "x and y vary with neither seed nor item")
    upper = v / v.max() * nu / scipy.special.chdtri(nu, 0.75)
    df = upper.sum() ** 2 / (upper**2 / nu).sum()
    return t_test("seeds and items", difference, se, df, alternative, confidence_level)


def compare_folds(
    x: Data,
    y: Data,
    *,
    k: int,
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
) -> MeanDifferenceResult:
    """Compare two learners by their scores on the same folds of repeated k-fold cross-validation.

    New splits of the same rows are not new data, so the error must not fall to zero as the number
    of scores J grows. Nadeau and Bengio add the ratio of test rows to training rows:

        t = mean(d) / √(s² (1/J + 1/(k − 1))),  where d = x − y,  df = J − 1

    The correction is a rule of thumb, since no estimate of this error is unbiased for all learners.

    Args:
        x: One learner's score on each fold, in one list or with a row for each repeat.
        y: The other's, on the same folds in the same order.
        k: The number of folds in each repeat.
        alternative: As for `welch_test`.
        confidence_level: The level of the interval for the difference.

    Raises:
        ValueError: As for `paired_test`, or unless the scores make whole repeats of k folds.

    Examples:
        >>> import estimand as es
        >>> es.compare_folds([3, 5, 7, 13], [2, 4, 6, 8], k=2)
        t = 0.8944, df = 3, p = 0.437 (two-sided, corrected)
    """
    check.same_index(x=x, y=y)
    x, y = check.floats(x, "x"), check.floats(check.in_order(y, "y", check.names(x)), "y")
    J, k = x.size, check.count(k, "k", at_least=2)
    check.require(x.shape == y.shape, f"x and y must share folds, but are {x.shape} and {y.shape}")
    check.require(J % k == 0, f"x has {J} scores, which are not whole repeats of k = {k} folds")
    d = differences(x.ravel(), y.ravel())
    se = sd(d) * np.sqrt(1 / J + 1 / (k - 1))
    return t_test("corrected", d.mean(), se, J - 1, alternative, confidence_level)


def series_interval(x: Data, *, confidence_level: float = 0.95, axis: Axis = None) -> Interval:
    """Give an interval for the mean of a series whose values depend on their neighbours.

    The mean is the slowest wave in the series, so its noise is like that of the next slowest. First
    take out what each value inherits from the last, with ρ the lag-one correlation:

        eₜ = xₜ − ρ xₜ₋₁,   c₁ … c₈ = the first cosine coefficients of e
        x̄ ± t × √(mean(c²) / n) / (1 − ρ),  with t on 8 degrees of freedom

    The series must be in time order and have one mean: no trend, season or warm-up.

    Raises:
        ValueError: If there are under 20 values, or all are equal.

    Examples:
        >>> import estimand as es
        >>> flow = es.data.nile()["volume"]
        >>> es.series_interval(flow).width > 2 * es.t_interval(flow).width
        True
    """
    x, level = check.sample(x, "x", at_least=20, axis=axis), check.level(confidence_level)
    check.refuse(spread(x) == 0, "x", "constant, which leaves no spread", "series")
    [z], origin, unit = standardised(x)
    n, z_bar = z.shape[-1], z.mean(axis=-1)
    z = z - z_bar[..., None]
    rho = np.vecdot(z[..., 1:], z[..., :-1]) / np.vecdot(z, z)
    rho = np.minimum(rho + (1 + 4 * rho) / n, 1 - 1 / n)  # a sample's correlation is biased low
    e = z[..., 1:] - rho[..., None] * z[..., :-1]
    c = scipy.fft.dct(e, norm="ortho")[..., 1 : SLOW_WAVES + 1]
    se = unit * np.sqrt((c**2).mean(axis=-1) / n) / (1 - rho)
    x_bar, margin = origin + unit * z_bar, multiplier((1 - level) / 2, df=SLOW_WAVES) * se
    return Interval(x_bar, x_bar - margin, x_bar + margin, level, "series")
