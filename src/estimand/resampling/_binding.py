"""Check a bootstrap's data, and find the form in which a reader's statistic can take them."""

import inspect
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from estimand import _inputs as check
from estimand._numerics import standardised
from estimand._streams import BATCH
from estimand._types import Floats, Function, Positions
from estimand.inference.means import effective_count
from estimand.resampling import _shortcuts as shortcuts
from estimand.resampling._statistic import Statistic, is_flat

# NumPy's statistics that can be run on standardised data, with the power of the unit in each.
POWERS = {np.mean: 1, np.median: 1, np.std: 1, np.var: 2}
FOR_RATES = ". Resampling would take it as exact: for counts, use two_proportion_test"
TWO_READINGS = "statistic differs between a data frame and its array: name columns, or pass arrays"


def bind(function: Function, x: Any, paired: bool | None, groups: Any) -> tuple[Statistic, float]:
    """Return the statistic on its independent units, and how many the smallest sample is worth."""
    rows = _on_rows(function, x, paired)
    if groups is None:
        return rows, min(rows.sizes)
    remedy = "stack the samples, with a column that says which is which, and pass paired=True"
    check.require(len(rows.sizes) == 1, f"groups needs the rows to belong together: {remedy}")
    cluster, *_ = (check.clusters(groups, member) for member in _members(x))
    n = np.bincount(cluster)
    if rows.power and function is np.mean:
        totals = np.bincount(cluster, rows.columns[0])
        whole = replace(rows, function=shortcuts.mean_of_clusters, columns=[totals, n])
    else:
        expanded: Function = partial(_on_clusters, rows, cluster, len(n))
        if rows.power and function is np.median:
            order, z = rows.columns[0].argsort(), rows.columns[0]
            expanded = partial(shortcuts.median_of_clusters, z[order], cluster[order], len(n))
        whole = replace(rows, function=expanded, columns=[np.arange(len(n))], vectorised=False)
    return replace(whole, sizes=[len(n)]), effective_count(cluster)


def is_spread(function: Function, x: Any, paired: bool | None) -> Any:
    """Say whether a statistic of one column is 0 for any value taken twice, as an SD is."""
    rows = _on_rows(function, x, paired)
    if [np.ndim(column) for column in rows.columns] != [1]:
        return False
    with suppress(Exception):  # the statistic may need more rows
        twice = rows(np.arange(rows.sizes[0]).repeat(2).reshape(-1, 2))
        return (twice == 0).all(axis=0)
    return False


def _on_clusters(rows: Statistic, cluster: Positions, count: int, drawn: Positions) -> Floats:
    """Evaluate a statistic on all the rows of the clusters drawn, as often as each was drawn."""
    times = np.bincount(drawn, minlength=count)[cluster]
    return np.asarray(rows(np.arange(len(cluster)).repeat(times)[None])[0])


def _on_rows(function: Function, x: Any, paired: bool | None) -> Statistic:
    """Check the data, and choose the quickest way to call the function that is seen to work."""
    check.function(function, "statistic", "np.mean")
    known, axis = any(function is each for each in POWERS), None
    columns = _columns(x, paired, known)
    sizes = [len(column) for column in columns][: 1 if paired else None]
    check.require(not known or len(columns) == 1, "statistic takes one sample, but x has several")
    if known and np.ndim(columns[0]) == 1:
        [z], origin, unit = standardised(check.floats(columns[0], "x"))
        shift = origin * (function in (np.mean, np.median))
        return Statistic(function, [z], sizes, True, shift, unit, POWERS[function])
    with suppress(ValueError):  # a compiled function may have no signature
        axis = inspect.signature(function).parameters.get("axis")
    required = axis is not None and axis.default is axis.empty
    looped = Statistic(partial(function, axis=0) if required else function, columns, sizes)
    looped = _with_workable_types(looped, _members(x))
    at_once = replace(looped, function=function, vectorised=True)
    return at_once if axis and 2 * max(sizes) <= BATCH and _agree(looped, at_once) else looped


def _members(x: Any) -> tuple[Any, ...]:
    """Return a tuple of samples as it is. Anything else, even a tuple of numbers, is one sample."""
    return x if isinstance(x, tuple) and x and all(hasattr(v, "__len__") for v in x) else (x,)


