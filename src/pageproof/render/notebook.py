"""A page as a Jupyter notebook that runs by itself."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice, zip_longest
from typing import Any

from pageproof.read.named_links import NamedLinks
from pageproof.read.page import Block, Formula, Link, Node, Number, Page, Part
from pageproof.render.typeset import fenced, formula_tex, number_html
from pageproof.run.plan import Results

_CONTAINER = re.compile(r"""(?:!!!|\?\?\?\+?|===) *([\w-]*)[\w -]*(?:"(.*)")? *""")
_TICKS = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_LOCAL_LINK = re.compile(r"\[([^\[\]]*)\]\((?![a-z]+:)([^\s()]*)\)(?:\{[^}]*\})?")
_ATTRIBUTES = re.compile(r" *\{ *[.#][\w .#-]+\}$", re.MULTILINE)
_PART_TEXT = {"caption": "", "answer": "**Question.**", "choose": "**Question.**", "option": "-"}
_CELL_BREAK = "\ue000"
_HIDDEN = {"jupyter": {"source_hidden": True}}
_QUIETLY = "%%capture\n# The solution's code. Delete the line above to see its output."
_SHOW = "import matplotlib.pyplot as plt\n\nplt.show()"
_TERM = "\ue001"  # opens the address of a link to the glossary
_MARKUP = re.compile(rf"[\\`*_$\[\]|~\n{_CELL_BREAK}{_TERM}]")


@dataclass(frozen=True)
class Export:
    """What notebooks need to know of the site. `identity` changes whenever `address` would."""

    preamble: str = ""
    # The full address of a link on a page, or nothing if the site has none.
    address: Callable[[str, str], str] = lambda page, link: ""
    identity: object = None


def notebook_json(cells: list[Any]) -> str:
    import nbformat

    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # not random, so that two builds give the same bytes
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    return f"{nbformat.writes(notebook)}\n"


def export(page: Page, results: Results, links: NamedLinks, exports: Export) -> str:
    if not page.blocks:
        return ""
    text = _markdown(page, results, links, exports)
    blocks = iter(page.blocks)
    cells: list[Any] = []
    for solution, lines in groupby(_flatten(text), key=lambda pair: pair[0]):
        prose = [part.strip() for part in "\n".join(line for _, line in lines).split(_CELL_BREAK)]
        if not cells:
            prose[0] = f"{prose[0]}\n\n{exports.preamble}".strip()
        between = list(islice(blocks, len(prose) - 1))
        cells += (_solution_cells if solution else _cells)(prose, between, results)
    return notebook_json(cells)


def _markdown(page: Page, results: Results, links: NamedLinks, exports: Export) -> str:
    """Return the page's words, with a break for each block and links that work off the site."""
    # Where the site has no address, the notebook ends with the entries that it links to.
    glossary = links.glossary and exports.address("", links.glossary)

    def absolute(link: re.Match[str]) -> str:
        label, target = link.groups()
        if (term := target.removeprefix(_TERM)) != target:
            return f"[{label}]({glossary}#{term if glossary else 'Glossary'})"
        return f"[{label}]({url})" if (url := exports.address(page.path, target)) else label

    # A hint would give the game away where nothing marks the answer.
    hints = (part for q in page.questions for part in q.parts if part.kind not in _PART_TEXT)
    left_out = page.on_screen | {node for hint in hints for node in [hint, *hint.words]}
    nodes = [node for node in page.nodes if node not in left_out]
    text = _LOCAL_LINK.sub(absolute, "".join(_text(node, results, links) for node in nodes))
    used = {node.name for node in nodes if isinstance(node, Link) and node.scheme == "term"}
    entries = [f"**{t.title}.** {t.definition}" for name, t in links.terms.items() if name in used]
    return (
        "\n\n".join([text.rstrip(), "## Glossary", *entries]) if entries and not glossary else text
    )


def _cells(prose: list[str], blocks: list[Block], results: Results) -> Iterator[Any]:
    from nbformat import v4

    for words, block in zip_longest(prose, blocks):
        if words:
            yield v4.new_markdown_cell(words)
        if block:
            metadata = {} if block.role == "shown" else _HIDDEN
            yield v4.new_code_cell(_code(block, results), metadata=metadata)


def _solution_cells(prose: list[str], blocks: list[Block], results: Results) -> Iterator[Any]:
    """One fold holds a solution and its output. Its code also runs quietly, for later cells."""
    from nbformat import v4

    pieces = ["<details><summary>Solution</summary>", prose[0]]
    for block, words in zip(blocks, prose[1:], strict=True):
        if block.role == "shown":
            printed = results[block].output
            pieces += [fenced(block.code, "python"), printed and fenced(printed, "text")]
        elif block.role == "figure":
            pieces.append("*To see the figure, open the next cell and delete its first line.*")
        pieces.append(words)
    yield v4.new_markdown_cell("\n\n".join([*filter(None, pieces), "</details>"]))
    if blocks:
        code = [_code(block, results) for block in blocks]
        yield v4.new_code_cell("\n\n".join([_QUIETLY, *code]), metadata=_HIDDEN)


def _code(block: Block, results: Results) -> str:
    """End a drawing by showing it, or Jupyter would print what its last call returned."""
    return f"{block.code}\n\n{_SHOW}" if results[block].svg else block.code


def _text(node: Node, results: Results, links: NamedLinks) -> str:
    match node:
        case Block():
            return node.indent + _CELL_BREAK
        case Number():
            return _MARKUP.sub(lambda m: f"&#{ord(m[0])};", number_html(node, results))
        case Formula():
            fence = "$$" if node.display else "$"
            return fence + formula_tex(node, results, marked=False).strip() + fence
        case Link() if node.scheme in links.manifests:
            manifest = links.manifests[node.scheme]
            return f"]({manifest.url(node.name)}) (`{manifest.lines[node.name].place}`)"
        case Link():
            return f"]({_TERM}{node.name})"
        case Part():
            return _PART_TEXT[node.kind]
    return str(getattr(node, "text", ""))


def _flatten(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line, with the line at which its solution opened, or 0 if it is in none.

    Jupyter has no admonitions, so each gets a bold title and its body comes to the margin.
    """
    enclosing: list[tuple[int, int]] = []
    fence = ""  # an aside inside one is only an example
    for number, line in enumerate(_ATTRIBUTES.sub("", text).expandtabs(4).split("\n"), 1):
        indent = len(line) - len(line.lstrip())
        while line.strip() and enclosing and indent < enclosing[-1][0]:
            enclosing.pop()
        if ticks := _TICKS.match(line.strip()):
            fence = "" if line.strip() == fence else fence or ticks[0]
        if not fence and (container := _CONTAINER.fullmatch(line.strip())):
            kind, title = container[1].capitalize(), container[2]
            enclosing.append((indent + 4, number if kind == "Solution" else 0))
            title = f"{kind}: {title}" if title and kind in ("Exercise", "Trap") else title or kind
            line = "" if title == "Solution" else f"**{title}**\n"
        elif enclosing:
            line = line[enclosing[-1][0] :]
        yield next((opened for _, opened in enclosing if opened), 0), line
