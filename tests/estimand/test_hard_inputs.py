"""Kinds of hard input that cut across the library."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import estimand as es

X = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3]
Y = [2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5, 9, 1, 4, 5]
LABELS = [0, 1] * 8
CALLS = {
    "variance": es.variance,
    "standard_error": es.standard_error,
    "t_interval": es.t_interval,
    "welch_test": lambda x: es.welch_test(x, Y),
    "mann_whitney_test": lambda x: es.mann_whitney_test(x, Y),
    "ks_test": lambda x: es.ks_test(Y, x),
    "bootstrap": lambda x: es.bootstrap(x, np.std, rng=1, n_resamples=50),
    "paired bootstrap": lambda x: es.bootstrap((x, Y), np.dot, paired=True, rng=1, n_resamples=50),
    "auc_interval": lambda x: es.auc_interval(LABELS, x, rng=1, n_resamples=50),
    "stratified_kfold": lambda x: es.stratified_kfold(x, 3, rng=1),
    "fit_poisson": es.fit_poisson,
    "fit_exponential": es.fit_exponential,
    "fit_normal": es.fit_normal,
    "fit_gamma": es.fit_gamma,
    "fit_logistic": lambda x: es.fit_logistic(x, LABELS),
    "hurst_exponent": es.hurst_exponent,
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def correlation(table):
    return np.corrcoef(table.T)[0, 1]


def pickling_map(job, chunks):
    return map(pickle.loads(pickle.dumps(job)), chunks)


@every_call
def test_the_container_makes_no_difference(call):
    locked = np.array(X, dtype=float)
    locked.flags.writeable = False
    expected = repr(pickle.loads(pickle.dumps(call(locked))))
    backwards = pd.Series(X, index=range(15, -1, -1), dtype="Int8")
    for same in tuple(X), np.uint8(X), np.float16(X), backwards, pl.Series(X), np.ma.array(X):
        assert repr(call(same)) == expected


@every_call
@pytest.mark.parametrize("gap", [np.nan, None, pd.NA, -np.inf, np.ma.masked])
def test_a_gap_is_counted_and_located(call, gap):
    with pytest.raises(ValueError, match=r"2 values that are missing.*position 5"):
        call([*X[:5], gap, *X[6:-1], gap])


@pytest.mark.parametrize(
    "fit",
    [
        es.fit_normal,
        lambda x: es.fit_gamma([x, Y], axis=1),
        lambda x: es.fit_logistic(x, LABELS),
        lambda x: es.fit_multivariate_normal(np.column_stack([x, Y])),
    ],
)
def test_fits_are_compared_by_value(fit):
    assert pickle.loads(pickle.dumps(fit(X))) == fit(X)
    assert fit(X) != fit([4, *X[1:]])


@pytest.mark.parametrize(
    "run",
    [
        lambda n: es.bootstrap(X, np.mean, rng=1, n_resamples=n),
        lambda n: es.auc_interval(LABELS, X, rng=1, n_resamples=n),
        lambda n: es.fit_scaling_law(X, Y, X, rng=1, n_resamples=n),
        lambda n: es.simulate(np.random.Generator.random, rng=1, n_replicates=n),
    ],
)
def test_a_run_too_long_to_keep_is_refused(run):
    with pytest.raises(ValueError, match=r"n_re\w+ must be at most 100,000,000"):
        run(10**8 + 1)


def test_a_lambda_runs_on_a_process_pool():
    pytest.importorskip("cloudpickle")

    def run(workers):
        return es.bootstrap(X, lambda x: x.std(), rng=1, n_resamples=50, workers=workers)

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert run(pool.map) == run(1)


def test_a_function_that_cannot_be_sent_is_refused(monkeypatch):
    lock = threading.Lock()
    with pytest.raises(ValueError, match="workers cannot send"):
        es.bootstrap(X, lambda x: x.std() + lock.locked(), rng=1, workers=pickling_map)
    monkeypatch.setitem(sys.modules, "cloudpickle", None)
    with pytest.raises(ValueError, match=r"workers cannot send.*cloudpickle"):
        es.bootstrap(X, lambda x: x.std(), rng=1, workers=pickling_map)
    assert es.bootstrap(X, np.mean, rng=1, workers=pickling_map) == es.bootstrap(X, np.mean, rng=1)


@pytest.mark.parametrize("container", [np.array, pd.DataFrame, pl.DataFrame])
def test_a_table_is_resampled_by_rows(container):
    table = np.column_stack([X, Y])
    found = es.bootstrap(container(table), correlation, rng=1, n_resamples=50)
    rows = es.resample_positions(len(table), rng=1, n_resamples=50)
    assert found.distribution == pytest.approx([correlation(table[some]) for some in rows])


@pytest.mark.parametrize("table", [[X, Y], np.array([X, Y]), np.eye(3), [[1, 2], [3, 5], [4, 4]]])
def test_a_table_that_may_be_several_samples_is_refused(table):
    with pytest.raises(ValueError, match="pass paired columns as a tuple"):
        es.bootstrap(table, correlation, rng=1)


def test_the_model_of_ix_deals_from_two_folds_to_one_for_each_label():
    assert es.ix.deal_folds([0, 0, 1, 1], 2) == [[0, 2], [1, 3]]
    assert es.ix.deal_folds([0, 0, 1, 1], 4) == [[0, 2], [1, 3], [], []]
    for k in 1, 5:
        with pytest.raises(ValueError, match=r"^k "):
            es.ix.deal_folds([0, 0, 1, 1], k)


N, D = np.repeat([1e7, 1e8, 1e9, 1e10], 4), np.tile([1e9, 1e10, 1e11, 1e12], 4)
LAW, SHARES = es.ScalingLaw.published("hoffmann"), np.divide(X, 10)
FOLDS, MEMORY = es.kfold(16, 4, rng=0), {"old_weights": [0], "information": 1, "strength": 1}
PAIRED = [
    (es.paired_test, X, Y),
    (es.wald_interval, X, Y),
    (es.proportion_interval, LABELS, Y),
    (es.variance_ratio, X, Y),
    (es.auc, LABELS, X),
    (partial(es.auc_interval, rng=1, n_resamples=20), LABELS, X),
    (lambda a, b: es.auc_interval(a, X, groups=b, rng=1, n_resamples=20), LABELS, range(16)),
    (lambda *x: es.bootstrap(x, np.dot, paired=True, rng=1, n_resamples=20), X, Y),
    (es.accuracy, X, Y),
    (es.rmse, X, Y),
    (es.log_loss, LABELS, SHARES),
    (lambda a, b: es.fit_logistic(a, b).named, X, LABELS),
    (lambda a, b: es.nearest_neighbours(a, b)(Y).tolist(), X, LABELS),
    (partial(es.cross_validate, es.mean_predictor, folds=FOLDS, score=es.rmse), X, Y),
    (lambda a, b: es.delta_method(a, np.log, standard_error=b), X, SHARES),
    (partial(es.shrinkage_risk, factor=0.5), X, Y),
    (lambda a, b: es.log_likelihood(X, "normal", mean=a, variance=b).tolist(), X, Y),
    (es.relative_error, X, Y),
    (partial(es.ewc_penalty, information=1, strength=1), X, Y),
    (lambda a, b: es.fit_ewc(a, b, **MEMORY).tolist(), X, Y),
    (lambda a, b: es.kfac_factors(a, [1], input_weights=b)[1].tolist(), X, Y),
    (lambda a, b: LAW.predict(a, b).tolist(), N, D),
    (partial(LAW.plan, noise_sd=1), N, D),
    (lambda a, b: es.fit_scaling_law(a, D, b, method="least_squares"), N, LAW.predict(N, D)),
]


@pytest.mark.parametrize(("call", "first", "second"), PAIRED)
def test_paired_columns_must_agree_on_their_labels(call, first, second):
    backwards = range(15, -1, -1)
    expected = call(first, second)
    assert call(pd.Series(first, backwards), pd.Series(second, backwards)) == expected
    assert call(first, pd.Series(second, backwards)) == expected
    with pytest.raises(ValueError, match=r"differ in index: use .*align.*to_numpy"):
        call(pd.Series(first), pd.Series(second, backwards))


def test_gaps_in_different_places_do_not_shift_the_pairs():
    sleep = pd.DataFrame(es.data.sleep().columns).pivot(index="patient", columns="drug")["extra"]
    a, b = sleep[1].drop(2), sleep[2].drop(9)
    with pytest.raises(ValueError, match="differ in index"):
        es.paired_test(a, b)
    both = sleep.drop([2, 9])
    expected = stats.ttest_rel(both[1], both[2]).pvalue
    assert es.paired_test(*a.align(b, join="inner")).pvalue == pytest.approx(expected)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    "use",
    [
        lambda known, new: es.fit_logistic(known, LABELS).predict(new),
        lambda known, new: es.nearest_neighbours(known, LABELS)(new),
        lambda known, new: es.welch_test(known, new, axis=0).statistic,
        lambda known, new: es.relative_error(new, known),
    ],
)
def test_named_columns_are_matched_by_name(frame, use):
    table = frame({"a": X, "b": Y})
    assert use(table, table[["b", "a"]]) == pytest.approx(use(table, table.to_numpy()))


GRADES, SCORES = ["low"] * 6 + ["high"] * 6, [1, 2, 4, 1, 2, 4, 3, 5, 6, 3, 5, 6]


@pytest.mark.parametrize(
    "labels",
    [
        pd.Categorical(GRADES, ["low", "unused", "high"], ordered=True),
        pd.Series(pd.Categorical(GRADES, ["low", "high"], ordered=True), range(12, 0, -1)),
        pl.Series(GRADES, dtype=pl.Enum(["low", "high"])),
    ],
)
def test_a_declared_order_decides_which_class_is_positive(labels):
    ones, folds = np.equal(GRADES, "high"), es.stratified_kfold(GRADES, 3, rng=0)
    assert es.auc(labels, SCORES) == pytest.approx(8 / 9)
    assert repr(es.fit_logistic(SCORES, labels)).endswith("log-odds that y is high, not low")
    for call in [
        lambda y: es.auc_interval(y, SCORES, rng=1, n_resamples=20),
        lambda y: es.log_loss(y, np.divide(SCORES, 7)),
        lambda y: es.fit_logistic(SCORES, y).named,
        lambda y: es.bootstrap((y, SCORES), es.auc, paired=True, rng=1, n_resamples=20),
        lambda y: es.cross_validate(lambda *_: np.copy, SCORES, y, folds=folds, score=es.auc),
    ]:
        assert call(labels) == call(ones)


@pytest.mark.parametrize("category", [pd.Categorical, partial(pl.Series, dtype=pl.Categorical)])
def test_an_unordered_category_is_sorted(category):
    assert es.auc(category(GRADES), SCORES) == pytest.approx(1 / 9)


@pytest.mark.parametrize(
    "job",
    [
        "es.bootstrap(x, np.mean, rng=1)",
        "es.auc_interval(x % 2, x, rng=1)",
        "es.bootstrap(x[:9], lambda v: time.sleep(1) or v[0], rng=1, workers=2)",
    ],
)
def test_ctrl_c_ends_a_long_job(job):
    script = f"""if True:
        import signal, threading, time, numpy as np, estimand as es
        x, main = np.arange(3e6), threading.get_ident()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(2.5, signal.pthread_kill, (main, signal.SIGINT)).start()
        {job}
    """
    # Left to finish its chunks, each job would run for minutes.
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=30)
    assert b"KeyboardInterrupt" in run.stderr


def test_tables_are_paired_by_label_along_either_axis():
    first = pd.DataFrame({"a": X, "b": Y, "c": SHARES})
    second = first**2 + 1
    shuffled = second[["c", "a", "b"]]
    for test, axis in (es.paired_test, 1), (es.paired_test, 0), (es.welch_test, -2):
        assert test(first, shuffled, axis=axis) == test(first, second, axis=axis)
    with pytest.raises(ValueError, match="differ in index"):
        es.welch_test(first.T, shuffled.T, axis=1)
    assert es.auc(pd.Series(LABELS), first.T, axis=1)[0] == es.auc(LABELS, X)


def test_weights_are_matched_to_columns_by_name():
    table, old = pd.DataFrame({"a": X, "b": Y}), pd.Series({"b": -1, "a": 2})
    found = es.fit_ewc(table, table @ old, old_weights=old, information=1, strength=1)
    assert found == pytest.approx([-1, 2])
    with pytest.raises(ValueError, match="differ in index"):
        es.ewc_penalty(old, old, information=pd.Series({"a": 1, "b": 2}), strength=1)
    weights = table[:2] / 10
    found = es.softmax_information(table, weights[["b", "a"]])
    assert found == pytest.approx(es.softmax_information(table.to_numpy(), weights.to_numpy()))


def test_ordered_ratings_are_numbers_only_if_the_two_orders_agree():
    rising, falling = (pd.Categorical(SCORES, range(7)[::s], ordered=True) for s in (1, -1))
    assert es.bootstrap(rising, lambda x: x.mean(), rng=1, n_resamples=20).estimate == 3.5
    with pytest.raises(ValueError, match="scores is a category out of numeric order"):
        es.auc(GRADES, falling)


def test_columns_that_nobody_named_go_by_position():
    frame, weights = pd.DataFrame({"b": [1.0, 2, 4], "a": [0.0, 1, 5]}), np.array([[1, 0], [0, 2]])
    found = es.softmax_information(frame, pd.DataFrame(weights))
    assert found == pytest.approx(es.softmax_information(frame.to_numpy(), weights))
    assert es.variance_ratio(frame[["a"]], frame[["b"]]).estimate == pytest.approx([3])
