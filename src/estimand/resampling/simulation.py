"""Repeat an experiment, say how far each summary can be trusted, and record how to repeat it."""

import json
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from importlib import metadata
from typing import Any

import numpy as np

from estimand import _inputs as check
from estimand._numerics import in_units, mean, sd, spread, standardised, unit_of
from estimand._streams import map_chunks, replicates, seeded
from estimand._types import Column, Data, Floats, Function, Seed, Workers
from estimand.inference.means import standard_error, variance
from estimand.results import MonteCarlo, Result, table


class Simulation(Result):
    """M independent replicates and their summaries.

    An event that was never seen is not thereby impossible. If the replicates are all 0 or all 1,
    errors are worked out as if one had gone the other way, which gives the mean an error of 1/M.

    Attributes:
        values: An array with the replicates along its first axis. It may also be a dict of such
            arrays; `run["name"]` is then one entry's simulation.

    Raises:
        ValueError: If there are fewer than two replicates, or one is missing or infinite.

    Examples:
        >>> import estimand as es
        >>> es.Simulation([1, 2, 3, 4, 5]).mean
        3.00 ± 0.71
        >>> es.Simulation([False] * 500).mean
        0.0000 ± 0.0020
    """

    values: Any

    def __post_init__(self) -> None:
        if isinstance(self.values, Mapping) and self.values:
            vars(self)["values"] = {k: _kept(v, f"values[{k!r}]") for k, v in self.values.items()}
        else:
            vars(self)["values"] = _kept(self.values, "values")

    @property
    def mean(self) -> MonteCarlo:
        """The average, or for booleans the frequency, with error s/√M."""
        return self.bias(0.0)

    @property
    def variance(self) -> MonteCarlo:
        """The variance s², with divisor M − 1 and error √((m₄ − s⁴(M − 3)/(M − 1))/M)."""
        x, doubted = self._errors()
        return MonteCarlo(variance(x, axis=-1), variance(doubted, axis=-1) * _relative(doubted))

    @property
    def sd(self) -> MonteCarlo:
        """The standard deviation s, whose relative error is half that of the variance."""
        x, doubted = self._errors()
        return MonteCarlo(sd(x), sd(doubted) * _relative(doubted) / 2)

    def bias(self, truth: Data) -> MonteCarlo:
        """Return the average of `values − truth`."""
        errors, doubted = self._errors(truth)
        return MonteCarlo(mean(errors), standard_error(doubted, axis=-1))

    def mse(self, truth: Data) -> MonteCarlo:
        """Return the average of `(values − truth)²`."""
        errors = np.array(self._errors(truth))
        unit = unit_of(errors).max(axis=0)
        squares, doubted = (errors / unit[..., None]) ** 2
        estimate, error = squares.mean(axis=-1), standard_error(doubted, axis=-1)
        return MonteCarlo(in_units(estimate, unit, power=2), in_units(error, unit, power=2))

    def __getitem__(self, name: Any) -> "Simulation":
        if name not in list(self):
            raise KeyError(f"no entry {name!r}; there are {list(self)}")
        return Simulation(self.values[name])

    def __iter__(self) -> Iterator[Any]:
        if not isinstance(self.values, dict):
            raise TypeError("this simulation has no named entries; index .values or .mean")
        return iter(self.values)

    def __repr__(self) -> str:
        if not isinstance(self.values, dict):
            return "{} replicates, mean {}".format(*self._in_brief())
        return table([("", "replicates", "mean"), *((str(k), *self[k]._in_brief()) for k in self)])

    def _in_brief(self) -> tuple[str, str]:
        total, *shape = self.values.shape
        return str(total), f"of shape {tuple(shape)}" if shape else repr(self.mean)

    def _errors(self, truth: Data = 0.0) -> tuple[Floats, Floats]:
        """Return values − truth, replicates last, and the same with a dissenter if none differ."""
        if isinstance(self.values, dict):
            raise ValueError(f"choose an entry first, such as run[{next(iter(self))!r}]")
        x = np.moveaxis(self.values, 0, -1).astype(np.float64, order="C")
        target, first = check.broadcast(truth=truth, replicate=x[..., 0])
        check.require(target.shape == x.shape[:-1], f"truth must fit the shape {x.shape[:-1]}")
        doubted, unanimous = x.copy(), (x == 0).all(axis=-1) | (x == 1).all(axis=-1)
        doubted[..., 0] = np.where(unanimous, 1 - first, first)
        return x - target[..., None], doubted - target[..., None]


