"""The log-likelihood, its slope, its expected curvature, and the limit which that sets."""

from typing import Any

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import in_units, mean, plain, spread, standardised, within_floats
from estimand._types import Axis, Data, Floats, Model, Numbers
from estimand.fitting import _special as precise

PARAMETERS = {"bernoulli": "p", "poisson": "rate", "exponential": "rate", "gamma": "shape and rate"}
PARAMETERS |= {"normal": "mean and variance", "beta": "alpha and beta"}


def log_likelihood(x: Data, model: Model, *, axis: Axis = None, **params: Data) -> Numbers:
    """Return the log-likelihood of a sample, at one value of the parameters or at many.

        ℓ(θ) = Σ log f(xᵢ; θ)

    Args:
        x: The sample.
        model: `"bernoulli"` (p), `"poisson"` (rate), `"exponential"` (rate), `"normal"` (mean,
            variance), `"gamma"` (shape, rate) or `"beta"` (alpha, beta).
        axis: For many samples at once, the axis along which each lies.
        **params: The parameters by name. Arrays broadcast: a row and a column give a surface.

    Raises:
        ValueError: If the data or the parameters are outside the model's range. Data that are
            impossible only because p is 0 or 1, or a Poisson rate is 0, give −∞.

    Examples:
        >>> import estimand as es
        >>> es.log_likelihood([1, 2], "exponential", rate=1)
        -3.0
    """
    check.same_order(x=x, **params)
    theta, x = _parameters(model, params, edge=True), draws(x, model, axis)
    check.broadcast(x=x[..., 0], **params)
    return sum_of_logs(x, model, theta)


@within_floats("the log-likelihood")
def sum_of_logs(x: Floats, model: str, theta: list[Floats]) -> Numbers:
    """Return n × the average of log f, which depends on x only through a few other averages."""
    x_bar = np.asarray(mean(x))
    match model, theta:
        case "bernoulli", [p]:
            average = scipy.special.xlogy(x_bar, p) + scipy.special.xlog1py(1 - x_bar, -p)
        case "poisson", [rate] if x.max() < 1000:
            log_factorials = scipy.special.gammaln(np.arange(x.max() + 1) + 1)[x.astype(int)]
            average = scipy.special.xlogy(x_bar, rate) - rate - log_factorials.mean(axis=-1)
        case "poisson", [rate]:  # the same, regrouped so that large counts do not cancel
            peak = precise.log_poisson(x, x_bar[..., None]).mean(axis=-1)
            average = peak + precise.log_poisson(x_bar, rate) - precise.log_poisson(x_bar, x_bar)
        case "exponential", [rate]:
            average = np.log(rate) - rate * x_bar
        case "normal", [mu, variance]:
            [z], origin, unit = standardised(x)
            squares = in_units(z.var(axis=-1), unit, 2) + (origin - mu + unit * z.mean(-1)) ** 2
            average = -(np.log(2 * np.pi * variance) + squares / variance) / 2
        case "gamma", [shape, rate]:
            average = precise.mean_log_gamma(x, shape, shape / rate)
        case "beta", [a, b]:
            average = precise.mean_log_gamma(x, a, a / (a + b)) - precise.log_gamma_rest(a + b)
            average = average + precise.mean_log_gamma(1 - x, b, b / (a + b), exact=-x)
    return plain(x.shape[-1] * average)


@within_floats("the score")
def score(x: Data, model: Model, **params: Data) -> Floats:
    """Return each observation's score. Their sum is the slope of the log-likelihood.

        s(x; θ) = ∂ log f(x; θ) / ∂θ

    The arguments are those of `log_likelihood`. The result's axes are the parameters' own,
    then the observations, then (if the model has two parameters) the two derivatives.

    Raises:
        ValueError: If the data or the parameters are outside the model's range, or on its edge.

    Examples:
        >>> import estimand as es
        >>> es.score([0, 1], "bernoulli", p=0.2)
        array([-1.25,  5.  ])
    """
    theta = _parameters(model, params)
    return scores(draws(x, model), model, theta)[..., slice(None) if len(theta) > 1 else 0]


def scores(x: Floats, model: str, theta: list[Floats]) -> Floats:
    """Return the derivatives of log f(x; θ), along a new last axis."""
    match model, [np.expand_dims(value, -1) for value in theta]:
        case "bernoulli", [p]:
            slopes = [x / p - (1 - x) / (1 - p)]
        case "poisson", [rate]:
            slopes = [(x - rate) / rate]
        case "exponential", [rate]:
            slopes = [1 / rate - x]
        case "normal", [mu, variance]:
            slopes = [(x - mu) / variance, ((x - mu) ** 2 / variance - 1) / (2 * variance)]
        case "gamma", [shape, rate]:
            slopes = [precise.shape_score(x, shape, rate, x - shape / rate), shape / rate - x]
        case "beta", [a, b]:  # the first is log x − ψ(a) + ψ(a + b)
            gap = np.where(a < b, x - a / (a + b), b / (a + b) - (1 - x))
            shared = precise.log_minus_digamma(a + b)
            by_a = precise.shape_score(x, a, a + b, gap) - shared
            slopes = [by_a, precise.shape_score(1 - x, b, a + b, -gap) - shared]
    return np.stack(slopes, axis=-1)


