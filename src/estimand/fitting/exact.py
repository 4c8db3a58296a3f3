"""Exact properties of estimators, found by adding or integrating where one might have simulated."""

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import in_units, length, plain, standardised, within_floats
from estimand._types import Axis, Data, Floats, Function, Numbers
from estimand.results import Result, rounded

MOST_PROBABILITIES = 20_000_000
MOST_FLIPS = 24


def binomial_probabilities(trials: int, p: Data) -> Floats:
    """Return the probability of each count k = 0, …, n, along the last axis.

        P(k) = C(n, k) pᵏ (1 − p)ⁿ⁻ᵏ

    Raises:
        ValueError: If `p` is outside [0, 1], or the result would exceed 20 million values.

    Examples:
        >>> import estimand as es
        >>> es.binomial_probabilities(2, 0.1)
        array([0.81, 0.18, 0.01])
    """
    n, p = check.count(trials, "trials"), check.probabilities(p, "p")
    check.count(n * max(p.size, 1), "trials times the size of p", at_most=MOST_PROBABILITIES)
    return np.asarray(scipy.stats.binom.pmf(np.arange(n + 1), n, p[..., None]))


def binomial_normal_distance(trials: int, p: float) -> float:
    """Return the largest gap between a standardised proportion's CDF and the normal CDF.

        sup |P(Z ≤ z) − Φ(z)|,  Z = (p̂ − p) / √(p(1 − p)/n)

    Raises:
        ValueError: Unless 0 < p < 1.

    Examples:
        >>> import estimand as es
        >>> round(es.binomial_normal_distance(1, 0.5), 4)  # Φ(1) − ½
        0.3413
    """
    n, p = check.count(trials, "trials"), check.level(p, "p")
    heights = np.append(0.0, binomial_probabilities(n, p).cumsum())
    return float(_largest_gap((np.arange(n + 1) / n - p) / np.sqrt(p * (1 - p) / n), heights))


def normal_distance(z: Data, *, axis: Axis = None) -> Numbers:
    """Return the largest gap between a sample's CDF and the standard normal CDF.

        sup |Fₙ(z) − Φ(z)|

    This is the one-sample Kolmogorov-Smirnov statistic. Standardise `z` first.

    Raises:
        ValueError: If `z` is empty, or has a missing value.

    Examples:
        >>> import estimand as es
        >>> es.normal_distance([0, 0, 0])
        0.5
    """
    z = np.sort(check.sample(z, "z", axis=axis))
    return _largest_gap(z, np.arange(z.shape[-1] + 1) / z.shape[-1])


def _largest_gap(jumps: Floats, heights: Floats) -> Numbers:
    """A staircase is furthest from a rising curve at the top or the foot of a step."""
    normal = scipy.special.ndtr(jumps)
    return plain(np.maximum(heights[1:] - normal, normal - heights[:-1]).max(axis=-1))


class RaoBlackwell(Result):
    """An estimator's mean and variance given each total T = 0, …, n.

    Attributes:
        conditional_mean: E[δ | T = t] for each t: the improved estimate for a sample with t
            successes.
        conditional_variance: Var[δ | T = t] for each t: the noise that averaging removes.

    Examples:
        >>> import estimand as es
        >>> first_flip = es.rao_blackwell(lambda x: x[:, 0], 4)
        >>> round(first_flip.variance_before(0.5), 9), round(first_flip.variance_after(0.5), 9)
        (0.25, 0.0625)
    """

    conditional_mean: Floats
    conditional_variance: Floats

    def mean(self, p: Data) -> Numbers:
        """Return the expectation, which conditioning does not change."""
        return self._expected(self.conditional_mean, p)

    def variance_before(self, p: Data) -> Numbers:
        """Return the original estimator's variance, Var E[δ | T] + E Var[δ | T]."""
        return self.variance_after(p) + self._expected(self.conditional_variance, p)

    def variance_after(self, p: Data) -> Numbers:
        """Return the improved estimator's variance, Var E[δ | T]."""
        return self._expected((self.conditional_mean - np.expand_dims(self.mean(p), -1)) ** 2, p)

    def _expected(self, values: Floats, p: Data) -> Numbers:
        return plain(np.vecdot(binomial_probabilities(values.shape[-1] - 1, p), values))

    def __repr__(self) -> str:
        return f"an estimator averaged given each total from 0 to {len(self.conditional_mean) - 1}"


