"""The build's account of itself: a line at the foot of each page, and a list of every number."""

import platform
from html import escape

from pageproof.prove import Proven

LEDGER = '<div class="ledger"></div>'


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _tally(pages: list[Proven]) -> str:
    kinds = [number["kind"] for page in pages for number in page.numbers]
    tally = f"{_count(sum(len(page.blocks) for page in pages), 'block')} run"
    tally += f" · {_count(kinds.count('Checked'), 'number')} checked"
    if computed := kinds.count("Computed"):
        tally += f", {computed:,} computed"
    if inputs := sum(page.inputs for page in pages):
        tally += f" · {_count(inputs, 'input')} tied to the code"
    if comparisons := sum(page.comparisons for page in pages):
        tally += f" · {_count(comparisons, 'simulated comparison')}"
    return tally


def footer(page: Proven, versions: dict[str, str]) -> str:
    seed = "no random draws" if page.seed is None else f"seed {page.seed}"
    software = {"Python": platform.python_version()} | versions
    named = ", ".join(f"{name} {version}" for name, version in software.items())
    return f'<p class="proof-line">{_tally([page])} · {seed} · {escape(named)}</p>'


def ledger(pages: list[tuple[str, str, Proven]]) -> str:
    """List the numbers of each page, given with its title and its address."""
    sections = [f"<p><strong>{_tally([page for _, _, page in pages])}</strong></p>"]
    for title, url, page in pages:
        rows = "".join(
            f'<tr><td><a href="{escape(url)}#{number["id"]}">{number["shown"]}</a></td>'
            f"<td>{number['kind']}</td><td><code>{escape(number['expression'])}</code></td>"
            f"<td>{escape(number['value'])}</td></tr>"
            for number in page.numbers
        )
        if rows:
            sections.append(
                f"<details><summary>{escape(title)} ({len(page.numbers)})</summary><table><thead>"
                "<tr><th>Shown</th><th>Kind</th><th>Expression</th><th>Full value</th></tr>"
                f"</thead><tbody>{rows}</tbody></table></details>"
            )
    return f'<div class="ledger">{"".join(sections)}</div>'
