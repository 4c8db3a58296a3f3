"""Inside a page's own process: watch each step, and write down what came of it."""

import ast
import io
import json
import logging
import re
import traceback
import warnings
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from pageproof import checks
from pageproof.run import probes, reads
from pageproof.run.plan import Job, Outcome, Step
from pageproof.run.values import LONGEST_OUTPUT, checksum, figure_of, value_of

_LONGEST_ERROR = 10_000  # characters
# Ways to fail that leave no trace when they pass, such as `np.testing.assert_allclose`.
_OTHER_CHECKS = re.compile(r"^[^#\n]*(?:\braise\s|\bassert_\w+\(|\braises\()", re.MULTILINE)


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() + len(text) > LONGEST_OUTPUT:
            raise ValueError(f"a block may print at most {LONGEST_OUTPUT:,} characters")
        return super().write(text)


class Session:
    """A driver calls `begin`, runs the step's code with `planter`'s probes, and calls `finish`."""

    def __init__(self, job: Job, journal: Path, source: Path, namespace: dict[str, Any]) -> None:
        self.job, self.journal, self.source, self.namespace = job, journal, source, namespace
        self.done = 0
        self.stopped = False
        self.planter = probes.Planter()
        # It announces on stderr that it is building its cache, which is no fault of a page.
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

    @property
    def step(self) -> Step:
        return self.job.steps[self.done]

    def run_as_script(self) -> None:
        while not self.stopped:
            self.begin()
            try:
                tree = self.planter.visit(ast.parse(self.step.padded, self.source))
                exec(compile(tree, self.source, "exec"), self.namespace)
            except BaseException as error:
                self.finish(error)
            else:
                self.finish(None)

    def begin(self) -> None:
        self.kept = self._relied_on()
        self.planter.is_check = self.step.kind == "check"
        checks.comparisons_made = probes.assertions_made = 0
        probes.last_value = None
        probes.forget_draws()
        self.watch = ExitStack()
        self.watch.enter_context(warnings.catch_warnings(action="error"))
        self.stdout = self.watch.enter_context(redirect_stdout(_Printed()))
        self.stderr = self.watch.enter_context(redirect_stderr(_Printed()))

    def finish(self, error: BaseException | None) -> None:
        step = self.step
        with self.watch:
            try:
                outcome = self._failure(step, error) if error else self._read(step)
            except Exception as problem:
                outcome = Outcome(f"{type(problem).__name__}: {problem}", step.line)
        outcome.error = outcome.error[:_LONGEST_ERROR]
        outcome.reads = sorted(reads.noted)
        reads.noted.clear()
        # Appended step by step, so that a crash or a hang can be traced to its block.
        with self.journal.open("a", encoding="utf-8") as journal:
            print(json.dumps(vars(outcome)), file=journal)
        self.done += 1
        self.stopped = self.done == len(self.job.steps) or (step.is_block and bool(outcome.error))

    def _read(self, step: Step) -> Outcome:
        outcome = (figure_of if step.is_block else value_of)(step, probes.last_value)
        if self.stderr.getvalue():
            raise ValueError(f"the code wrote to stderr: {self.stderr.getvalue().strip()}")
        has_checked = probes.assertions_made or checks.comparisons_made
        if step.kind == "check" and not (has_checked or _OTHER_CHECKS.search(step.code)):
            raise ValueError("this check ran no assert, agrees or exceeds, so it could never fail")
        for name, now in self._relied_on().items():
            if now != self.kept[name]:
                raise ValueError(f"this folded block changes {name}, on which a shown block relies")
        if step.is_block:
            outcome.output = self.stdout.getvalue().rstrip()
        outcome.output.encode()  # half a surrogate pair could not be written to the site
        outcome.comparisons = checks.comparisons_made
        return outcome

    def _relied_on(self) -> dict[str, bytes]:
        """Take a checksum of each value that this step must leave as it is."""
        values = {name: self.namespace.get(name) for name in self.step.must_keep}
        options = {"how NumPy prints": np.get_printoptions()} if values else {}
        return {name: checksum(value) for name, value in (values | options).items()}

    def _failure(self, step: Step, error: BaseException) -> Outcome:
        """Describe the error with a traceback that starts in the Markdown."""
        frames: list[traceback.FrameSummary] = []
        line = step.line
        for frame, number in traceback.walk_tb(error.__traceback__):
            in_page = frame.f_globals is self.namespace
            if in_page and not frames:
                line = number
            if in_page or (frames and frame.f_globals.get("__package__") != __package__):
                path = str(self.source) if in_page else frame.f_code.co_filename
                frames.append(traceback.FrameSummary(path, number, frame.f_code.co_name))
        del frames[10:-10]  # as in a runaway recursion
        summary = "".join(traceback.format_exception_only(error)).strip()
        trace = (
            "".join(traceback.format_list(frames)).rstrip() if step.is_block else f"in {step.code}"
        )
        return Outcome(f"{summary}\n{trace}", line)
