"""Every function reads its data through the shared input path."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import estimand as es

DATA, OTHER = [1, 0, 0, 1, 1], [0.5, 3, 2, 1, 7]
CALLS = {
    "variance": es.variance,
    "standard_error": es.standard_error,
    "t_interval": es.t_interval,
    "wald_interval": lambda x: es.wald_interval(x, x),
    "proportion_interval": lambda x: es.proportion_interval(x, 3),
    "proportion_coverage": lambda x: es.proportion_coverage(5, x).tolist(),
    "adjust_pvalues": lambda x: es.adjust_pvalues(x, method="holm").tolist(),
    "welch_test": lambda x: es.welch_test(x, OTHER),
    "paired_test": lambda y: es.paired_test(OTHER, y),
    "mann_whitney_test": lambda y: es.mann_whitney_test(OTHER, y),
    "ks_test": lambda x: es.ks_test(x, OTHER),
}


@pytest.mark.parametrize("name", CALLS)
def test_containers_and_dtypes_do_not_matter(name):
    frozen = np.array(DATA, dtype=float)
    frozen.flags.writeable = False
    for data in [
        tuple(DATA),
        *(np.array(DATA, dtype=dtype) for dtype in (bool, "u1", "f2", ">f8", object)),
        pd.Series(DATA, index=[4, 3, 2, 1, 0], dtype="Int8"),
        pl.Series(DATA),
    ]:
        assert CALLS[name](data) == CALLS[name](frozen)


@pytest.mark.parametrize("name", CALLS)
def test_a_masked_value_is_refused(name):
    with pytest.raises(ValueError, match=r"1 value that is missing or infinite.* position 4"):
        CALLS[name](np.ma.masked_equal([1, 0, 0, 1, -999], -999))
