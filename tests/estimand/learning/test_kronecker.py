import numpy as np
import pytest
from scipy import special

import estimand as es


@pytest.mark.parametrize("axis", [0, 1, 2, -1])
def test_softmax_agrees_with_scipy(axis):
    logits = np.random.default_rng(0).normal(size=(3, 40, 5)) * 300
    before = logits.copy()
    assert es.softmax(logits, axis=axis) == pytest.approx(special.softmax(logits, axis), rel=1e-12)
    assert np.array_equal(logits, before)


def test_softmax_of_extreme_logits():
    assert es.softmax([1e300, -1e300]).tolist() == [1, 0]
    assert es.softmax(np.array([127, -128], dtype=np.int8))[1] == pytest.approx(np.exp(-255), abs=0)


def test_information_is_the_mean_outer_product_of_scores():
    rng = np.random.default_rng(1)
    X, W, shares = rng.normal(size=(7, 4)), rng.normal(size=(3, 4)), rng.dirichlet(np.ones(7))
    F, G, A = 0, 0, 0
    for x, share in zip(X, shares, strict=True):
        p = special.softmax(W @ x)
        G, A = G + share * (np.diag(p) - np.outer(p, p)), A + share * np.outer(x, x)
        for label, chance in zip(np.eye(3), p, strict=True):
            score = np.outer(label - p, x).ravel()
            F = F + share * chance * np.outer(score, score)
    assert es.softmax_information(X, W, input_weights=1e170 * shares) == pytest.approx(F)
    factors = es.kfac_factors(X, W, input_weights=shares)
    assert np.kron(*factors) == pytest.approx(np.kron(G, A))


def test_population_values(answers):
    X, shares = es.normal_quadrature(4)
    F = es.softmax_information(X, answers["kfac.W"], input_weights=shares)
    kfac = np.kron(*es.kfac_factors(X, answers["kfac.W"], input_weights=shares))
    found = {
        "norm": np.linalg.norm(F),
        "kfac_relative_error": es.relative_error(kfac, F),
        "best_kronecker_relative_error": es.relative_error(
            np.kron(*es.nearest_kronecker(F, blocks=3)), F
        ),
        "rank": np.linalg.matrix_rank(F),
    }
    assert found == pytest.approx(answers["kfac.population"], abs=5e-6)


def test_one_logistic_weight(answers):
    X, shares = es.normal_quadrature(1, nodes=200)
    F = es.softmax_information(X, [2, 0], input_weights=shares)
    G, A = es.kfac_factors(X, [2, 0], input_weights=shares)
    found = {"information": F[0, 0], "factorised": G[0, 0] * A[0, 0]}
    assert found == pytest.approx(answers["kfac.scalar"], rel=1e-9)


def test_a_confident_layer_keeps_its_digits():
    assert es.softmax_information([1], [100, 0])[0, 0] == pytest.approx(np.exp(-100), abs=0)


@pytest.mark.parametrize("scale", [1e-170, 1, 1e170, 1e300])
def test_a_kronecker_product_is_its_own_nearest_at_any_scale(scale):
    G, A = np.array([[2, 1], [0, 2]]) / 3, np.arange(9.0).reshape(3, 3) * scale
    outer, inner = es.nearest_kronecker(np.kron(G, A), blocks=2)
    assert outer == pytest.approx(G)
    assert inner / scale == pytest.approx(A / scale)
    assert es.relative_error(-2 * A, 2 * A) == pytest.approx(2)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_nearest_outer_factor_has_a_positive_trace(sign):
    outer, _ = es.nearest_kronecker(sign * np.array([[0.6, 0.8], [0, 0]]), blocks=2)
    assert outer.trace() == pytest.approx(0.6)


def test_the_quadrature_gives_the_moments_of_a_standard_normal():
    points, weights = es.normal_quadrature(2, nodes=4)
    assert [weights @ points[:, 1] ** power for power in (0, 2, 4, 6)] == pytest.approx(
        [1, 1, 3, 15]
    )
