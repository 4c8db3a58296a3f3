"""The bootstrap: treat the sample as the population, and sample from it again."""

from functools import partial
from itertools import repeat
from typing import Any, Literal

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import multiplier, sd
from estimand._streams import map_resamples, replicates
from estimand._types import Data, Floats, Function, Numbers, Positions, Seed, Workers
from estimand.resampling._binding import bind, is_spread
from estimand.results import Interval, rounded, table

MOST_POSITIONS = 10**8
FEW_ROWS, FEW_CLUSTERS = 8, 100
MOST_LEFT_OUT = 2000  # groups in the default's jackknife, so that its time grows only as n


class BootstrapInterval(Interval):
    """An interval, with the resampled values behind it.

    Attributes:
        standard_error: The standard deviation of `distribution`.
        distribution: The statistic on each resample, along the first axis.

    Examples:
        >>> import estimand as es
        >>> import numpy as np
        >>> es.bootstrap([1, 2, 3], np.mean, rng=1, n_resamples=500).distribution.shape
        (500,)
    """

    standard_error: Numbers
    distribution: Floats

    def __repr__(self) -> str:
        if np.ndim(self.estimate) != 1:
            return super().__repr__()
        parts = np.column_stack([self.estimate, self.low, self.high])
        rows = [[str(i), *(rounded(v, p[2] - p[1]) for v in p)] for i, p in enumerate(parts)]
        return super().__repr__() + "\n" + table([["", "estimate", "low", "high"], *rows])


def bootstrap(
    x: Any,
    statistic: Function,
    *,
    rng: Seed,
    paired: bool | None = None,
    groups: Data | None = None,
    method: Literal["auto", "percentile", "basic", "bca"] = "auto",
    n_resamples: int = 9999,
    confidence_level: float = 0.95,
    workers: Workers | None = None,
    progress: bool = False,
) -> BootstrapInterval:
    """Estimate a statistic's standard error and interval by resampling with replacement.

    With t the estimate, q the quantiles of its resampled values, and z = ∓1.96 for 95%:

        percentile   q(Φ(z))
        basic        2t − q(Φ(−z))
        bca          q(Φ(b + (b + z) / (1 − a(b + z))))

    The bias correction b is Φ⁻¹ of the share of resampled values below t, ties counting half.
    The acceleration is a = Σd³ / 6(Σd²)^(3/2), where d is the mean of the leave-one-out estimates
    less each of them. Where BCa is undefined, the interval and its `.method` are "percentile".

    Those three are too narrow for small samples. The default is therefore BCa with Hesterberg's
    wider z = √(n / (n − 1)) × Student's t, for the smallest sample's n. If the resampled values
    pile up on one number, or lie mostly to one side of t, it takes in the percentile interval too.

    Args:
        x: One sample, or a tuple of them. A member of the tuple may be a table, as in `(X, y)`.
            So may `x` itself, if it is an array or data frame with more rows than columns and the
            statistic is written for a table.
        statistic: A function of one NumPy array for each member of `x`, returning a number or an
            array of them. If it fails on a data frame's array, as by naming a column, it gets
            rows of the frame itself, and likewise for a pandas Series. One that takes `axis` is run
            on many resamples at a time. A seed gives the same resamples to any statistic except
            `np.median`, which needs none.
        rng: A seed or a generator.
        paired: Required for a tuple of samples. True resamples their rows together. False
            resamples each sample by itself, and their sizes may then differ.
        groups: The cluster of each row, if they come in clusters. Whole clusters are then
            resampled, and n is the number of equal clusters that they are worth, (Σn)² / Σn².
        method: How the interval is read from the resampled values.
        n_resamples: How many resamples to draw.
        confidence_level: The intended coverage.
        workers: A number of threads, or an executor's `map`. It does not change the result.
            By default only `np.mean`, `np.std` and `np.var` use threads, on large jobs.
        progress: Whether to show a progress bar, which needs tqdm.

    Raises:
        ValueError: If there are fewer than two rows, a value is missing, or the statistic is not
            finite on the data or on some resample, or is the same on all of them; or if one of
            several independent samples is constant.

    Examples:
        >>> import estimand as es
        >>> import numpy as np
        >>> es.bootstrap([1, 2, 3, 3, 3, 4, 9], np.median, rng=1, method="bca")
        3, 95% interval [2, 4] (percentile)
    """
    check.one_of(method, "method", ("auto", "percentile", "basic", "bca"))
    level, total = check.level(confidence_level), replicates(n_resamples, "n_resamples")
    bound, n = bind(statistic, x, paired, groups)
    t, resampled, noise = bound.run(total, rng, workers, progress)  # nearer than `noise` is a tie
    tail, auto = (1 - level) / 2, method == "auto"
    q, Phi = partial(_quantiles, np.sort(resampled, axis=0)), scipy.special.ndtr
    z = np.multiply.outer([-1, 1], np.ones(t.shape))
    z *= widened_z(tail, n) if auto else multiplier(tail)

    ends, used = q(Phi(z)), "percentile"
    if method == "basic":
        ends, used = 2 * t - q(Phi(-z)), "basic"
    elif method in ("bca", "auto"):
        most = MOST_LEFT_OUT if auto else sum(bound.sizes)
        d = bound.influence(noise, most, rng, workers or 1, progress)
        a = (d**3).sum(axis=0) / (6 * (d**2).sum(axis=0) ** 1.5)
        below, tied = resampled < t - noise, abs(resampled - t) <= noise
        b = scipy.special.ndtri(below.mean(axis=0) + tied.mean(axis=0) / 2)
        if np.isfinite(b).all() and np.all(a * (b + z) < 1):
            ends, used = q(Phi(b + (b + z) / (1 - a * (b + z)))), "bca"
    if auto:
        few = n < (FEW_ROWS if groups is None else FEW_CLUSTERS)
        ends, used = _safeguarded(ends, t, resampled, noise, tail, n, few), f"widened {used}"
        if np.any(stray := (ends < 0) & (resampled >= 0).all(axis=0)):
            ends = np.where(stray & is_spread(statistic, x, paired), 0, ends)

    estimate, low, high, values = (bound.origin + bound.in_units(v) for v in (t, *ends, resampled))
    error = bound.in_units(sd(np.moveaxis(resampled, 0, -1)))
    return BootstrapInterval(estimate, low, high, level, used, error, np.asarray(values))


