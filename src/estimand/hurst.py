"""The Hurst exponent: how fast the range of a running sum grows with its length."""

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import plain, spread, standardised
from estimand._types import Axis, Data, Floats, Numbers, Positions

LARGEST_WINDOW = 2**25


def hurst_exponent(
    steps: Data,
    *,
    corrected: bool | None = None,
    smallest_window: int | None = None,
    axis: Axis = None,
) -> Numbers:
    """Estimate the Hurst exponent: 0.5 for independent steps, and more if they persist.

    Pass the steps, not their running sum. The default is Whittle's approximate likelihood, which
    matches the periodogram I to the spectrum f of fractional Gaussian noise:

        H in (0, 1) with the least  log mean(I/f) + mean(log f)

    Any correlation between neighbouring steps then counts as memory, even if it soon fades.
    Giving `corrected` or `smallest_window` asks for rescaled-range analysis instead:

        corrected=False:  H = slope of log R/S on log n
        corrected=True:   H = 0.5 + slope of log(R/S ÷ expected R/S) on log n

    Short windows push the plain slope up, to about 0.57 for 1,024 independent steps. Dividing by
    `expected_rescaled_range` removes that, but pulls every other H towards 0.5.

    Raises:
        ValueError: If there is nothing to fit: under 16 steps, or a constant series.

    Examples:
        Steps that alternate never take their sum far.

        >>> import estimand as es
        >>> es.hurst_exponent([1, -1] * 32, corrected=False)
        0.0
    """
    if corrected is None and smallest_window is None:
        [z], _, _ = standardised(x := check.sample(steps, "steps", at_least=16, axis=axis))
        check.refuse(spread(x) == 0, "steps", "constant, so has no exponent", "series")
        return plain(np.apply_along_axis(_whittle, -1, z))
    sizes, ratios = _ratios(steps, 4 if smallest_window is None else smallest_window, axis, 2)
    usable = ratios > 0
    check.refuse(usable.sum(axis=-1) < 2, "steps", "constant within its windows, so has no slope")
    baseline = expected_rescaled_range(sizes) / np.sqrt(sizes) if corrected in (None, True) else 1
    y = np.log(np.where(usable, ratios / baseline, 1))
    x = usable * (np.log(sizes) - (usable @ np.log(sizes) / usable.sum(axis=-1))[..., None])
    return plain(np.vecdot(x, y) / np.vecdot(x, x))


def rescaled_ranges(
    steps: Data, *, smallest_window: int = 4, axis: Axis = None
) -> tuple[Positions, Floats]:
    """Return window sizes, doubling up to half the length, and the mean R/S at each.

        R = range of the running sum of deviations from a window's mean
        S = the window's standard deviation, with divisor n

    Constant windows are skipped, as is a size at which a series has no others. Given `axis`, the
    ratios have the sizes on their last axis.

    Examples:
        >>> import estimand as es
        >>> es.rescaled_ranges([1, 1, -1, -1] * 4)
        (array([4, 8]), array([2., 2.]))
    """
    sizes, ratios = _ratios(steps, smallest_window, axis, fewest=1)
    usable = (ratios > 0).reshape(-1, len(sizes)).all(axis=0)
    return sizes[usable], ratios[..., usable]


def expected_rescaled_range(size: Data) -> Numbers:
    """Return the mean R/S of `size` independent normal steps (Anis and Lloyd, 1976).

        Γ((n − 1)/2) / (√π Γ(n/2)) × Σ √((n − i)/i),   i = 1, …, n − 1

    Examples:
        Two steps always have R = S.

        >>> import estimand as es
        >>> round(es.expected_rescaled_range(2), 12)
        1.0
    """
    n = check.counts(size, "size", at_least=2)
    check.refuse(n > LARGEST_WINDOW, "size", f"above {LARGEST_WINDOW:,}")
    sums = np.reshape([np.sqrt(m / np.arange(1, m) - 1).sum() for m in n.flat], n.shape)
    return plain(sums / (np.sqrt(np.pi) * scipy.special.poch((n - 1) / 2, 0.5)))


def _whittle(steps: Floats) -> float:
    periodogram = abs(np.fft.rfft(steps)[1:]) ** 2
    u, grid = np.fft.rfftfreq(len(steps))[1:], np.linspace(0, 0.5, 200)

    def misfit(H: float) -> float:
        # f is sin²(πu) Σ |u + k|^−s over all whole k. Apart from k = 0, that sum is nearly flat.
        s = 2 * H + 1
        aliases = scipy.special.zeta(s, 1 + grid) + scipy.special.zeta(s, 1 - grid)
        f = np.sin(np.pi * u) ** 2 * (u**-s + np.interp(u, grid, aliases))
        return float(np.log(np.mean(periodogram / f)) + np.mean(np.log(f)))

    return float(scipy.optimize.minimize_scalar(misfit, bounds=(0, 1)).x)


def _ratios(steps: Data, first: int, axis: Axis, fewest: int) -> tuple[Positions, Floats]:
    """Return the sizes, and R/S averaged over each one's varying windows, or 0 if it has none."""
    first, means = check.count(first, "smallest_window", at_least=3), []
    x = check.sample(steps, "steps", at_least=2**fewest * first, axis=axis)
    sizes = first * 2 ** np.arange((x.shape[-1] // (2 * first)).bit_length())
    for n in sizes:
        [z], _, _ = standardised(x[..., : x.shape[-1] // n * n].reshape(*x.shape[:-1], -1, n))
        R = np.ptp((z - z.mean(axis=-1, keepdims=True)).cumsum(axis=-1), axis=-1)
        S, varies = z.std(axis=-1), z.any(axis=-1)
        means.append((R / np.where(varies, S, 1)).sum(axis=-1) / varies.sum(axis=-1).clip(min=1))
    return sizes, np.stack(means, axis=-1)
