"""How each result prints and labels itself, from numbers chosen so that it can be done by hand."""

import numpy as np
import pytest

import estimand as es

X, Y, PAIR = [1, 2, 3], [4, 5, 7], np.array([1.0, 2.0])
GRID = np.repeat([1e7, 1e8, 1e9], 3), np.tile([1e9, 1e10, 1e11], 3)
LAW = es.ScalingLaw.published("hoffmann")


def normal(d):
    return es.MultivariateNormalFit(np.full(d, 1000.125), np.eye(d), -1.2345678, 9)


def ascent(path, diverged=False):
    return es.Ascent(np.array(path, dtype=float), diverged, "plain")


PRINTED = {
    "U = 0, p = 0.1 (two-sided, exact)": lambda: es.mann_whitney_test(X, Y),
    "D = 1, p = 0.1 (two-sided, exact)": lambda: es.ks_test(X, Y),
    "D = 1, p = 0.04979 (greater, asymptotic)": lambda: es.ks_test(
        X, Y, alternative="greater", method="asymptotic"
    ),
    "U = 12345678.5, p = 1 (a, b)": lambda: es.TwoSampleResult(12345678.5, 1, 0, "b", "a", "U"),
    "D = 0.3333, p = 1.000e-400 (a, b)": lambda: es.TwoSampleResult(
        1 / 3, 0, -400.000001 * np.log(10), "b", "a", "D"
    ),
    "2 tests of t (two-sided, paired)": lambda: es.paired_test([X, X], [Y, Y], axis=1),
    "2 tests of t (two-sided, welch)": lambda: es.welch_test([X, X], [Y, Y], axis=1),
    "U = 0, p = 0.08086 (model of IX)": lambda: es.ix.mann_whitney_test(X, Y),
    "D = 1, p = 0.03262 (model of IX)": lambda: es.ix.ks_test(X, Y),
    "D  count  probability\n1      2            1": lambda: es.null_distribution(
        1, 1, statistic="D"
    ),
    "U  count  probability\n0      1          0.5\n1      1          0.5": lambda: (
        es.null_distribution(1, 1)
    ),
    "fold correlation  1\ntrue SD           2\nRMS naive SE      3\nvariance ratio    4": lambda: (
        es.FoldSpread(1, 2, 3, 4)
    ),
    "folds                 2\nmean score          1.5\npooled score          3\n"
    "fold SD/√k (naive)  0.5\nchosen in fold 0      a": lambda: es.CrossValidation(PAIR, 3, ("a",)),
    "2 intervals at 90% (m)\n   estimate  low  high\n"
    "0         1    0     2\n1         2    1     3": lambda: es.BootstrapInterval(
        PAIR, PAIR - 1, PAIR + 1, 0.9, "m", PAIR, PAIR
    ),
    "1 intervals at 90% (m)\n   estimate     low    high\n0   1000.25  1000.1  1001.5": lambda: (
        es.BootstrapInterval(*np.array([[1000.25], [1000.1], [1001.5]]), 0.9, "m", 1, PAIR)
    ),
    "m: n = 9, log-likelihood -1.23457\n   estimate  SE       95% interval\n"
    "a   1000.25   1  [998.29, 1002.21]": lambda: es.Fit(
        {"a": 1000.25}, np.eye(1), -1.2345678, 9, "m"
    ),
    "normal, maximum likelihood: n = 3\n2 fits of mean, variance": lambda: es.fit_normal(
        [X, Y], axis=1
    ),
    "normal in 5 dimension(s): n = 9, log-likelihood -1.23457": lambda: normal(5),
    "normal in 2 dimension(s): n = 9, log-likelihood -1.23457\n       mean  covariance\n"
    "x1  1000.12           1  0\nx2  1000.12           0  1": lambda: normal(2),
    "normal in 1 dimension(s): n = 3, 2 fits": lambda: es.fit_multivariate_normal(
        np.array([X, Y])[..., None]
    ),
    "an estimator averaged given each total from 0 to 1": lambda: es.RaoBlackwell(PAIR, PAIR),
    "factor 1, bias 2, variance 3, mse 7": lambda: es.ShrinkageRisk(1, 2, 3, 7),
    "2 shrinkage risks": lambda: es.shrinkage_risk(PAIR, 1, factor=1),
    "plain ascent: at 4, 5, 7 after 1 step": lambda: ascent([X, Y]),
    "plain ascent: at 4, 5, 7, … after 2 steps": lambda: ascent([[*Y, 0]] * 3),
    "plain ascent: diverged after 0 steps": lambda: ascent([1], diverged=True),
    "linear task with 3 weight(s), noise SD 0.5": lambda: es.LinearTask(X, noise_sd=0.5),
    "3 parameters, 10 tokens (3.33 per parameter), loss 2": lambda: es.Allocation(3, 10, 2),
    "2 allocations of compute": lambda: LAW.allocate(PAIR),
    "2 scaling laws": lambda: es.ScalingLaw(*[PAIR] * 5),
    "L = 1.69 + 406.4/N^0.34 + 410.7/D^0.28": lambda: LAW,
    "L = 1.8169 + 482.01/N^0.3478 + 2085.43/D^0.3659": lambda: es.ScalingLaw.published("besiroglu"),
    "   replicates           mean\na           2    1.50 ± 0.50\n"
    "b           2  of shape (3,)": lambda: es.Simulation({"a": PAIR, "b": [X, Y]}),
    "1.00000000 ± 0.00000012": lambda: es.MonteCarlo(1, 1.2e-7),
    "1.000000000e+00 ± 1.2e-08": lambda: es.MonteCarlo(1, 1.2e-8),
    "1 ± 120000": lambda: es.MonteCarlo(1, 1.2e5),
    "1.0e+00 ± 1.2e+06": lambda: es.MonteCarlo(1, 1.2e6),
    "1.0000000000000000e+00 ± 1.2e-30": lambda: es.MonteCarlo(1, 1.2e-30),
    "1 ± inf": lambda: es.MonteCarlo(1, np.inf),
    "inf, 90% interval [inf, inf] (m)": lambda: es.Interval(np.inf, np.inf, np.inf, 0.9, "m"),
    "2 rows; each column begins:\na  abcdefghijk  abcdefghij…": lambda: es.data.Table(
        {"a": np.array(["abcdefghijk", "abcdefghijkl"])}
    ),
    "5 rows; each column begins:\na  0  1  2  3": lambda: es.data.Table({"a": np.arange(5.0)}),
    "seed          1\nspawn key  (2,)\ngenerator     G\nPython        3": lambda: es.Record(
        1, (2,), "G", True, {}, {"Python": "3"}
    ),
    # The CRC-32 of "{}".
    "seed                                 1\ngenerator                            G\n"
    "state      moved on, checksum a3a6bf43": lambda: es.Record(1, (), "G", False, {}, {}),
}


