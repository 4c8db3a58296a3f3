"""Three learners small enough to reason about, their scores, and their folds' known spread.

A learner takes `(X, y)` and returns `predict(X)`. A tied vote goes to the class that comes first.
A score takes the truth first, as scikit-learn's do.
"""

from numbers import Number
from typing import Any

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import mean, unit_of
from estimand._streams import BLOCK
from estimand._types import Column, Data, Floats, Function, Seed
from estimand.fitting.exact import binomial_probabilities
from estimand.resampling.simulation import Simulation, simulate
from estimand.results import Result, rounded, table


def majority_rule(X: Any, y: Data) -> Function:
    """Learn to predict the commonest label, whatever the features.

    Examples:
        >>> import estimand as es
        >>> es.majority_rule([1, 2, 3], ["a", "b", "b"])([4, 5]).tolist()
        ['b', 'b']
    """
    classes, codes = check.labels(y, "y")
    check.same_rows(X=X, y=y)
    commonest = classes[[np.bincount(codes).argmax()]]
    return lambda new: commonest.repeat(len(new))


def mean_predictor(X: Any, y: Data) -> Function:
    """Learn to predict the mean of `y`, whatever the features.

    Examples:
        >>> import estimand as es
        >>> es.mean_predictor([1, 2, 3], [1, 2, 6])([4, 5]).tolist()
        [3.0, 3.0]
    """
    y_bar = mean(check.sample(y, "y"))
    check.same_rows(X=X, y=y)
    return lambda new: np.full(len(new), y_bar)


def nearest_neighbours(X: Data, y: Data, *, k: int = 1) -> Function:
    """Learn to predict by a vote of the `k` training rows nearest in Euclidean distance.

    Any row as near as the k-th votes too.

    Examples:
        >>> import estimand as es
        >>> es.nearest_neighbours([0, 1, 10], ["a", "a", "b"])([2, 8]).tolist()
        ['a', 'b']
    """
    rows, (classes, codes) = check.matrix(X, "X"), check.labels(y, "y")
    check.same_rows(X=X, y=y)
    k, unit, names = check.count(k, "k", at_most=len(rows)), unit_of(rows, None), check.names(X)
    tree = scipy.spatial.KDTree(rows / unit, leafsize=32, balanced_tree=False)

    def predict(new: Data) -> Column:
        cases = check.matrix(check.in_order(new, "X", names), "X", width=rows.shape[1]) / unit
        distances, nearest = map(np.asarray, tree.query(cases, k + 1))
        votes = np.zeros((len(cases), len(classes)), dtype=int)
        np.add.at(votes, (np.arange(len(cases))[:, None], codes[nearest[:, :k]]), 1)
        reach = distances[:, k - 1] * (1 + 1e-14)
        for i in np.flatnonzero(distances[:, k] <= reach):
            voters = tree.query_ball_point(cases[i], reach[i])
            votes[i] = np.bincount(codes[voters], minlength=len(classes))
        return np.asarray(classes[votes.argmax(axis=1)])

    return predict


def accuracy(y: Data, predicted: Data) -> float:
    """Return the share of labels that were predicted correctly.

    Raises:
        ValueError: If a value is missing, the lengths differ, or `predicted` holds something
            other than labels, such as probabilities.

    Examples:
        >>> import estimand as es
        >>> es.accuracy(["a", "a", "b", "b"], ["a", "b", "b", "b"])
        0.75
    """
    truth, guess = check.column(y, "y"), check.column(predicted, "predicted")
    check.same_rows(y=y, predicted=predicted)
    if (kinds := (_kind(truth), _kind(guess))) != ("fractions", "whole numbers"):
        found = f"not {kinds[1]} such as {guess[:1].tolist()}: turn scores into labels first"
        check.require(kinds[0] == kinds[1], f"predicted must hold labels like those of y, {found}")
    return float(np.mean(truth == guess))


def _kind(labels: Column) -> str:
    if not isinstance(labels[0], Number | np.bool_):
        return "text"
    whole = labels.dtype.kind in "biu" or not (labels.astype(float) % 1).any()
    return "whole numbers" if whole else "fractions"


def rmse(y: Data, predicted: Data) -> float:
    """Return the root-mean-square error, a loss: lower is better.

        RMSE = √(Σ(y − predicted)² / n)

    Raises:
        ValueError: If a value is missing or the lengths differ.

    Examples:
        >>> import estimand as es
        >>> es.rmse([1, 7], [0, 0])
        5.0
    """
    truth, guess = check.sample(y, "y"), check.sample(predicted, "predicted")
    check.same_rows(y=y, predicted=predicted)
    return float(scipy.linalg.norm(truth - guess, check_finite=False) / np.sqrt(len(truth)))


