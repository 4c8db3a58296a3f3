import math
import pickle
from functools import partial

import mpmath as mp
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import digamma

import estimand as es

close = partial(assert_allclose, rtol=1e-9)
SAMPLES = {
    es.fit_bernoulli: [0, 1, 1, 0, 1],
    es.fit_poisson: [0, 3, 1, 7, 2],
    es.fit_exponential: [0, 3, 1, 7, 2],
    es.fit_normal: [-1, 3, 1, 7, 2],
    es.fit_gamma: [1, 3, 1, 7, 2],
    es.fit_gamma_moments: [1, 3, 1, 7, 2],
    es.fit_beta: [0.125, 0.5, 0.25, 0.75, 0.375],
    es.fit_beta_moments: [0.125, 0.5, 0.25, 0.75, 0.375],
}
STEPS = np.array([1.0, 2, 4, 9])


def values(mapping):
    return list(mapping.values())


def exact_fit(model, x, start):
    """Solve the textbook equations in 500 digits: estimate, SEs, sandwich SEs, log-likelihood."""
    with mp.workdps(500):
        x, n = [mp.mpf(v) for v in x], len(x)
        a, b = map(mp.mpf, start)
        logs = [(mp.log(v), -v if model == "gamma" else mp.log(1 - v)) for v in x]
        for _ in range(4):
            with mp.workdps(60 + 2 * int(abs(mp.log10(a)) + abs(mp.log10(b))) * (model == "beta")):
                if model == "gamma":
                    means = [mp.psi(0, a) - mp.log(b), -a / b]
                    (p, q), r = (mp.psi(1, a), -1 / b), a / b**2
                else:
                    means = [mp.psi(0, v) - mp.psi(0, a + b) for v in (a, b)]
                    q = -mp.psi(1, a + b)
                    p, r = mp.psi(1, a) + q, mp.psi(1, b) + q
            inverse = mp.matrix([[r, -q], [-q, p]]) / (p * r - q * q)
            pulls = [inverse * mp.matrix([u - means[0], v - means[1]]) for u, v in logs]
            a, b = a + sum(v[0] for v in pulls) / n, b + sum(v[1] for v in pulls) / n
        if model == "gamma":
            loglik = sum(a * mp.log(b) - mp.loggamma(a) + (a - 1) * u + b * v for u, v in logs)
        else:
            constant = mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b)
            loglik = sum(constant + (a - 1) * u + (b - 1) * v for u, v in logs)
        return (
            [float(a), float(b)],
            [float(mp.sqrt(inverse[j, j] / n)) for j in (0, 1)],
            [float(mp.sqrt(sum(v[j] ** 2 for v in pulls)) / n) for j in (0, 1)],
            float(loglik),
        )


@pytest.mark.parametrize("model", ["gamma", "beta"])
def test_reference_cases(library_cases, model):
    for case in library_cases(f"{model}_mle"):
        fit = getattr(es, f"fit_{model}")(case["input"]["x"])
        close(values(fit.params), [case["expected"][name] for name in fit.params])
        close(fit.loglik, case["expected"]["loglik"])


@pytest.mark.parametrize(
    ("model", "x"),
    [
        *[("gamma", STEPS + offset) for offset in (0, 10, 20, 200, 1e4, 1e7, 1e9)],
        *[("gamma", STEPS * scale) for scale in (1e-200, 1e-170, 1e170, 1e200)],
        ("gamma", [1e-100, 1e-20, 1e100]),
        ("gamma", [1e-3, 0.2, 5]),
        *[("beta", 0.3 + STEPS * width) for width in (0.07, 0.01, 1e-3, 1e-8, 1e-15)],
        *[("beta", STEPS * scale) for scale in (1e-3, 1e-12, 1e-170)],
        ("beta", (1e9 + STEPS) * 1e-30),
        ("beta", 1 - STEPS * 2.0**-53),
        ("beta", 1 - (1e4 + STEPS) * 1e-15),
        ("beta", [1e-300, 1e-9, 1 - 1e-16]),
        ("beta", [1e-90, 1e-40, 1e-5]),
        ("beta", [0.5, 1 - 1e-16, 1 - 1e-12]),
    ],
)
def test_hard_samples_match_high_precision(model, x):
    fitter = getattr(es, f"fit_{model}")
    fit = fitter(x)
    params, errors, robust, loglik = exact_fit(model, x, values(fit.params))
    # Rounding the mean moves every deviation by this share of the spread.
    rounding = np.spacing(max(x)) / np.ptp(x)
    near = partial(assert_allclose, rtol=1e-9 + 10 * rounding)
    near(values(fit.params), params)
    near(values(fit.standard_errors), errors)
    near(values(fitter(x, errors="sandwich").standard_errors), robust)
    near(fit.loglik, loglik)


