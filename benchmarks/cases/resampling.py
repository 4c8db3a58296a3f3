"""Simulation, the bootstrap, AUC and cross-validation, beside their peers."""

from functools import partial

import numpy as np
from arch.bootstrap import IIDBootstrap
from scipy import stats
from sklearn import metrics, model_selection
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.neighbors import KNeighborsClassifier

import estimand as es
from benchmarks.case import Case, Race

N_RESAMPLES = 9999
THREADS = "Ours uses up to four threads on large jobs; the peers use one."


def scipy_bootstrap(columns, statistic, method, **options):
    # Batches that fit in the cache are SciPy's fastest setting, and its smallest in memory.
    batch = max(2**17 // len(columns[0]), 1)
    return stats.bootstrap(columns, statistic, method=method, batch=batch, rng=1, **options)


def bootstrap(statistic, method, rng, n):
    x = rng.exponential(size=n)
    return Race(
        lambda: es.bootstrap(x, statistic, method=method, rng=1),
        {
            "SciPy": lambda: scipy_bootstrap((x,), statistic, method),
            "arch": lambda: IIDBootstrap(x, seed=1).conf_int(
                statistic, reps=N_RESAMPLES, method=method
            ),
        },
        note=THREADS if statistic is np.mean else "",
    )


def ratio_of_means(x, y, axis=None):
    return x.mean(axis=axis) / y.mean(axis=axis)


def paired_bootstrap(rng, n):
    x, y = rng.exponential(size=(2, n))
    return Race(
        lambda: es.bootstrap((x, y), ratio_of_means, paired=True, method="bca", rng=1),
        {
            "SciPy": lambda: scipy_bootstrap((x, y), ratio_of_means, "bca", paired=True),
            "arch": lambda: IIDBootstrap(x, y, seed=1).conf_int(
                ratio_of_means, reps=N_RESAMPLES, method="bca"
            ),
        },
        note="One thread, since a reader's statistic may not be safe on more.",
    )


def scored_cases(rng, n):
    labels = np.arange(n) % 5 < 2
    return labels.astype(int), rng.normal(size=n) + labels


def auc(rng, n):
    labels, scores = scored_cases(rng, n)

    def from_u():
        positives, negatives = scores[labels == 1], scores[labels == 0]
        u = stats.mannwhitneyu(positives, negatives, method="asymptotic").statistic
        return u / (len(positives) * len(negatives))

    return Race(
        lambda: es.auc(labels, scores),
        {"scikit-learn": lambda: metrics.roc_auc_score(labels, scores), "SciPy": from_u},
    )


def auc_from_ranks(labels, scores, axis=-1):
    positives = labels.sum(axis=axis)
    rank_sum = (stats.rankdata(scores, axis=axis) * labels).sum(axis=axis)
    u = rank_sum - positives * (positives + 1) / 2
    return u / (positives * (labels.shape[axis] - positives))


def auc_interval(rng, n):
    labels, scores = scored_cases(rng, n)
    peers = {
        "SciPy": lambda: scipy_bootstrap(
            (labels, scores), auc_from_ranks, "percentile", paired=True
        )
    }
    note = (
        "SciPy is given an AUC vectorised through ranks. arch with scikit-learn's AUC is left "
        f"out: one call takes over 20 s. {THREADS}"
    )
    return Race(lambda: es.auc_interval(labels, scores, rng=1), peers, note)


def kfold(rng, n):
    rows = np.empty(n)
    splitter = model_selection.KFold(5, shuffle=True, random_state=1)
    return Race(lambda: es.kfold(n, 5, rng=1), {"scikit-learn": lambda: list(splitter.split(rows))})


def stratified_kfold(rng, n):
    labels = rng.integers(3, size=n)
    splitter = model_selection.StratifiedKFold(5, shuffle=True, random_state=1)
    return Race(
        lambda: es.stratified_kfold(labels, 5, rng=1),
        {"scikit-learn": lambda: list(splitter.split(labels, labels))},
    )


def labelled_rows(rng, n, width=5):
    y = np.arange(n) % 2
    return rng.normal(size=(n, width)) + y[:, np.newaxis], y, es.stratified_kfold(y, 5, rng=rng)


def cross_validate(fit, model, score, scoring, rng, n, width=5):
    X, y, folds = labelled_rows(rng, n, width)
    return Race(
        lambda: es.cross_validate(fit, X, y, folds=folds, score=score).mean_score,
        {
            "scikit-learn": lambda: model_selection.cross_val_score(
                model, X, y, cv=folds, scoring=scoring
            ).mean()
        },
    )


def nested_cross_validate(rng, n):
    X, y, folds = labelled_rows(rng, n)
    candidates = {k: partial(es.nearest_neighbours, k=k) for k in (1, 3, 5)}
    grid = {"n_neighbors": list(candidates)}
    search = model_selection.GridSearchCV(KNeighborsClassifier(), grid, cv=4)
    return Race(
        lambda: es.nested_cross_validate(candidates, X, y, folds=folds, score=es.accuracy),
        {"scikit-learn": lambda: model_selection.cross_val_score(search, X, y, cv=folds)},
    )


def score(ours, theirs, rng, n):
    y, predicted = rng.integers(3, size=(2, n))
    return Race(lambda: ours(y, predicted), {"scikit-learn": lambda: theirs(y, predicted)})


def mean_of_twenty(rng, size):
    return rng.normal(size=(size, 20)).mean(axis=1)


def simulate(rng, n):
    return Race(lambda: es.simulate(mean_of_twenty, n_replicates=n, rng=1).mse(0), {})


GATHER = "NumPy's loops that draw, gather and average the resamples, on both sides."
BOOTSTRAPS = [
    (np.mean, (300, 1000, 20_000), {1000: 2, 20_000: 2}),
    (np.median, (100, 1000, 10_000), {1000: 100, 10_000: 100}),
]
LEARNERS = [
    (es.majority_rule, DummyClassifier(strategy="most_frequent"), es.accuracy, "accuracy"),
    (es.mean_predictor, DummyRegressor(), es.rmse, "neg_root_mean_squared_error"),
    (es.nearest_neighbours, KNeighborsClassifier(1), es.accuracy, "accuracy"),
]

CASES: list[Case] = [
    *(
        Case(
            f"Bootstrap {statistic.__name__}, {name}",
            sizes,
            partial(bootstrap, statistic, name.lower()),
            targets,
            pace=GATHER,
        )
        for statistic, sizes, targets in BOOTSTRAPS
        for name in ("percentile", "BCa")
    ),
    Case("Bootstrap paired ratio, BCa", (300, 3000), paired_bootstrap, pace=GATHER),
    Case("AUC", (10**5, 10**6), auc),
    Case("Bootstrap AUC", (200, 1000, 10_000), auc_interval, {200: 8, 10_000: 8}),
    Case("Folds", (10**6,), kfold),
    Case("Stratified folds", (10**5, 10**6), stratified_kfold, {10**6: 2}),
    *(
        Case(
            f"Cross-validation, {fit.__name__.replace('_', ' ')}",
            (300, 3000, 30_000),
            partial(cross_validate, fit, *rest),
            pace="SciPy's k-d tree, against scikit-learn's." * (fit is es.nearest_neighbours),
        )
        for fit, *rest in LEARNERS
    ),
    Case(
        "Cross-validation, neighbours in 50 dimensions",
        (3000,),
        partial(cross_validate, *LEARNERS[-1], width=50),
        pace="SciPy's k-d tree, which gains nothing in many dimensions. scikit-learn uses BLAS.",
    ),
    Case("Nested cross-validation", (300, 3000), nested_cross_validate),
    Case("Accuracy", (10**6,), partial(score, es.accuracy, metrics.accuracy_score)),
    Case(
        "RMSE",
        (10**7,),
        partial(score, es.rmse, metrics.root_mean_squared_error),
        pace="NumPy's passes over the array, on both sides.",
    ),
    Case("Simulated MSE of a mean", (10**5,), simulate),
]
