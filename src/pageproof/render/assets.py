"""The files that proven pages need in the browser."""

import re
from collections.abc import Iterable
from pathlib import Path

from pageproof.prove import Proven
from pageproof.settings import Settings

FOLDER = "assets/pageproof"


def browser_files(settings: Settings, pages: Iterable[Proven]) -> dict[str, bytes]:
    """Return contents by path within the site. KaTeX and Vega go in only where they are used."""
    files = {path.name: path.read_bytes() for path in (Path(__file__).parent / "browser").iterdir()}
    has_formulas = False
    for page in pages:
        files |= {f"charts/{name}": text.encode() for name, text in page.charts.items()}
        has_formulas = has_formulas or any(
            'class="katex"' in s["html"] for s in page.slots.values()
        )
    if any(name.startswith("charts/") for name in files):
        vega = settings.node_package("vega")
        files["vega.min.js"] = (vega / "build/vega.min.js").read_bytes()
        files["vega-LICENSE.txt"] = (vega / "LICENSE").read_bytes()
    if has_formulas:
        katex = settings.node_package("katex")
        files |= {
            f"fonts/{font.name}": font.read_bytes() for font in katex.glob("dist/fonts/*.woff2")
        }
        # Every current browser reads WOFF2, so the older formats are left behind.
        css = re.sub(
            rb",url\([^)]+\.(?:woff|ttf)\) format\([^)]+\)",
            b"",
            (katex / "dist/katex.min.css").read_bytes(),
        )
        files["pageproof.css"] = css + b"\n" + files["pageproof.css"]
        files["katex-LICENSE.txt"] = (katex / "LICENSE").read_bytes()
    return {f"{FOLDER}/{name}": content for name, content in files.items()}
