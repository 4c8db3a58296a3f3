"""A process that imports the heavy libraries once, then forks afresh for every page.

Each build has a new one, so a live preview never keeps an old library.
"""

import gc
import importlib
import multiprocessing
import os
import pickle
import signal
import sys
import time
import warnings
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

import __main__
from pageproof.run import probes, reads
from pageproof.run.kernel import run_in_kernel
from pageproof.run.plan import TIMED_OUT, Job
from pageproof.run.session import Session


def _run_page(job: Job, journal: Path, time_limit: int) -> None:
    os.setsid()
    signal.alarm(2 * time_limit + 1)  # in case the pool itself is killed
    source = Path(job.path).resolve()
    # A page that a plugin made may have no folder of its own.
    os.chdir(next(folder for folder in source.parents if folder.is_dir()))
    try:
        if job.is_notebook:
            run_in_kernel(job, journal, source)
        else:
            # The page is the main module, as it would be if a reader pasted it into a script.
            Session(job, journal, source, vars(__main__)).run_as_script()
    finally:
        _end_descendants(os.getpid())
    os._exit(0)  # a thread that the page left running must not hold up the build


def _end_descendants(page: int) -> None:
    """A kernel or a daemon leads a process group of its own, which goes with it."""
    with suppress(psutil.Error):
        for child in psutil.Process(page).children(recursive=True):
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
            with suppress(psutil.Error):
                child.kill()


def _end(page: BaseProcess) -> None:
    assert page.pid
    if page.is_alive():
        _end_descendants(page.pid)
        page.kill()
    with suppress(OSError):
        os.killpg(page.pid, signal.SIGKILL)  # those whose parent has already gone
    page.join()


def _run_all(folder: Path, build: int) -> None:
    """Run the jobs left in `folder`, and leave there a journal and an exit code for each."""
    jobs: list[Job]
    jobs, workers, time_limit = pickle.loads((folder / "jobs").read_bytes())
    fork = multiprocessing.get_context("fork")
    # Labs wait for a kernel, so they start first and do not hold up the end.
    waiting = sorted(enumerate(jobs), key=lambda item: item[1].is_notebook)
    running: dict[BaseProcess, tuple[int, float]] = {}
    try:
        while (waiting or running) and os.getppid() == build:
            while waiting and len(running) < workers:
                index, job = waiting.pop()
                arguments = job, folder / f"{index}.journal", time_limit
                started = fork.Process(target=_run_page, args=arguments)
                started.start()
                running[started] = index, time.monotonic() + time_limit
            wait([page.sentinel for page in running], timeout=0.1)
            for page, (index, deadline) in list(running.items()):
                if (code := page.exitcode) is not None or time.monotonic() > deadline:
                    _end(page)
                    del running[page]
                    (folder / f"{index}.exit").write_text(TIMED_OUT if code is None else str(code))
    finally:
        for page in running:
            _end(page)


def main() -> None:
    """The arguments are a folder and the modules to import. A line on stdin says to start."""
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    build, folder, preload = os.getppid(), Path(sys.argv[1]), sys.argv[2:]
    sys.path[0] = str(Path.cwd())
    for request_to_stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(request_to_stop, signal.default_int_handler)
        os.register_at_fork(after_in_child=partial(signal.signal, request_to_stop, signal.SIG_DFL))
    probes.watch_draws()
    reads.watch()
    for module in preload:
        # A page that needs a broken module will report it, with a line.
        with suppress(Exception, SystemExit), warnings.catch_warnings(action="error"):
            importlib.import_module(module)
    if sys.stdin.readline():
        _run_all(folder, build)
    os._exit(0)  # everything is on disk, and unloading the libraries takes time
