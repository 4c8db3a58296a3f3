"""Intervals and two-sample tests, beside SciPy, statsmodels and R's coin."""

import functools
import shutil
import subprocess
from collections.abc import Callable

import numpy as np
from scipy import stats
from scipy.stats import _mannwhitneyu
from statsmodels.stats import multitest, proportion, weightstats

import estimand as es
from benchmarks.case import Case, Race, SelfTimed

Prepare = Callable[[np.random.Generator, int], Race]

# Reads one sample a line, and prints the CPU seconds of one exact test.
COIN = """
suppressMessages(library(coin))
samples <- lapply(strsplit(readLines("stdin"), " "), as.numeric)
data <- data.frame(value = unlist(samples), group = factor(rep(1:2, lengths(samples))))
run <- function(rows) pvalue(wilcox_test(value ~ group, data = rows, distribution = "exact"))
invisible(run(data.frame(value = 1:4, group = factor(c(1, 2, 1, 2)))))
used <- function() sum(proc.time()[1:2])
start <- used()
calls <- 0
while (used() - start < 0.2) { run(data); calls <- calls + 1 }
cat((used() - start) / calls)
"""


@functools.cache
def _has_coin() -> bool:
    command = ["Rscript", "-e", "library(coin)"]
    return (
        bool(shutil.which("Rscript"))
        and not subprocess.run(command, capture_output=True).returncode
    )


def _coin_seconds(*samples: np.ndarray) -> float:
    text = "".join(" ".join(map(str, sample)) + "\n" for sample in samples)
    done = subprocess.run(
        ["Rscript", "-e", COIN], input=text, capture_output=True, text=True, check=True
    )
    return float(done.stdout)


def _pair(rng: np.random.Generator, n: int, other: int | None = None) -> tuple[np.ndarray, ...]:
    """Draw two samples about two standard errors apart, where a p-value is of interest."""
    return rng.normal(size=n), rng.normal(2 * np.sqrt(2 / n), size=other or n)


def variance(rng: np.random.Generator, n: int) -> Race:
    x = rng.normal(size=n)
    peers = {
        "SciPy": lambda: stats.tvar(x),
        "statsmodels": lambda: weightstats.DescrStatsW(x, ddof=1).var,
    }
    return Race(lambda: es.variance(x), peers)


def standard_error(rng: np.random.Generator, n: int) -> Race:
    x = rng.normal(size=n)
    peers = {
        "SciPy": lambda: stats.sem(x),
        "statsmodels": lambda: weightstats.DescrStatsW(x).std_mean,
    }
    return Race(lambda: es.standard_error(x), peers)


def t_interval(rng: np.random.Generator, n: int) -> Race:
    x = rng.normal(size=n)
    peers = {
        "SciPy": lambda: stats.t.interval(0.95, n - 1, x.mean(), stats.sem(x)),
        "statsmodels": lambda: weightstats.DescrStatsW(x).tconfint_mean(),
    }
    return Race(lambda: es.t_interval(x), peers)


def wald_interval(rng: np.random.Generator, n: int) -> Race:
    estimates, errors = rng.normal(size=n), rng.uniform(1, 2, n)
    peers = {"SciPy": lambda: stats.norm.interval(0.95, estimates, errors)}
    return Race(lambda: es.wald_interval(estimates, errors), peers)


def proportion_interval(method: str, their_name: str) -> Prepare:
    def prepare(rng: np.random.Generator, n: int) -> Race:
        k = rng.binomial(50, 0.3, n if n > 1 else None)
        peers = {"statsmodels": lambda: proportion.proportion_confint(k, 50, method=their_name)}
        return Race(lambda: es.proportion_interval(k, 50, method=method), peers)

    return prepare


def coverage(rng: np.random.Generator, n: int) -> Race:
    p = np.sort(rng.random(1000))

    def summed_over_counts() -> object:
        k, truth = np.arange(n + 1), p[:, None]
        low, high = proportion.proportion_confint(k, n, method="wilson")
        return (stats.binom.pmf(k, n, truth) * ((low <= truth) & (truth <= high))).sum(axis=1)

    note = "The size is the number of trials. No peer has it built in, so they sum over the counts."
    return Race(lambda: es.proportion_coverage(n, p), {"SciPy": summed_over_counts}, note)


def welch(rng: np.random.Generator, n: int) -> Race:
    x, y = _pair(rng, n)

    def statsmodels() -> object:
        means = weightstats.CompareMeans.from_data(x, y)
        return means.ttest_ind(usevar="unequal"), means.tconfint_diff(usevar="unequal")

    peers = {
        "SciPy": lambda: stats.ttest_ind(x, y, equal_var=False).confidence_interval(),
        "statsmodels": statsmodels,
    }
    return Race(lambda: es.welch_test(x, y), peers, "Each gives the p-value and the interval.")


def welch_against_scipy(rng: np.random.Generator, n: int) -> Race:
    x, y = _pair(rng, n)
    peers = {"SciPy": lambda: stats.ttest_ind(x, y, equal_var=False)}
    return Race(lambda: es.welch_test(x, y), peers, "Only ours also gives the interval.")


