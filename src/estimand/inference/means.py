"""The spread of a sample, intervals for a mean, and tests of a difference in means."""

from functools import partial

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import in_units, mean, multiplier, plain, sd, spread, standardised, unit_of
from estimand._types import Alternative, Axis, Data, Floats, Numbers, Positions
from estimand.results import Interval, MeanDifferenceResult


def variance(x: Data, *, ddof: int = 1, axis: Axis = None) -> Numbers:
    """Estimate the variance, by default with Bessel's divisor n − 1.

        s² = Σ (xᵢ − x̄)² / (n − ddof)

    Args:
        x: The sample.
        ddof: What to take from n in the divisor: 0 divides by n, and −1 by n + 1.
        axis: For many samples at once, the axis that holds each one's observations.

    Raises:
        ValueError: If n ≤ ddof, or the variance is too large or too small for a float.

    Examples:
        >>> import estimand as es
        >>> es.variance([1, 2, 3, 4, 5]), es.variance([1, 2, 3, 4, 5], ddof=0)
        (2.5, 2.0)
    """
    ddof = check.count(ddof, "ddof", at_least=-1)
    [x], _, unit = standardised(check.sample(x, "x", at_least=max(ddof + 1, 1), axis=axis))
    n, x_bar = x.shape[-1], x.mean(axis=-1, keepdims=True)
    s2 = ((x - x_bar) ** 2).sum(axis=-1) / (n - ddof)
    return in_units(s2, unit, power=2)


def standard_error(x: Data, *, groups: Data | None = None, axis: Axis = None) -> Numbers:
    """Estimate the standard deviation of the mean of independent draws.

        SE = s / √n

    Args:
        x: The sample.
        groups: The cluster of each value, if they come in clusters: a topic, a user, a patient.
            Only the clusters are then taken as independent, and each is left out in turn:
            SE² = (G − 1) × the variance, with divisor G, of the G means that remain.
        axis: For many samples at once, the axis that holds each one's observations.

    Raises:
        ValueError: If there are fewer than two values, or fewer than three groups.

    Examples:
        >>> import estimand as es
        >>> es.standard_error([1, 1, 1, 5])
        1.0
    """
    values = check.sample(x, "x", at_least=2, axis=axis)
    if groups is not None:
        return plain(clustered(values, check.clusters(groups, x, axis))[0])
    return plain(sd(values) / np.sqrt(values.shape[-1]))


def t_interval(
    x: Data, *, confidence_level: float = 0.95, groups: Data | None = None, axis: Axis = None
) -> Interval:
    """Give Student's interval for a mean, which is exact for normal data.

        x̄ ± t × s / √n,  with t on n − 1 degrees of freedom

    Given `groups`, the error is that of `standard_error`, and clusters of sizes n₁, n₂, … have
    (Σn)² / Σn² − 1 degrees of freedom: one fewer than their number, if they are equal.

    Raises:
        ValueError: If there are fewer than two values or three groups, or all are equal.

    Examples:
        >>> import estimand as es
        >>> es.t_interval([1, 2, 3, 4, 5])
        3, 95% interval [1.037, 4.963] (t)
    """
    values, level = check.sample(x, "x", at_least=2, axis=axis), check.level(confidence_level)
    n, x_bar = values.shape[-1], mean(values)
    if groups is None:
        method, se, df = "t", sd(values) / np.sqrt(n), n - 1.0
    else:
        method, (se, df) = "clustered t", clustered(values, check.clusters(groups, x, axis))
    check.refuse(spread(values) == 0, "x", "constant, which leaves no spread to estimate", "sample")
    margin = multiplier((1 - level) / 2, df) * se
    return Interval(x_bar, x_bar - margin, x_bar + margin, level, method)


def wald_interval(
    estimate: Data, standard_error: Data, *, confidence_level: float = 0.95, df: Data | None = None
) -> Interval:
    """Give the interval for an estimate that is nearly normal. Arrays give one for each entry.

        estimate ± z × SE,  with t in place of z if df is given

    Raises:
        ValueError: If a standard error is negative, or `df` is not positive.

    Examples:
        >>> import estimand as es
        >>> es.wald_interval(10, 1)
        10, 95% interval [8.04, 11.96] (wald)
    """
    level, given = check.level(confidence_level), {} if df is None else {"df": df}
    estimate, se, *_ = check.broadcast(estimate=estimate, standard_error=standard_error, **given)
    check.positive(standard_error, "standard_error", or_zero=True)
    margin = multiplier((1 - level) / 2, None if df is None else check.positive(df, "df")) * se
    method = "wald" if df is None else "t"
    return Interval(estimate.copy(), estimate - margin, estimate + margin, level, method)


