"""Every refusal, in one table: the call, and the whole of what it must say."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import KFold
from sklearn.svm import SVC

import estimand as es

TWO, THREE, SIX = [1, 2], [1, 2, 3], [1, 2, 3] * 2
X, Y, LABELS = [1.0, 2.0, 4.0, 8.0], [2.0, 5.0, 3.0, 7.0], [0, 1, 1, 0]
SHARES, TABLE = [0.1, 0.4, 0.5, 0.8], np.column_stack([X, Y])
FRAME = pd.DataFrame({"a": X, "b": Y})
FLAT, WIDE, TEN = [[0.5] * 4, SHARES], [0, 1e200], [0, 1] * 5
LAW, LAWS = es.ScalingLaw.published("hoffmann"), es.ScalingLaw(*[THREE] * 5)
RUNS = {"parameters": np.repeat([1e7, 1e8, 1e9], 3), "tokens": np.tile([1e9, 1e10, 1e11], 3)}
LOSS, HALVES = LAW.predict(**RUNS), [([0, 1], [2, 3]), ([2, 3], [0, 1])]
FORWARD = [(range(end), [end]) for end in (1, 2, 3)]
MEMORY = {"old_weights": TWO, "information": 1, "strength": 1}
ascend = partial(es.gradient_ascent, step_size=1, steps=2)
boot = partial(es.bootstrap, rng=0, n_resamples=20)
scaling = partial(es.fit_scaling_law, **RUNS, loss=LOSS, method="least_squares")
validate = partial(es.cross_validate, fit=es.mean_predictor, X=X, y=X, folds=HALVES, score=es.rmse)
nested = partial(es.nested_cross_validate, X=X, y=X, folds=HALVES, score=es.rmse)
ewc = partial(es.fit_ewc, old_weights=[0], information=1, strength=0)

REFUSALS = [
    (lambda: es.mcnemar_test(SHARES, LABELS), "x has 4 values that are not 0 or 1 …paired_test…"),
    (lambda: es.mcnemar_test(LABELS, TEN), "lengths must match, but x has 4, y has 10"),
    (lambda: es.two_proportion_test(1, 2, 4, 3), "successes2 is not a count from 0 to trials"),
    (lambda: es.credible_interval(1, 2, prior=THREE), "prior must be the two numbers …"),
    (lambda: es.james_stein(TWO), "x needs at least 3 value(s), but has 2"),
    (lambda: es.james_stein([0, 0, 0]), "x is all zeros, which leaves the factor undefined"),
    (lambda: es.t_interval(X, groups=LABELS), "groups needs at least 3 different labels…has 2…"),
    (lambda: es.t_interval(X, groups=THREE), "groups has 3 labels, but x is (4,)"),
    (lambda: es.t_interval(X, groups=3), "groups must be a non-empty column, not shape ()"),
    (
        lambda: es.t_interval(pd.Series(X), groups=pd.Series(X)[::-1]),
        "x and groups differ in index…",
    ),
    (
        lambda: es.t_interval([0.1, 0.5, 0.2, 0.4, 0.3, 0.3], groups=sorted(SIX)),
        "the mean is the same in every group, which leaves no spread",
    ),
    (
        lambda: boot((X, Y), np.subtract, paired=False, groups=X),
        "groups needs the rows to belong together: …paired=True",
    ),
    (lambda: es.compare_runs(X, Y), "x and y need a row for each of 2 or more seeds…welch_test)"),
    (lambda: es.compare_runs([X], [X, Y]), "x and y need …not (1, 4) and (2, 4)…"),
    (lambda: es.compare_runs(TABLE, TABLE.T), "x and y need …the same items…"),
    (lambda: es.compare_runs([X, X], [X, X]), "x and y vary with neither seed nor item"),
    (lambda: es.compare_folds(X, Y, k=3), "x has 4 scores, …not whole repeats of k = 3 folds"),
    (lambda: es.compare_folds(X, TABLE, k=2), "x and y must share folds, but are (4,) and (4, 2)"),
    (
        lambda: es.compare_folds(pd.Series(X), pd.Series(Y)[::-1], k=2),
        "x and y differ in index: …to pair by position",
    ),
    (
        lambda: es.fit_beta_moments([0.5, 1.5]),
        "x has 1 value that is not strictly between 0 and 1…",
    ),
    (lambda: es.sample_size(0, sd=1), "effect is too small to detect: give the least that matters"),
    (lambda: es.sample_size(1, sd=1, power=0.05), "power must be above alpha…"),
    (lambda: es.power(1, 1, sd=1), "n is below 2"),
    (lambda: es.quantile_interval(X, 0.99), "x needs at least 368 values…but has 4: collect more…"),
    (lambda: es.series_interval(X), "x needs at least 20 value(s), but has 4"),
    (lambda: es.series_interval([0.1] * 20), "x is constant, which leaves no spread"),
    (lambda: es.group_kfold(LABELS, 3, rng=0), "k must be at most the number of groups, 2, not 3"),
    (lambda: es.forward_folds(5, 3, gap=2), "n must be at least k + 1 + gap = 6, not 5"),
    (lambda: nested(es.mean_predictor), "candidates must be a list or a dict"),
    (
        lambda: nested([es.mean_predictor], inner_folds=3),
        "inner_folds must be a function, such as lambda y: es.kfold(len(y), 3, rng=1), not 3",
    ),
    (lambda: validate(score=get_scorer("accuracy")), "score must be a metric, not a scorer"),
    (
        lambda: validate(fit=SVC(), X=TABLE, y=LABELS, score=es.auc),
        "fold 0 has no valid score: fit has no predict_proba for auc",
    ),
    (
        lambda: scaling(loss=[LOSS, LOSS], axis=1, method="huber").allocation_error(1e20),
        "errors need rng, and one set of runs at a time",
    ),
    (
        lambda: es.t_interval(FLAT, axis=1),
        "x has 1 sample that is constant, which leaves no spread to estimate; the first is at "
        "position 0",
    ),
    (lambda: es.fit_gamma([0.5] * 4), "x is constant, so has no spread"),
    (
        lambda: es.fit_beta(FLAT, axis=1),
        "x has 1 sample that is constant, so has no spread; the first is at position 0",
    ),
    (
        lambda: es.welch_test(FLAT, FLAT, axis=1),
        "each of x and y has 1 sample that is constant, so t is undefined; the first is at "
        "position 0",
    ),
    (
        lambda: es.paired_test(FLAT, np.ones((2, 4)), axis=1),
        "x - y has 1 sample that is constant up to rounding, so t is undefined; the first is at"
        " position 0",
    ),
    (
        lambda: es.fit_multivariate_normal(np.transpose(FLAT)),
        "x has 1 column that is constant; the first is at position 0",
    ),
    (
        lambda: es.fit_logistic([1] * 4, LABELS),
        "X has 1 column that is constant; the first is at position 0",
    ),
    (
        lambda: es.fit_multivariate_normal(np.transpose([X, X])),
        "x has 1 column that is collinear with earlier ones or constant, up to rounding; the "
        "first is at position 1",
    ),
    (
        lambda: es.fit_bernoulli([2, 1]),
        "x has 1 value that is neither 0 nor 1; the first is at position 0",
    ),
    (
        lambda: es.fit_poisson([0.5, 0]),
        "x has 1 value that is not whole (0.5; if that is a count, round it); the first is at "
        "position 0",
    ),
    (
        lambda: es.fit_exponential([-1, 0]),
        "x has 1 value that is negative; the first is at position 0",
    ),
    (
        lambda: es.fit_gamma([0, 1]),
        "x has 1 value that is not positive; the first is at position 0",
    ),
    (
        lambda: es.fit_beta([0, 1]),
        "x has 2 values that are not strictly between 0 and 1; the first is at position 0",
    ),
    (lambda: es.fit_exponential([0]), "x is all zero, so the rate has no finite estimate"),
    (
        lambda: es.fit_poisson([1, 1], errors="sandwich"),
        "x is too uniform for sandwich errors, which would be 0",
    ),
    (lambda: es.score([1], "bernoulli", p=1), "p is on the edge of its range, which has no score"),
    (lambda: es.fisher_information("gamma"), "the gamma model needs ['shape', 'rate'], not []"),
    (
        lambda: es.fisher_information("poisson", a=1, b=1),
        "the poisson model needs ['rate'], not ['a', 'b']",
    ),
    (lambda: es.proportion_interval(3, 2), "successes is not a count from 0 to trials"),
    (lambda: es.null_distribution(34, 33), "n1 and n2 have too many orderings for 64 bits"),
    (
        lambda: es.delta_method(1, np.exp),
        "estimate must be a Fit, or come with standard_error, but not both",
    ),
    (
        lambda: es.delta_method(0, np.cos, standard_error=1),
        "estimate is without error, or where function is flat or not smooth",
    ),
    (
        lambda: es.delta_method(0, np.log, standard_error=1),
        "function(estimate) is missing or infinite",
    ),
    (lambda: es.sandwich(X, 0), "curvature is singular"),
    (
        lambda: es.fit_logistic(X, [0, 0, 1, 1]),
        "X separates the classes of y, wholly or but for ties, so there is no finite estimate",
    ),
    (lambda: es.rao_blackwell(lambda x: np.nan, 2), "estimator(x) is missing or infinite"),
    (lambda: es.hurst_exponent(np.ones(32)), "steps is constant, so has no exponent"),
    (lambda: ascend(np.cos, []), "start is empty"),
    (lambda: ascend(np.cos, 2, bounds=(0, 1)), "start must lie within bounds"),
    (
        lambda: ascend(np.ones_like, [0, 0], information=lambda _: [[1, np.nan], [np.nan, 1]]),
        "start has no finite direction",
    ),
    (
        lambda: es.fit_ewc(np.ones((4, 2)), Y, **MEMORY | {"strength": 0}),
        "X has collinear columns, whose weights the penalty does not settle",
    ),
    (
        lambda: es.kfac_factors([1], [1], input_weights=[-1]),
        "input_weights has 1 value that is negative; the first is at position 0",
    ),
    (lambda: es.kfac_factors([1], [1], input_weights=[0]), "input_weights is all zero"),
    (lambda: es.relative_error([1], [0]), "exact is empty or all zero"),
    (lambda: es.normal_quadrature(1, nodes=201), "nodes must be at most 200, not 201"),
    (
        lambda: es.ScalingLaw(*[X] * 5).plan(**RUNS, noise_sd=1),
        "a plan needs one law, but the constants are arrays",
    ),
    (lambda: LAW.plan(X, X, noise_sd=1), "parameters needs at least 6 value(s), but has 4"),
    (
        lambda: LAW.plan(X * 2, [1, 2] * 4, noise_sd=1),
        "tokens needs at least 3 distinct values to fix an exponent",
    ),
    (
        lambda: LAW.plan([1, 2] * 4, X * 2, noise_sd=1),
        "parameters needs at least 3 distinct values to fix an exponent",
    ),
    (lambda: nested([]), "candidates must hold at least one fitting function"),
    (lambda: nested([es.mean_predictor], score=max), "higher_is_better must be True or False"),
    (
        lambda: es.accuracy(LABELS, SHARES),
        "predicted must hold labels like those of y, not fractions such as [0.1]: turn scores "
        "into labels first",
    ),
    (
        lambda: es.simulate(
            lambda rng, size: np.ones((size, size)), n_replicates=3, chunk_size=2, rng=0
        ),
        "experiment must return the same names and shapes every time",
    ),
    (lambda: es.Simulation({"a": [1]}), "values['a'] needs at least 2 replicates, not (1,)"),
    (lambda: es.variance_ratio([1] * 4, X), "top or bottom is constant"),
    (lambda: es.variance_ratio(X, [1] * 4), "top or bottom is constant"),
    (
        lambda: es.simulate(lambda rng, size: np.nan, n_replicates=2, rng=0),
        "experiment(rng, size) is missing or infinite",
    ),
    (
        lambda: es.ix.mann_whitney_test([1], [1]),
        "all values of x and y are tied, so U has no variance",
    ),
    (
        lambda: es.ix.fixed_points([[1, 1]]),
        "permutations has 1 row that is not a permutation of 0 to 1; the first is at position 0",
    ),
    (
        lambda: es.wald_interval(TWO, 1).covers(THREE),
        "shapes must match, but truth has (3,), low has (2,)",
    ),
    (
        lambda: es.wald_interval(TWO, THREE),
        "shapes must match, but estimate has (2,), standard_error has (3,)",
    ),
    (
        lambda: es.wald_interval(1, TWO, df=THREE),
        "shapes must match, but estimate has (), standard_error has (2,), df has (3,)",
    ),
    (
        lambda: es.delta_method(THREE, np.exp, standard_error=TWO),
        "shapes must match, but estimate has (3,), standard_error has (2,)",
    ),
    (
        lambda: es.proportion_interval(TWO, THREE),
        "shapes must match, but successes has (2,), trials has (3,)",
    ),
    (
        lambda: es.log_likelihood([X, X], "poisson", axis=1, rate=THREE),
        "shapes must match, but x has (2,), rate has (3,)",
    ),
    (
        lambda: es.cramer_rao_bound("poisson", n=TWO, rate=THREE),
        "shapes must match, but n has (2,), rate has (3,)",
    ),
    (
        lambda: es.fisher_information("gamma", shape=TWO, rate=THREE),
        "shapes must match, but shape has (2,), rate has (3,)",
    ),
    (
        lambda: es.shrinkage_risk(TWO, THREE, factor="oracle"),
        "shapes must match, but truth has (2,), standard_error has (3,), factor has ()",
    ),
    (
        lambda: es.shrinkage_risk(1, TWO, factor=THREE),
        "shapes must match, but truth has (), standard_error has (2,), factor has (3,)",
    ),
    (
        lambda: LAWS.predict(TWO, 1),
        "shapes must match, but parameters has (2,), tokens has (), E has (3,)",
    ),
    (lambda: LAWS.allocate(TWO), "shapes must match, but compute has (2,), E has (3,)"),
    (lambda: es.paired_test(TWO, THREE), "lengths must match, but x has 2, y has 3"),
    (
        lambda: boot((TWO, THREE), np.dot, paired=True),
        "lengths must match, but x[0] has 2, x[1] has 3",
    ),
    (lambda: es.fit_logistic(THREE, TWO), "lengths must match, but X has 3, y has 2"),
    (lambda: es.majority_rule(TWO, THREE), "lengths must match, but X has 2, y has 3"),
    (lambda: es.mean_predictor(TWO, X), "lengths must match, but X has 2, y has 4"),
    (lambda: es.nearest_neighbours(THREE, X), "lengths must match, but X has 3, y has 4"),
    (lambda: es.fit_ewc(X, TWO, **MEMORY), "X must have 2 column(s), not 1"),
    (lambda: es.auc(TWO, THREE), "lengths must match, but labels has 2, scores has 3"),
    (lambda: es.log_loss(TWO, [1]), "lengths must match, but labels has 2, probabilities has 1"),
    (lambda: es.accuracy(TWO, THREE), "lengths must match, but y has 2, predicted has 3"),
    (lambda: es.rmse(THREE, TWO), "lengths must match, but y has 3, predicted has 2"),
    (
        lambda: es.ewc_penalty(THREE, **MEMORY),
        "lengths must match, but weights has 3, old_weights has 2",
    ),
    (
        lambda: es.kfac_factors(TWO, TWO, input_weights=THREE),
        "lengths must match, but inputs has 2, input_weights has 3",
    ),
    (lambda: LAW.plan(SIX, THREE, noise_sd=1), "tokens needs at least 6 value(s), but has 3"),
    (lambda: es.welch_test([X], [X, X], axis=1), "x has (1,) samples, but y (2,)"),
    (lambda: boot([1], np.ptp), "x needs 2 rows or more, not shape (1,)"),
    (lambda: es.paired_test(TWO, [1]), "y needs at least 2 value(s), but has 1"),
    (lambda: es.adjust_pvalues([], method="bh"), "p needs at least 1 value(s), but has 0"),
    (lambda: es.variance([], ddof=-1), "x needs at least 1 value(s), but has 0"),
    (lambda: es.hurst_exponent(X), "steps needs at least 16 value(s), but has 4"),
    (lambda: es.rescaled_ranges(X), "steps needs at least 8 value(s), but has 4"),
    (lambda: es.LinearTask(X, noise_sd=TWO), "noise_sd must be one number, not (2,)"),
    (
        lambda: boot(np.eye(2), np.ptp),
        "x has shape (2, 2): pass paired columns as a tuple, or (x,) to resample the rows of a "
        "table",
    ),
    (lambda: boot(([1],), np.ptp), "x[0] needs 2 rows or more, not shape (1,)"),
    (lambda: boot(([[], []],), np.ptp), "x[0] needs 2 rows or more, not shape (2, 0)"),
    (lambda: boot((np.array(1),), np.ptp), "x[0] needs 2 rows or more, not shape ()"),
    (lambda: boot(([1j, 2j],), np.ptp), "x[0] must hold real numbers, not complex128"),
    (lambda: boot(([[1], TWO],), np.ptp), "x[0] has rows of different lengths"),
    (lambda: boot((X, X), np.mean, paired=True), "statistic takes one sample, but x has several"),
    (lambda: boot(X, lambda x: 1j), "statistic must return real numbers, none masked, not 1j"),
    (lambda: validate(y=1), "y has shape (), but X (4,)"),
    (lambda: validate(X=TWO), "y has shape (4,), but X (2,)"),
    (
        lambda: validate(folds=3),
        "folds must be (train, test) pairs, as from es.kfold or a splitter's .split(X, y), not 3",
    ),
    (lambda: validate(folds=HALVES[:1]), "folds must number at least 2, not 1"),
    (
        lambda: validate(folds=[*HALVES, ([0], [4])]),
        "folds: fold 2 needs train and test positions in 0 to 3",
    ),
    (
        lambda: validate(folds=[([-1], [0]), *HALVES]),
        "folds: fold 0 needs train and test positions in 0 to 3",
    ),
    (lambda: validate(folds=[*HALVES, ([0], [0])]), "folds: fold 2 tests on a row it trains on"),
    (
        lambda: nested([es.mean_predictor]),
        "fold 0 trains on too few of the other folds, as with two folds:"
        " pass inner_folds, a function of y_train",
    ),
    (
        lambda: validate(score=np.add),
        "fold 0 has no valid score: score must be one number, not (2,)",
    ),
    (
        lambda: validate(fit=lambda *_: lambda _: X),
        "fold 0 has no valid score: fit must predict for each row",
    ),
    (
        lambda: nested({"a": lambda *_: lambda _: X}, folds=es.kfold(4, 4, rng=0)),
        "fold 0, candidate 'a', inner fold 0 has no valid score: fit must predict for each row",
    ),
    (
        lambda: es.majority_rule_spread(4, 3),
        "k must divide n into equal folds, but n is 4 and k is 3",
    ),
    (lambda: es.kfold(2, 3, rng=0), "k must be at most 2, not 3"),
    (lambda: es.nearest_neighbours(X, X, k=5), "k must be at most 4, not 5"),
    (lambda: es.ix.deal_folds(X, 1), "k is 1, which leaves no rows to train on"),
    (lambda: es.nearest_neighbours(X, X)([TWO]), "X must have 1 column(s), not 2"),
    (lambda: es.nearest_neighbours(X, X)(np.nan), "X is missing or infinite"),
    (lambda: es.fit_logistic(X, LABELS).predict([TWO]), "X must have 1 column(s), not 2"),
    (
        lambda: es.Simulation([X, X]).bias(TWO),
        "shapes must match, but truth has (2,), replicate has (4,)",
    ),
    (lambda: es.Simulation({"a": X}).mean, "choose an entry first, such as run['a']"),
    (lambda: es.variance_ratio(TWO, THREE), "top and bottom must be paired, and so have one shape"),
    (
        lambda: es.simulate(lambda *_: {"a": X}, n_replicates=2, rng=0),
        "experiment(rng, size)['a'] must have size = 1 rows, not (4,)",
    ),
    (lambda: es.data.nile()[[100]], "key must name a column, or pick among 100 rows"),
    (lambda: es.data.nile()["a"], "column must be one of ['year', 'volume'], not 'a'"),
    (lambda: es.mann_whitney_test([X], [X], axis=1), "axis needs method='asymptotic'"),
    (
        lambda: es.fit_multivariate_normal(np.eye(2)),
        "x needs more rows than columns, but has 2 and 2",
    ),
    (lambda: es.fit_multivariate_normal(X), "x must be a table with rows and columns, not (4,)"),
    (
        lambda: es.fit_multivariate_normal([[0], [1]], ddof=2),
        "ddof must be less than the 2 rows of x, not 2",
    ),
    (lambda: es.rao_blackwell(np.mean, 2), "estimator must give one value per row of x"),
    (lambda: es.kl_divergence(abs, abs, support=(1, 1)), "support must be (low, high)"),
    (
        lambda: es.kl_divergence(np.log, abs),
        "truth must give a log-density, never NaN, at each point of support",
    ),
    (
        lambda: es.kl_divergence(abs, np.sum),
        "model must give a log-density, never NaN, at each point of support",
    ),
    (
        lambda: es.kl_divergence(np.zeros_like, np.zeros_like, support=(0, 1.000002)),
        "truth has a total probability of 1.000002: it must be a log-density; if it is a narrow"
        " peak, say where with support",
    ),
    (
        lambda: es.kl_divergence(np.zeros_like, lambda x: 0 * x + 2e-06, support=(0, 1)),
        "model has a total probability of 1.000002: give a log-density",
    ),
    (
        lambda: es.delta_method(TWO, np.sum, standard_error=1),
        "function must give one value per estimate",
    ),
    (lambda: es.sandwich(X, TWO), "curvature must have shape (1, 1), not (1, 2)"),
    (lambda: es.sandwich([], 1), "scores must be a table, but has shape (0,)"),
    (lambda: es.log_loss([2], [1]), "labels must be of two classes"),
    (
        lambda: es.fit_poisson([TWO, [1, 1]], axis=1, errors="sandwich"),
        "x has 1 sample that is too uniform for sandwich errors, which would be 0; the first is"
        " at position 1",
    ),
    (lambda: ascend(np.cos, 0).steps_to(TWO, tolerance=1), "target must have shape (), not (2,)"),
    (
        lambda: ascend(np.cos, TWO, information=lambda _: THREE),
        "information gave shape (3,), not (2, 2)",
    ),
    (lambda: ascend(np.cos, 1, bounds=THREE), "bounds must be (low, high)"),
    (lambda: ascend(np.sum, TWO), "gradient gave shape (), not (2,)"),
    (
        lambda: es.ewc_penalty(TWO, **MEMORY | {"information": THREE}),
        "information must be a number, 2 numbers or 2 × 2 of them",
    ),
    (lambda: es.ewc_penalty(TWO, **MEMORY | {"information": -1}), "information is negative"),
    (lambda: es.fit_ewc(X, X, **MEMORY), "X must have 2 column(s), not 1"),
    (lambda: es.kfac_factors(X, [TWO]), "weights must have 1 column(s), not 2"),
    (
        lambda: es.nearest_kronecker(np.eye(3), blocks=2),
        "matrix of shape (3, 3) has no 2 × 2 square blocks",
    ),
    (lambda: es.relative_error(TWO, THREE), "approximation must have the shape (3,)"),
    (lambda: LAW.plan(SIX, SIX, noise_sd=1), "parameters and tokens cannot determine the law"),
    (lambda: es.record(0, packages="no-such"), "packages names 'no-such', which is not installed"),
    (lambda: es.variance(v for v in X), "x must be a sequence, not …: pass list(x)"),
    (lambda: es.t_interval({1, 2}), "x must be a sequence, not {1, 2}: pass list(x)"),
    (lambda: es.variance([[1, 2], [3]]), "x has rows of different lengths"),
    (
        lambda: es.variance([1, "2"]),
        "x has 1 value that is not a real number; the first is at position 1",
    ),
    (lambda: es.variance([1j, 2j]), "x must hold real numbers, not complex128"),
    (
        lambda: es.variance([1, -(10**400)]),
        "x has 1 value that is beyond 1e+305 (change the units); the first is at position 1",
    ),
    (
        lambda: es.variance([1, 2e305]),
        "x has 1 value that is beyond 1e+305 (change the units); the first is at position 1",
    ),
    (
        lambda: es.variance([[1, 2], [np.nan, 4]], axis=0),
        "x has 1 value that is missing or infinite; the first is at position (1, 0): drop or fill…",
    ),
    (
        lambda: es.variance([np.ma.masked_equal(TWO, 2)] * 2, axis=0),
        "x has 2 values that are missing or infinite; the first is at position (0, 1): drop…",
    ),
    (lambda: es.variance(X, axis=1), "axis 1 is out of range for x"),
    (lambda: es.variance(X, ddof=0.5), "ddof is not whole (0.5; if that is a count, round it)"),
    (
        lambda: es.t_interval(X, confidence_level=95),
        "confidence_level must be between 0 and 1, not 95",
    ),
    (
        lambda: es.t_interval(X, confidence_level=0),
        "confidence_level must be between 0 and 1, not 0",
    ),
    (
        lambda: es.t_interval(X, confidence_level=1),
        "confidence_level must be between 0 and 1, not 1",
    ),
    (lambda: es.wald_interval(1, -1), "standard_error is negative"),
    (lambda: es.wald_interval(1, 1, df=0), "df is not positive"),
    (
        lambda: es.welch_test(X, Y, alternative="both"),
        "alternative must be one of ['two-sided', 'less', 'greater'], not 'both'",
    ),
    (
        lambda: es.welch_test(
            pd.DataFrame(TABLE, columns=["a", "b"]), pd.DataFrame(TABLE, columns=["a", "c"]), axis=0
        ),
        "y must have the columns ['a', 'b'], not ['a', 'c']",
    ),
    (
        lambda: es.paired_test(pd.Series(X), pd.Series(Y, index=[1, 2, 3, 4])),
        "x and y differ in index: use x.align(y, join='inner'), or .to_numpy() to pair by position",
    ),
    (
        lambda: es.adjust_pvalues([0, 1, -0.1, 1.1], method="bh"),
        "p has 2 values that are outside [0, 1]; the first is at position 2",
    ),
    (
        lambda: es.proportion_interval(56.99999, 100),
        "successes is not whole (56.99999; if that is a count, round it)",
    ),
    (lambda: es.proportion_interval(-1, 100), "successes is below 0"),
    (lambda: es.proportion_interval(0, 0), "trials is below 1"),
    (
        lambda: es.mann_whitney_test(np.arange(5001) + 0.5, np.arange(5000), method="exact"),
        "method='exact' is past its limit: use method='auto'",
    ),
    (
        lambda: es.mann_whitney_test(np.arange(400) // 2, np.arange(400) // 2, method="exact"),
        "method='exact' is past its limit: use method='auto'",
    ),
    (
        lambda: es.ks_test(np.arange(10_001) + 0.5, np.arange(10_000), method="exact"),
        "method='exact' is past its limit: use method='auto'",
    ),
    (
        lambda: es.kfold(4, 2, rng=None),
        "rng must be a non-negative whole number or a Generator, not None",
    ),
    (
        lambda: es.kfold(4, 2, rng=True),
        "rng must be a non-negative whole number or a Generator, not True",
    ),
    (
        lambda: es.kfold(4, 2, rng=-1),
        "rng must be a non-negative whole number or a Generator, not -1",
    ),
    (
        lambda: es.kfold(10**5, 5001, rng=0),
        "k × the number of rows must be at most 500,000,000, not 500,100,000",
    ),
    (lambda: es.stratified_kfold([1, "a"], 2, rng=0), "labels mixes labels that cannot be ordered"),
    (
        lambda: es.stratified_kfold([], 2, rng=0),
        "labels must be a non-empty column, but has shape (0,)",
    ),
    (
        lambda: es.resample_positions(10_001, rng=0, n_resamples=10_000),
        "n × n_resamples must be at most 100,000,000, not 100,010,000",
    ),
    (lambda: boot(X, "mean"), "statistic must be a function, such as np.mean, not 'mean'"),
    (
        lambda: boot((X, Y), np.dot),
        "x holds 2 samples: pass paired=True if their rows belong together, or paired=False if not",
    ),
    (
        lambda: boot([0.7] * 25, np.mean),
        "statistic is the same on every resample, so the bootstrap cannot show its uncertainty",
    ),
    (lambda: boot(X, lambda x: np.nan), "statistic, on x itself, is undefined or infinite"),
    (
        lambda: boot(X, lambda x: []),
        "statistic must return the same shape every time, and not an empty one",
    ),
    (
        lambda: boot(X, np.unique),
        "statistic must return the same shape every time, and not an empty one",
    ),
    (
        lambda: boot(X, lambda x: np.ma.masked_greater(x, 0).mean()),
        "statistic must return real numbers, none masked, not masked",
    ),
    (
        lambda: boot(X, lambda x: 1 / (x.sum() == 15)),
        "statistic, over the resamples, has 18 values that are undefined or infinite; the first"
        " is at position 0. If a resample can miss a subgroup, …paired=False",
    ),
    (lambda: es.auc([1, 1], TWO), "labels must have exactly two classes, but has 1"),
    (lambda: es.auc(THREE, THREE), "labels must have exactly two classes, but has 3"),
    (
        lambda: es.auc_interval([0] * 9 + [1] * 4, range(13), rng=0),
        "labels needs each class in 5 rows for an interval, but one has 4",
    ),
    (
        lambda: es.auc_interval(TEN, range(10), groups=[*range(8), 0, 1], rng=0),
        "labels needs each class in 5 groups for an interval, but one has 4",
    ),
    (
        lambda: es.auc_interval(TEN, range(10), groups=THREE, rng=0),
        "lengths must match, but labels has 10, scores has 10, groups has 3",
    ),
    (
        lambda: es.simulate(3, n_replicates=2, rng=0),
        "experiment must be a function, such as lambda rng, size: rng.random(size), not 3",
    ),
    (
        lambda: validate(fit=LogisticRegression),
        "fold 0 has no valid score: fit is the class …: add () to make an estimator",
    ),
    (
        lambda: validate(fit="ridge"),
        "fold 0 has no valid score: fit must be a function, such as es.majority_rule, or a "
        "scikit-learn estimator, not 'ridge'",
    ),
    (
        lambda: validate(fit=lambda X, y: 1),
        "fold 0 has no valid score: what fit returns must be a function, such as a fitted "
        "model's .predict, not 1",
    ),
    (
        lambda: validate(fit=lambda X, y: lambda new: np.nan),
        "fold 0 has no valid score: the prediction is missing or infinite",
    ),
    (
        lambda: validate(score=lambda y, predicted: np.nan),
        "fold 0 has no valid score: score is missing or infinite",
    ),
    (
        lambda: validate(score="accuracy"),
        "score must be a function, such as es.accuracy, es.auc or es.rmse, not 'accuracy'",
    ),
    (lambda: validate(X=iter(())), "X must have rows, not be …: pass list(X)"),
    (
        lambda: validate(folds=KFold(2)),
        "folds must be (train, test) pairs, as from es.kfold or a splitter's .split(X, y), not "
        "KFold(…",
    ),
    (
        lambda: nested([es.mean_predictor], folds=FORWARD),
        "fold 0 has too little past to split: use fewer folds",
    ),
    (
        lambda: es.accuracy(LABELS, np.array(SHARES, dtype=object)),
        "predicted must hold labels like those of y, not fractions such as [0.1]: turn scores "
        "into labels first",
    ),
    (
        lambda: es.accuracy(LABELS, ["0", "1", "1", "0"]),
        "predicted must hold labels like those of y, not text such as ['0']: turn scores into "
        "labels first",
    ),
    (
        lambda: es.fit_logistic(pd.DataFrame({"a": X}), LABELS).predict(pd.DataFrame({"b": X})),
        "X must have the columns ['a'], not ['b']",
    ),
    (
        lambda: es.fit_normal([0.1, 0.7] * 3, errors="sandwich"),
        "x is too uniform for sandwich errors, which would be 0",
    ),
    (
        lambda: es.fit_normal(X, errors="robust"),
        "errors must be one of ['information', 'sandwich'], not 'robust'",
    ),
    (
        lambda: es.score([1], "poisson", rate=0),
        "rate is on the edge of its range, which has no score",
    ),
    (lambda: es.log_likelihood([1], "poisson", rate=-1), "rate is negative"),
    (lambda: es.log_likelihood([1], "bernoulli", p=2), "p is outside [0, 1]"),
    (lambda: es.log_likelihood([1], "normal", mean=0, variance=0), "variance is not positive"),
    (
        lambda: es.fisher_information("cauchy"),
        "model must be one of ['bernoulli', 'poisson', 'exponential', 'gamma', 'normal', "
        "'beta'], not 'cauchy'",
    ),
    (
        lambda: es.delta_method(1, 2, standard_error=1),
        "function must be a function, such as np.log, not 2",
    ),
    (
        lambda: es.delta_method(es.fit_normal(X), lambda mean, var: mean / var),
        "function must take some of ['mean', 'variance'] by name, or all of them in order",
    ),
    (lambda: es.delta_method(es.fit_normal(TABLE, axis=0), np.sqrt), "function must take some …"),
    (lambda: es.delta_method(TWO, np.divide, standard_error=1), "function must take some of …"),
    (lambda: es.welch_test([0.1 + 0.2, 0.3], [0.1 * 7, 0.7]), "each of x and y is constant, …"),
    (lambda: es.fit_gamma([0.1 + 0.2, 0.3]), "x is constant, so has no spread"),
    (lambda: es.hurst_exponent([0.1 + 0.2, 0.3] * 10), "steps is constant, so has no exponent"),
    (lambda: es.variance_ratio(TWO, [0.1 + 0.2, 0.3]), "top or bottom is constant"),
    (lambda: es.variance_ratio(FRAME, FRAME[["b", "a"]]), "top and bottom differ in order…"),
    (lambda: es.sandwich(FRAME, FRAME[["b", "a"]].cov()), "scores and curvature differ in order…"),
    (
        lambda: ewc(FRAME, X, old_weights=TWO, information=FRAME.var()[::-1]),
        "X and information differ in order: use information[X.columns]",
    ),
    (
        lambda: es.log_likelihood(FRAME, "poisson", axis=0, rate=FRAME.mean()[::-1]),
        "x and rate differ in order: use rate[x.columns]",
    ),
    (
        lambda: es.delta_method(TWO, lambda t: t / t.sum(), standard_error=0.1),
        "function mixes the entries of an array, which are replicates: pass a Fit",
    ),
    (lambda: es.t_interval([0.1 + 0.2, 0.3]), "x is constant, which leaves no spread to estimate"),
    (lambda: es.series_interval([0.1 + 0.2, 0.3] * 10), "x is constant, which leaves no spread"),
    (
        lambda: es.proportion_interval(FRAME, FRAME[["b", "a"]]),
        "successes and trials differ in order: use trials[successes.columns]",
    ),
    (
        lambda: boot((TEN, [1] * 20), lambda a, b: a.mean() - b.mean(), paired=False),
        "x has 1 sample that is constant; the first is at position 1. …two_proportion_test",
    ),
    (
        lambda: boot(pd.DataFrame(TABLE), lambda d: d[0].mean()),
        "statistic differs between a data frame…",
    ),
    (
        lambda: boot(FRAME, lambda d: d.std().mean()),
        "statistic differs …name columns, or pass arrays",
    ),
    (lambda: es.delta_method(1, np.exp, standard_error=-1), "standard_error is negative"),
    (
        lambda: es.delta_method(es.fit_poisson(X), np.exp, standard_error=1),
        "estimate must be a Fit, or come with standard_error, but not both",
    ),
    (
        lambda: es.delta_method(0, np.sign, standard_error=1),
        "estimate is without error, or where function is flat or not smooth",
    ),
    (
        lambda: es.delta_method(0, lambda t: t + abs(t), standard_error=1),
        "estimate is without error, or where function is flat or not smooth",
    ),
    (
        lambda: es.delta_method(es.fit_bernoulli([0, 0]), np.exp),
        "estimate is without error, or where function is flat or not smooth",
    ),
    (lambda: es.sandwich(np.eye(2), np.ones((2, 2))), "curvature is singular"),
    (
        lambda: es.kl_divergence(stats.norm(), stats.norm().logpdf),
        "truth must be a function, such as scipy.stats.norm(0, 1).logpdf, not …",
    ),
    (
        lambda: es.shrinkage_risk(1, 1, factor="best"),
        "factor must be one of ['oracle', 'plug_in'], not 'best'",
    ),
    (lambda: es.shrinkage_risk(1, 0, factor=1), "standard_error is not positive"),
    (
        lambda: es.binomial_probabilities(10**7 + 1, [0, 1]),
        "trials times the size of p must be at most 20,000,000, not 20,000,002",
    ),
    (
        lambda: es.hurst_exponent(np.ones(32), corrected=True),
        "steps is constant within its windows, so has no slope",
    ),
    (lambda: es.expected_rescaled_range(2**25 + 1), "size is above 33,554,432"),
    (lambda: es.normal_quadrature(3, nodes=101), "nodes ** dimensions must be at most a million"),
    (
        lambda: es.ewc_penalty(TWO, **MEMORY | {"information": [[1, 1.00001], [1.00001, 1]]}),
        "information must be symmetric and positive semi-definite",
    ),
    (
        lambda: es.LinearTask(TWO, noise_sd=1, input_covariance=[[1, 1e-5], [0, 1]]),
        "input_covariance must be symmetric and positive semi-definite",
    ),
    (lambda: ascend(3, 0), "gradient must be a function, such as lambda theta: 1 - theta, not 3"),
    (lambda: es.ScalingLaw(1, 0, 1, 1, 1), "A is not positive"),
    (
        lambda: es.ScalingLaw(TWO, THREE, 1, 1, 1),
        "shapes must match, but E has (2,), A has (3,), B has (), alpha has (), beta has ()",
    ),
    (
        lambda: scaling(method="huber"),
        "rng is needed, because a Huber fit's errors come from resampling: pass a seed, as rng=1",
    ),
    (
        lambda: scaling(tokens=20 * RUNS["parameters"]),
        "tokens rise in step with parameters, so their effects cannot be parted",
    ),
    (lambda: scaling(loss=TWO), "lengths must match, but parameters has 9, loss has 2"),
    (
        lambda: scaling(loss=np.ones(9)),
        "loss is not enough to determine the constants: it must fall with N and D, each varied "
        "apart",
    ),
    (
        lambda: scaling(loss=[LOSS, np.ones(9)], axis=1),
        "loss has 1 set that is not enough to determine the constants: it must fall with N and "
        "D, each varied apart; the first is at position 1",
    ),
    (
        lambda: scaling(loss=[LOSS, LOSS], axis=1, rng=0),
        "rng resamples one set of runs, but loss holds many",
    ),
    (
        lambda: scaling(loss=[LOSS, LOSS], axis=1, method="huber").standard_errors,
        "errors need rng, and one set of runs at a time",
    ),
    (lambda: es.variance(WIDE), "the variance is beyond the range of a float (change the units)"),
    (
        lambda: es.variance([0, 1e-200]),
        "the variance is beyond the range of a float (change the units)",
    ),
    (lambda: es.fit_normal(WIDE), "the variance is beyond the range of a float (change the units)"),
    (
        lambda: es.fit_multivariate_normal([[0], [1e200]]),
        "the variance is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.fit_exponential([1e-320]),
        "the rate of x is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.fit_gamma([1e-320, 2e-320]),
        "the rate of x is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.fit_beta([1e-300, 1.000001e-300]),
        "alpha + beta for x is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.log_likelihood([1e200], "exponential", rate=1e200),
        "the log-likelihood is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.score([1], "exponential", rate=1e-320),
        "the score is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.fisher_information("exponential", rate=1e-200),
        "the information is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.fisher_information("gamma", shape=1, rate=1e200),
        "the information is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.cramer_rao_bound("gamma", shape=1, rate=1e-200),
        "the bound is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.Fit({"a": 1}, np.array([[1e-170]]), 0, 2, "").covariance,
        "the variance is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.sandwich([0, 1e-200], 1),
        "the variance is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.Simulation(WIDE).mse(0),
        "the variance is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.variance_ratio(WIDE, TWO),
        "the variance is beyond the range of a float (change the units)",
    ),
    (lambda: boot(WIDE, np.var), "the variance is beyond the range of a float (change the units)"),
    (
        lambda: es.shrinkage_risk(1e200, 1, factor=0),
        "the risk is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.ewc_penalty([1e200], [0], information=1, strength=1),
        "the penalty on weights is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.linear_information(WIDE, noise_sd=1),
        "the information in X is beyond the range of a float (change the units)",
    ),
    (
        lambda: ewc([1e-200], [1e200]),
        "the fit to y is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.LinearTask([1], noise_sd=1e-200).information,
        "Σ over noise_sd² is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.LinearTask([1], noise_sd=1e200).mse([1]),
        "the MSE of weights is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.softmax_information([1e200], [0, 0]),
        "the information in inputs is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.kfac_factors([1e200], [0, 0]),
        "the information in inputs is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.ScalingLaw(1, 1, 1, 2, 2).predict(1e-200, 1),
        "the loss for parameters and tokens is beyond the range of a float (change the units)",
    ),
    (
        lambda: es.ScalingLaw(1, 1e300, 1, 0.1, 0.1).allocate(6),
        "the best split of compute is beyond the range of a float (change the units)",
    ),
    (
        lambda: scaling(loss=LOSS * 1e304, tokens=RUNS["tokens"] * 1e20),
        "the fitted law is beyond the range of a float (change the units)",
    ),
]


# Plain ASCII, since an escaped name changes when mutmut collects the tests a second time.
NAMES = [message[:60].encode("ascii", "ignore").decode() for _, message in REFUSALS]


@pytest.mark.parametrize(("call", "message"), REFUSALS, ids=NAMES)
def test_a_refusal_names_the_argument_and_the_cause(call, message):
    with pytest.raises(ValueError, match="^" + ".*".join(map(re.escape, message.split("…"))) + "$"):
        call()