def test_gamma_and_beta_solve_their_equations_for_any_shape():
    rng = np.random.default_rng(1)
    a, b = 10 ** rng.uniform(-1.5, 3, (2, 2000, 1))
    x = rng.gamma(a, size=(2000, 4))
    shape = es.fit_gamma(x, axis=1).params["shape"]
    gap = np.log(x.mean(axis=1)) - np.log(x).mean(axis=1)
    assert_allclose(np.log(shape) - digamma(shape), gap, rtol=1e-11, atol=1e-14)
    x = rng.beta(a, b, (2000, 4))
    x = x[((x > 0) & (x < 1)).all(axis=1)]
    a, b = values(es.fit_beta(x, axis=1).params)
    close(digamma(a) - digamma(a + b), np.log(x).mean(axis=1), atol=1e-13)
    close(digamma(b) - digamma(a + b), np.log1p(-x).mean(axis=1), atol=1e-13)


@pytest.mark.parametrize(
    ("fitter", "params", "errors", "log_density"),
    [
        (es.fit_bernoulli, {"p": 0.6}, [0.24], stats.bernoulli(0.6).logpmf),
        (es.fit_poisson, {"rate": 2.6}, [2.6], stats.poisson(2.6).logpmf),
        (es.fit_exponential, {"rate": 1 / 2.6}, [2.6**-2], stats.expon(0, 2.6).logpdf),
        (
            es.fit_normal,
            {"mean": 2.4, "variance": 7.04},
            [7.04, 2 * 7.04**2],
            stats.norm(2.4, 7.04**0.5).logpdf,
        ),
    ],
)
def test_closed_forms(fitter, params, errors, log_density):
    fit = fitter(SAMPLES[fitter])
    assert fit.params == pytest.approx(params, rel=1e-12)
    close(values(fit.standard_errors), np.sqrt(np.array(errors) / 5))
    close(fit.covariance, np.diag(errors) / 5)
    close(fit.loglik, log_density(SAMPLES[fitter]).sum())
    assert {type(v) for v in [*values(fit.params), *values(fit.standard_errors), fit.loglik]} == {
        float
    }


@pytest.mark.parametrize("x", [[0, 999, 1000], [0, 5, 1001], 1e7 + STEPS, 1e15 + STEPS[:3]])
def test_poisson_likelihood_for_large_counts(x):
    with mp.workdps(60):
        rate = mp.fsum(x) / len(x)
        expected = sum(v * mp.log(rate) - rate - mp.loggamma(mp.mpf(v) + 1) for v in x)
    close(es.fit_poisson(x).loglik, float(expected))


@pytest.mark.parametrize("errors", ["information", "sandwich"])
def test_normal_and_exponential_follow_scale_and_offset(errors):
    x = STEPS[:3]
    base, moved = es.fit_normal(x, errors=errors), es.fit_normal(x + 1e15, errors=errors)
    close(moved.params["variance"], 14 / 9)
    close(
        [moved.loglik, *values(moved.standard_errors)], [base.loglik, *values(base.standard_errors)]
    )
    for scale in (1e-150, 1e150):
        scaled = es.fit_normal(x * scale, errors=errors)
        close(values(scaled.standard_errors), values(base.standard_errors) * scale ** STEPS[:2])
        error = es.fit_exponential(x * scale**2, errors=errors).standard_errors["rate"]
        close(error * scale**2, es.fit_exponential(x, errors=errors).standard_errors["rate"])


