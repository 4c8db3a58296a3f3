"""Cut a page into nodes. The build, pytest and the notebooks all see a page through this."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from io import BytesIO, TextIOWrapper
from pathlib import Path

import yaml

from pageproof.read import fences, marks
from pageproof.read.asides import indent_asides
from pageproof.read.code_rules import check_code
from pageproof.read.folded import check_folded
from pageproof.read.page import Formula, Link, Node, Number, Page, Part, PartsEnd, Prose, Verbatim
from pageproof.read.parts import check_parts, find_on_screen
from pageproof.read.sources import check_sources
from pageproof.read.timing import schedule

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
# Bounded, so that a long page of unclosed formulas is not read again for each.
_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t>]*(?:\n|```|~~~))){1,2000}?"
_VERBATIM = (
    r"<!--(?s:(?!<!--).)*?-->",
    r"(?!(?<=10)<sup>[-−]?[0-9])"  # a power of ten is prose
    r"</?[a-zA-Z][\w-]*(?:\s+[\w:-]+(?:\s*=\s*(?:\"[^\"]*\"|'[^']*'|[\w./%#-]+))?)*\s*/?>",
    r"\]\([^\s()]*(?:\([^\s()]*\)[^\s()]*)*(?: \"[^\"\n]*\")?\)",
    r"^ {0,3}\[[^\]\[^\n]+\]: +\S+(?: \"[^\"\n]*\")?$",
    r"\[\^[\w-]+\]|(?<=\])\[[0-9]+\]",  # the label of a footnote or a link
    r"https?://[^\s<>]+",
    r"\{:? *(?:[.#][a-zA-Z][\w-]* *|[\w-]++=(?:\"[^\"\n]*\"|[\w%]++) *)+\}",
    r"\\[\\`*_{}\[\]#+.!|-]",
)
_TOKEN = re.compile(
    "|".join(
        (
            rf"(?P<fence>{fences.OPENING})",
            rf"(?P<code>(?<!`)(?P<tick>`{{1,2}})(?!`){_IN_PARAGRAPH}(?<!`)(?P=tick)(?!`))",
            rf"(?P<display>\$\${_IN_PARAGRAPH}\$\$)",
            rf"(?P<inline>\$(?![\s$]){_IN_PARAGRAPH}(?<![\s\\])\$(?![0-9]))",
            rf"(?P<mark>{marks.OPENING})",
            r"(?P<link>\]\((?!mailto|tel)(?P<scheme>[a-z]+):(?P<name>[\w-]+)\))",
            rf"(?P<verbatim>{'|'.join(_VERBATIM)})",
            r"(?P<dollar>\\\$)",
            r"(?P<stray>\$+|`+|<!--|\\[a-zA-Z(%]+)",
            r"(?P<gap>\n(?=[ \t>]*$))",
        )
    ),
    re.MULTILINE,
)
_NEARBY = 30  # characters
# The renderer marks its slots with these, and Markdown its own with the control characters.
_RESERVED = re.compile("[\ue000-\ue003\x00\x02\x03]")
_UNDECODED = re.compile("[\udc80-\udcff]")


def decode(content: bytes) -> str:
    """Bytes that are not UTF-8 are kept, for `scan` to report with their line."""
    return TextIOWrapper(BytesIO(content), "utf-8-sig", "surrogateescape").read()


def read_page(path: Path, name: str, conventions: Sequence[str] = ()) -> Page:
    return scan(decode(path.read_bytes()), name, conventions)


def scan(source: str, path: str, conventions: Sequence[str] = ()) -> Page:
    """Return the page's nodes, and every problem that shows without running it."""
    page = Page(path, source)
    if undecoded := _UNDECODED.search(source):
        page.complain(source.count("\n", 0, undecoded.start()) + 1, "save this file as UTF-8")
        return page
    front = _FRONT_MATTER.match(source)
    header = _front_matter(page, front[1]) if front else {}
    if "given" in header:
        page.complain(
            source.partition("\ngiven")[0].count("\n") + 2,
            "remove this list: tie each input to the code, as in [[23 = people]], and mark each "
            "cited figure where it stands, as in [[given 23]]",
        )
    if "jupyter" in header:
        page.is_notebook, page.source = True, indent_asides(page)
    scanner = _Scanner(page)
    if reserved := _RESERVED.search(page.source):
        page.complain(scanner.line(reserved.start()), f"remove the character {reserved[0]!a}")
    scanner.read(front.end() if front else 0)
    check_sources(page, conventions)
    check_parts(page)
    find_on_screen(page)
    check_code(page)
    check_folded(page)
    schedule(page)
    return page


