"""Placeholders that pass through Markdown untouched and are filled in afterwards."""

import re
from collections.abc import Mapping
from typing import TypedDict

import turbohtml

_SLOT = re.compile("[\ue000\ue002]([0-9a-z.-]+)[\ue001\ue003]")
_DEFINITION = ' title="term:\ue000'


class Slot(TypedDict):
    line: int
    html: str
    text: str


def inline(name: str) -> str:
    return f"\ue000{name}\ue001"


def block(name: str) -> str:
    """A slot that takes the place of the paragraph tags next to it."""
    return f"\ue002{name}\ue003"


def any_in(content: str) -> bool:
    return "\ue000" in content or "\ue002" in content


def fill(content: str, slots: Mapping[str, Slot]) -> str:
    content = content.replace("<p>\ue002", "\ue002").replace("\ue003</p>", "\ue003")
    content = content.replace(_DEFINITION, ' class="term" data-definition="\ue000')
    return _SLOT.sub(lambda slot: slots[slot[1]]["html"] if slot[1] in slots else slot[0], content)


def fill_plainly(content: str, slots: Mapping[str, Slot]) -> str:
    """Return the page without its blocks and with words in its slots, for a search index."""
    prose = turbohtml.parse_fragment(content).remove(".block").inner_html
    return _SLOT.sub(lambda slot: slots[slot[1]]["text"] if slot[1] in slots else "", prose)


def lost_lines(content: str, slots: Mapping[str, Slot]) -> list[int]:
    """Find the slots that Markdown dropped, or put where their HTML cannot stand."""
    page = turbohtml.parse_fragment(content).remove("code, h1, h2, h3, h4, h5, h6")
    definitions = (link.attr("title") or "" for link in page.select('a[title^="term:"]'))
    shown = set(_SLOT.findall("".join([page.text, *definitions])))
    return [slot["line"] for name, slot in slots.items() if name not in shown]
