"""Standard errors for a function of an estimate, and for an estimate from a wrong model."""

import inspect
from contextlib import suppress
from typing import Any

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import balanced, in_units, length, plain, sd, unit_of, within_floats
from estimand._types import Data, Floats, Function, Numbers
from estimand.fitting.result import Fit
from estimand.inference.means import wald_interval
from estimand.results import Interval

MIXES_ENTRIES = "function mixes the entries of an array, which are replicates: pass a Fit"


class DeltaInterval(Interval):
    """An `Interval` from the delta method, with the standard error behind it.

    Attributes:
        standard_error: That of the function of the estimates. After a bootstrap, it is the
            standard deviation over the resamples.

    Examples:
        >>> import estimand as es
        >>> round(es.delta_method(3, lambda side: side**2, standard_error=0.1).standard_error, 6)
        0.6
    """

    standard_error: Numbers


@np.errstate(all="ignore")
def delta_method(
    estimate: Fit | Data,
    function: Function,
    *,
    standard_error: Data | None = None,
    confidence_level: float = 0.95,
) -> DeltaInterval:
    """Carry the uncertainty of one or several estimates through a smooth function.

        Var g(θ̂) ≈ g′(θ̂)² Var θ̂,  or for several,  ∇gᵀ Cov(θ̂) ∇g

    A bootstrapped fit needs no such approximation, and may lie on a ridge too curved for one. For
    it, g is applied to every resample, and the error and the interval are read from the results.

    Args:
        estimate: A `Fit`, or one estimate with its `standard_error`. An array, or a fit of many
            samples, holds replicates.
        function: g, which takes one argument per estimate and is differentiated numerically.
            A fit's parameters are passed by name if g uses their names, and otherwise in order.

    Raises:
        ValueError: If g is not finite at the estimate, has a kink or a jump there, or the standard
            error would be 0 because g is flat. The approximation then says nothing.

    Examples:
        >>> import estimand as es
        >>> es.delta_method(3, lambda side: side**2, standard_error=0.1)  # SE 2 × 3 × 0.1
        9, 95% interval [7.824, 10.18] (delta)
    """
    fit, level = _as_fit(estimate, standard_error), check.level(confidence_level)
    g = _by_name(function, list(fit.params))
    theta = [np.asarray(value)[()] for value in fit.params.values()]
    value = check.floats(g(*theta), "function(estimate)")
    check.require(value.shape == theta[0].shape, "function must give one value per estimate")
    check.require(value.size < 2 or _is_entrywise(g, theta, value), MIXES_ENTRIES)
    if resampled := getattr(fit, "distribution", None):
        values = check.floats(list(map(g, *resampled.params.values())), "function(resample)")
        low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2])
        return DeltaInterval(value, low, high, level, "percentile", sd(values))

    gradient, doubt = _gradient(g, theta, fit)  # the doubt is large at a kink or a jump
    R = fit.covariance_root  # Cov = RRᵀ, so √(∇gᵀ Cov ∇g) is the length of ∇gᵀ R
    se = length((gradient[..., None, :] @ R)[..., 0, :])
    trusted = se > 20 * np.vecdot(doubt, length(R))
    check.refuse(~trusted, "estimate", "without error, or where function is flat or not smooth")
    ends = wald_interval(value, se, confidence_level=level, df=fit.df)
    return DeltaInterval(value, ends.low, ends.high, level, "delta", se)


@within_floats("the variance")
def sandwich(scores: Data, curvature: Data) -> Numbers:
    """Return an estimate's covariance without assuming that the model is right.

        A⁻¹ B A⁻ᵀ / n,  where B is the average of score × scoreᵀ

    For the fits of this library there is a shorter way: `fit_normal(x, errors="sandwich")`.

    Args:
        scores: One row per observation, at the estimate. A plain column gives a plain variance,
            and any leading axes hold separate samples.
        curvature: A, the average over observations of minus the derivative of the score.

    Raises:
        ValueError: If `curvature` is singular, or its shape does not match `scores`.

    Examples:
        >>> import estimand as es
        >>> es.sandwich([-3, -1, 1, 3], 1)  # a mean: the divisor-n variance, over n
        1.25
    """
    check.same_order(scores=scores, curvature=curvature)
    given, A = check.floats(scores, "scores"), np.atleast_2d(check.floats(curvature, "curvature"))
    s = given if given.ndim > 2 else check.matrix(given, "scores")
    n, k = s.shape[-2:]
    check.require(A.shape == (k, k), f"curvature must have shape {(k, k)}, not {A.shape}")
    A, units = balanced(A)
    check.require(np.linalg.matrix_rank(A, rtol=1e-12) == k, "curvature is singular")
    # Each row of this is A⁻¹ × score / n, and their outer products add up to the sandwich.
    influence = s @ (np.linalg.inv(A) / units / units[:, None] / n).T
    covariance = influence.mT @ influence
    if np.linalg.diagonal(covariance).min() < 1e-300:  # refuse it, unless it is truly 0
        in_units(1.0, length(influence.mT), power=2)
    return plain(np.squeeze(covariance)) if given.ndim == 1 else covariance