def simulate(
    experiment: Function,
    *,
    n_replicates: int,
    rng: Seed,
    workers: Workers = 1,
    progress: bool = False,
    chunk_size: int | None = None,
) -> Simulation:
    """Run an experiment many times, in chunks that each have an independent random stream.

    Args:
        experiment: Called as `experiment(rng, size)`. It returns an array whose first axis has
            length `size`, or a dict of such arrays, and draws only from the `rng` it is given.
        n_replicates: The number of replicates in all, M.
        rng: A seed or a generator.
        workers: A number of threads, or an executor's `map`. It does not change the result.
            A process pool needs an experiment that can be pickled, so not a lambda.
        progress: Whether to show a progress bar, which needs tqdm.
        chunk_size: The largest `size`; by default an eighth of the run, up to 1,000. Like the
            seed, it decides which numbers are drawn.

    Raises:
        ValueError: If the experiment returns the wrong shape, or a missing or infinite value.

    Examples:
        >>> import estimand as es
        >>> def mean_of_four(rng, size):
        ...     return rng.normal(5, 2, (size, 4)).mean(axis=1)
        >>> run = es.simulate(mean_of_four, n_replicates=100_000, rng=1)
        >>> f"{run.mean:.1f} {run.sd:.1f}"
        '5.0 1.0'
    """
    check.function(experiment, "experiment", "lambda rng, size: rng.random(size)")
    total = replicates(n_replicates, "n_replicates")
    usual = min(-(-total // 8), 1000)
    size = usual if chunk_size is None else check.count(chunk_size, "chunk_size")
    chunks = map_chunks(seeded(partial(_run, experiment), rng), total, size, workers, progress)
    layouts = {frozenset((k, v.shape[1:]) for k, v in chunk.items()) for chunk in chunks}
    check.require(len(layouts) == 1, "experiment must return the same names and shapes every time")
    joined = {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
    return Simulation(joined.get(None, joined))


def variance_ratio(top: Simulation | Data, bottom: Simulation | Data) -> MonteCarlo:
    """Divide one variance by another, where replicate i of both came from the same data set.

    With a and b the standardised replicates, the delta method gives

        error = ratio × SD(a² − b²) / √M

    Raises:
        ValueError: If the shapes differ, or either simulation is constant.

    Examples:
        >>> import estimand as es
        >>> es.variance_ratio([2, 4, 8], [1, 2, 4])
        4 ± 0
    """
    check.same_index(top=top, bottom=bottom)
    check.same_order(top=top, bottom=bottom)
    x, y = ((v if isinstance(v, Simulation) else Simulation(v))._errors()[0] for v in (top, bottom))
    check.require(x.shape == y.shape, "top and bottom must be paired, and so have one shape")
    check.refuse(np.minimum(spread(x), spread(y)) == 0, "top or bottom", "constant")
    ratio = in_units(1.0, sd(x) / sd(y), power=2)
    return MonteCarlo(ratio, ratio * standard_error(_squares(x) - _squares(y), axis=-1))


def _squares(x: Floats) -> Floats:
    """Return the squared deviations over their mean, or zeros for a constant."""
    [z], _, _ = standardised(x)
    squares = (z - z.mean(axis=-1, keepdims=True)) ** 2
    return np.asarray(squares / squares.mean(axis=-1, keepdims=True).clip(min=1e-300))


def _relative(x: Floats) -> Floats:
    """Return the relative standard error of the variance."""
    m = x.shape[-1]
    kurtosis = (_squares(x) ** 2).mean(axis=-1) * (1 - 1 / m) ** 2  # m₄/s⁴
    return np.asarray(np.sqrt(np.maximum(kurtosis - (m - 3) / (m - 1), 0) / m))


def _kept(values: Any, name: str) -> Column:
    """Return a checked copy. Booleans and counts keep their types, as masks and indices."""
    x = check.floats(values, name)
    check.require(x.ndim and len(x) > 1, f"{name} needs at least 2 replicates, not {x.shape}")
    return np.array(values if np.asarray(values).dtype.kind in "bi" else x)


def _run(experiment: Function, rng: np.random.Generator, size: int) -> dict[Any, Column]:
    """Return one chunk's arrays by name; a lone array goes under `None`."""
    outcome, arrays = experiment(rng, size), {}
    for key, part in (outcome if isinstance(outcome, Mapping) else {None: outcome}).items():
        name = "experiment(rng, size)" + ("" if key is None else f"[{key!r}]")
        arrays[key] = x = check.array(part, name).copy()  # the experiment may reuse its array
        check.require(x.shape[:1] == (size,), f"{name} must have size = {size} rows, not {x.shape}")
    return arrays


class Record(Result):
    """A seed, the algorithm that it feeds and the versions of the software.

    Attributes:
        seed: The seed, or None if the generator keeps none.
        spawn_key: Which child of that seed the generator is; empty for the seed itself.
        algorithm: The name of the bit generator.
        fresh: Whether the generator is as the seed left it. If not, the seed is not enough.
        state: The generator's state, which can be assigned to `rng.bit_generator.state`.
        versions: The version of Python and of each package.

    Examples:
        >>> import estimand as es
        >>> list(es.record(7).versions)
        ['Python', 'NumPy', 'SciPy', 'estimand']
    """

    seed: Any
    spawn_key: tuple[int, ...]
    algorithm: str
    fresh: bool
    state: Mapping[str, Any]
    versions: Mapping[str, str]

    def __repr__(self) -> str:
        key = [("spawn key", str(self.spawn_key))] if self.spawn_key else []
        rows = [("seed", str(self.seed)), *key, ("generator", self.algorithm)]
        if not self.fresh:
            rows.append(("state", f"moved on, checksum {zlib.crc32(str(self.state).encode()):08x}"))
        return table([*rows, *self.versions.items()])


def record(rng: Seed, *, packages: Iterable[str] = ()) -> Record:
    """Record a seed or generator and the software versions, without drawing from it.

    Args:
        rng: A seed or a generator. One that has been drawn from is marked as such.
        packages: More packages to list, by the names they are installed under.

    Raises:
        ValueError: If a package is not installed.

    Examples:
        >>> import estimand as es
        >>> found = es.record(2024)
        >>> found.seed, found.algorithm
        (2024, 'PCG64')
    """
    bits: Any = check.generator(rng).bit_generator
    names = ["NumPy", "SciPy", "estimand", *([packages] if isinstance(packages, str) else packages)]
    try:
        versions = {"Python": sys.version.split()[0]} | {n: metadata.version(n) for n in names}
    except metadata.PackageNotFoundError as error:
        raise ValueError(f"packages names {error.name!r}, which is not installed") from None
    seeds, state = bits.seed_seq, _in_full(bits.state)
    fresh = seeds is not None and state == _in_full(type(bits)(seeds).state)
    seed, key = _in_full(getattr(seeds, "entropy", None)), getattr(seeds, "spawn_key", ())
    return Record(seed, key, type(bits).__name__, fresh, state, versions)


def _in_full(state: Any) -> Any:
    """Replace arrays by lists, which compare and print in full."""
    return json.loads(json.dumps(state, default=lambda array: np.asarray(array).tolist()))