def paired(rng: np.random.Generator, n: int) -> Race:
    x, y = _pair(rng, n)

    def statsmodels() -> object:
        differences = weightstats.DescrStatsW(x - y)
        return differences.ttest_mean(), differences.tconfint_mean()

    peers = {
        "SciPy": lambda: stats.ttest_rel(x, y).confidence_interval(),
        "statsmodels": statsmodels,
    }
    return Race(lambda: es.paired_test(x, y), peers)


def adjust(rng: np.random.Generator, n: int) -> Race:
    p = rng.random(n)
    peers = {
        "SciPy": lambda: stats.false_discovery_control(p),
        "statsmodels": lambda: multitest.fdrcorrection(p),
    }
    return Race(lambda: es.adjust_pvalues(p, method="bh"), peers)


def mann_whitney(method: str) -> Prepare:
    def prepare(rng: np.random.Generator, n: int) -> Race:
        x, y = _pair(rng, n)

        def ours() -> object:
            return es.mann_whitney_test(x, y, method=method)

        def theirs() -> object:
            vars(_mannwhitneyu._mwu_state).clear()
            return stats.mannwhitneyu(x, y, method=method)

        if method == "exact" and n > 500:
            return Race(ours, {}, "SciPy takes minutes at the largest size, and overflows.")
        note = "What SciPy keeps from the call before is thrown away."
        return Race(ours, {"SciPy": theirs}, note if method == "exact" else "")

    return prepare


def mann_whitney_repeated(rng: np.random.Generator, n: int) -> Race:
    pairs = [_pair(rng, n) for _ in range(20)]

    def each(test: Callable[..., object]) -> Callable[[], object]:
        return lambda: [test(x, y, method="exact") for x, y in pairs]

    each(stats.mannwhitneyu)()  # so that SciPy's table is complete before it is timed
    note = "Twenty data sets of one size, so SciPy reuses its table from the calls before."
    return Race(each(es.mann_whitney_test), {"SciPy": each(stats.mannwhitneyu)}, note)


def mann_whitney_tied(levels: int) -> Prepare:
    def prepare(rng: np.random.Generator, n: int) -> Race:
        x, y = rng.integers(levels, size=(2, n))
        ours = functools.partial(es.mann_whitney_test, x, y, method="exact")
        if not _has_coin():
            return Race(ours, {}, "R or its coin package is not installed.")
        return Race(ours, {"R coin": SelfTimed(lambda: _coin_seconds(x, y))})

    return prepare


def ks(ratio: float) -> Prepare:
    def prepare(rng: np.random.Generator, n: int) -> Race:
        x, y = _pair(rng, n, int(ratio * n))
        peers = {"SciPy": lambda: stats.ks_2samp(x, y, method="exact")}
        return Race(lambda: es.ks_test(x, y, method="exact"), peers)

    return prepare


MILLIONS, TRIALS = (10**6, 10**7), (50, 200, 2000)
PASSES = "NumPy's passes over the array, on both sides."
CASES: list[Case] = [
    Case("Variance", MILLIONS, variance, pace=PASSES),
    Case("Standard error", MILLIONS, standard_error, pace=PASSES),
    Case("t interval", MILLIONS, t_interval, pace=PASSES),
    Case("Wald intervals", (10**6,), wald_interval),
    Case("Wilson intervals", (10**6,), proportion_interval("wilson", "wilson"), pace=PASSES),
    Case("Clopper-Pearson intervals", (10**5,), proportion_interval("clopper_pearson", "beta")),
    Case("Coverage curve, 1,000 values of p", TRIALS, coverage, dict.fromkeys(TRIALS, 10)),
    Case("Welch test, against SciPy", (10,), welch_against_scipy, {10: 4}),
    Case("Welch test and interval", MILLIONS, welch, pace=PASSES),
    Case("Paired test and interval", MILLIONS, paired, pace=PASSES),
    Case("Benjamini-Hochberg", (10**6,), adjust, pace="NumPy's sort, on both sides."),
    Case("Exact Mann-Whitney", (100, 200, 400, 2000), mann_whitney("exact"), {200: 100, 400: 500}),
    Case("Exact Mann-Whitney, five-point scale", (50, 200), mann_whitney_tied(5), {200: 10}),
    Case("Exact Mann-Whitney, 100-point scale", (50, 200), mann_whitney_tied(100)),
    Case("Exact Mann-Whitney, repeated", (10, 20, 200), mann_whitney_repeated),
    Case("Asymptotic Mann-Whitney", (10**5, 10**6), mann_whitney("asymptotic")),
    Case("Exact KS", (100, 10**5), ks(1), {100: 2}),
    Case(
        "Exact KS, unequal sizes",
        (10_000,),
        ks(2 / 3),
        pace="SciPy's compiled walk over the lattice. Ours is NumPy's `logaddexp`, which is slower "
        "but keeps a tail that is too small for a float.",
    ),
]
