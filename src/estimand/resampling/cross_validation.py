"""Score a way of fitting on the rows that it has not seen."""

import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from numbers import Real
from typing import Any

import numpy as np

from estimand import _inputs as check
from estimand._numerics import mean
from estimand._types import Data, Floats, Function
from estimand.fitting.logistic import log_loss
from estimand.inference.means import standard_error
from estimand.resampling.auc import auc
from estimand.resampling.folds import Fold, forward_folds
from estimand.resampling.learners import accuracy, rmse
from estimand.results import Result, rounded, table

Folds = Iterable[tuple[Data, Data]]
NEEDS_CHANCES = r"(estimand|sklearn)\..*(auc|log_loss|brier|average_precision|top_k)\w*"


class CrossValidation(Result):
    """The scores of held-out predictions.

    Attributes:
        fold_scores: The score of each fold.
        pooled_score: One score of all held-out predictions together, so rows weigh equally.
        chosen: After `nested_cross_validate`, the candidate picked for each fold.

    Examples:
        >>> import estimand as es
        >>> y = [0, 0, 1, 1, 1]
        >>> folds = [([0, 1], [2, 3, 4]), ([0, 2, 3], [1]), ([0, 2, 3], [4])]
        >>> result = es.cross_validate(es.majority_rule, y, y, folds=folds, score=es.accuracy)
        >>> result.fold_scores.tolist(), result.pooled_score
        ([0.0, 0.0, 1.0], 0.2)
    """

    fold_scores: Floats
    pooled_score: float
    chosen: tuple[Any, ...] = ()

    @property
    def mean_score(self) -> float:
        """The average of the fold scores, so folds weigh equally."""
        return float(mean(self.fold_scores))

    @property
    def naive_standard_error(self) -> float:
        """The folds' SD over √k: about right for a stable learner, too small for an unstable one.

        Each test fold trains the other folds' models, which can make the folds rise and fall
        together.
        """
        return float(standard_error(self.fold_scores))

    def __repr__(self) -> str:
        rows = {"folds": len(self.fold_scores), "mean score": self.mean_score}
        rows |= {"pooled score": self.pooled_score, "fold SD/√k (naive)": self.naive_standard_error}
        picks = [(f"chosen in fold {i}", str(name)) for i, name in enumerate(self.chosen)]
        return table([(name, rounded(value)) for name, value in rows.items()] + picks)


def cross_validate(fit: Any, X: Any, y: Data, *, folds: Folds, score: Function) -> CrossValidation:
    """Fit on each fold's training rows, and score the predictions for its test rows.

    Args:
        fit: Called as `fit(X_train, y_train)`, it returns a function that predicts from rows of
            `X`. Or a scikit-learn estimator, a fresh clone of which is fitted to each fold. `auc`,
            `log_loss` and scikit-learn's like, bare or in a `partial`, get its `.predict_proba`.
            Any other score gets its `.predict`, so for one of your own that needs probabilities,
            pass a function.
        X: An array, a data frame or a list of rows. They are taken by position and reach `fit` as
            they are, missing values included, so that imputing can be part of what is tested.
        y: The value to predict for each row.
        folds: At least two `(train, test)` pairs of positions, as from `kfold`.
        score: Called as `score(y_test, predictions)`.

    Raises:
        ValueError: If a fold is empty, tests on a training row or has no finite score. The
            message names the fold, counting from 0.

    Examples:
        >>> import estimand as es
        >>> y, folds = [0, 0, 0, 4], es.kfold(4, 4, rng=1)
        >>> es.cross_validate(es.mean_predictor, y, y, folds=folds, score=es.rmse)
        folds                    4
        mean score               2
        pooled score         2.309
        fold SD/√k (naive)  0.6667
    """
    X, y, folds = _checked(X, y, folds, score)
    return _evaluate([fit] * len(folds), X, y, folds, score, "fold")


