"""The one door by which data and options enter, so that every function refuses alike.

Other modules import this one as `check`, and begin with lines such as `x = check.sample(x, "x")`.
"""

import math
from collections.abc import Collection, Iterator, MappingView, Set
from decimal import Decimal
from itertools import pairwise, permutations
from numbers import Real
from typing import Any

import numpy as np

from estimand._types import Column, Data, Floats, Positions, Seed

LARGEST = 1e305  # leaves room to add and subtract
DROP_OR_FILL = ": drop or fill in such rows first"


def require(holds: object, message: str) -> None:
    """Raise a `ValueError` unless the condition holds."""
    if not holds:
        raise ValueError(message)


def refuse(bad: Data, name: str, cause: str, entry: str = "value", fix: str = "") -> None:
    """Raise if any entry is bad, with their count and the first one's position."""
    if count := np.count_nonzero(bad):
        require(np.ndim(bad), f"{name} is {cause}")
        entries = f"1 {entry} that is" if count == 1 else f"{count} {entry}s that are"
        place = tuple(np.argwhere(bad)[0].tolist()) if np.ndim(bad) > 1 else np.argmax(bad)
        raise ValueError(f"{name} has {entries} {cause}; the first is at position {place}{fix}")


def _is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating | Decimal):
        return not math.isfinite(value)
    # Matched by name because the library does not import pandas.
    return value is None or type(value).__name__ in {"NAType", "NaTType", "MaskedConstant"}


def array(values: Any, name: str) -> Column:
    """Return a plain array, addressed by position, with nothing missing or infinite."""
    if isinstance(values, Iterator | Set | MappingView):
        raise ValueError(f"{name} must be a sequence, not {values!r:.50}: pass list({name})")
    kinds = set(map(type, values)) if isinstance(values, list | tuple) else set()
    try:
        if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds):
            values = np.ma.stack(values)  # `asarray` would drop the items' masks
        data = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    if kinds and data.dtype.kind in "US":
        data = np.array(values, dtype=object)  # so that a NaN does not become the label "nan"
    missing = data.dtype.kind in "fmM" and ~np.isfinite(data)
    if data.dtype == object:
        missing = np.reshape([_is_missing(value) for value in data.flat], data.shape) > 0
    refuse(missing | np.ma.getmask(values), name, "missing or infinite", fix=DROP_OR_FILL)
    return data


def floats(values: Data, name: str) -> Floats:
    """Return finite float64 values of any shape. The result may be the input: never write to it."""
    if type(values) is np.ndarray and values.dtype == float and np.vdot(values, values) < np.inf:
        return values  # one pass has shown that all are finite, and far from too large
    x = array(values, name)
    require(x.dtype.kind in "biufO", f"{name} must hold real numbers, not {x.dtype}")
    require(not declared_order(values), f"{name} is a category out of numeric order: use its codes")
    if x.dtype == object:
        other = [not isinstance(value, Real | Decimal | np.bool_) for value in x.flat]
        refuse(np.reshape(other, x.shape), name, "not a real number")
    if x.dtype.kind in "fO" and x.itemsize >= 8:
        refuse((x > LARGEST) | (x < -LARGEST), name, f"beyond {LARGEST:g} (change the units)")
    return x.astype(np.float64, copy=False)


def returned(values: Any, name: str) -> Floats:
    """Return a copy of what a reader's function gave, which may reuse its array. NaN may pass."""
    if np.ma.is_masked(values) or (data := np.asarray(values)).dtype.kind not in "biuf":
        raise ValueError(f"{name} must return real numbers, none masked, not {values!r:.50}")
    return data.astype(np.float64)


def sample(values: Data, name: str, *, at_least: int = 1, axis: int | None = None) -> Floats:
    """Return one sample or, given `axis`, many samples with their observations on the last axis."""
    x = floats(values, name)
    require(axis is not None or x.ndim == 1, f"{name} must be one-dimensional, not {x.shape}")
    require(axis in (None, *range(-x.ndim, x.ndim)), f"axis {axis!r} is out of range for {name}")
    n = x.shape[axis or 0]
    require(n >= at_least, f"{name} needs at least {at_least} value(s), but has {n}")
    return x if x.ndim == 1 else np.moveaxis(x, axis or 0, -1)


def two_samples(x: Data, y: Data, *, at_least: int = 1, axis: int | None = None) -> list[Floats]:
    """Return two samples of any lengths or, given `axis`, as many of one as of the other."""
    if axis in (0, -2):
        y = in_order(y, "y", names(x))
    elif names(x) and names(y):  # each row of a data frame is a sample
        same_index(x=x, y=y)
    x, y = (sample(v, name, at_least=at_least, axis=axis) for v, name in [(x, "x"), (y, "y")])
    require(x.shape[:-1] == y.shape[:-1], f"x has {x.shape[:-1]} samples, but y {y.shape[:-1]}")
    return [x, y]


