"""Coverage-guided fuzzing of the scanner and the number parser. Arguments go to libFuzzer."""

import sys
import tempfile
from pathlib import Path

from pageproof.read.numerals import parse_numeral
from pageproof.read.scanner import scan
from pageproof.run.plan import plan


def try_page(data):
    text = data.decode(errors="replace")
    page = scan(text, "page.md")
    assert all(1 <= problem.line <= text.count("\n") + 1 for problem in page.problems)
    plan(page)
    for word in text.split():
        if numeral := parse_numeral(word):
            assert numeral.matches(numeral.value)
            assert parse_numeral(str(numeral)) == numeral


if __name__ == "__main__":
    import atheris

    atheris.instrument_all()
    with tempfile.TemporaryDirectory() as corpus:
        # Short stretches of the real pages are the starting inputs.
        pages = b"".join(path.read_bytes() for path in sorted(Path("docs").rglob("*.md")))
        for start in range(0, len(pages), 600):
            Path(corpus, str(start)).write_bytes(pages[start : start + 600])
        atheris.Setup([*sys.argv, "-timeout=10", corpus], try_page)
        atheris.Fuzz()
