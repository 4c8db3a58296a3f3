"""Numbers and formulas as the reader sees them, each carrying where it came from."""

import json
import re
from html import escape

import turbohtml

from pageproof.read.names import names_read, uses
from pageproof.read.numerals import Numeral, parse_numeral
from pageproof.read.page import Formula, Number, Page, Prose
from pageproof.run.plan import Results

_TEX_TEXT = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def _shown(number: Number, results: Results) -> Numeral | str:
    """Return the typed digits, or else the computed number or text."""
    if number.numeral:
        return number.numeral
    output = results[number].output
    return parse_numeral(output) or output


def number_html(number: Number, results: Results) -> str:
    shown = _shown(number, results)
    return escape(shown) if isinstance(shown, str) else shown.html()


def formula_tex(formula: Formula, results: Results, *, marked: bool) -> str:
    def tex(piece: Prose | Number) -> str:
        if isinstance(piece, Prose):
            return re.sub(r"\n\s*", " ", piece.text)
        shown = _shown(piece, results)
        if isinstance(shown, str):
            text = re.sub(r"[\\^~#$%&_{}]", lambda m: _TEX_TEXT.get(m[0], "\\" + m[0]), shown)
            return rf"\text{{{text}}}"
        is_marked = marked and piece.expression and not piece.is_input
        return (
            rf"{{\htmlClass{{proof-digits}}{{{shown.tex()}}}}}"
            if is_marked
            else f"{{{shown.tex()}}}"
        )

    return "".join(map(tex, formula.pieces))


def formula_text(html: str) -> str:
    """Return a formula's symbols without TeX or markup, for search."""
    symbols = turbohtml.parse_fragment(html).select("math")[0].text
    return escape(re.sub("[\u2061-\u2064\u200b]", "", symbols))


def provenance(page: Page, results: Results) -> dict[Number, dict[str, str]]:
    """Describe each checked or computed number, for its card and for the ledger."""
    blocks = list(enumerate(page.blocks, 1))
    records = {}
    for index, number in enumerate((n for n in page.numbers if not n.is_input), 1):
        before = [(n, block) for n, block in blocks if block.line < number.due]
        read = names_read(number.expression)
        # Imports aside, the block behind a number is the last to set a name that it uses.
        behind = [n for n, block in before if read & _assigned(block.code)]
        nearest = behind or [n for n, _ in before]
        records[number] = {
            "id": f"number-{index}",
            "kind": "Checked" if number.numeral else "Computed",
            "shown": number_html(number, results),
            "expression": number.expression,
            "value": results[number].exact,
            "block": f"block-{nearest[-1]}" if nearest else "",
        }
    return records


def _assigned(code: str) -> set[str]:
    return {use.name for use in uses(code) if use.sets and not use.origin}


def with_proof(html: str, records: list[dict[str, str]], style: str) -> str:
    if not records:
        return f'<span class="{style}">{html}</span>'
    anchors = "".join(f'<span id="{record["id"]}"></span>' for record in records)
    fields = [{key: r[key] for key in ("kind", "expression", "value", "block")} for r in records]
    proof = escape(json.dumps(fields, ensure_ascii=False))
    return f'<span class="{style}" tabindex="0" data-proof="{proof}">{anchors}{html}</span>'
