"""Names for the kinds of value that pass through the library."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Data = ArrayLike  # a number, a list, an array, or a pandas or Polars column
Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Column = NDArray[Any]  # labels, masks or numbers
Numbers = float | Floats  # a float for one sample, and an array for many
Axis = int | None  # where each sample's observations lie, if there are many samples
Function = Callable[..., Any]  # a reader's own, whose result is checked
Seed = int | np.random.SeedSequence | np.random.Generator
Workers = int | Callable[..., Iterable[Any]]  # a number of threads, or an executor's `map`
Alternative = Literal["two-sided", "less", "greater"]
Model = Literal["bernoulli", "poisson", "exponential", "normal", "gamma", "beta"]