def names(table: object) -> list[Any]:
    """Return a data frame's column names. An array has none."""
    return list(getattr(table, "columns", []))


def keys(values: object) -> list[Any]:
    """Return the labels on a pandas Series's entries. An array has none."""
    return list(getattr(values, "keys", list)())


def in_order(table: Any, name: str, wanted: list[Any]) -> Any:
    """Return a data frame with its columns in the order wanted. An array stays as it is."""
    if not wanted or (found := names(table)) in ([], wanted):
        return table
    if set(found) != set(wanted) and list(range(len(found))) in (found, wanted):
        return table  # pandas numbers the columns that nobody named
    require(set(found) == set(wanted), f"{name} must have the columns {wanted}, not {found}")
    return table[wanted]


def matrix(values: Data, name: str, *, width: int | None = None) -> Floats:
    """Return a table with one row per observation. A single column may be one-dimensional."""
    x = floats(values, name)
    require(x.ndim in (1, 2) and x.size, f"{name} must be a table, but has shape {x.shape}")
    x = x.reshape(len(x), -1)
    require(width in (None, x.shape[1]), f"{name} must have {width} column(s), not {x.shape[1]}")
    return x


def column(values: Data, name: str) -> Column:
    """Return one column of any type."""
    x = array(values, name)
    require(x.ndim == 1 and x.size, f"{name} must be a non-empty column, but has shape {x.shape}")
    return x


def declared_order(values: object) -> list[Any]:
    """Return the order of an ordered pandas category or a Polars enum. Sorted order is none."""
    dtype: Any = getattr(values, "dtype", None)
    order = list(dtype.categories) if getattr(dtype, "ordered", "Enum" in str(type(dtype))) else []
    return [] if order == sorted(order) else order


def by_position(values: Any, name: str) -> Any:
    """Return rows to hand on to a reader's function, with any declared order still on them."""
    data = array(values, name)
    return getattr(values, "array", values) if declared_order(values) else data


def labels(values: Data, name: str) -> tuple[Column, Positions]:
    """Return the classes, in declared or else sorted order, and each label's place among them."""
    try:
        classes, codes = np.unique(column(values, name), return_inverse=True)
    except TypeError:
        raise ValueError(f"{name} mixes labels that cannot be ordered") from None
    if declared := declared_order(values):
        order = np.argsort([declared.index(label) for label in classes])
        return classes[order], order.argsort()[codes]
    return classes, codes


def binary(values: Data, name: str) -> tuple[Column, Column]:
    """Return exactly two classes, and True for each label of the later one."""
    classes, codes = labels(values, name)
    require(len(classes) == 2, f"{name} must have exactly two classes, but has {len(classes)}")
    return classes, codes == 1


def numbered(values: Any, name: str) -> Positions:
    """Number labels of any kind in order of appearance. A row of a table is one label."""
    x = array(values, name)
    require(x.ndim in (1, 2) and x.size, f"{name} must be a non-empty column, not shape {x.shape}")
    if x.ndim == 1 and x.dtype.kind in "iu" and x.min() >= 0 and x.max() <= len(x):
        first_seen = np.full(int(x.max()) + 1, len(x))  # small whole numbers can index a table
        np.minimum.at(first_seen, x, np.arange(len(x)))
        return np.asarray(first_seen.argsort().argsort().take(x.astype(np.intp, copy=False)))
    rows = x.tolist() if x.ndim == 1 else list(map(tuple, x.tolist()))
    numbers = {row: i for i, row in enumerate(dict.fromkeys(rows))}
    return np.fromiter(map(numbers.__getitem__, rows), np.intp, len(rows))


def clusters(groups: Any, x: Any, axis: int | None = None) -> Positions:
    """Return the number of the cluster that each row of x belongs to."""
    same_index(x=getattr(x, "T", None) if axis in (1, -1) else x, groups=groups)
    cluster, rows = numbered(groups, "groups"), np.shape(x)[axis or 0 :][:1]
    require(cluster.shape == rows, f"groups has {len(cluster)} labels, but x is {np.shape(x)}")
    few = f"groups needs at least 3 different labels, but has {cluster.max() + 1}"
    require(cluster.max() > 1, f"{few}: more rows cannot stand in for more groups")
    return cluster


def same_index(**columns: Any) -> None:
    """Raise if pandas inputs, which are about to be paired by position, label their rows apart."""
    indexed = [name for name, values in columns.items() if hasattr(values, "iloc")]
    for a, b in pairwise(indexed):
        fix = f"use {a}.align({b}, join='inner'), or .to_numpy() to pair by position"
        require(columns[a].index.equals(columns[b].index), f"{a} and {b} differ in index: {fix}")


