"""Gradient ascent, plain and natural."""

import numpy as np

from estimand import _inputs as check
from estimand._numerics import balanced, length, plain, unit_of
from estimand._types import Data, Floats, Function, Numbers
from estimand.results import Result, rounded


class Ascent(Result):
    """The iterates of a gradient ascent.

    Attributes:
        path: The start, then one row for each step. It ends early if the next is not finite.
        diverged: Whether it ended early, or ended swinging to and fro by more than its first step.
        method: `"plain"` or `"natural"`.

    Examples:
        >>> import estimand as es
        >>> es.gradient_ascent(lambda x: -x, 1.0, step_size=3, steps=10)
        plain ascent: diverged after 10 steps
    """

    path: Floats
    diverged: bool
    method: str

    @property
    def estimate(self) -> Numbers:
        """The last iterate."""
        return plain(self.path[-1])

    @np.errstate(all="ignore")
    def steps_to(self, target: Data, *, tolerance: float) -> int | None:
        """Count the steps until the path is within `tolerance` of `target` for good, or `None`."""
        goal, shape = check.floats(target, "target"), self.path.shape[1:]
        check.require(goal.shape == shape, f"target must have shape {shape}, not {goal.shape}")
        gaps = (self.path - goal).reshape(len(self.path), -1)
        far = length(gaps) > check.amount(tolerance, "tolerance")
        return None if self.diverged or far[-1] else int(np.flatnonzero(far).max(initial=-1)) + 1

    def __repr__(self) -> str:
        last, steps = self.path[-1].ravel(), len(self.path) - 1
        shown = ", ".join([*map(rounded, last[:3]), *["…"] * (last.size > 3)])
        outcome = "diverged" if self.diverged else f"at {shown}"
        return f"{self.method} ascent: {outcome} after {steps} step{'s' * (steps != 1)}"


@np.errstate(all="ignore")  # a step that is too long is a finding, not a fault
def gradient_ascent(
    gradient: Function,
    start: Data,
    *,
    step_size: float,
    steps: int = 200,
    information: Function | None = None,
    bounds: Data | None = None,
) -> Ascent:
    """Climb a function by its gradient or, given `information`, by its natural gradient.

        plain:    θ ← θ + η ∇ℓ(θ)
        natural:  θ ← θ + η I(θ)⁻¹ ∇ℓ(θ)

    A natural step of size 1 is Fisher scoring.

    Args:
        gradient: Returns ∇ℓ at θ, in the shape of `start`.
        start: A number or an array.
        step_size: η.
        steps: How many steps to take.
        information: Returns I at θ: a number, the diagonal or the whole matrix.
        bounds: `(low, high)`, to which each iterate is clipped. Either may be infinite.

    Raises:
        ValueError: If a shape is wrong, or the direction is not finite at the start.

    Examples:
        For 39 successes in 50, one whole natural step lands on the estimate.

        >>> import estimand as es
        >>> score = lambda p: 39 / p - 11 / (1 - p)
        >>> information = lambda p: 50 / (p * (1 - p))
        >>> ascent = es.gradient_ascent(score, 0.5, step_size=1, information=information)
        >>> ascent, ascent.steps_to(0.78, tolerance=0.01)
        (natural ascent: at 0.78 after 200 steps, 1)
    """
    theta, eta = check.floats(start, "start"), check.amount(step_size, "step_size")
    steps, path = check.count(steps, "steps"), [theta]
    limits = np.asarray([-np.inf, np.inf] if bounds is None else bounds)
    shaped = limits.shape in ((2,), (2, *theta.shape)) and limits.dtype.kind in "biuf"
    check.require(shaped and np.all(limits[0] <= limits[1]), "bounds must be (low, high)")
    check.require(theta.size, "start is empty")
    check.require(np.all(theta == theta.clip(*limits)), "start must lie within bounds")
    for _ in range(steps):
        direction = _call(gradient, theta, "gradient")
        if information is not None:
            direction = _solved(_call(information, theta, "information"), direction)
        check.require(path[1:] or np.isfinite(direction).all(), "start has no finite direction")
        theta = theta + eta * direction
        if not np.isfinite(theta).all():
            break
        path.append(theta := theta.clip(*limits))
    diverged = len(path) <= steps or _swings_wider(np.array(path))
    return Ascent(np.array(path), diverged, "plain" if information is None else "natural")


def _call(function: Function, theta: Floats, name: str) -> Floats:
    check.function(function, name, "lambda theta: 1 - theta")
    try:
        found = check.returned(function(theta.copy()[()]), name)
    except ArithmeticError:
        return theta * np.nan
    shapes = [theta.shape] + [(), (theta.size, theta.size)] * (name == "information")
    check.require(found.shape in shapes, f"{name} gave shape {found.shape}, not {shapes[-1]}")
    return found


def _solved(information: Floats, slope: Floats) -> Floats:
    """Return I⁻¹ × slope. A singular I, such as softmax's, gets a generalised inverse."""
    if information.shape in ((), slope.shape):
        return np.where(slope == 0, 0, slope / information)
    (scaled, units), diagonal = balanced(information), information.diagonal()
    unbounded = (diagonal < 0) | ((diagonal == 0) & (slope.ravel() != 0))
    if unbounded.any() or not np.isfinite(scaled + slope.ravel() / units).all():
        return slope * np.inf
    return np.reshape(np.linalg.lstsq(scaled, slope.ravel() / units)[0] / units, slope.shape)


def _swings_wider(path: Floats) -> bool:
    moves = np.diff(path / unit_of(path, axis=None), axis=0).reshape(len(path) - 1, -1)
    first, last = length(moves[[0, -1]])
    # A noisy gradient turns back now and then, so a long path must do so up to ten times running.
    turns = (np.vecdot(moves[1:], moves[:-1]) < 0)[-np.clip(len(moves) // 10, 1, 10) :]
    return bool(last > max(first, 1e-9) and turns.all())  # beyond rounding noise
