"""Logistic regression, whose average negative log-likelihood is the cross-entropy loss."""

from typing import Any

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import balanced, length
from estimand._types import Column, Data, Floats
from estimand.fitting.multivariate import independent_columns
from estimand.fitting.result import Fit
from estimand.results import Interval, Result

SEPARATED = "X separates the classes of y, wholly or but for ties, so there is no finite estimate"


class LogisticFit(Result):
    """A fitted logistic regression.

    Attributes:
        named: The coefficients as a `Fit`, by name: `intercept`, `x1`, `x2` and so on.
        classes: The two labels in order. The model gives the probability of the second.

    Examples:
        >>> import estimand as es
        >>> fit = es.fit_logistic([0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1])
        >>> fit.standard_errors**2  # sums of 1/count over the cells
        array([1.5, 3. ])
    """

    named: Fit
    classes: Column
    _columns: list[Any]
    _centre: Floats
    _level: float  # the log-odds at the centre, which keeps digits that the intercept has lost

    @property
    def coef(self) -> Floats:
        """The intercept, then a slope for each column."""
        return np.array(list(self.named.params.values()))

    @property
    def standard_errors(self) -> Floats:
        """The standard errors, in the order of `coef`."""
        return np.array(list(self.named.standard_errors.values()))

    @property
    def loglik(self) -> float:
        """The log-likelihood at the estimate."""
        return float(self.named.loglik)

    def interval(self, name: str, *, confidence_level: float = 0.95) -> Interval:
        """Return the Wald interval for `intercept`, `x1`, `x2` and so on."""
        return self.named.interval(name, confidence_level=confidence_level)

    def predict(self, X: Data) -> Floats:
        """Return the probability of the second class for each row. Named columns go by name."""
        X = check.matrix(check.in_order(X, "X", self._columns), "X", width=len(self._centre))
        return np.asarray(scipy.special.expit(self._level + (X - self._centre) @ self.coef[1:]))

    def __repr__(self) -> str:
        return f"{self.named!r}\nlog-odds that y is {self.classes[1]}, not {self.classes[0]}"


def fit_logistic(X: Data, y: Data) -> LogisticFit:
    """Fit a logistic regression by maximum likelihood, with an intercept and no penalty.

        p = P(y = 1 | x) = 1 / (1 + exp(−w·x)),  where x begins with a 1
        score = Σ (y − p) x,  information = Σ p(1 − p) x xᵀ

    Newton's method steps by information⁻¹ × score until the score is zero. The covariance of the
    estimates is then information⁻¹.

    Args:
        X: One row per case and one column per input, without a column of ones.
        y: Two classes. The later one plays the part of 1: True, the later string, or the later
            level of an ordered category. The printout says which.

    Raises:
        ValueError: If a plane separates the classes, even with some cases lying on it, or the
            columns are constant or collinear. There is then no one finite estimate.

    Examples:
        >>> import estimand as es
        >>> fit = es.fit_logistic([0, 0, 0, 1, 1, 1], ["no", "no", "yes", "no", "yes", "yes"])
        >>> fit.coef.round(4), fit.predict([0, 1]).round(4)  # −log 2 and log 4
        (array([-0.6931,  1.3863]), array([0.3333, 0.6667]))
    """
    rows, (classes, is_one) = check.matrix(X, "X"), check.binary(y, "y")
    check.same_rows(X=X, y=y)
    x, centre, to_units = _design(rows)  # standardised inputs, with a case in each column
    w = np.zeros(len(x))
    for _ in range(100):
        odds = np.exp((w @ x).clip(-700, 700))
        p, q = odds / (1 + odds), 1 / (1 + odds)  # q is 1 − p, with its digits kept
        score = x @ np.where(is_one, q, -p)  # y − p
        information = (x * (p * q)) @ x.T
        root = _inverse_root(information)
        step = root @ root.T @ score
        # Under separation the score dwindles too, but the steps never do.
        settled = np.all(abs(step @ x) < 1e-9 * (1 + abs(w @ x)))
        w += step * _safe_share(w @ x, step @ x, is_one)
        if settled:
            break
    check.require(settled, SEPARATED)

    params = {f"x{j}" if j else "intercept": v for j, v in enumerate((to_units @ w).tolist())}
    fit = Fit(params, to_units @ root, -_loss(w @ x, is_one), len(rows), "logistic regression")
    return LogisticFit(fit, classes, check.names(X), centre, w[0])


@np.errstate(divide="ignore")
def log_loss(labels: Data, probabilities: Data) -> float:
    """Return the binary cross-entropy in nats. It is infinite if a certain forecast was wrong.

        −mean(y log p + (1 − y) log(1 − p))

    Args:
        labels: 0s and 1s, or any two classes, of which the later plays the part of 1.
        probabilities: The forecast chance of a 1 for each case. They are not clipped.

    Raises:
        ValueError: If a probability is outside [0, 1], or it is unclear which class is 1.

    Examples:
        >>> import estimand as es
        >>> round(es.log_loss([0, 1], [0.5, 0.5]), 4)  # log 2
        0.6931
    """
    p = check.probabilities(check.sample(probabilities, "probabilities"), "probabilities")
    classes, codes = check.labels(labels, "labels")
    check.same_rows(labels=labels, probabilities=probabilities)
    y = codes == 1 if len(classes) == 2 else classes[0] == 1
    check.require(len(classes) == 2 or [*classes] in ([0], [1]), "labels must be of two classes")
    return 0 - float(np.where(y, np.log(p), np.log1p(-p)).mean())


def _design(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the inputs to fit, their centre, and the matrix that takes w back to the data's."""
    columns = np.ascontiguousarray(rows.T)
    triangle = independent_columns(columns, "X")[1]
    whiten, spread = np.linalg.inv(triangle), length(triangle.T)
    if abs(whiten * spread[:, None]).max() < 100:  # mixing spreads outliers, so only if need be
        whiten = np.diag(1 / spread)
    centre = np.median(columns[:, :: 1 + len(rows) // 1000], axis=1)  # which no outlier moves
    x = np.vstack([np.ones(len(rows)), whiten.T @ (columns - centre[:, None])])
    return x, centre, np.block([[1, -centre @ whiten], [0 * whiten[:, :1], whiten]])


def _inverse_root(information: Floats) -> Floats:
    """Return R with RRᵀ = information⁻¹. A flat direction is one that separates the classes."""
    scaled, units = balanced(information)
    values, vectors = np.linalg.eigh(scaled)
    check.require(values[0] > 1e-12, SEPARATED)
    return np.asarray(vectors / np.sqrt(values) / units[:, None])


def _safe_share(log_odds: Floats, change: Floats, y: Column) -> float:
    """Halve a step until it gains, as it must unless some case's p(1 − p) doubles on the way."""
    share, risk = 1.0, -(log_odds * change).min() / np.log(4)
    while share * risk > 1 and _loss(log_odds + share * change, y) > _loss(log_odds, y) + 1e-9:
        share /= 2
    return share


def _loss(log_odds: Floats, y: Column) -> float:
    return float((np.log1p(np.exp(-abs(log_odds))) + (log_odds * (1 - 2 * y)).clip(min=0)).sum())