@pytest.mark.parametrize("text", PRINTED)
def test_a_result_prints_in_full(text):
    assert repr(PRINTED[text]()) == text


METHODS = {
    "planned scaling law": lambda: LAW.plan(*GRID, noise_sd=0.01),
    "wald, log scale": lambda: LAW.plan(*GRID, noise_sd=0.01).interval("B"),
    "scaling law by Huber loss": lambda: es.fit_scaling_law(*GRID, [LAW.predict(*GRID)], axis=1),
    "scaling law by least squares": lambda: es.fit_scaling_law(
        *GRID, LAW.predict(*GRID), method="least_squares"
    ),
    "logistic regression": lambda: es.fit_logistic(X, [0, 1, 0]).named,
    "gamma, moments": lambda: es.fit_gamma_moments(X),
    "poisson, sandwich errors": lambda: es.fit_poisson(X, errors="sandwich"),
    "t, log scale": lambda: es.fit_gamma(X, errors="sandwich").interval("rate"),
    "chi-square": lambda: es.fit_normal(X).interval("variance"),
    "exact": lambda: es.fit_poisson(X).interval("rate"),
    "delta": lambda: es.delta_method(1, np.exp, standard_error=1),
    "natural": lambda: es.gradient_ascent(np.cos, 0, step_size=1, steps=1, information=np.exp),
    "plain": lambda: es.gradient_ascent(np.cos, 0, step_size=1, steps=1),
}


@pytest.mark.parametrize("method", METHODS)
def test_a_result_names_its_method(method):
    assert METHODS[method]().method == method


def test_long_results_are_cut_short():
    assert len(repr(es.null_distribution(4, 4)).splitlines()) == 18
    cells = [line.split() for line in repr(es.null_distribution(1, 17)).splitlines()]
    assert [row[0] for row in cells[1:]] == [*map(str, range(6)), "...", *map(str, range(12, 18))]
    assert cells[7] == ["..."]
    assert len(repr(normal(4)).splitlines()) == 6
    whole, cut = (repr(es.MonteCarlo(np.ones(n), np.zeros(n))) for n in (30, 31))
    assert [line.count("±") for line in whole.splitlines()] == [10, 10, 10]
    assert cut == "[1 ± 0, 1 ± 0, 1 ± 0, ..., 1 ± 0, 1 ± 0, 1 ± 0]"


@pytest.mark.parametrize(
    ("estimate", "margin", "text"),
    [
        (0, 1, "0"),
        (np.pi, 0, "3.142"),
        (np.pi, 0.001, "3.14159"),
        (-12345.6, 0, "-12346"),
        (9_999_999, 0, "9999999"),
        (12_345_678, 0, "1.235e+07"),
        (0.1, 2e-17, "0.10000000000000001"),
    ],
)
def test_an_estimate_gets_as_many_digits_as_its_interval_needs(estimate, margin, text):
    interval = es.Interval(estimate, estimate - margin, estimate + margin, 0.9, "t")
    assert repr(interval).startswith(f"{text}, 90%")
