"""How a benchmark row is described."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class SelfTimed:
    """A call in another process, which reports its own seconds per call, start-up excluded."""

    seconds: Callable[[], float]


@dataclass(frozen=True)
class Race:
    """One input, bound to our call and to each peer's."""

    ours: Callable[[], object] | SelfTimed
    peers: Mapping[str, Callable[[], object] | SelfTimed]
    note: str = ""


@dataclass(frozen=True)
class Case:
    """A task at several sizes.

    `targets` holds the required ratio for the sizes that have one. `pace` says whose compiled loop
    takes the time, for a task that cannot be twice as fast as its peer.
    """

    task: str
    sizes: tuple[int, ...]
    prepare: Callable[[np.random.Generator, int], Race]
    targets: Mapping[int, float] = field(default_factory=dict)
    pace: str = ""
