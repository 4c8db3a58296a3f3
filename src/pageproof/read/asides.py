"""Asides in a lab, which stand at the margin so that Jupyter finds the blocks inside them."""

import re

from pageproof.read.page import Page

_OPENING = re.compile(r"(?:!!!|\?\?\?\+?) +([\w-]+)")
_CLOSING = re.compile(r"<!-- end (?!given\b)([\w-]+) -->\s*")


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