def _as_fit(estimate: Fit | Data, standard_error: Data | None) -> Fit:
    estimate = getattr(estimate, "named", estimate)  # a logistic regression's coefficients
    one = isinstance(estimate, Fit) == (standard_error is None)
    check.require(one, "estimate must be a Fit, or come with standard_error, but not both")
    if isinstance(estimate, Fit):
        return estimate
    value, se = check.broadcast(estimate=estimate, standard_error=standard_error)
    se = check.positive(se, "standard_error", or_zero=True)
    return Fit({"estimate": value}, se[..., None, None], loglik=0, n=0, method="")


def _by_name(function: Function, names: list[str]) -> Function:
    """Return g as a function of all the parameters in order."""
    check.function(function, "function", "np.log")
    wanted, needed = set(), set()
    with suppress(ValueError):  # a compiled function may have no signature
        takes = inspect.signature(function).parameters
        wanted = takes.keys() & names
        needed = {k for k, p in takes.items() if p.default is p.empty and str(p)[0] != "*"}
    # A NumPy function would take one parameter too many as the place to write its result.
    in_order = getattr(function, "nin", len(needed) or len(names)) == len(names)
    remedy = f"function must take some of {names} by name, or all of them in order"
    check.require(needed <= wanted if wanted else in_order, remedy)

    def g(*theta: Any) -> Floats:
        named = {name: theta[names.index(name)] for name in wanted}
        return check.returned(function(**named) if named else function(*theta), "function")

    return g


def _is_entrywise(g: Function, theta: list[Any], value: Floats) -> bool:
    """Giving the last replicate the first one's estimates must change no other result."""
    copied = [np.append(t.ravel()[:-1], t.flat[0]).reshape(t.shape) for t in theta]
    return bool(np.allclose(g(*copied).ravel()[:-1], value.ravel()[:-1], rtol=1e-9, atol=0))


def _gradient(g: Function, theta: list[Any], fit: Fit) -> Floats:
    """Return ∇g and its error, each with the parameters on its last axis."""
    errors = fit.standard_errors.values()
    return np.stack([_slope(g, theta, j, se) for j, se in enumerate(errors)], axis=-1)


def _slope(g: Function, theta: list[Any], j: int, se: Numbers) -> list[Floats]:
    """Return ∂g/∂θⱼ and its error, which is large at a kink or a jump."""
    step = unit_of(np.array([se]), axis=0) / 16  # only what g does within a standard error matters

    def at(move: Numbers) -> Any:
        with suppress(ValueError, ArithmeticError):  # a step may leave the function's domain
            return g(*theta[:j], theta[j] + move * step, *theta[j + 1 :])
        return step * np.nan

    def along(moves: Floats) -> Floats:
        found = [at(move) for move in np.moveaxis(moves.reshape(*step.shape, -1), -1, 0)]
        return np.stack(found, axis=-1).reshape(moves.shape)

    for _ in range(4):
        # Shorten a step that leaves g's domain, and lengthen one that is lost in g's rounding.
        change = abs(at(8) - at(-8))
        step = step * np.where(np.isfinite(change), 32.0 ** (change < 1e-11 * abs(at(0))), 1 / 1024)
    found = scipy.differentiate.derivative(along, 0 * step, maxiter=2, preserve_shape=True)
    # The slopes on the two sides differ by a gap that, if g is smooth, halves when h does.
    gaps = np.array([(at(h) + at(-h) - 2 * at(0)) / h for h in (1 / 4, 1 / 2, 1 / 512, 1 / 256)])
    return [found.df / step, (found.error + abs(2 * gaps[::2] - gaps[1::2]).min(axis=0)) / step]