def _front_matter(page: Page, text: str) -> dict[str, object]:
    try:
        header = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        page.complain(1, f"the front matter is not YAML: {error}")
        return {}
    return header if isinstance(header, dict) else {}


class _Scanner:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.text = page.source
        self.newlines = [found.start() for found in re.finditer("\n", self.text)]
        self.open_parts: list[Part] = []

    def line(self, offset: int) -> int:
        return bisect_left(self.newlines, offset) + 1

    def read(self, position: int) -> None:
        while token := _TOKEN.search(self.text, position):
            self.add(Prose(self.line(position), self.text[position : token.start()]))
            if token.lastgroup in ("gap", "fence"):
                self.close_parts(token.start())
            node, position = self.node(token)
            if not isinstance(node, Prose | Verbatim | Link) and self.in_heading(token.start()):
                self.page.complain(node.line, "keep marks and formulas out of headings")
            self.add(node)
        self.add(Prose(self.line(position), self.text[position:]))
        self.close_parts(len(self.text))

    def add(self, node: Node) -> None:
        self.page.nodes.append(node)
        if isinstance(node, Part):
            self.open_parts.append(node)
        elif self.open_parts:
            self.open_parts[-1].words.append(node)

    def close_parts(self, offset: int) -> None:
        if self.open_parts:
            self.page.nodes.append(PartsEnd(self.line(offset), self.open_parts))
            self.open_parts = []

    def in_heading(self, offset: int) -> bool:
        return self.text.startswith("#", self.text.rfind("\n", 0, offset) + 1)

    def node(self, token: re.Match[str]) -> tuple[Node, int]:
        """Return the node that starts with this token, and the offset at which it ends."""
        line, end = self.line(token.start()), token.end()
        match token.lastgroup:
            case "fence":
                return fences.read_fence(self.page, token, line)
            case "mark":
                return self.mark(token.start())
            case "display":
                return Formula(line, self.tex(token.start() + 2, end - 2), display=True), end
            case "inline":
                return Formula(line, self.tex(token.start() + 1, end - 1), display=False), end
            case "link":
                return Link(line, token["scheme"], token["name"]), end
            case "dollar":
                return Verbatim(line, "&#36;"), end
            case "verbatim" if token[0].startswith("<!--") and "exec=" in token[0]:
                return Verbatim(line, ""), end  # or markdown-exec would find the block inside
            case "stray":
                self.page.complain(
                    line,
                    f"stray {token[0]}: close the code, comment or formula, put TeX between "
                    r"$ signs, and write a dollar sign as \$",
                )
        return Verbatim(line, token[0]), end

    def mark(self, start: int, formula: int = 0) -> tuple[Node, int]:
        line, end = self.line(start), start + 2
        try:
            end = marks.mark_end(self.text, start)
            node = marks.parse_mark(self.text[start + 2 : end - 2], line)
            if isinstance(node, Number):
                before = self.text[max(start - _NEARBY, 0) : start]
                if formula and (tex := self.text[formula:start]).strip():
                    before = tex[-_NEARBY:].replace("-", "−")  # in TeX, no hyphen is a dash
                after = self.text[end : end + _NEARBY]
                marks.check_neighbours(node, before, after, in_tex=bool(formula))
            return node, end
        except marks.MarkError as error:
            self.page.complain(line, str(error))
            return Verbatim(line, self.text[start:end]), end

    def tex(self, position: int, end: int) -> list[Prose | Number]:
        margin = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        depth = margin[: len(margin) - len(margin.lstrip(" \t>"))].count(">")

        def prose(start: int, stop: int) -> Prose:
            """In a block quote, the signs that open each line are no part of the formula."""
            text = re.sub(rf"\n(?:[ \t]*>){{0,{depth}}}", "\n", self.text[start:stop])
            return Prose(self.line(start), text)

        pieces: list[Prose | Number] = []
        formula = position
        while found := re.compile(marks.OPENING).search(self.text, position, end):
            pieces.append(prose(position, found.start()))
            node, position = self.mark(found.start(), formula)
            if isinstance(node, Number) and position <= end:
                pieces.append(node)
            elif not isinstance(node, Verbatim):
                self.page.complain(node.line, "only a whole number mark can stand in a formula")
        return [*pieces, prose(position, end)]
