"""Fits and likelihood theory, beside SciPy, statsmodels and scikit-learn."""

from functools import partial

import numpy as np
from scipy import integrate, special, stats
from sklearn import metrics
from sklearn.covariance import EmpiricalCovariance
from sklearn.linear_model import LogisticRegression
from statsmodels.discrete.discrete_model import Logit, Poisson
from statsmodels.stats._delta_method import NonlinearDeltaCov
from statsmodels.stats.sandwich_covariance import cov_white_simple

import estimand as es
from benchmarks.case import Case, Race

SIZES = (10**5, 10**6)
PASSES = "NumPy's passes over the array, on both sides."
WITH_LIKELIHOOD = "Both give estimates and the log-likelihood; only ours gives standard errors."


def scipy_fit(law, x, **options):
    return law.logpdf(x, *law.fit(x, **options)).sum()


def continuous(task, ours, law, shapes, **options):
    def prepare(rng, n):
        x = law.rvs(*shapes, size=n, random_state=rng)
        peers = {"SciPy": lambda: scipy_fit(law, x, **options)}
        return Race(lambda: ours(x), peers, WITH_LIKELIHOOD)

    return Case(task, SIZES, prepare, pace=PASSES)


def counts(task, ours, law, truth, regression):
    def prepare(rng, n):
        x = law.rvs(truth, size=n, random_state=rng)
        peers = {
            "SciPy": lambda: law.logpmf(x, x.mean()).sum(),
            "statsmodels": lambda: regression(x, np.ones(n)).fit(disp=0).llf,
        }
        return Race(lambda: ours(x), peers, "SciPy evaluates the log-likelihood at the mean.")

    return Case(task, SIZES, prepare, pace=PASSES)


def many_gammas(rng, samples):
    x = rng.gamma(2, 1 / 1.5, (samples, 100))
    peers = {"SciPy": lambda: [stats.gamma.fit(row, floc=0) for row in x]}
    return Race(lambda: es.fit_gamma(x, axis=1), peers)


def multivariate(rng, n):
    x = rng.normal(size=(n, 3))
    peers = {
        "SciPy": lambda: scipy_fit(stats.multivariate_normal, x),
        "scikit-learn": lambda: EmpiricalCovariance().fit(x).score(x),
    }
    return Race(lambda: es.fit_multivariate_normal(x), peers, "Each also gives the log-likelihood.")


def logistic(rng, n):
    x = rng.normal(size=(n, 2))
    y = (rng.random(n) < special.expit(0.5 + x @ [1.5, -2])).astype(int)
    y[:4], x[:4] = [0, 0, 0, 1], [[1, 0], [-1, 1], [-1, -1], [0, 0]]  # no line separates these

    def scikit_learn(solver):
        return LogisticRegression(C=1e12, solver=solver, tol=1e-8).fit(x, y)

    peers = {
        "statsmodels": lambda: Logit(y, np.column_stack([np.ones(n), x])).fit(disp=0).bse,
        "scikit-learn, L-BFGS": partial(scikit_learn, "lbfgs"),
        "scikit-learn, Newton": partial(scikit_learn, "newton-cholesky"),
    }
    return Race(
        lambda: es.fit_logistic(x, y),
        peers,
        "scikit-learn is held to a tolerance near ours, and gives no standard errors.",
    )


def cross_entropy(rng, n):
    y, p = np.arange(n) % 2, rng.random(n)
    return Race(lambda: es.log_loss(y, p), {"scikit-learn": lambda: metrics.log_loss(y, p)})


def surface(rng, n):
    x, mean = rng.normal(3.5, 1.8, n), np.linspace(2.5, 4.5, 80)
    variance = np.linspace(0.5, 6, 80)[:, None]
    sd = np.sqrt(variance)[..., None]
    peers = {"SciPy": lambda: stats.norm.logpdf(x, mean[:, None], sd).sum(axis=-1)}
    return Race(lambda: es.log_likelihood(x, "normal", mean=mean, variance=variance), peers)


def scores(rng, n):
    x = rng.poisson(4.2, n)
    peers = {"statsmodels": lambda: Poisson(x, np.ones(n)).score_obs([np.log(4.2)]) / 4.2}
    note = "Both start from raw data, so the time for statsmodels includes setting up its model."
    return Race(lambda: es.score(x, "poisson", rate=4.2), peers, note)


