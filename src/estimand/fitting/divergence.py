"""How far one density is from another, by numerical integration."""

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._types import Floats, Function


@np.errstate(all="ignore")
def kl_divergence(
    truth: Function, model: Function, *, support: tuple[float, float] = (-np.inf, np.inf)
) -> float:
    """Return the Kullback-Leibler divergence of a model from the truth, in nats.

        KL(f ‖ g) = ∫ f(x) (log f(x) − log g(x)) dx

    It is infinite if the model rules out something that can happen, or if the integral is still
    growing where the truth's probability is down to 10⁻¹⁰⁰.

    Args:
        truth: log f, as a function of an array. Logarithms keep the far tails from underflowing.
        model: log g, likewise.
        support: A range that holds all of f. It is needed only if f is undefined elsewhere,
            or is a peak too narrow to find, below about a hundredth of its distance from zero.

    Raises:
        ValueError: If f does not integrate to 1, or g integrates to more, or either is NaN.

    Examples:
        >>> import estimand as es
        >>> from scipy.stats import norm
        >>> round(es.kl_divergence(norm(0, 1).logpdf, norm(3, 1).logpdf), 9)  # 3²/2
        4.5
    """
    check.require(np.shape(support) == (2,) and np.less(*support), "support must be (low, high)")
    # Panels that grow geometrically find mass at any scale.
    powers = 2.0 ** np.r_[-704:-16:8, -16:32:0.5, 32:705:8]
    edges = np.unique(np.clip(np.append(-powers, powers), *support))
    panels = np.array([edges[:-1], edges[1:]])[:, np.diff(np.sign(edges)) == 0]
    least = []  # finite values of log g

    def integrands(x: Floats) -> Floats:
        log_f, log_g = _log_density(truth, x, "truth"), _log_density(model, x, "model")
        f, gone = np.exp(log_f), log_g == -np.inf
        least.append(log_g[~gone].min(initial=0))
        divergence = np.where((f > 0) & ~gone, f * (log_f - log_g), 0)
        lost = f * gone * (np.count_nonzero(f * gone, axis=0) > 1)  # one point has no probability
        far = abs(x) * f < 1e-100
        return np.array([f, np.exp(log_g), divergence, lost, divergence * far])

    f, g, kl, ruled_out, far_out = _integrate(integrands, panels)
    remedy = "it must be a log-density; if it is a narrow peak, say where with support"
    check.require(abs(f - 1) < 1e-6, f"truth has a total probability of {f:.7g}: {remedy}")
    check.require(g < 1 + 1e-6, f"model has a total probability of {g:.7g}: give a log-density")
    underflows = -746 < min(least) < -500  # as log(pdf) does, so its −∞ rules nothing out
    diverges = ruled_out > 1e-7 * underflows or far_out > 1e-9 + kl / 100
    return np.inf if diverges else max(float(kl), 0.0)


def _integrate(integrands: Function, panels: Floats) -> Floats:
    """Halve each panel, on the log scale, until half of its points give the same as all of them.

    Romberg's rule looks at a panel's ends. SciPy's adaptive rules do not, and can miss a jump.
    """
    total, t = np.zeros(5), np.linspace(0, 1, 33)[:, None]
    for halvings in range(41):
        start, stop = panels
        width = np.log1p((stop - start) / start)
        x = np.vstack([start * np.exp(width * t[:-1]), stop])
        y = integrands(x) * x * width
        fine, coarse = (scipy.integrate.romb(y[:, ::k], k / 32, axis=1) for k in (1, 2))
        rough = (abs(fine - coarse) > 1e-12 + 1e-10 * abs(fine))[:3].any(axis=0)
        rough &= halvings < 40 and rough.sum() < 2000
        total += fine[:, ~rough].sum(axis=1)
        panels = np.hstack([x[[0, 16]][:, rough], x[[16, 32]][:, rough]])
        if not rough.any():
            break
    return total


def _log_density(function: Function, x: Floats, name: str) -> Floats:
    check.function(function, name, "scipy.stats.norm(0, 1).logpdf")
    values = check.returned(function(x.ravel()), name)
    proper = values.shape == (x.size,) and not np.isnan(values).any()
    check.require(proper, f"{name} must give a log-density, never NaN, at each point of support")
    return np.where(values == np.inf, -np.inf, values).reshape(x.shape)  # a pole has no mass
