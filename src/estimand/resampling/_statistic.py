"""A reader's statistic, bound to its data and evaluated on any choice of rows."""

import inspect
import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from estimand import _inputs as check
from estimand._numerics import in_units, standardised, unit_of
from estimand._streams import BATCH, cut, map_chunks, map_resamples, threads_for
from estimand._types import Floats, Function, Numbers, Positions, Seed, Workers
from estimand.inference.means import effective_count
from estimand.resampling import _shortcuts as shortcuts

# NumPy's statistics that can be run on standardised data, with the power of the unit in each.
POWERS = {np.mean: 1, np.median: 1, np.std: 1, np.var: 2}
CONSTANT = "statistic is the same on every resample, so the bootstrap cannot show its uncertainty"

SUBGROUP = ". If a resample can miss a subgroup, pass each as a sample, with paired=False"
FOR_RATES = ". Resampling would take it as exact: for counts, use two_proportion_test"
TWO_READINGS = "statistic differs between a data frame and its array: name columns, or pass arrays"


@dataclass(frozen=True)
class Statistic:
    """Maps a table of positions for each independent sample to a value for each row."""

    function: Function
    columns: list[Any]
    sizes: list[int]  # of the independent samples: one in all, or one for each column
    vectorised: bool = False
    origin: Numbers = 0.0
    unit: Numbers = 1.0
    power: int = 0  # 0 unless the function is one of NumPy's, on standardised data

    @np.errstate(all="ignore")  # undefined values are reported once, with a count
    def __call__(self, *positions: Positions) -> Floats:
        pairs = list(zip(self.columns, positions * len(self.columns), strict=False))
        if self.vectorised:
            # No position is out of range, and this mode is the quickest.
            resamples = (column.take(table, mode="wrap") for column, table in pairs)
            return check.returned(self.function(*resamples, axis=-1), "statistic")
        pairs = [(getattr(column, "iloc", column), table) for column, table in pairs]
        rows = ([column[table[i]] for column, table in pairs] for i in range(len(positions[0])))
        return _joined([check.returned(self.function(*row), "statistic")[None] for row in rows])

    def run(self, total: int, rng: Seed, workers: Workers | None, bar: bool) -> list[Floats]:
        """Return the estimate, its resampled values, and the gap within which two count as tied."""
        t = self(*(np.arange(n)[None] for n in self.sizes))
        check.refuse(~np.isfinite(t[0]), "statistic, on x itself,", "undefined or infinite")
        if workers is None:  # a reader's function may not be safe on threads
            workers = threads_for(self.sizes[0] * total) if self.power else 1
        if self.power and self.function is np.median:
            found = shortcuts.resampled_medians(self.columns[0], total, rng)
        else:
            batch = 2 * BATCH // len(self.columns)  # a lone column leaves room for more resamples
            found = map_resamples(self, self.sizes, total, rng, workers, bar, batch)
            found = _joined([t, found])[1:]
        undefined = "undefined or infinite"
        check.refuse(~np.isfinite(found), "statistic, over the resamples,", undefined, fix=SUBGROUP)
        rounding, spread = 8 * np.spacing(abs(t[0])), np.ptp(found, axis=0)
        # A part of the statistic may be fixed by its nature, as a correlation matrix's diagonal is.
        varies = np.all if any(map(_is_flat, self.columns)) else np.any
        check.require(varies(spread > rounding), CONSTANT)
        return [t[0], found, rounding + 1e-12 * spread]

    @np.errstate(all="ignore")
    def influence(self, noise: Floats, most: int, rng: Seed, workers: Workers, bar: bool) -> Floats:
        """Return BCa's d for all the samples, in any units, or NaN where it is undefined."""
        with suppress(ValueError, ArithmeticError):  # the statistic may need every row
            left_out = [self._jackknife(i, most, rng, workers, bar) for i in range(len(self.sizes))]
            d = np.concatenate([(t.mean(axis=0) - t) * (1 - 1 / len(t)) for t in left_out])
            return np.where(np.ptp(d, axis=0) > noise, d / unit_of(d, axis=0), np.nan)
        return np.array([np.nan])

    def _jackknife(self, sample: int, most: int, rng: Seed, workers: Workers, bar: bool) -> Floats:
        """Leave out each row of one sample in turn or, past `most` rows, equal groups of them."""
        if self.power and self.function in shortcuts.JACKKNIVES:
            return np.asarray(shortcuts.JACKKNIVES[self.function](self.columns[0]))
        n, each = self.sizes[sample], math.ceil(self.sizes[sample] / most)
        # The few rows left over are never left out. Unshuffled, they could be the greatest.
        group = check.generator(rng).permutation(n) // each if each > 1 else np.arange(n)
        task = partial(self._without, sample, group)
        return _joined(map_chunks(task, n // each, math.ceil(n // each / 8), workers, bar))

    def _without(self, sample: int, group: Positions, chunk: range) -> Floats:
        found = []
        for batch in cut(len(chunk), BATCH // max(self.sizes)):
            tables = [np.broadcast_to(np.arange(size), (len(batch), size)) for size in self.sizes]
            kept = group != np.array(batch)[:, None] + chunk.start
            tables[sample] = tables[sample][kept].reshape(len(batch), -1)
            found.append(self(*tables))
        return _joined(found)

    def in_units(self, value: Numbers) -> Numbers:
        """Return a value of the statistic, less its origin, in the units of the data."""
        return in_units(value, self.unit, self.power or 1)


def _is_flat(column: Any) -> bool:
    return bool(np.all(np.asarray(column) == np.asarray(column)[:1]))


def _joined(parts: list[Floats]) -> Floats:
    alike = len({part.shape[1:] for part in parts}) == 1 and parts[0].size
    check.require(alike, "statistic must return the same shape every time, and not an empty one")
    return np.concatenate(parts)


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
    with suppress(Exception):  # the statistic may need more rows
        twice = rows(np.arange(rows.sizes[0]).repeat(2).reshape(-1, 2))
        return (twice == 0).all(axis=0) & ([*map(np.ndim, rows.columns)] == [1])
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
    check.refuse(
        [*map(_is_flat, columns)] * (len(x) > 1 and not paired),
        "x",
        "constant",
        "sample",
        FOR_RATES,
    )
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
    every_row = [np.arange(n)[None] for n in bound.sizes]

    def tried(columns: list[Any]) -> Floats | None:
        with suppress(Exception):
            return replace(bound, columns=columns)(*every_row)
        return None

    for columns in safe, bound.columns, floats, frames:
        if (found := tried(columns)) is not None:
            # `d[0]` is an array's first row, but a column in pandas. `d.std()` differs too.
            other = tried(frames) if any(hasattr(x, "iterrows") for x in given) else None
            check.require(other is None or np.allclose(found, other, equal_nan=True), TWO_READINGS)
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
