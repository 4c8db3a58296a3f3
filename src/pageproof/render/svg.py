"""Make a figure's SVG fit to sit inside a page."""

import re

import turbohtml

_COLOUR = re.compile(r"(^|(?:fill|stroke): )(#[0-9a-f]{6})\b")
_REFERENCE = re.compile(r"(url\(|^)#([^)]+)")
_SURPLUS_DIGITS = re.compile(r"(?<=[0-9]\.[0-9]{3})[0-9]+(?![0-9e])")
_REFERRING = ("href", "xlink:href", "clip-path", "style", "fill")


def themed(colour: str) -> str:
    """Let a stylesheet replace `#rrggbb` by defining `--figure-rrggbb`."""
    return f"var(--figure-{colour[1:]}, {colour})"


def inline(svg: str, prefix: str) -> str:
    """Return the drawing alone, with ids of its own and colours that follow the theme."""
    drawing = turbohtml.parse_fragment(svg[svg.index("<svg") :]).select("svg")[0]
    drawing.remove("style")
    for node in list(drawing.descendants):
        if isinstance(node, turbohtml.Text) and "\n" in node.data and node.data.isspace():
            node.extract()
    used = set()
    for element in drawing.select("*"):
        for name in list(element.attrs):
            value = _SURPLUS_DIGITS.sub("", " ".join((element.attr(name) or "").split()))
            if name in ("style", "fill", "stroke"):
                value = _COLOUR.sub(lambda found: found[1] + themed(found[2]), value)
            if name in _REFERRING and (reference := _REFERENCE.search(value)):
                used.add(reference[2])
                value = _REFERENCE.sub(rf"\1#{prefix}\2", value)
            element.attrs[name] = value
    for element in drawing.select("[id]"):
        if (old := element.attrs.pop("id")) in used:
            element.attrs["id"] = f"{prefix}{old}"
    drawing.attrs["aria-hidden"] = "true"
    return drawing.html
