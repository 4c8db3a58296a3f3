import platform
import re

import numpy as np
import pandas as pd
import pytest
import scipy

import estimand as es


def rows(record):
    return dict(re.split(r"\s{2,}", line) for line in repr(record).splitlines())


@pytest.mark.parametrize("packages", ["pandas", ["pandas"]])
def test_a_seed(packages):
    shown = rows(es.record(7, packages=packages))
    assert re.fullmatch(r"\d+\.\d+\.\d+.*", shown.pop("estimand"))
    assert shown == {
        "seed": "7",
        "generator": "PCG64",
        "Python": platform.python_version(),
        "NumPy": np.__version__,
        "SciPy": scipy.__version__,
        "pandas": pd.__version__,
    }


@pytest.mark.parametrize("algorithm", [np.random.PCG64, np.random.MT19937, np.random.Philox])
def test_a_used_generator_is_marked_and_can_be_restored(algorithm):
    rng = np.random.Generator(algorithm(7))
    assert es.record(rng) == es.record(rng)
    assert es.record(rng).fresh
    rng.random()
    record = es.record(rng)
    assert (record.seed, record.algorithm, record.fresh) == (7, algorithm.__name__, False)
    assert re.fullmatch("moved on, checksum [0-9a-f]{8}", rows(record)["state"])
    restored = np.random.Generator(algorithm(0))
    restored.bit_generator.state = record.state
    assert restored.random() == rng.random()
    assert rows(es.record(rng))["state"] != rows(record)["state"]


def test_a_child_stream_is_told_from_its_parent():
    shown = rows(es.record(np.random.SeedSequence([2**100, 3]).spawn(2)[1]))
    assert (shown["seed"], shown["spawn key"]) == (f"[{2**100}, 3]", "(1,)")


def test_bad_input():
    with pytest.raises(ValueError, match="packages names 'no-such-package'"):
        es.record(1, packages=["no-such-package"])
    with pytest.raises(ValueError, match="rng must be"):
        es.record(None)


def test_a_generator_without_a_seed_is_recorded_as_such():
    found = es.record(np.random.default_rng(np.random.RandomState(1)))
    assert (found.seed, found.spawn_key, found.fresh) == (None, (), False)
