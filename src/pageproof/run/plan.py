"""What running a page means: an ordered list of steps, and an outcome for each."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from pageproof.read.code_rules import SEED_LINE
from pageproof.read.page import Block, Node, Page, Part

TIMED_OUT = "timed out"  # in place of an exit code


@dataclass(frozen=True)
class Step:
    kind: str  # a block's role, or "checked", "computed", "answer", "wrong" or "option"
    code: str
    line: int  # of the code's first line
    format: str = ""
    must_keep: tuple[str, ...] = ()

    @property
    def padded(self) -> str:
        """The code pushed down to its own line, so that tracebacks carry the page's numbers."""
        return "#\n" * (self.line - 1) + self.code

    @property
    def is_block(self) -> bool:
        return self.kind in ("shown", "check", "figure")


@dataclass
class Outcome:
    error: str = ""
    error_line: int = 0
    output: str = ""  # what a block printed, or a value under its format
    exact: str = ""  # a value in full
    svg: str = ""
    chart: dict[str, Any] = field(default_factory=dict)
    comparisons: int = 0
    reads: list[str] = field(default_factory=list)  # files and environment variables

    @property
    def value(self) -> Fraction:
        return Fraction(self.exact)


Results = dict[Node, Outcome]


@dataclass(frozen=True)
class Job:
    path: str
    is_notebook: bool
    steps: list[Step]

    @property
    def key(self) -> object:
        """Prose and line numbers are left out, so that editing them runs nothing."""
        steps = [(step.kind, step.code, step.format, step.must_keep) for step in self.steps]
        return ["run", self.path, self.is_notebook, steps]


def plan(page: Page, seed: int | None = None) -> dict[Node, Step]:
    """Return the page's steps in running order, under another seed if one is given."""
    steps: dict[Node, Step] = {}
    for node in page.nodes:
        if isinstance(node, Part) and node.expression:
            steps[node] = Step(node.kind, node.expression, node.line, node.format)
        elif isinstance(node, Block):
            code = node.code if seed is None else SEED_LINE.sub(f"seed = {seed}", node.code)
            steps[node] = Step(node.role, code, node.line + 1, must_keep=(*sorted(node.must_keep),))
    for number in page.numbers:
        kind = "checked" if number.numeral else "computed"
        steps[number] = Step(kind, number.expression, number.line, number.format)
    order = sorted(steps, key=lambda node: getattr(node, "due", 0) or node.line)
    return {node: steps[node] for node in order}