@within_floats("the information", under="raise")
def fisher_information(model: Model, **params: Data) -> Numbers:
    """Return the information in one observation: a number, or for two parameters a matrix.

        I(θ) = Var s(X; θ) = −E[∂² log f(X; θ) / ∂θ²]

    The arguments are those of `log_likelihood`. Matrices take up the last two axes.

    Raises:
        ValueError: If a parameter is outside the model's range, or on its edge.

    Examples:
        >>> import estimand as es
        >>> es.fisher_information("bernoulli", p=[0.2, 0.5])
        array([6.25, 4.  ])
    """
    match model, _parameters(model, params):
        case "bernoulli", [p]:
            return plain(1 / (p * (1 - p)))
        case "poisson", [rate]:
            return plain(1 / rate)
        case "exponential", [rate]:
            return plain(1 / rate**2)
        case "normal", [_, variance]:
            rows = [[1 / variance, 0], [0, 1 / (2 * variance**2)]]
        case "gamma", [shape, rate]:
            rows = [[scipy.special.polygamma(1, shape), -1 / rate], [-1 / rate, shape / rate**2]]
        case "beta", [a, b]:
            own_a, own_b, shared = scipy.special.polygamma(1, [a, b, a + b])
            rows = [[own_a - shared, -shared], [-shared, own_b - shared]]
    return matrices(rows)


@within_floats("the bound", under="raise")
def cramer_rao_bound(model: Model, *, n: Data = 1, **params: Data) -> Numbers:
    """Return the least variance that an unbiased estimator can have, from n observations.

        Var θ̂ ≥ (n I(θ))⁻¹

    For two parameters, both unknown, this is a covariance matrix. `n` may be an array.

    Raises:
        ValueError: If `n` is not a sample size, or a parameter is not inside the model's range.

    Examples:
        >>> import estimand as es
        >>> es.cramer_rao_bound("bernoulli", n=100, p=0.5)
        0.0025
    """
    theta, n = _parameters(model, params), check.counts(n, "n", at_least=1)
    check.broadcast(n=n, **params)
    if len(theta) == 1:
        return plain(1 / (n * fisher_information(model, **params)))
    root = bound_root(model, theta[0], theta[1], n)
    return root @ root.mT


def bound_root(model: str, a: Floats, b: Floats, n: Numbers) -> Floats:
    """Return R with RRᵀ = (n I)⁻¹ for two parameters, in closed form as I may be near singular."""
    if model == "normal":
        return matrices([[np.sqrt(b / n), 0], [0, np.sqrt(2 / n) * b]])
    own_a = n * precise.trigamma_rest(a)
    if model == "gamma":  # the columns move the shape at a fixed mean, and then the mean
        return matrices([[a / np.sqrt(own_a), 0], [b / np.sqrt(own_a), b / np.sqrt(n * a)]])
    # These are the informations in log(a/b) and in log(a + b), whose estimates hardly correlate.
    own_b, own_sum = n * precise.trigamma_rest(b), n * precise.trigamma_rest(a + b)
    mu, nu = a / (a + b), b / (a + b)
    odds, shared = nu**2 * (n * a + own_a) + mu**2 * (n * b + own_b), nu * own_a - mu * own_b
    r = 1 / np.sqrt(own_a + own_b - own_sum - shared**2 / odds)
    p, q = 1 / np.sqrt(odds), -r * shared / odds
    return matrices([[a * nu * p, a * (r + nu * q)], [-b * mu * p, b * (r - mu * q)]])


def matrices(rows: list[list[Any]]) -> Floats:
    """Turn a matrix whose entries are arrays into an array of matrices."""
    entries = np.broadcast_arrays(*(entry for row in rows for entry in row))
    return np.stack(entries, axis=-1).reshape(*entries[0].shape, len(rows), -1)


def draws(x: Data, model: str, axis: Axis = None, *, varied: bool = False) -> Floats:
    """Return samples that the model could have produced."""
    x = check.sample(check.counts(x, "x") if model == "poisson" else x, "x", axis=axis)
    check.refuse(model == "bernoulli" and (x != 0) & (x != 1), "x", "neither 0 nor 1")
    check.refuse(model == "beta" and (x <= 0) | (x >= 1), "x", "not strictly between 0 and 1")
    check.refuse(model == "exponential" and x < 0, "x", "negative")
    check.refuse(model == "gamma" and x <= 0, "x", "not positive")
    check.refuse(varied and spread(x) == 0, "x", "constant, so has no spread", "sample")
    return x


def _parameters(model: str, params: dict[str, Data], *, edge: bool = False) -> list[Floats]:
    """Return the parameters in order, with one shape. `edge` admits a chance or a count of 0."""
    check.one_of(model, "model", PARAMETERS)
    names = PARAMETERS[model].split(" and ")
    check.require(set(params) == set(names), f"the {model} model needs {names}, not {[*params]}")
    for name in set(names) - {"mean"}:
        value = check.positive(params[name], name, or_zero=model in ("bernoulli", "poisson"))
        on_edge = (value == 0) | (name == "p" and check.probabilities(value, name) == 1)
        check.refuse(on_edge & (not edge), name, "on the edge of its range, which has no score")
    return list(check.broadcast(**{name: params[name] for name in names}))