def same_order(**values: Any) -> None:
    """Raise if a data frame's columns are another's, or a Series's index, in another order."""
    for a, b in permutations(values, 2):
        if columns := names(values[a]):
            other = names(values[b]) or keys(values[b])
            shuffled = other != columns and set(other) == set(columns)
            require(not shuffled, f"{a} and {b} differ in order: use {b}[{a}.columns]")


def same_rows(**columns: Any) -> None:
    """Raise unless the columns, as the caller gave them, pair up row by row."""
    same_index(**columns)
    found = ", ".join(f"{name} has {len(rows)}" for name, rows in columns.items())
    require(len(set(map(len, columns.values()))) < 2, f"lengths must match, but {found}")


def broadcast(**values: Any) -> tuple[Floats, ...]:
    """Return finite floats with one shape, by NumPy's rules."""
    same_index(**values)
    same_order(**values)
    arrays = {name: floats(value, name) for name, value in values.items()}
    try:
        return np.broadcast_arrays(*arrays.values())
    except ValueError:
        found = ", ".join(f"{name} has {x.shape}" for name, x in arrays.items())
        raise ValueError(f"shapes must match, but {found}") from None


def probabilities(values: Data, name: str) -> Floats:
    """Return values of any shape from 0 to 1, both included."""
    x = floats(values, name)
    refuse((x < 0) | (x > 1), name, "outside [0, 1]")
    return x


def positive(values: Data, name: str, *, or_zero: bool = False) -> Floats:
    """Return values of any shape above zero."""
    x = floats(values, name)
    refuse(x < 0 if or_zero else x <= 0, name, "negative" if or_zero else "not positive")
    return x


def counts(values: Data, name: str, *, at_least: float = 0) -> Floats:
    """Return whole numbers of any shape."""
    x = floats(values, name)
    if (fractional := x != np.floor(x)).any():
        refuse(fractional, name, f"not whole ({x[fractional][0]}; if that is a count, round it)")
    refuse(x < at_least, name, f"below {at_least}")
    return x


def successes(k: Data, n: Data, suffix: str = "") -> tuple[Floats, ...]:
    """Return counts of successes and of trials, with one shape."""
    won, tried = f"successes{suffix}", f"trials{suffix}"
    pair = broadcast(**{won: k, tried: n})
    refuse(counts(pair[0], won) > counts(n, tried, at_least=1), won, "not a count from 0 to trials")
    return pair


def number(value: Any, name: str) -> float:
    """Return one finite number."""
    if not (type(value) in (int, float) and abs(value) < LARGEST):
        require(floats(value, name).ndim == 0, f"{name} must be one number, not {np.shape(value)}")
    return float(value)


def amount(value: Any, name: str, *, or_zero: bool = False) -> float:
    """Return one positive number."""
    return number(positive(value, name, or_zero=or_zero), name)


def count(value: Any, name: str, *, at_least: int = 1, at_most: float = math.inf) -> int:
    """Return one whole number."""
    whole = int(number(counts(value, name, at_least=-math.inf), name))
    require(whole >= at_least, f"{name} must be at least {at_least}, not {whole}")
    require(whole <= at_most, f"{name} must be at most {at_most:,}, not {whole:,}")
    return whole


def level(value: Any, name: str = "confidence_level") -> float:
    """Return a probability strictly between 0 and 1."""
    require(0 < number(value, name) < 1, f"{name} must be between 0 and 1, not {value}")
    return float(value)


def one_of(value: object, name: str, choices: Collection[str]) -> None:
    """Raise unless the option is one of the choices."""
    require(str(value) in choices, f"{name} must be one of {list(choices)}, not {value!r}")


def tails(alternative: str) -> int:
    """Return how many tails a test counts."""
    one_of(alternative, "alternative", ("two-sided", "less", "greater"))
    return 2 if alternative == "two-sided" else 1


def function(value: object, name: str, example: str) -> None:
    """Raise unless the argument can be called."""
    require(callable(value), f"{name} must be a function, such as {example}, not {value!r:.50}")


def generator(rng: Seed | None) -> np.random.Generator:
    """Return a generator. `None` is refused: it would give draws that nobody can repeat."""
    whole = isinstance(rng, int | np.integer) and not isinstance(rng, bool) and rng >= 0
    known = whole or isinstance(rng, np.random.Generator | np.random.SeedSequence)
    require(known, f"rng must be a non-negative whole number or a Generator, not {rng!r}")
    return np.random.default_rng(rng)
