import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import estimand as es

LAWS = [
    ("bernoulli", {"p": 0.3}, lambda x, p: stats.bernoulli.logpmf(x, p), stats.bernoulli(0.3)),
    ("poisson", {"rate": 4.2}, lambda x, r: stats.poisson.logpmf(x, r), stats.poisson(4.2)),
    ("exponential", {"rate": 2}, lambda x, r: stats.expon.logpdf(x, 0, 1 / r), stats.expon()),
    (
        "normal",
        {"mean": -3, "variance": 5},
        lambda x, m, v: stats.norm.logpdf(x, m, v**0.5),
        stats.norm(),
    ),
    *[
        (
            "gamma",
            {"shape": a, "rate": 2},
            lambda x, a, r: stats.gamma.logpdf(x, a, 0, 1 / r),
            stats.gamma(a, 0, 0.5),
        )
        for a in (0.4, 41)
    ],
    *[("beta", {"alpha": a, "beta": 5}, stats.beta.logpdf, stats.beta(a, 5)) for a in (2, 50)],
]


def slopes(function, params):
    theta = np.array(list(params.values()), dtype=float)
    steps = np.diag(theta * 1e-5)
    return np.stack(
        [(function(*theta + h) - function(*theta - h)) / (2 * h.sum()) for h in steps], axis=-1
    )


@pytest.mark.parametrize(("model", "params", "log_density", "law"), LAWS)
def test_each_quantity_is_the_derivative_of_the_last(model, params, log_density, law):
    x, k = law.rvs(12, random_state=1), len(params)
    assert es.log_likelihood(x, model, **params) == pytest.approx(
        log_density(x, *params.values()).sum(), rel=1e-11
    )
    expected = slopes(lambda *theta: log_density(x, *theta), params)
    assert_allclose(es.score(x, model, **params), expected.squeeze(), rtol=1e-6, atol=1e-8)

    def mean_score(*theta):
        return es.score(x, model, **dict(zip(params, theta, strict=True))).mean(axis=0)

    # In these families the observed curvature at the estimate equals the expected one.
    fit = getattr(es, f"fit_{model}")(x)
    information = np.reshape(es.fisher_information(model, **fit.params), (k, k))
    assert_allclose(information, -slopes(mean_score, fit.params).reshape(k, k), 1e-6, 1e-9)
    bound = np.reshape(es.cramer_rao_bound(model, n=12, **fit.params), (k, k))
    assert_allclose(bound, np.linalg.inv(12 * information), rtol=1e-9)
    assert_allclose(bound, fit.covariance, rtol=1e-12)


@pytest.mark.parametrize(("model", "params", "log_density", "law"), LAWS)
def test_parameters_broadcast(model, params, log_density, law):
    x = law.rvs(6, random_state=2)
    factors = [np.array([[0.5], [1], [2]]), np.array([0.7, 1.1])]
    grid = {name: value * f for (name, value), f in zip(params.items(), factors, strict=False)}
    expected = log_density(x, *(v[..., None] for v in grid.values())).sum(axis=-1)
    assert_allclose(es.log_likelihood(x, model, **grid), expected, rtol=1e-10)
    corner = {name: value.flat[-1] for name, value in grid.items()}
    for function in (
        es.fisher_information,
        es.cramer_rao_bound,
        lambda m, **p: es.score(x, m, **p),
    ):
        assert_allclose(function(model, **grid)[-1, -1], function(model, **corner), rtol=1e-12)
    pair = es.log_likelihood(x.reshape(3, 2), model, axis=0, **params)
    assert_allclose(pair, log_density(x.reshape(3, 2), *params.values()).sum(axis=0), rtol=1e-10)