def test_sandwich_errors_in_closed_form():
    x = np.array(SAMPLES[es.fit_poisson], dtype=float)
    d, error = x - x.mean(), x.std() / math.sqrt(5)
    normal = es.fit_normal(x, errors="sandwich")
    close(normal.covariance, np.cov([d, d**2], ddof=0) / 5)
    assert normal.interval("mean") == es.wald_interval(2.6, normal.standard_errors["mean"], df=4)
    assert normal.interval("variance").method == "t, log scale"
    assert normal.method == "normal, sandwich errors"
    close(es.fit_poisson(x, errors="sandwich").standard_errors["rate"], error)
    close(es.fit_exponential(x, errors="sandwich").standard_errors["rate"], error / 2.6**2)
    assert es.fit_bernoulli([1, 1], errors="sandwich").interval("p").method == "wilson"


def test_intervals():
    def ends(fitter, name):
        interval = fitter(SAMPLES[fitter]).interval(name, confidence_level=0.9)
        assert interval.confidence_level == 0.9
        assert interval.estimate == pytest.approx(fitter(SAMPLES[fitter]).params[name])
        return [interval.low, interval.high], interval.method

    gamma = es.fit_gamma(SAMPLES[es.fit_gamma])
    rate, error = gamma.params["rate"], gamma.standard_errors["rate"]
    for found, expected, method in [
        (ends(es.fit_bernoulli, "p"), stats.binomtest(3, 5).proportion_ci(0.9, "wilson"), "wilson"),
        (ends(es.fit_poisson, "rate"), stats.chi2.ppf([0.05, 0.95], [26, 28]) / 10, "exact"),
        (ends(es.fit_exponential, "rate"), stats.chi2.ppf([0.05, 0.95], 10) / 26, "exact"),
        (ends(es.fit_normal, "mean"), stats.t.interval(0.9, 4, 2.4, 1.76**0.5), "t"),
        (ends(es.fit_normal, "variance"), 35.2 / stats.chi2.ppf([0.95, 0.05], 4), "chi-square"),
        (
            ends(es.fit_gamma, "rate"),
            stats.gamma.interval(0.9, 0.8 * (rate / error) ** 2, scale=error**2 / rate),
            "chi-square",
        ),
    ]:
        close(found[0], expected)
        assert found[1] == method


def test_estimates_on_the_boundary_keep_an_interval_with_width():
    none, every, empty = (
        es.fit_bernoulli([0] * 20),
        es.fit_bernoulli([1] * 20),
        es.fit_poisson([0] * 4),
    )
    assert none.loglik == every.loglik == empty.loglik == 0
    z2 = stats.norm.ppf(0.975) ** 2
    close([none.interval("p").high, every.interval("p").low], [z2 / (20 + z2), 20 / (20 + z2)])
    close([empty.interval("rate").low, empty.interval("rate").high], [0, math.log(40) / 4])


@pytest.mark.parametrize(("key", "a", "rate"), [("gamma.shape3", 3, 2), ("gamma.shape2", 2, 1.5)])
def test_gamma_moments(answers, key, a, rate):
    x = (a + np.array([-1, 1]) * math.sqrt(a)) / rate
    fit = es.fit_gamma_moments(x)
    close(values(fit.params), [a, rate])
    close(2 * fit.covariance.diagonal(), [answers[key]["shape_mom"], answers[key]["rate_mom"]])
    close(2 * fit.covariance[0, 1], 2 * rate * (a + 1))
    close(fit.loglik, stats.gamma.logpdf(x, a, scale=1 / rate).sum())
    close(es.fit_gamma_moments(x * 1e170).params["rate"], rate / 1e170)