def _columns(x: Any, paired: bool | None, known: bool) -> list[Any]:
    """Return one sample or table, or the members of a tuple."""
    if _members(x) is not x:
        shape = (check.array if check.names(x) else check.floats)(x, "x").shape
        # A nested list or a wide array could as well hold one sample in each row.
        table = len(shape) == 2 and hasattr(x, "shape") and shape[0] > shape[1] and not known
        remedy = "pass paired columns as a tuple, or (x,) to resample the rows of a table"
        check.require(len(shape) == 1 or table, f"x has shape {shape}: {remedy}")
        return [_column(x, "x")]
    members = {f"x[{i}]": member for i, member in enumerate(x)}
    columns = [_column(member, name) for name, member in members.items()]
    remedy = "pass paired=True if their rows belong together, or paired=False if not"
    check.require(len(x) == 1 or paired in (True, False), f"x holds {len(x)} samples: {remedy}")
    check.same_rows(**members if paired else {})
    if len(x) > 1 and not paired:
        check.refuse([is_flat(column) for column in columns], "x", "constant", "sample", FOR_RATES)
    return columns


def _column(values: Any, name: str) -> Any:
    """Keep labels, masks and indices as what they are. Other numbers become floats."""
    x = check.array(values, name)
    check.require(x.size > 1 and len(x) > 1, f"{name} needs 2 rows or more, not shape {x.shape}")
    if check.declared_order(values) or any(isinstance(value, str) for value in x[:1].flat):
        return check.by_position(values, name)
    x = np.array(x.tolist()) if x.dtype == object else x
    return x.astype({"b": bool, "i": int, "u": int}.get(x.dtype.kind, check.floats(x, name).dtype))


def _with_workable_types(bound: Statistic, given: tuple[Any, ...]) -> Statistic:
    """Return the statistic on the first form of its data that it accepts."""

    def floated(column: Any, kinds: str, above: int) -> Any:
        whole = isinstance(column, np.ndarray) and column.dtype.kind in kinds
        return 1.0 * column if whole and abs(column).max() > above else column

    safe = [floated(c, "i", 1000) for c in bound.columns]  # large whole numbers could wrap round
    floats = [floated(c, "ib", -1) for c in bound.columns]  # booleans cannot be subtracted
    # An array has one type, so only a data frame can hold a mask beside a measurement.
    pairs = zip(given, bound.columns, strict=True)
    frames = [x if check.names(x) or hasattr(x, "iloc") else column for x, column in pairs]
    is_pandas = any(hasattr(x, "iterrows") for x in given)
    every_row = [np.arange(n)[None] for n in bound.sizes]

    def tried(columns: list[Any]) -> Floats | None:
        with suppress(Exception):
            return replace(bound, columns=columns)(*every_row)
        return None

    for columns in safe, bound.columns, floats, frames:
        if (found := tried(columns)) is not None:
            # `d[0]` is an array's first row, but a column in pandas. `d.std()` differs too.
            other = tried(frames) if is_pandas and columns is not frames else None
            if other is not None and np.all(other == tried(frames)):  # not random
                check.require(np.allclose(found, other, rtol=0.01, equal_nan=True), TWO_READINGS)
            return replace(bound, columns=columns)
    try:
        bound(*every_row)
    except IndexError as error:
        remedy = "pass a mask or an index as a member of its own, as in (x, mask)"
        raise ValueError(f"statistic cannot index its data ({error}): {remedy}") from error
    return bound


def _agree(looped: Statistic, at_once: Statistic) -> bool:
    """Accepting `axis` does not prove that every step honours it, so try both ways.

    Each trial resample holds only some of the least or greatest values. They differ in every
    summary, so a step that mixes up resamples will show.
    """
    with suppress(Exception):
        trials = []
        for order in map(np.argsort, looped.columns[: len(looped.sizes)]):
            n = len(order)  # the trials must not number n, which would hide swapped axes
            parts = [order[:2], order[-2:], order[: n // 2], order[n // 2 :]] + [order] * (n == 4)
            trials.append(np.array([np.resize(part, n) for part in parts]))
        expected, found = looped(*trials), at_once(*trials)
        slack = 1e-9 * np.ptp(expected[np.isfinite(expected)])
        same = np.allclose(found, expected, rtol=0, atol=slack, equal_nan=True)
        return bool(found.shape == expected.shape == (len(parts),) and slack and same)
    return False