def nested_cross_validate(
    candidates: Mapping[Any, Any] | Sequence[Any],
    X: Any,
    y: Data,
    *,
    folds: Folds,
    score: Function,
    higher_is_better: bool | None = None,
    inner_folds: Function | None = None,
) -> CrossValidation:
    """Cross-validate the whole procedure of choosing a model and then fitting it.

    In each fold, the training rows alone are cross-validated to pick the candidate with the best
    mean score, the first if several tie. The test rows thus play no part in the choice.

    Args:
        candidates: Fitting functions or estimators, in a dict or a list. `.chosen` holds keys or
            positions.
        X: As for `cross_validate`.
        y: The value to predict for each row.
        folds: The outer `(train, test)` positions.
        score: Called as `score(y_test, predictions)`.
        higher_is_better: False for a loss. Required unless `score` is `accuracy`, `auc` or `rmse`.
        inner_folds: Makes folds from `y_train`. By default the other k − 1 outer folds are used,
            which keeps any stratification or grouping. That needs k ≥ 3. If every outer fold
            trains only on the past, three `forward_folds` are used, with the same gap.

    Raises:
        ValueError: As for `cross_validate`, or if the direction of `score` is not known.

    Examples:
        >>> import estimand as es
        >>> x, y = [1, 2, 3, 11, 12, 13], [0, 0, 0, 1, 1, 1]
        >>> candidates = {"majority": es.majority_rule, "nearest": es.nearest_neighbours}
        >>> folds = es.stratified_kfold(y, 3, rng=1)
        >>> es.nested_cross_validate(candidates, x, y, folds=folds, score=es.accuracy).chosen
        ('nearest', 'nearest', 'nearest')
    """
    (X, y, outer), chosen = _checked(X, y, folds, score), []
    check.require(isinstance(candidates, Mapping | Sequence), "candidates must be a list or a dict")
    check.function(inner_folds or list, "inner_folds", "lambda y: es.kfold(len(y), 3, rng=1)")
    fits = dict(candidates if isinstance(candidates, Mapping) else enumerate(candidates))
    check.require(fits, "candidates must hold at least one fitting function")
    if higher_is_better is None and score in (accuracy, auc, rmse):
        higher_is_better = score is not rmse
    check.require(higher_is_better in (True, False), "higher_is_better must be True or False")
    for i, (train, _) in enumerate(outer):
        proposed = _within(outer, i) if inner_folds is None else inner_folds(y[train])
        inner = [(train[a], train[b]) for a, b in _folds(proposed, len(train), "inner_folds")]
        means = {}
        for name, fit in fits.items():
            where = f"fold {i}, candidate {name!r}, inner fold"
            scores = _evaluate([fit] * len(inner), X, y, inner, score, where).fold_scores
            means[name] = np.sort(scores).mean()  # sorted, so that equal scores tie exactly
        chosen.append((max if higher_is_better else min)(means, key=means.__getitem__))
    final = _evaluate([fits[name] for name in chosen], X, y, outer, score, "fold")
    return CrossValidation(final.fold_scores, final.pooled_score, tuple(chosen))


def _evaluate(
    fits: list[Any], X: Any, y: Any, folds: list[Fold], score: Function, where: str
) -> CrossValidation:
    rows, scores, predictions = getattr(X, "iloc", X), [], []
    for i, (fit, (train, test)) in enumerate(zip(fits, folds, strict=True)):
        try:
            predict = _fitted(fit, rows[train], y[train], score)
            guess = check.array(predict(rows[test]), "the prediction").copy()
            check.require(guess.shape[:1] == test.shape, "fit must predict for each row")
            scores.append(check.number(score(y[test], guess), "score"))
            predictions.append(guess)
        except ValueError as error:
            raise ValueError(f"{where} {i} has no valid score: {error}") from error
    pooled = score(y[np.concatenate([test for _, test in folds])], np.concatenate(predictions))
    return CrossValidation(np.array(scores), check.number(pooled, "score"))


