import multiprocessing
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import estimand as es

X = np.arange(300.0) ** 2


def uniform(rng, size):
    return rng.random(size)


def draws(rng, **options):
    return es.simulate(uniform, n_replicates=100, rng=rng, **options).values.tolist()


def every_job(workers):
    options = {"rng": 3, "workers": workers, "n_resamples": 1200}
    return [
        es.simulate(np.random.Generator.random, n_replicates=50, rng=3, workers=workers).mean,
        *(es.bootstrap(X, f, **options) for f in (np.mean, np.median, np.std, np.ptp)),
        es.auc_interval(X % 2, X, **options),
    ]


def test_workers_never_change_a_result():
    expected = every_job(1)
    assert every_job(3) == expected
    assert every_job(lambda task, chunks: map(task, chunks[::-1])) == expected
    with ThreadPoolExecutor(2) as pool:
        assert every_job(lambda task, chunks: [pool.submit(task, c) for c in chunks]) == expected
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        assert every_job(pool.map) == expected


@pytest.mark.parametrize(("options", "on_main"), [({}, True), ({"workers": 2}, False)])
def test_a_readers_function_leaves_the_main_thread_only_when_asked(options, on_main):
    seen = set()

    def experiment(rng, size):
        seen.add(threading.current_thread())
        return rng.random(size)

    def statistic(x):
        seen.add(threading.current_thread())
        return x[0]

    es.simulate(experiment, n_replicates=20, rng=1, **options)
    es.bootstrap(np.arange(5000), statistic, rng=1, method="basic", n_resamples=500, **options)
    assert (seen == {threading.current_thread()}) == on_main


def test_seeds_repeat_and_generators_move_on():
    sequence, generator = np.random.SeedSequence(5), np.random.default_rng(5)
    assert draws(5) == draws(5) == draws(sequence) == draws(sequence) == draws(generator)
    assert draws(generator) != draws(5) != draws(6)


def test_a_generators_state_decides_the_result():
    first, second = np.random.default_rng(1), np.random.default_rng(2)
    draws(first)
    second.bit_generator.state = first.bit_generator.state
    assert draws(first) == draws(second)


def test_streams_differ_and_keep_the_algorithm():
    assert len(set(draws(1, chunk_size=1))) == 100

    def is_twister(rng, size):
        return [isinstance(rng.bit_generator, np.random.MT19937)] * size

    twister = np.random.Generator(np.random.MT19937(1))
    assert es.simulate(is_twister, n_replicates=2, rng=twister).values.all()


@pytest.mark.parametrize(
    ("total", "chunk_size", "expected"),
    [(10, 4, [4, 4, 2]), (17, None, [3] * 5 + [2]), (9001, None, [1000] * 9 + [1])],
)
def test_chunks_are_bounded(total, chunk_size, expected):
    sizes = []

    def experiment(rng, size):
        sizes.append(size)
        return rng.random(size)

    es.simulate(experiment, n_replicates=total, rng=1, chunk_size=chunk_size)
    assert sizes == expected


def test_progress_is_shown_only_when_asked(capsys):
    quiet = draws(1)
    assert capsys.readouterr().err == ""
    assert draws(1, progress=True) == quiet
    assert "100/100" in capsys.readouterr().err
    es.bootstrap(X, np.std, rng=1, n_resamples=70, progress=True)
    es.auc_interval(X % 2, X, rng=1, n_resamples=90, progress=True)
    shown = capsys.readouterr().err
    assert all(count in shown for count in ("70/70", "300/300", "90/90"))


def test_progress_without_tqdm_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "tqdm", None)
    with pytest.raises(ImportError, match=r"estimand\[progress\]"):
        draws(1, progress=True)


@pytest.mark.parametrize(
    ("name", "value"), [("workers", 0), ("workers", "2"), ("chunk_size", 0), ("rng", None)]
)
def test_bad_options_are_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        draws(**{"rng": 1, name: value})
