"""A page as a Jupyter notebook that runs by itself."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from pageproof.read.named_links import NamedLinks
from pageproof.read.page import Block, Formula, Link, Node, Number, Page, Part, PartsEnd
from pageproof.render import typeset
from pageproof.run.plan import Results

_CONTAINER = re.compile(r"""(?:!!!|\?\?\?\+?|===) *([\w-]*)[\w -]*(?:"(.*)")? *""")
_LOCAL_LINK = re.compile(r"\[([^\[\]]*)\]\((?![a-z]+:)([^\s()]*)\)(?:\{[^}]*\})?")
_PART_TEXT = {"caption": "", "answer": "**Question.**", "choose": "**Question.**", "option": "-"}
_CELL_BREAK = "\ue000"
_MARKUP = re.compile(rf"[\\`*_$\[\]|~\n{_CELL_BREAK}]")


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
    from nbformat import v4

    def absolute(link: re.Match[str]) -> str:
        return f"[{link[1]}]({url})" if (url := exports.address(page.path, link[2])) else link[1]

    text = _LOCAL_LINK.sub(absolute, "".join(_pieces(page, results, links)))
    blocks = iter(page.blocks)
    cells: list[Any] = []
    for in_solution, lines in groupby(_flatten(text), key=lambda pair: pair[0]):
        for index, prose in enumerate("\n".join(line for _, line in lines).split(_CELL_BREAK)):
            if index:
                block = next(blocks)
                is_folded = in_solution or block.role != "shown"
                metadata = {"jupyter": {"source_hidden": True}} if is_folded else {}
                cells.append(v4.new_code_cell(block.code, metadata=metadata))
            if not cells:
                prose = f"{prose.strip()}\n\n{exports.preamble}"
            if prose := prose.strip():
                if in_solution:
                    prose = f"<details><summary>Solution</summary>\n\n{prose}\n\n</details>"
                cells.append(v4.new_markdown_cell(prose))
    return notebook_json(cells)


def _pieces(page: Page, results: Results, links: NamedLinks) -> Iterator[str]:
    in_hint = False
    for node in page.nodes:
        if isinstance(node, Part | PartsEnd):
            # A hint would give the game away where nothing marks the answer.
            in_hint = isinstance(node, Part) and node.kind not in _PART_TEXT
        if not in_hint:
            yield _text(node, results, links)


def _text(node: Node, results: Results, links: NamedLinks) -> str:
    match node:
        case Block():
            return node.indent + _CELL_BREAK
        case Number():
            return _MARKUP.sub(lambda m: f"&#{ord(m[0])};", typeset.number_html(node, results))
        case Formula():
            fence = "$$" if node.display else "$"
            return fence + typeset.formula_tex(node, results, marked=False).strip() + fence
        case Link() if node.scheme in links.manifests:
            return f"]({links.manifests[node.scheme].url(node.name)})"
        case Link():
            return "]()"
        case Part():
            return _PART_TEXT[node.kind]
    return str(getattr(node, "text", ""))


def _flatten(text: str) -> Iterator[tuple[bool, str]]:
    """Yield each line, and whether it is in a solution.

    Jupyter has no admonitions, so each gets a bold title and its body comes to the margin.
    """
    enclosing: list[tuple[int, str]] = []
    for line in re.sub(r" *\{ *[.#][\w .#-]+\}$", "", text, flags=re.MULTILINE).split("\n"):
        indent = len(line) - len(line.lstrip())
        while line.strip() and enclosing and indent < enclosing[-1][0]:
            enclosing.pop()
        if container := _CONTAINER.fullmatch(line.strip()):
            kind, title = container[1].capitalize(), container[2]
            enclosing.append((indent + 4, kind))
            title = f"{kind}: {title}" if title and kind in ("Exercise", "Trap") else title or kind
            line = "" if title == "Solution" else f"**{title}**\n"
        elif enclosing:
            line = line[enclosing[-1][0] :]
        yield any(kind == "Solution" for _, kind in enclosing), line