def rao_blackwell(estimator: Function, n: int) -> RaoBlackwell:
    """Average an estimator over all sequences of n coin flips that share a total.

        E[δ | T = t] = Σ δ(x) / C(n, t),  summed over the x with t ones

    Those sequences are equally likely whatever p is, which is what makes T sufficient.

    Args:
        estimator: Takes a table of 0s and 1s, one sample to a row, and gives a value per row.
        n: The sample size, at most 24, because all 2ⁿ sequences are visited.

    Raises:
        ValueError: If `n` is too large, or `estimator` does not give one finite value per row.

    Examples:
        >>> import estimand as es
        >>> es.rao_blackwell(lambda x: x[:, 0], 4).conditional_mean
        array([0.  , 0.25, 0.5 , 0.75, 1.  ])
    """
    check.function(estimator, "estimator", "lambda x: x[:, 0]")
    n = check.count(n, "n", at_most=MOST_FLIPS)
    values = np.empty(2**n)
    for codes in np.arange(2**n).reshape(-1, min(2**n, 4096)):  # a sequence is a number's bits
        found = check.floats(estimator(1.0 * (codes[:, None] >> np.arange(n) & 1)), "estimator(x)")
        check.require(found.shape == codes.shape, "estimator must give one value per row of x")
        values[codes] = found
    [delta], origin, unit = standardised(values)
    t = np.bitwise_count(np.arange(2**n))
    means = np.bincount(t, delta) / np.bincount(t)
    variances = np.bincount(t, (delta - means[t]) ** 2) / np.bincount(t)
    return RaoBlackwell(origin + unit * means, np.asarray(in_units(variances, unit, power=2)))


class ShrinkageRisk(Result):
    """How far a shrunken estimate falls from the truth. For many cases, each is an array.

    Attributes:
        factor: What the estimate is multiplied by or, where that is random, its mean.
        bias: The shrunken estimate's expectation less the truth.
        variance: The shrunken estimate's variance.
        mse: Its mean squared error, bias² + variance.

    Examples:
        >>> import estimand as es
        >>> es.shrinkage_risk(2, 1, factor=0.5).mse  # a bias of −1 and a variance of ¼
        1.25
    """

    factor: Numbers
    bias: Numbers
    variance: Numbers
    mse: Numbers

    def __repr__(self) -> str:
        if np.ndim(self.mse):
            return f"{np.size(self.mse)} shrinkage risks"
        return ", ".join(f"{name} {rounded(value)}" for name, value in vars(self).items())


@within_floats("the risk")
def shrinkage_risk(truth: Data, standard_error: Data, *, factor: Data) -> ShrinkageRisk:
    """Return the exact risk of c X̄, where X̄ has mean θ and standard error s.

        MSE = (c − 1)² θ² + c² s²

    Args:
        truth: θ. Every argument may be an array.
        standard_error: s, which is σ/√n for a sample mean.
        factor: A fixed c; or `"oracle"` for the best one, θ²/(θ² + s²); or `"plug_in"` for the
            rule that puts X̄ in place of that unknown θ, in which case X̄ is taken to be normal.

    Raises:
        ValueError: If `standard_error` is not positive, or the risk overflows or underflows.

    Examples:
        >>> import estimand as es
        >>> es.shrinkage_risk(2, 1, factor="oracle")
        factor 0.8, bias -0.4, variance 0.64, mse 0.8
    """
    rule, factor = (factor, 0) if isinstance(factor, str) else ("", factor)
    theta, s, c = check.broadcast(truth=truth, standard_error=standard_error, factor=factor)
    s2 = in_units(1.0, check.positive(s, "standard_error"), power=2)
    if rule:
        check.one_of(rule, "factor", ("oracle", "plug_in"))
        c = theta**2 / (theta**2 + s2)
    bias, variance = (c - 1) * theta, c**2 * s2
    if rule == "plug_in":
        # The trapezium rule on this grid averages a smooth function of a normal z exactly.
        z = np.arange(-72, 73) / 8
        weights, t = scipy.special.softmax(-(z**2) / 2), (theta / s)[..., None] + z  # t is X̄/s
        error = z - t / (t**2 + 1)  # of the shrunken estimate, in units of s
        c, bias = t**2 / (t**2 + 1) @ weights, -s * (t / (t**2 + 1) @ weights)
        variance = s2 * (error**2 @ weights) - bias**2
    return ShrinkageRisk(c.copy(), bias + 0.0, variance, bias**2 + variance)


def james_stein(x: Data, *, standard_error: float = 1.0) -> Floats:
    """Shrink d ≥ 3 independent normal estimates towards zero, by a factor that they choose.

        (1 − (d − 2) s² / Σxᵢ²) x,  where s is the standard error of each

    The expected sum of squared misses is below that of x, whatever the truths are. One estimate
    taken alone may fare worse. For many sets at once, put each along the last axis.

    Raises:
        ValueError: If there are fewer than three estimates, or all are zero.

    Examples:
        >>> import estimand as es
        >>> es.james_stein([2, 0, 0])
        array([1.5, 0. , 0. ])
    """
    x, s = check.sample(x, "x", at_least=3, axis=-1), check.amount(standard_error, "standard_error")
    check.refuse(length(x) == 0, "x", "all zeros, which leaves the factor undefined", "set")
    factor = 1 - (x.shape[-1] - 2) * (s / length(x)) ** 2
    return np.asarray(factor[..., None] * x)