def welch_test(
    x: Data,
    y: Data,
    *,
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
    axis: Axis = None,
) -> MeanDifferenceResult:
    """Compare the means of two independent samples whose variances may differ.

        t = (x̄ − ȳ) / √(v₁ + v₂),  where vᵢ = sᵢ² / nᵢ
        df = (v₁ + v₂)² / Σ vᵢ² / (nᵢ − 1)

    Args:
        x: The first sample.
        y: The second sample.
        alternative: "greater" if x is suspected of the greater mean, "less" if y is. Either
            makes the interval one-sided too.
        confidence_level: The level of the interval for the difference.
        axis: For many pairs of samples at once, the axis that holds the observations.

    Raises:
        ValueError: If a sample has fewer than two values, or both are constant.

    Examples:
        >>> import estimand as es
        >>> es.welch_test([1, 2, 3, 4, 5], [2, 3, 4, 5, 6])
        t = -1, df = 8, p = 0.3466 (two-sided, welch)
    """
    x, y = check.two_samples(x, y, at_least=2, axis=axis)
    widest = np.maximum(spread(x), spread(y))
    (x, y), _, unit = standardised(x, y)  # one shared shift and scale, so any units work
    check.refuse(widest <= 1e-70 * unit, "each of x and y", "constant, so t is undefined", "sample")
    n1, n2 = x.shape[-1], y.shape[-1]
    v1, v2 = x.var(axis=-1, ddof=1) / n1, y.var(axis=-1, ddof=1) / n2
    difference, se = x.mean(axis=-1) - y.mean(axis=-1), np.sqrt(v1 + v2)  # t is their ratio
    df = (v1 + v2) ** 2 / (v1**2 / (n1 - 1) + v2**2 / (n2 - 1))
    return t_test("welch", difference * unit, se * unit, df, alternative, confidence_level)


def paired_test(
    x: Data,
    y: Data,
    *,
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
    groups: Data | None = None,
    axis: Axis = None,
) -> MeanDifferenceResult:
    """Compare two measurements of the same units. The options are those of `welch_test`.

        t = mean(d) / SE(d),  where dᵢ = xᵢ − yᵢ,  df = n − 1

    If the pairs come in clusters, name them in `groups`: SE and df are then as in `t_interval`.

    Raises:
        ValueError: If the lengths or pandas indexes differ, or the differences vary by no more
            than rounding.

    Examples:
        >>> import estimand as es
        >>> es.paired_test([3, 5, 7, 13], [2, 4, 6, 8])
        t = 2, df = 3, p = 0.1393 (two-sided, paired)
    """
    check.same_index(x=x, y=y, groups=None if axis else groups)
    d = differences(x, y, axis)
    if groups is None:
        method, se, df = "paired", sd(d) / np.sqrt(d.shape[-1]), d.shape[-1] - 1.0
    else:
        method, (se, df) = "clustered", clustered(d, check.clusters(groups, x, axis))
    return t_test(method, d.mean(axis=-1), se, df, alternative, confidence_level)


def effective_count(cluster: Positions) -> float:
    """Return (Σn)² / Σn², the number of equal clusters that these are worth, or 2 if it is less."""
    n = np.bincount(cluster)
    return max(2.0, float(n.sum() ** 2 / (n @ n)))


def clustered(x: Floats, cluster: Positions) -> tuple[Numbers, float]:
    """Return the mean's standard error and its degrees of freedom, along the last axis.

    Leave out each of the G clusters in turn. With n for their sizes:

        SE² = (G − 1)/G × Σ (mean without cluster g − average of those means)²
        df = (Σn)² / Σn² − 1
    """
    [z], _, unit = standardised(x)
    z = z - z.mean(axis=-1, keepdims=True)
    n, totals = np.bincount(cluster), np.apply_along_axis(partial(np.bincount, cluster), -1, z)
    G, without = len(n), -totals / (n.sum() - n)
    se = np.sqrt((G - 1) * without.var(axis=-1))
    alike = se <= 1e-14 * abs(z).max(axis=-1)  # only rounding is left
    check.refuse(alike, "the mean", "the same in every group, which leaves no spread", "sample")
    return unit * se, effective_count(cluster) - 1


def differences(x: Data, y: Data, axis: Axis = None) -> Floats:
    """Return x − y, pair by pair, provided that it varies by more than rounding."""
    x, y = check.two_samples(x, check.in_order(y, "y", check.names(x)), at_least=2, axis=axis)
    check.same_rows(x=x.T, y=y.T)
    d = x - y
    constant = np.ptp(d, axis=-1) <= 2 * np.spacing(np.maximum(unit_of(x), unit_of(y)))
    check.refuse(constant, "x - y", "constant up to rounding, so t is undefined", "sample")
    return d


def t_test(
    method: str, difference: Numbers, se: Numbers, df: Numbers, side: str, level: float
) -> MeanDifferenceResult:
    """Refer t = difference / se to Student's distribution, and give the matching interval."""
    level, tails, t = check.level(level), check.tails(side), np.asarray(difference / se)
    df = np.full(t.shape, df, dtype=float)
    log_p = np.log(tails) + _log_tail({"less": -t, "greater": t}.get(side, abs(t)), df)
    margin = multiplier((1 - level) / tails, df) * se
    low = difference - (np.inf if side == "less" else margin)
    high = difference + (np.inf if side == "greater" else margin)
    interval = Interval(difference, low, high, level, "t")
    return MeanDifferenceResult(t, np.exp(log_p), log_p, method, side, "t", df, interval)


@np.errstate(all="ignore")
def _log_tail(t: Floats, df: Floats) -> Floats:
    """Return log P(T > t). Where SciPy's tail underflows, a series in df/t² takes over."""
    tail = scipy.special.stdtr(df, -abs(t))
    log_tail = np.where(t > 0, np.log(tail), np.log1p(-tail))
    if (far := (tail < 1e-250) & (t > 0)).any():
        ratio, k = df / t**2, np.arange(9).reshape(-1, *[1] * t.ndim)
        series = 1 + np.cumprod(-ratio * (k + 0.5) / (df / 2 + 1 + k), axis=0).sum(axis=0)
        kernel = (np.log1p(ratio) - df * np.log1p(1 / ratio)) / 2 + np.log(series / df)
        log_tail = np.where(far, kernel - scipy.special.betaln(df / 2, 0.5), log_tail)
    return np.asarray(log_tail)
