"""Where asides begin and end. In a lab they stand at the margin, for Jupyter to find blocks."""

import re

from pageproof.read.page import Page

_OPENING = re.compile(r"(?:!!!|\?\?\?\+?) +([\w-]+)")
_CLOSING = re.compile(r"<!-- end (?!given\b)([\w-]+) -->\s*")
_SOLUTION = re.compile(
    r"^([ \t]*)\?\?\?\+? +[Ss]olution\b.*(?:\n(?:\1[ \t].*|[ \t]*$))*", re.MULTILINE
)


def solutions(page: Page) -> list[range]:
    """Return the lines of each solution."""
    found = []
    for solution in _SOLUTION.finditer(page.source):
        first = page.source.count("\n", 0, solution.start()) + 1
        found.append(range(first, first + solution[0].count("\n") + 1))
    return found


def indent_asides(page: Page) -> str:
    """Indent all that stands between `??? solution` and `<!-- end solution -->`, line for line."""
    lines = page.source.split("\n")
    opened: dict[str, int] = {}
    for index, line in enumerate(page.source.split("\n")):
        if opening := _OPENING.match(line):
            opened[opening[1]] = index
        elif closing := _CLOSING.fullmatch(line):
            if (start := opened.pop(closing[1], index)) == index:
                page.complain(index + 1, f"no {closing[1]} is open here")
            lines[start + 1 : index] = [f"    {text}" for text in lines[start + 1 : index]]
            lines[index] = ""
    for kind, start in opened.items():
        body = next((text for text in page.source.split("\n")[start + 1 :] if text.strip()), "")
        if not body.startswith((" ", "\t")):
            page.complain(start + 1, f"close this aside with <!-- end {kind} -->")
    return "\n".join(lines)