def test_reference_answers(answers):
    for key, function, model, name in [
        ("info.bernoulli", es.fisher_information, "bernoulli", "p"),
        ("info.poisson", es.fisher_information, "poisson", "rate"),
        ("crb.bernoulli.n1", es.cramer_rao_bound, "bernoulli", "p"),
        ("crb.bernoulli", lambda m, n: es.cramer_rao_bound(m, n=n, p=0.3), "bernoulli", "n"),
    ]:
        found = function(model, **{name: list(map(float, answers[key]))})
        assert_allclose(found, list(answers[key].values()), rtol=1e-9)
    assert es.fisher_information("normal", mean=0, variance=4)[0, 0] == answers["info.normal"]
    assert 10 * es.fisher_information("bernoulli", p=0.7) == pytest.approx(answers["curvature"])
    gamma = answers["gamma.shape3"]
    bound = es.cramer_rao_bound("gamma", shape=3, rate=2)
    assert_allclose(bound.diagonal(), [gamma["shape_mle"], gamma["rate_mle"]], rtol=1e-9)


def test_huge_shapes_do_not_cancel():
    with mp.workdps(60):
        a, x = mp.mpf(2) ** 46, [2.0**23 + v for v in (-1, 0, 2)]
        expected = sum(
            a * mp.log(2**23) - mp.loggamma(a) + (a - 1) * mp.log(v) - 2**23 * v for v in x
        )
        found = es.log_likelihood(x, "gamma", shape=2.0**46, rate=2.0**23)
        assert found == pytest.approx(float(expected), rel=1e-9)
        x = [0.75 + v * 2.0**-25 for v in (-1, 0, 2)]
        expected = sum((3 * a - 1) * mp.log(v) + (a - 1) * mp.log(1 - v) for v in x)
        expected -= 3 * mp.log(mp.beta(3 * a, a))
        found = es.log_likelihood(x, "beta", alpha=3 * 2.0**46, beta=2.0**46)
        assert found == pytest.approx(float(expected), rel=1e-9)
    shifted = es.log_likelihood(1e15 + np.array([1, 2, 4]), "normal", mean=1e15, variance=2)
    assert shifted == pytest.approx(stats.norm.logpdf([1, 2, 4], 0, 2**0.5).sum(), rel=1e-12)


def test_the_edge_of_the_range_has_a_likelihood():
    assert es.log_likelihood([1, 1], "bernoulli", p=[0, 1]).tolist() == [-np.inf, 0]
    assert es.log_likelihood([0, 0], "poisson", rate=[0, 2]).tolist() == [0, -4]
    assert es.log_likelihood([0, 1], "poisson", rate=0) == -np.inf


@pytest.mark.parametrize("rate", [1e6 - 500, 1e6 + 500])
def test_poisson_likelihood_just_off_a_large_mean(rate):
    x = [999_000, 1_000_300, 1_000_700]
    with mp.workdps(40):
        expected = sum(k * mp.log(rate) - rate - mp.loggamma(k + 1) for k in x)
    assert_allclose(es.log_likelihood(x, "poisson", rate=rate), float(expected), rtol=1e-13)


@pytest.mark.parametrize("a", [0.01, 1.0, 12.0, 39.0, 40.0, 41.0, 1e3, 1e9])
def test_the_gamma_is_exact_to_rounding_at_any_shape(a):
    with mp.workdps(60):
        b = mp.mpf(a)
        density = b * mp.log(b) - b - mp.loggamma(b)
        expected = [density, mp.log(b) - mp.digamma(b), b / (b * mp.polygamma(1, b) - 1)]
    found = [
        es.log_likelihood([1], "gamma", shape=a, rate=a),
        es.score([1], "gamma", shape=a, rate=a)[0, 0],
        es.cramer_rao_bound("gamma", shape=a, rate=a)[0, 0],
    ]
    assert_allclose(found, np.array(expected, dtype=float), rtol=1e-12)


@pytest.mark.parametrize("e", [-0.9, -0.011, -0.009, 1e-4, 0.009, 0.011, 9])
def test_the_poisson_is_exact_to_rounding_at_any_distance_from_its_peak(e):
    k, rate = 10**12, 1e12 * (1 + e)
    with mp.workdps(60):
        expected = k * mp.log(rate) - rate - mp.loggamma(k + 1)
    assert_allclose(es.log_likelihood([k], "poisson", rate=rate), float(expected), rtol=1e-11)
