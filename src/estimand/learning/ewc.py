"""Elastic weight consolidation: learn a new task, held back where the old one was informative."""

import numpy as np

from estimand import _inputs as check
from estimand._numerics import square_root, unit_of, within_floats
from estimand._types import Data, Floats, Seed
from estimand.results import Result, rounded


@within_floats("the penalty on weights")
def ewc_penalty(weights: Data, old_weights: Data, *, information: Data, strength: float) -> float:
    """Return the price of moving away from the weights of an earlier task.

        (λ/2) (w − old)ᵀ F (w − old)

    Args:
        weights: w.
        old_weights: The fit to the earlier task.
        information: F, as a number (a uniform penalty), a diagonal or a whole matrix.
        strength: λ.

    Examples:
        >>> import estimand as es
        >>> es.ewc_penalty([3, 3], [2, 1], information=[4, 1], strength=10)
        40.0
    """
    w, old = check.sample(weights, "weights"), check.sample(old_weights, "old_weights")
    check.same_rows(weights=weights, old_weights=old_weights)
    check.same_index(weights=weights, information=information)
    F = _form(information, "information", len(w))
    strength = check.amount(strength, "strength", or_zero=True)
    pull = F * (w - old) if F.ndim == 1 else F @ (w - old)
    return float(strength / 2 * np.maximum((w - old) @ pull, 0))


@within_floats("the information in X")
def linear_information(X: Data, *, noise_sd: float) -> Floats:
    """Return the information that one observation holds on the weights of y = Xw + normal noise.

        F = XᵀX / (nσ²)

    Examples:
        >>> import estimand as es
        >>> es.linear_information([[1, 2], [1, -2]], noise_sd=0.5).diagonal()
        array([ 4., 16.])
    """
    X = check.matrix(X, "X") / check.amount(noise_sd, "noise_sd")
    return X.T @ X / len(X)


@within_floats("the fit to y")
def fit_ewc(X: Data, y: Data, *, old_weights: Data, information: Data, strength: float) -> Floats:
    """Return the linear weights that minimise a new task's error plus `ewc_penalty`.

        mean (y − Xw)² + (λ/2) (w − old)ᵀ F (w − old)

    The penalty acts as extra rows of data, so this is one least-squares problem. There is no
    intercept, unless `X` has a column of ones. `strength=0` gives the plain fit.

    Raises:
        ValueError: If the data and the penalty together leave a weight undetermined.

    Examples:
        >>> import estimand as es
        >>> es.fit_ewc([1, -1], [3, -3], old_weights=[1], information=1, strength=2)
        array([2.])
    """
    old, targets = check.sample(old_weights, "old_weights"), check.sample(y, "y")
    check.same_index(old_weights=old_weights, information=information)
    check.same_order(X=X, information=information)
    inputs = check.matrix(check.in_order(X, "X", check.keys(old_weights)), "X", width=len(old))
    check.same_rows(X=X, y=y)
    (n, d), strength = inputs.shape, check.amount(strength, "strength", or_zero=True)
    F = _matrix(information, "information", d)
    extra = np.sqrt(n * strength / 2) * square_root(F, "information").T
    columns, wanted = np.hstack([extra.T, inputs.T]), np.append(extra @ old, targets)
    units = unit_of(columns)
    w, _, rank, _ = np.linalg.lstsq(columns.T / units, wanted)
    check.require(rank == d, "X has collinear columns, whose weights the penalty does not settle")
    return np.asarray(w / units)


class LinearTask(Result):
    """A regression whose truth is known, so that losses come in closed form.

        y = wᵀx + ε,   x ~ N(0, Σ),   ε ~ N(0, σ²)

    Args:
        weights: w.
        noise_sd: σ.
        input_covariance: Σ, as a number, a diagonal or a whole matrix.

    Attributes:
        weights: The true weights, one for each input.
        noise_sd: The standard deviation of the noise in y.
        input_covariance: Σ as a whole matrix, however it was given.

    Examples:
        >>> import estimand as es
        >>> old, new = es.LinearTask([2, 1], noise_sd=0.1), es.LinearTask([0.5, 3], noise_sd=0.1)
        >>> weights = new.fit_ewc(old_weights=old.weights, information=1, strength=2)
        >>> weights, round(old.mse(weights), 4)
        (array([1.25, 2.  ]), 1.5725)
    """

    weights: Floats
    noise_sd: float
    input_covariance: Floats

    def __init__(self, weights: Data, *, noise_sd: float, input_covariance: Data = 1.0) -> None:
        w, sd = check.sample(weights, "weights").copy(), check.amount(noise_sd, "noise_sd")
        covariance = _matrix(input_covariance, "input_covariance", len(w))
        vars(self).update(weights=w, noise_sd=sd, input_covariance=covariance)

    @property
    @within_floats("Σ over noise_sd²")
    def information(self) -> Floats:
        """The information in one observation, Σ/σ²."""
        return self.input_covariance / self.noise_sd / self.noise_sd

    @within_floats("the MSE of weights")
    def mse(self, weights: Data) -> float:
        """Return the expected squared error of other weights v, (v − w)ᵀΣ(v − w) + σ²."""
        excess = ewc_penalty(weights, self.weights, information=self.input_covariance, strength=2)
        return excess + self.noise_sd**2

    def fit_ewc(self, *, old_weights: Data, information: Data, strength: float) -> Floats:
        """Return what `fit_ewc` gives on unlimited data from this task."""
        X = np.sqrt(len(self.weights)) * square_root(self.input_covariance, "input_covariance").T
        y = X @ self.weights  # a few noiseless rows with the population's second moments
        return fit_ewc(X, y, old_weights=old_weights, information=information, strength=strength)

    def sample(self, n: int, *, rng: Seed) -> tuple[Floats, Floats]:
        """Draw `n` observations, as `(X, y)`."""
        draws = check.generator(rng).standard_normal((check.count(n, "n"), len(self.weights) + 1))
        X = draws[:, 1:] @ square_root(self.input_covariance, "input_covariance").T
        return X, X @ self.weights + self.noise_sd * draws[:, 0]

    def __repr__(self) -> str:
        return f"linear task with {len(self.weights)} weight(s), noise SD {rounded(self.noise_sd)}"


def _form(values: Data, name: str, d: int) -> Floats:
    """Return a number, a diagonal or a matrix as a diagonal or a matrix."""
    form, wanted = check.floats(values, name), f"a number, {d} numbers or {d} × {d} of them"
    check.require(form.shape in ((), (d,), (d, d)), f"{name} must be {wanted}")
    if form.ndim < 2:
        return np.broadcast_to(check.positive(form, name, or_zero=True), d)
    square_root(form, name)  # which only a proper matrix has
    return form.copy()


def _matrix(values: Data, name: str, d: int) -> Floats:
    form = _form(values, name, d)
    return np.diag(form) if form.ndim == 1 else form
