"""The whole pipeline: scan, run, verify and render every page that has changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pageproof.problems import Problem
from pageproof.read.code_rules import page_seed
from pageproof.read.named_links import load_links
from pageproof.read.page import Link, Page
from pageproof.read.scanner import scan
from pageproof.render.drawing import draw
from pageproof.render.markdown import Renderer
from pageproof.render.notebook import Export, export
from pageproof.render.saved_answers import load_carried, stored_by_position
from pageproof.render.slots import Slot
from pageproof.run.cache import Cache, digest
from pageproof.run.runner import run_pages
from pageproof.run.verify import verify


@dataclass(frozen=True)
class Proven:
    """All that a site generator needs of a page that passed."""

    key: str  # changes whenever anything else here does
    markdown: str
    slots: dict[str, Slot]
    charts: dict[str, str]
    notebook: str
    is_lab: bool
    blocks: list[tuple[str, str]]  # the code, and what it printed
    numbers: list[dict[str, str]]
    links: list[str]
    inputs: int
    comparisons: int
    seed: int | None


def prove(
    sources: Mapping[str, str], cache: Cache, exports: Export
) -> tuple[dict[str, Proven], list[Problem]]:
    """Take each page's text by its name. Return those that passed, and the others' problems."""
    settings = cache.settings
    links, carried = load_links(settings), load_carried(settings)
    context = digest(
        [repr(links), carried, settings.conventions, exports.preamble, exports.identity]
    )
    keys = {name: ["page", name, context, source] for name, source in sources.items()}
    proven = {name: Proven(**found) for name, key in keys.items() if (found := cache.get(key))}

    pages = [scan(sources[name], name, settings.conventions) for name in keys if name not in proven]
    all_results = run_pages(pages, settings, cache)
    all_drawn = draw(pages, all_results, cache)
    problems = []
    for page, results, drawn in zip(pages, all_results, all_drawn, strict=True):
        found = [*page.problems, *links.check(page), *verify(page, results)]
        found += [Problem(page.path, n.line, a["error"]) for n, a in drawn.items() if "error" in a]
        problems += found
        if not found:
            stored = carried or stored_by_position(page, results, settings.pages)
            rendered = Renderer(page, results, drawn, links, stored)
            fields = _fields(page, rendered, export(page, results, links, exports))
            proven[page.path] = Proven(key=digest(fields), **fields)
            read = [name for outcome in results.values() for name in outcome.reads]
            cache.put(keys[page.path], vars(proven[page.path]), read)
    return {name: proven[name] for name in keys if name in proven}, problems


def _fields(page: Page, rendered: Renderer, notebook: str) -> dict[str, Any]:
    return {
        "markdown": rendered.markdown,
        "slots": rendered.slots,
        "charts": rendered.charts,
        "notebook": notebook,
        "is_lab": page.is_notebook,
        "blocks": [(block.code, rendered.results[block].output) for block in page.blocks],
        "numbers": list(rendered.records.values()),
        "links": [f"{node.scheme}:{node.name}" for node in page.nodes if isinstance(node, Link)],
        "inputs": sum(number.is_input for number in page.numbers),
        "comparisons": sum(outcome.comparisons for outcome in rendered.results.values()),
        "seed": page_seed(page),
    }