class FoldSpread(Result):
    """How much a cross-validated score varies between data sets, and how much its folds suggest.

    Attributes:
        fold_correlation: The correlation between two folds' scores.
        true_sd: The standard deviation of the mean score.
        rms_naive_se: The root mean square of the fold SD over √k.
        variance_ratio: The square of `true_sd / rms_naive_se`.

    Examples:
        >>> import estimand as es
        >>> es.majority_rule_spread(10, 2)
        fold correlation   0.7031
        true SD            0.2063
        RMS naive SE      0.08615
        variance ratio      5.737
    """

    fold_correlation: float
    true_sd: float
    rms_naive_se: float
    variance_ratio: float

    def __repr__(self) -> str:
        names = ("fold correlation", "true SD", "RMS naive SE", "variance ratio")
        return table(list(zip(names, map(rounded, vars(self).values()), strict=True)))


def majority_rule_spread(n: int, k: int) -> FoldSpread:
    """Return the exact spread of the majority rule's k-fold accuracy on `n` fair-coin labels.

    Each fold of m = n/k labels has an accuracy of mean ½ and variance v = 1/4m. Let two folds
    hold a and b ones, and the others r. The first's accuracy, less ½, is (a/m − ½) × s(b + r),
    where s is +1 if those training labels elect 1 and otherwise −1. Given r, the product of the
    two accuracies splits into two alike and independent factors, so

        covariance    = Σᵣ P(r) [Σₐ P(a) (a/m − ½) s(a + r)]²  = ρv
        true variance = v (1 + (k − 1)ρ) / k
        E[naive SE²]  = v (1 − ρ) / k

    Raises:
        ValueError: Unless k is at least 2 and divides n, and n is from 3 to 100,000.

    Examples:
        >>> import estimand as es
        >>> round(es.majority_rule_spread(50, 10).variance_ratio, 2)
        3.0
    """
    n, k, m = _equal_folds(check.count(n, "n", at_least=3, at_most=100_000), k)
    terms = binomial_probabilities(m, 0.5) * (np.arange(m + 1) / m - 0.5)
    # The terms add up to 0, so signing them gives −2 × the sum of those that elect 0.
    electing_zero = np.clip((n - m) // 2 + 1 - np.arange(n - 2 * m + 1), 0, m + 1)
    factor = -2 * np.append(0, terms.cumsum())[electing_zero]
    others = binomial_probabilities(n - 2 * m, 0.5) if k > 2 else np.ones(1)
    v = 1 / (4 * m)
    rho = others @ factor**2 / v
    true, naive = v * (1 + (k - 1) * rho) / k, v * (1 - rho) / k
    return FoldSpread(rho, np.sqrt(true), np.sqrt(naive), true / naive)


def nearest_neighbour_on_noise(n: int, k: int, *, n_replicates: int, rng: Seed) -> Simulation:
    """Simulate the nearest-neighbour rule's k-fold accuracies where there is nothing to learn.

    Each data set has `n` rows of one normal feature and an unrelated fair-coin label, so the true
    accuracy is ½. This is `cross_validate` with `nearest_neighbours`, on many data sets at once.

    Returns:
        A simulation whose `values` have a row for each data set and a column for each fold.

    Raises:
        ValueError: Unless k is at least 2 and divides n, and n is at most 1,000.

    Examples:
        >>> import estimand as es
        >>> by_fold = es.nearest_neighbour_on_noise(50, 10, n_replicates=4000, rng=1).values
        >>> print(by_fold.shape, f"{by_fold.mean():.1f}")
        (4000, 10) 0.5
    """
    n, k, m = _equal_folds(check.count(n, "n", at_least=2, at_most=1000), k)
    # The rows are independent and alike, so the folds need no shuffling.
    barred = np.where(np.arange(n)[:, None] // m == np.arange(n) // m, np.inf, 0)

    def fold_scores(generator: np.random.Generator, size: int) -> Floats:
        x, y = generator.normal(size=(size, n)), generator.integers(2, size=(size, n))
        nearest = (abs(x[:, :, None] - x[:, None]) + barred).argmin(axis=2)
        correct = np.take_along_axis(y, nearest, axis=1) == y
        return np.asarray(correct.reshape(size, k, m).mean(axis=2))

    return simulate(fold_scores, n_replicates=n_replicates, rng=rng, chunk_size=BLOCK // n**2 or 1)


def _equal_folds(n: int, k: int) -> tuple[int, int, int]:
    k = check.count(k, "k", at_least=2)
    check.require(n % k == 0, f"k must divide n into equal folds, but n is {n} and k is {k}")
    return n, k, n // k