def test_beta_moments():
    law = stats.beta(2, 5)
    x = law.mean() + np.array([-1, 1]) * law.std()
    fit = es.fit_beta_moments(x)
    close(values(fit.params), [2, 5])
    close(fit.loglik, law.logpdf(x).sum())
    m = [law.moment(k) for k in range(5)]

    def shapes(m1, m2):
        return np.array([m1, 1 - m1]) * (m1 - m2) / (m2 - m1**2)

    slopes = np.column_stack([shapes(m[1] + 1e-30j, m[2]), shapes(m[1], m[2] + 1e-30j)]).imag * 1e30
    moments = [[m[i + j] - m[i] * m[j] for j in (1, 2)] for i in (1, 2)]
    close(2 * fit.covariance, slopes @ moments @ slopes.T)
    tiny, gamma = es.fit_beta_moments(STEPS * 1e-170), es.fit_gamma_moments(STEPS * 1e-170)
    close(values(tiny.params), values(gamma.params))
    close(values(tiny.standard_errors), values(gamma.standard_errors))


@pytest.mark.parametrize("fitter", SAMPLES)
def test_many_samples_match_one_at_a_time(fitter):
    x = np.random.default_rng(2).permuted(np.tile(SAMPLES[fitter] * 2, (2, 3, 1)), axis=-1)[..., :7]
    for options in [{}] if "moments" in fitter.__name__ else [{}, {"errors": "sandwich"}]:
        many = fitter(np.moveaxis(x, -1, 0), axis=0, **options)
        for index in np.ndindex(2, 3):
            one = fitter(x[index], **options)
            close(many.loglik[index], one.loglik)
            close(many.covariance[index], one.covariance, atol=1e-14)
            for name in one.params:
                close(many.interval(name).high[index], one.interval(name).high)


@pytest.mark.parametrize("fitter", SAMPLES)
def test_containers_agree_and_gaps_are_refused(fitter):
    x = SAMPLES[fitter]
    frozen = np.array(x, dtype=float)
    frozen.flags.writeable = False
    series = pd.Series(x, index=range(5, 0, -1))
    for same in (tuple(x), frozen, np.float16(x), series, series.convert_dtypes(), pl.Series(x)):
        assert repr(pickle.loads(pickle.dumps(fitter(same)))) == repr(fitter(x))
    for gap in (np.nan, np.inf, None, pd.NA):
        with pytest.raises(ValueError, match=r"^x has 1 value .* missing .* position 5"):
            fitter([*x, gap])
    for bad in ([], [x, x], np.ma.array(x, mask=[0, 0, 1, 0, 0]), ["a", "b"]):
        with pytest.raises(ValueError, match=r"^x "):
            fitter(bad)


@pytest.mark.parametrize("x", [[1e-30, 1e-3, 0.5], [1e-200, 0.99, 0.999], [1e-9, 1e-9, 1 - 1e-15]])
def test_lopsided_beta_samples_solve_the_likelihood_equations(x):
    a, b = es.fit_beta(x).params.values()
    expected = np.log(x).mean(), np.log1p(np.negative(x)).mean()
    assert_allclose(digamma([a, b]) - digamma(a + b), expected, rtol=1e-9)


@pytest.mark.parametrize("n", [5, 10, 30])
@pytest.mark.parametrize(
    ("fitter", "law"),
    [
        *[(es.fit_gamma, stats.gamma(a)) for a in (0.3, 2, 50)],
        *[(es.fit_beta, stats.beta(*ab)) for ab in [(0.5, 0.7), (2, 5), (1, 30)]],
        (es.fit_gamma_moments, stats.gamma(5)),
        (es.fit_beta_moments, stats.beta(2, 5)),
    ],
)
def test_intervals_hold_their_level_in_small_samples(fitter, law, n):
    fit = fitter(law.rvs((4000, n), random_state=n), axis=1)
    for name, truth in zip(fit.params, [*law.args, 1], strict=False):
        assert 0.92 < fit.interval(name).covers(truth).mean() < 0.98


def test_a_huge_gamma_shape_has_the_interval_of_a_normal_variance():
    x = STEPS + 1e9
    shape, variance = es.fit_gamma(x).interval("shape"), es.fit_normal(x).interval("variance")
    assert_allclose(
        [shape.low, shape.high], x.mean() ** 2 / np.array([variance.high, variance.low])
    )


def test_a_single_poisson_event_has_a_lower_end_above_zero():
    # P(at least one event) = 1 − exp(−4λ) is 2.5% at the lower end.
    close(es.fit_poisson([0, 0, 1, 0]).interval("rate").low, -math.log(0.975) / 4)
