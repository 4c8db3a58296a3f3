"""The pieces that the scanner cuts a page into."""

from dataclasses import dataclass, field
from typing import Literal

from pageproof.problems import Problem
from pageproof.read.numerals import Numeral


@dataclass(eq=False)
class Node:
    line: int


@dataclass(eq=False)
class Prose(Node):
    """Markdown in which every number needs a source."""

    text: str


@dataclass(eq=False)
class Verbatim(Node):
    """Markdown that is passed on unread: code, tags, comments and addresses."""

    text: str


@dataclass(eq=False)
class Block(Node):
    """Python that runs. `line` is the opening fence."""

    code: str
    indent: str
    role: Literal["shown", "check", "figure"]
    alt: str
    # For a folded block, the names whose values a later shown block relies on.
    must_keep: set[str] = field(default_factory=set)


@dataclass(eq=False)
class Number(Node):
    """Checked if it has a numeral and an expression; given or computed if it has only one."""

    numeral: Numeral | None
    expression: str = ""
    format: str = ""
    due: int = 0  # the line before which the expression is evaluated
    is_input: bool = False  # it names a value that is typed into a block
    is_exact: bool = False  # the code uses that value, so the prose may not round it


@dataclass(eq=False)
class Formula(Node):
    pieces: list[Prose | Number]
    display: bool


@dataclass(eq=False)
class Link(Node):
    """The `](scheme:name)` that ends a link to a glossary term or a pinned line."""

    scheme: str
    name: str


@dataclass(eq=False)
class Part(Node):
    """Opens a caption or a piece of a question, which runs to the next part or blank line."""

    kind: str
    expression: str = ""
    format: str = ""
    due: int = 0
    words: list[Node] = field(default_factory=list)


@dataclass(eq=False)
class PartsEnd(Node):
    parts: list[Part]
    aside: range = range(0)  # the lines of the exercise around a question
    setting: list[Node] = field(default_factory=list)  # what that exercise says before it


@dataclass(eq=False)
class Widget(Node):
    """A place that the build fills: the ledger or a scorecard."""

    name: str


@dataclass
class Page:
    path: str
    source: str
    is_notebook: bool = False
    nodes: list[Node] = field(default_factory=list)
    # What makes sense on the live page alone, with the tags around it.
    on_screen: set[Node] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return [node for node in self.nodes if isinstance(node, Block)]

    @property
    def numbers(self) -> list[Number]:
        """The numbers that have an expression, those inside formulas included."""
        found = (n for node in self.nodes for n in getattr(node, "pieces", [node]))
        return [node for node in found if isinstance(node, Number) and node.expression]

    @property
    def expressions(self) -> list[Part | Number]:
        """Every mark that is evaluated."""
        return [*(n for n in self.nodes if isinstance(n, Part) and n.expression), *self.numbers]

    @property
    def questions(self) -> list[PartsEnd]:
        groups = (node for node in self.nodes if isinstance(node, PartsEnd))
        return [group for group in groups if group.parts[0].kind != "caption"]

    def complain(self, line: int, message: str) -> None:
        self.problems.append(Problem(self.path, line, message))
