"""What lets a textbook formula be typed as it stands, whatever the units of the data.

Squares overflow beyond 10¹⁵⁴, and a large offset swamps a small spread. So a function moves its
data near 1 with `standardised`, applies its formula, and goes back with `in_units`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._types import Axis, Data, Floats, Numbers


def plain(value: Data) -> Numbers:
    """Return a Python number in place of a NumPy scalar, and an array as it is."""
    return np.asarray(value) if np.ndim(value) else np.asarray(value).item()


@contextmanager
def within_floats(name: str, under: Literal["ignore", "raise"] = "ignore") -> Iterator[None]:
    """Refuse a result that overflows, or if asked underflows. It serves as a decorator too."""
    try:
        with np.errstate(over="raise", divide="raise", under=under):
            yield
    except (FloatingPointError, OverflowError):
        raise ValueError(f"{name} is beyond the range of a float (change the units)") from None


def unit_of(x: Data, axis: Axis = -1) -> Floats:
    """Return the power of two just below the largest magnitude. Dividing by it rounds nothing."""
    return np.asarray(np.ldexp(0.5, np.frexp(np.abs(x).max(axis=axis))[1]))


def spread(x: Floats) -> Floats:
    """Return the range along the last axis, or 0 if it is mere rounding: 0.1 + 0.2 against 0.3."""
    low, high = x.min(axis=-1), x.max(axis=-1)
    return np.where(high - low > 2 * np.spacing(abs(high)), high - low, 0)


def standardised(*samples: Floats) -> tuple[list[Floats], Floats, Floats]:
    """Return each z = (x − origin) / unit, then the origin and unit, which the samples share.

    The origin is 0 unless all values are within a factor of two, where subtraction is exact.
    """
    ends = np.array([end(axis=-1) for x in samples for end in (x.min, x.max)])
    low, high = ends.min(axis=0), ends.max(axis=0)
    origin = np.where((high / 2 <= low) | (high <= low / 2), low, 0)
    if not origin.any() and ((high - low > 1e-6) & (high - low < 1e6)).all():
        return list(samples), origin, np.ones_like(origin)  # ordinary data need no copy
    unit = unit_of(ends - origin, axis=0)
    return [(x - origin[..., None]) / unit[..., None] for x in samples], origin, unit


@within_floats("the variance", under="raise")
def in_units(value: Numbers, unit: Numbers, power: int = 1) -> Numbers:
    """Undo the scaling of a length or, with a power of 2, of a variance."""
    return plain(np.multiply(value, unit) * unit ** (power - 1))


def mean(x: Floats) -> Numbers:
    """Return the mean along the last axis, right to the last digit at any offset."""
    [z], origin, unit = standardised(x)
    return plain(origin + unit * z.mean(axis=-1))


def sd(x: Floats) -> Numbers:
    """Return the standard deviation along the last axis, with divisor n − 1, in any units."""
    [z], _, unit = standardised(x)
    return plain(unit * z.std(axis=-1, ddof=1))


def length(x: Floats) -> Floats:
    """Return √Σx² along the last axis."""
    unit = unit_of(x)
    return np.asarray(unit * np.linalg.norm(x / unit[..., None], axis=-1))


def balanced(matrix: Floats) -> tuple[Floats, Floats]:
    """Return M / uuᵀ, whose diagonal is 1 wherever it is not 0, and those units u.

    A parameter's units can then no longer make the matrix look singular.
    """
    units = np.sqrt(abs(np.linalg.diagonal(matrix)))
    units[units == 0] = 1
    return matrix / units[..., None] / units[..., None, :], units


def square_root(matrix: Floats, name: str) -> Floats:
    """Return R with RRᵀ = a covariance or information matrix, which may be singular."""
    scaled, units = balanced(matrix)
    values, vectors = np.linalg.eigh(scaled)
    slack = 1e-6 * matrix.shape[-1]  # enough for a matrix that was rounded to float32
    proper = values.min() >= -slack and abs(scaled - scaled.mT).max() <= slack
    check.require(proper, f"{name} must be symmetric and positive semi-definite")
    values[values < 1e-9 * slack] = 0
    return np.asarray(units[..., None] * vectors * np.sqrt(values)[..., None, :])


def inverse_root(J: Floats) -> Floats:
    """Return R with RRᵀ = (JᵀJ)⁻¹, or NaN where J's columns are dependent to ten digits.

    Forming JᵀJ would lose half the digits, so this works from the triangle of J's QR factors.
    """
    triangle = np.asarray(np.linalg.qr(J, mode="r"))
    flat = abs(np.linalg.diagonal(triangle)) <= 1e-10 * length(triangle.mT)
    dependent = np.expand_dims(flat.any(axis=-1), (-2, -1))
    inverse = np.linalg.inv(np.where(dependent, np.eye(J.shape[-1]), triangle))
    return np.where(dependent, np.nan, inverse)


def multiplier(tail: float, df: Numbers | None = None) -> Floats:
    """Return the z, or given `df` the t, that is exceeded with chance `tail`."""
    below = scipy.special.ndtri(tail) if df is None else scipy.special.stdtrit(df, tail)
    return np.asarray(-below, dtype=float)
