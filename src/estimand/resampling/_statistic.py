"""A reader's statistic, bound to its data and evaluated on any choice of rows."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from estimand import _inputs as check
from estimand._numerics import in_units, unit_of
from estimand._streams import BATCH, cut, map_chunks, map_resamples, threads_for
from estimand._types import Floats, Function, Numbers, Positions, Seed, Workers
from estimand.resampling import _shortcuts as shortcuts

CONSTANT = "statistic is the same on every resample, so the bootstrap cannot show its uncertainty"

SUBGROUP = ". If a resample can miss a subgroup, pass each as a sample, with paired=False"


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
        varies = np.all if any(map(is_flat, self.columns)) else np.any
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


def is_flat(column: Any) -> bool:
    """Say whether every row is the same."""
    return bool(np.all(np.asarray(column) == np.asarray(column)[:1]))


def _joined(parts: list[Floats]) -> Floats:
    alike = len({part.shape[1:] for part in parts}) == 1 and parts[0].size
    check.require(alike, "statistic must return the same shape every time, and not an empty one")
    return np.concatenate(parts)