def resample_positions(n: int, *, rng: Seed, n_resamples: int = 9999) -> Positions:
    """Return a row of `n` positions, drawn with replacement from 0 to n − 1, for each resample.

    `x[positions]` holds the resamples that `bootstrap` uses for the same `rng` and `n_resamples`,
    except for `np.median`, which needs none.

    Raises:
        ValueError: If there would be more than 100 million positions (800 MB).

    Examples:
        >>> import estimand as es
        >>> positions = es.resample_positions(10, rng=1, n_resamples=500_000)
        >>> positions.shape
        (500000, 10)
        >>> print(f"{(positions != 0).all(axis=1).mean():.2f}")  # 0.9¹⁰ leave out the first point
        0.35
    """
    n, total = check.count(n, "n"), check.count(n_resamples, "n_resamples")
    check.count(n * total, "n × n_resamples", at_most=MOST_POSITIONS)
    return map_resamples(np.copy, [n], total, rng, workers=1)


def widened_z(tail: float, n: float) -> Floats:
    """Return the z that makes the percentile interval of a normal mean as wide as Student's."""
    return np.asarray(np.sqrt(n / (n - 1)) * multiplier(tail, df=n - 1))


def _quantiles(ordered: Floats, levels: Floats) -> Floats:
    """Return each part of the statistic's quantiles, at that part's own pair of levels."""
    parts, pairs = ordered.reshape(len(ordered), -1).T, levels.reshape(2, -1).T
    found = map(np.interp, pairs, repeat(np.linspace(0, 1, len(ordered))), parts)
    return np.transpose(list(found)).reshape(levels.shape)


def _safeguarded(
    ends: Floats, t: Floats, x: Floats, noise: Floats, tail: float, n: float, few: bool
) -> Floats:
    """Take in the percentile interval where the resampled values x are too lumpy for BCa."""
    x, pile, z = np.sort(x, axis=0), int(np.ceil(tail * len(x))), widened_z(tail, n)
    lopsided = abs((x < t).mean(axis=0) - 0.5) > 0.2  # as for an estimate close to a bound
    lumpy = (x[pile:] - x[:-pile] <= noise).any(axis=0) | lopsided | few
    wide = np.quantile(x, scipy.special.ndtr([-z, z]), axis=0)
    if few:  # resamples never leave the range of so few values, so stretch the plain interval
        wide = t + (np.quantile(x, [tail, 1 - tail], axis=0) - t) * z / multiplier(tail)
        wide = wide if n < FEW_ROWS else wide.clip(x[0], x[-1])
    both = np.sort([*ends, *np.where(wide[0] < wide[1], wide, x[[0, -1]])], axis=0)
    return np.where(lumpy, both[[0, -1]], ends)
