from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    cross_val_predict,
    cross_val_score,
    cross_validate,
)

import estimand as es

X = np.random.default_rng(0).normal(size=(43, 12))
Y = X[:, 0] + np.random.default_rng(1).normal(size=43)
FOLDS = es.kfold(43, 4, rng=1)
ALPHAS = [0.01, 10, 20, 1000]
RMSE = "neg_root_mean_squared_error"


def ridge(X, y, alpha=1):
    return Ridge(alpha).fit(X, y).predict


def echo(X, y):
    return lambda new: new


def in_order(*sizes):
    rows = np.arange(sum(sizes))
    return [(np.delete(rows, test), test) for test in np.split(rows, np.cumsum(sizes)[:-1])]


def nested(candidates, **options):
    return es.nested_cross_validate(
        candidates, X, Y, **{"folds": FOLDS, "score": es.rmse} | options
    )


@pytest.mark.parametrize(
    "wrap",
    [np.array, np.ndarray.tolist, pl.DataFrame, partial(pd.DataFrame, index=range(43)[::-1])],
)
def test_agrees_with_scikit_learn(wrap):
    y = pd.Series(Y, index=range(43)[::-1])
    result = es.cross_validate(ridge, wrap(X), y, folds=iter(FOLDS), score=es.rmse)
    scores = -cross_validate(Ridge(), X, Y, cv=FOLDS, scoring=RMSE)["test_score"]
    errors = cross_val_predict(Ridge(), X, Y, cv=FOLDS) - Y
    assert result.fold_scores == pytest.approx(scores)
    assert result.pooled_score == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert result.naive_standard_error == pytest.approx(scores.std(ddof=1) / 2)


def test_mean_against_pooled(answers):
    correct, folds = [1] * 6 + [1, 0, 0] * 3, in_order(6, 3, 3, 3)
    result = es.cross_validate(echo, correct, [1] * 15, folds=folds, score=es.accuracy)
    assert result.mean_score == pytest.approx(answers["folds.mean"])
    assert result.pooled_score == answers["folds.pooled"]
    result = es.cross_validate(echo, [1, 3], [0, 0], folds=in_order(1, 1), score=es.rmse)
    found = {"mean": result.mean_score, "pooled": result.pooled_score}
    assert found == pytest.approx(answers["folds.rmse"])


def test_the_fold_spread_understates_the_error(answers):
    rng, runs = np.random.default_rng(0), []
    for x, y in zip(rng.normal(size=(400, 50)), rng.integers(2, size=(400, 50)), strict=True):
        folds = es.kfold(50, 10, rng=rng)
        result = es.cross_validate(es.nearest_neighbours, x, y, folds=folds, score=es.accuracy)
        runs.append((result.mean_score, result.naive_standard_error**2))
    true, naive = es.Simulation(runs).sd[0], es.Simulation(runs).mean[1]
    assert abs(true.estimate - answers["cv.nn"]["true_sd"]) < 4 * true.standard_error
    assert abs(naive.estimate - answers["cv.nn"]["rms_naive_se"] ** 2) < 4 * naive.standard_error


def test_a_fold_with_no_score_is_named():
    y, folds = [1, 0, 0, 1] + [0] * 8, in_order(3, 3, 3, 3)
    with pytest.raises(ValueError, match=r"^fold 2 has no valid score: labels must have"):
        es.cross_validate(echo, range(12), y, folds=folds, score=es.auc)
    with pytest.raises(ValueError, match=r"^fold 0, candidate 'a', inner fold 1 has no valid"):
        es.nested_cross_validate({"a": echo}, range(12), y, folds=folds, score=es.auc)


def test_nested_agrees_with_a_grid_search():
    search = GridSearchCV(Ridge(), {"alpha": ALPHAS}, cv=3, scoring=RMSE)
    expected = cross_validate(search, X, Y, cv=FOLDS, scoring=RMSE, return_estimator=True)
    result = nested({a: partial(ridge, alpha=a) for a in ALPHAS}, inner_folds=KFold(3).split)
    assert list(result.chosen) == [found.best_params_["alpha"] for found in expected["estimator"]]
    assert result.fold_scores == pytest.approx(-expected["test_score"])


def test_inner_folds_are_the_other_outer_folds():
    seen = []

    def spy(rows, y):
        return lambda new: seen.append((rows.tolist(), new.tolist())) or new

    es.nested_cross_validate([spy], range(3), range(3), folds=in_order(1, 1, 1), score=es.rmse)
    assert seen[:6] == [([2], [1]), ([1], [2]), ([2], [0]), ([0], [2]), ([1], [0]), ([0], [1])]
    assert seen[6:] == [([1, 2], [0]), ([0, 2], [1]), ([0, 1], [2])]