def _fitted(fit: Any, X: Any, y: Any, score: Function) -> Any:
    """Return a function that predicts, from a fitting function or a scikit-learn estimator."""
    if not hasattr(fit, "get_params"):
        check.function(fit, "fit", "es.majority_rule, or a scikit-learn estimator")
        check.function(predict := fit(X, y), "what fit returns", "a fitted model's .predict")
        return predict
    check.require(not isinstance(fit, type), f"fit is the class {fit}: add () to make an estimator")
    model = import_module("sklearn.base").clone(fit).fit(X, y)
    metric = getattr(score, "func", score)  # inside a `partial`
    name = f"{getattr(metric, '__module__', '')}.{getattr(metric, '__name__', '')}"
    if not re.fullmatch(NEEDS_CHANCES, name):
        return model.predict
    lacking = f"fit has no predict_proba for {metric.__name__}"
    check.require(hasattr(model, "predict_proba"), lacking)
    if len(classes := list(model.classes_)) > 2:
        return model.predict_proba
    later = check.binary(y, "y")[0][1] if metric in (auc, log_loss) else classes[1]
    named = inspect.signature(score).parameters.get("pos_label")
    positive = named.default if named and named.default in classes else later
    return lambda new: model.predict_proba(new)[:, classes.index(positive)]


def _within(outer: list[Fold], i: int) -> list[Fold]:
    """Split fold i's training rows in the way that the outer folds split all the rows."""
    if (gap := min(int(test.min()) - int(train.max()) - 1 for train, test in outer)) >= 0:
        past = outer[i][0].argsort()
        short = f"fold {i} has too little past to split: use fewer folds"
        check.require(len(past) > 3 + gap, short)
        return [(past[a], past[b]) for a, b in forward_folds(len(past), 3, gap=gap)]
    parts = [[np.isin(outer[i][0], part).nonzero()[0] for part in fold] for fold in outer]
    inner = [(train, test) for train, test in parts if train.size and test.size]
    remedy = "as with two folds: pass inner_folds, a function of y_train"
    check.require(len(inner) > 1, f"fold {i} trains on too few of the other folds, {remedy}")
    return inner


def _checked(X: Any, y: Data, folds: Folds, score: Function) -> tuple[Any, Any, list[Fold]]:
    check.function(score, "score", "es.accuracy, es.auc or es.rmse")
    check.require("Scorer" not in type(score).__name__, "score must be a metric, not a scorer")
    check.same_index(X=X, y=y)
    if not hasattr(X, "shape"):
        check.require(isinstance(X, Sequence), f"X must have rows, not be {X!r:.50}: pass list(X)")
        given = np.array(X, dtype=object)  # NumPy's own choice would turn numbers into text
        X = np.array(X) if all(isinstance(value, Real) for value in given.flat) else given
    rows = check.by_position(y, "y")
    alike = rows.shape and rows.shape[:1] == X.shape[:1]
    check.require(alike, f"y has shape {rows.shape}, but X {X.shape}")
    return X, rows, _folds(folds, len(rows), "folds")


def _folds(folds: Folds, n: int, name: str) -> list[Fold]:
    try:
        pairs = [(np.asarray(train), np.asarray(test)) for train, test in folds]
    except (TypeError, ValueError):
        wanted = "(train, test) pairs, as from es.kfold or a splitter's .split(X, y)"
        raise ValueError(f"{name} must be {wanted}, not {folds!r:.50}") from None
    check.require(len(pairs) > 1, f"{name} must number at least 2, not {len(pairs)}")
    for i, pair in enumerate(pairs):
        whole = all(part.ndim == 1 and part.size and part.dtype.kind in "iu" for part in pair)
        inside = whole and all(0 <= part.min() <= part.max() < n for part in pair)
        check.require(inside, f"{name}: fold {i} needs train and test positions in 0 to {n - 1}")
        check.require(not np.isin(*pair).any(), f"{name}: fold {i} tests on a row it trains on")
    return pairs
