"""Races for the machine-learning tools and the Hurst exponent."""

from functools import partial
from typing import Any

import numpy as np
from scipy import optimize, special
from sklearn.covariance import empirical_covariance
from sklearn.linear_model import Ridge
from sklearn.utils.extmath import softmax as sklearn_softmax

import estimand as es
from benchmarks.case import Case, Race

LAW = es.ScalingLaw.published("besiroglu")
GRID = np.repeat(np.logspace(8, 12, 6), 6), np.tile(np.logspace(9, 13, 6), 6)
GUESS = (1.7, 400, 400, 0.3, 0.3)
ONE_GUESS = "SciPy is given one good guess and exact derivatives; ours tries four starts."


def _design(rng: np.random.Generator, n: int) -> Any:
    return 10 ** rng.uniform(7.7, 10.3, n), 10 ** rng.uniform(8.3, 11.5, n)


def _runs(rng: np.random.Generator, n: int) -> Any:
    N, D = _design(rng, n)
    return N, D, LAW.predict(N, D) * np.exp(0.005 * rng.standard_t(4, n))


def _law(x: Any, E: float, A: float, B: float, alpha: float, beta: float) -> Any:
    return E + A / x[0] ** alpha + B / x[1] ** beta


def _slopes(x: Any, E: float, A: float, B: float, alpha: float, beta: float) -> Any:
    n, d = x[0] ** -alpha, x[1] ** -beta
    return np.column_stack([np.ones(len(n)), n, d, -A * n * np.log(x[0]), -B * d * np.log(x[1])])


def _scipy_squares(design: Any, loss: Any) -> Any:
    return optimize.curve_fit(_law, design, loss, GUESS, jac=_slopes)


@np.errstate(all="ignore")
def _scipy_huber(N: Any, D: Any, loss: Any, start: Any = GUESS) -> Any:
    return optimize.least_squares(
        lambda p: np.log(_law((N, D), *p) / loss),
        start,
        jac=lambda p: _slopes((N, D), *p) / _law((N, D), *p)[:, None],
        loss="huber",
        f_scale=1e-3,
        x_scale="jac",
    ).x


def squares(rng: np.random.Generator, n: int) -> Race:
    N, D, loss = _runs(rng, n)
    ours = partial(es.fit_scaling_law, N, D, loss, method="least_squares")
    return Race(ours, {"SciPy": partial(_scipy_squares, (N, D), loss)}, ONE_GUESS)


def many_squares(rng: np.random.Generator, sets: int) -> Race:
    losses = LAW.predict(*GRID) + rng.normal(0, 0.01, (sets, 36))
    ours = partial(es.fit_scaling_law, *GRID, losses, method="least_squares", axis=1)
    peers = {"SciPy": lambda: [_scipy_squares(GRID, loss) for loss in losses]}
    return Race(ours, peers, ONE_GUESS)


def bootstrap(rng: np.random.Generator, resamples: int) -> Race:
    runs = np.array(_runs(rng, 240))

    def peer() -> Any:
        start = _scipy_huber(*runs)
        picks = rng.integers(240, size=(resamples, 240))
        return [_scipy_huber(*runs[:, rows], start=start) for rows in picks]

    ours = partial(es.fit_scaling_law, *runs, rng=rng, n_resamples=resamples)
    if resamples > 1000:
        return Race(ours, {}, "SciPy would take over 20 s.")
    return Race(ours, {"SciPy": peer}, "Each resample has 240 runs.")


def softmax(rng: np.random.Generator, rows: int) -> Race:
    logits = rng.normal(size=(rows, 10))
    peers = {
        "SciPy": partial(special.softmax, logits, axis=1),
        "scikit-learn": partial(sklearn_softmax, logits),
    }
    return Race(partial(es.softmax, logits), peers)


def ewc(rng: np.random.Generator, n: int) -> Race:
    X, y, old = rng.normal(size=(n, 10)), rng.normal(size=n), rng.normal(size=10)
    ridge = Ridge(alpha=n, fit_intercept=False)
    ours = partial(es.fit_ewc, X, y, old_weights=old, information=1, strength=2)
    peers = {"scikit-learn": lambda: old + ridge.fit(X, y - X @ old).coef_}
    return Race(ours, peers, "A uniform penalty, the only kind that Ridge has.")


def information(rng: np.random.Generator, n: int) -> Race:
    X = rng.normal(size=(n, 10))
    peers = {"scikit-learn": lambda: empirical_covariance(X, assume_centered=True) / 0.1**2}
    return Race(partial(es.linear_information, X, noise_sd=0.1), peers)


def hurst(rng: np.random.Generator, n: int) -> Race:
    return Race(partial(es.hurst_exponent, rng.normal(size=n)), {})


MINPACK = "SciPy's compiled MINPACK from one start, against our search in NumPy."
CASES: list[Case] = [
    Case("Scaling laws, 36 runs each", (30, 300, 3000), many_squares, pace=MINPACK),
    Case("Scaling law, least squares (runs)", (24_000,), squares, pace=MINPACK),
    Case("Bootstrap scaling law (resamples)", (99, 999, 9999), bootstrap),
    Case("Softmax, 10 classes", (10**5,), softmax, pace="SciPy's `softmax`, which we call."),
    Case(
        "EWC fit, 10 weights",
        (10**6,),
        ewc,
        pace="LAPACK's least squares. Ridge solves the normal equations, with half the digits.",
    ),
    Case("Linear information, 10 weights", (10**6,), information, pace="BLAS, on both sides."),
    Case("Hurst exponent (steps)", (10**5, 10**6), hurst),
]
