"""Set formulas with KaTeX and draw charts with Vega, at build time, in one Node process."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pageproof.problems import SetupError
from pageproof.read.page import Block, Formula, Node, Page
from pageproof.render.typeset import formula_tex
from pageproof.run.cache import Cache
from pageproof.run.plan import Outcome, Results

Request = dict[str, Any]


def draw(pages: list[Page], results: list[Results], cache: Cache) -> list[dict[Node, Any]]:
    """Return each page's formulas and charts. A page is a batch, so a prose edit starts no Node."""
    asked = [dict(_requests(*pair)) for pair in zip(pages, results, strict=True)]
    batches = [list(requests.values()) for requests in asked]
    if misses := [batch for batch in batches if batch and not cache.get(batch)]:
        for batch, answers in zip(misses, _ask(misses, cache.settings.root), strict=True):
            cache.put(batch, answers)
    return [
        dict(zip(a, cache.get(b) or [], strict=True)) for a, b in zip(asked, batches, strict=True)
    ]


def _requests(page: Page, results: Results) -> Iterator[tuple[Node, Request]]:
    # Stand in for numbers that were never reached, so that their formulas are still checked.
    results = {number: Outcome() for number in page.numbers} | results
    for node in page.nodes:
        if isinstance(node, Formula):
            yield node, {"tex": formula_tex(node, results, marked=True), "display": node.display}
        elif isinstance(node, Block) and node in results and results[node].chart:
            yield node, {"chart": results[node].chart}


def _ask(batches: list[list[Request]], root: Path) -> Any:
    try:
        node = subprocess.run(
            ["node", str(Path(__file__).with_suffix(".mjs"))],
            cwd=root,
            input=json.dumps(batches),
            capture_output=True,
            encoding="utf-8",
        )
    except FileNotFoundError:
        raise SetupError("formulas and charts need Node 20 or later on the PATH") from None
    if node.returncode:
        raise SetupError(node.stderr.strip())
    return json.loads(node.stdout)