def delta(rng, replicates):
    p = rng.uniform(0.2, 0.4, replicates)
    variance = p * (1 - p) / 100

    def statsmodels():
        return [
            NonlinearDeltaCov(
                lambda v: np.log(v / (1 - v)), np.array([a]), np.array([[b]])
            ).conf_int()
            for a, b in zip(p, variance, strict=True)
        ]

    ours = partial(es.delta_method, p, special.logit, standard_error=np.sqrt(variance))
    return Race(ours, {"statsmodels": statsmodels}, "statsmodels takes one estimate at a time.")


def robust(rng, n):
    rows, curvature = rng.normal(size=(n, 3)), np.eye(3) + 0.2

    def statsmodels():
        return cov_white_simple((rows, np.linalg.inv(n * curvature)), use_correction=False)

    note = "statsmodels does one inverse and three matrix products, and checks nothing."
    return Race(lambda: es.sandwich(rows, curvature), {"statsmodels": statsmodels}, note)


def divergence(rng, pairs):
    truth, models = stats.norm(), [stats.norm(mean, 2) for mean in rng.normal(size=pairs)]

    def integrand(x, model):
        log_f = truth.logpdf(x)
        return np.exp(log_f) * (log_f - model.logpdf(x))

    def each(integrator):
        return [integrator(partial(integrand, model=m), -np.inf, np.inf) for m in models]

    peers = {
        "SciPy, quad": partial(each, integrate.quad),
        "SciPy, tanhsinh": partial(each, integrate.tanhsinh),
    }
    return Race(lambda: [es.kl_divergence(truth.logpdf, m.logpdf) for m in models], peers)


def binomial(rng, n):
    p = rng.uniform(0.2, 0.8)
    peers = {"SciPy": lambda: stats.binom.pmf(np.arange(n + 1), n, p)}
    return Race(lambda: es.binomial_probabilities(n, p), peers)


def sample_distance(rng, n):
    z = rng.normal(size=n)
    peers = {"SciPy": lambda: stats.ks_1samp(z, special.ndtr, method="asymp")}
    return Race(lambda: es.normal_distance(z), peers, "SciPy adds an asymptotic p-value.")


def conditioning(rng, n):
    weights = rng.dirichlet(np.ones(n))
    return Race(lambda: es.rao_blackwell(lambda x: x @ weights, n), {})


CASES: list[Case] = [
    Case(
        "Gamma fits, 100 points each",
        (2_000, 20_000),
        many_gammas,
        {2_000: 10},
    ),
    counts("Bernoulli fit", es.fit_bernoulli, stats.bernoulli, 0.35, Logit),
    counts("Poisson fit", es.fit_poisson, stats.poisson, 4.2, Poisson),
    continuous("Exponential fit", es.fit_exponential, stats.expon, (), floc=0),
    continuous("Normal fit", es.fit_normal, stats.norm, ()),
    continuous("Gamma fit", es.fit_gamma, stats.gamma, (3,), floc=0),
    continuous("Beta fit", es.fit_beta, stats.beta, (2, 5), floc=0, fscale=1),
    continuous(
        "Gamma fit by moments", es.fit_gamma_moments, stats.gamma, (3,), floc=0, method="MM"
    ),
    continuous(
        "Beta fit by moments",
        es.fit_beta_moments,
        stats.beta,
        (2, 5),
        floc=0,
        fscale=1,
        method="MM",
    ),
    Case("Normal fit, 3 dimensions", SIZES, multivariate, pace="LAPACK's QR factorisation."),
    Case("Logistic regression, 2 inputs", SIZES, logistic, pace=PASSES),
    Case("Log loss", SIZES, cross_entropy),
    Case("Likelihood, 80 × 80 grid", (200, 2_000), surface),
    Case("Poisson scores", (10**6,), scores),
    Case("Delta method (estimates)", (100, 10_000), delta),
    Case("Sandwich covariance", (10**7,), robust, pace=PASSES),
    Case("KL divergence (models)", (5, 50), divergence, pace="SciPy's `logpdf`, on both sides."),
    Case("Binomial probabilities", (10**6,), binomial, pace="SciPy's `binom.pmf`, which we call."),
    Case("Sample distance from normal", (10**6,), sample_distance),
    Case("Rao-Blackwell (flips)", (20,), conditioning),
]