@pytest.mark.parametrize(
    ("score", "direction", "winner"),
    [
        (es.accuracy, None, 1),
        (es.auc, None, 1),
        (es.rmse, None, 1),
        (es.rmse, True, 0),
        (lambda y, p: np.mean(y != p), False, 1),
        (lambda y, p: np.mean(y == p), True, 1),
    ],
)
def test_the_first_best_candidate_is_chosen(score, direction, winner):
    y, candidates = np.arange(6) % 2, [lambda X, y: lambda new: 1 - new, echo, echo]
    options = {"folds": in_order(2, 2, 2), "score": score, "higher_is_better": direction}
    result = es.nested_cross_validate(candidates, y, y, **options)
    assert result.chosen == (winner,) * 3
    assert repr(result).splitlines()[-1].split() == f"chosen in fold 2 {winner}".split()


def test_a_data_frame_reaches_the_learner_with_its_column_names():
    frame = pd.DataFrame({"guess": [1.0, 2, 3, 8]}, index=[3, 2, 1, 0])
    result = es.cross_validate(
        lambda X, y: lambda new: new["guess"],
        frame,
        [1, 2, 3, 4],
        folds=es.kfold(4, 2, rng=0),
        score=es.rmse,
    )
    assert result.pooled_score == 2


@pytest.mark.parametrize(
    ("score", "scoring"),
    [(es.accuracy, "accuracy"), (es.auc, "roc_auc"), (es.log_loss, "neg_log_loss")],
)
def test_a_scikit_learn_estimator_is_cloned_and_asked_for_what_the_score_needs(score, scoring):
    rng, y = np.random.default_rng(0), np.array(["no", "yes"] * 30)
    rows, folds = rng.normal(size=(60, 2)) + (y == "yes")[:, None], es.stratified_kfold(y, 3, rng=0)
    model = LogisticRegression()
    expected = abs(cross_val_score(model, rows, y, cv=folds, scoring=scoring))
    found = es.cross_validate(model, rows, y, folds=folds, score=score)
    assert found.fold_scores == pytest.approx(expected)
    assert not hasattr(model, "coef_")


@pytest.mark.parametrize(
    ("metric", "options", "labels"),
    [
        (metrics.average_precision_score, {}, [1, 2]),
        (metrics.average_precision_score, {"pos_label": "a"}, ["a", "b"]),
        (metrics.brier_score_loss, {}, [0, 1]),
        (metrics.d2_log_loss_score, {}, [0, 1]),
        (metrics.log_loss, {}, [0, 1, 2]),
        (metrics.roc_auc_score, {"max_fpr": 0.5}, [0, 1]),
        (metrics.roc_auc_score, {"multi_class": "ovr"}, [0, 1, 2]),
        (metrics.top_k_accuracy_score, {"k": 2}, [0, 1, 2]),
    ],
)
def test_a_scikit_learn_metric_gets_the_probabilities_that_its_scorer_would(
    metric, options, labels
):
    codes = np.arange(60) % len(labels)
    rows, y = np.random.default_rng(0).normal(codes, size=(2, 60)).T, np.take(labels, codes)
    folds, model = es.stratified_kfold(y, 3, rng=0), LogisticRegression()
    defaults = {"pos_label": 1} if metric is metrics.average_precision_score else {}
    scorer = metrics.make_scorer(metric, response_method="predict_proba", **defaults | options)
    score = partial(metric, **options) if options else metric
    found = es.cross_validate(model, rows, y, folds=folds, score=score)
    assert found.fold_scores == pytest.approx(
        cross_val_score(model, rows, y, cv=folds, scoring=scorer)
    )


@pytest.mark.parametrize(
    "rows", [[[1.5, "a"], [np.nan, "b"]], [[1, None], [2, 3]], [["a"], ["b", "c"]], ["a", "bc"]]
)
def test_a_list_of_rows_reaches_the_learner_as_given(rows):
    seen = []

    def fit(X, y):
        seen.extend(X.tolist())
        return es.mean_predictor(X, y)

    es.cross_validate(fit, rows, [1, 2], folds=[([0], [1]), ([1], [0])], score=es.rmse)
    assert repr(seen) == repr(rows)


def test_a_learner_may_reuse_the_array_that_it_returns():
    out, y, folds = np.empty(2), [1, 2, 4, 8], es.kfold(4, 2, rng=0)
    found = es.cross_validate(
        lambda X, y: lambda new: np.add(0 * new, y.mean(), out=out),
        y,
        y,
        folds=folds,
        score=es.rmse,
    )
    assert found == es.cross_validate(es.mean_predictor, y, y, folds=folds, score=es.rmse)


@pytest.mark.parametrize("score", [es.auc, metrics.roc_auc_score])
def test_a_declared_order_does_not_turn_an_estimators_auc_upside_down(score):
    x, y = np.arange(12.0)[:, None], pd.Categorical([*"bbbbbbaaaaaa"], [*"ba"], ordered=True)
    folds = es.stratified_kfold(y, 3, rng=0)
    assert es.cross_validate(LogisticRegression(), x, y, folds=folds, score=score).mean_score == 1


def test_a_score_of_the_readers_own_gets_labels_whatever_its_name():
    def auc_score(y, predicted):
        return es.accuracy(y, predicted)

    x, y = np.arange(12.0)[:, None], np.repeat(["a", "b"], 6)
    run = partial(
        es.cross_validate, LogisticRegression(), x, y, folds=es.stratified_kfold(y, 3, rng=0)
    )
    assert run(score=auc_score) == run(score=es.accuracy)
