"""Read a fenced block, and insist that Python says whether it runs."""

import re

from pageproof.read.page import Block, Page, Verbatim

OPENING = r"^(?P<indent>[ \t>]*)(?P<ticks>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*)$"
_OPTION = re.compile(r"""\s+(\w+)=(?:"([^"]*)"|'([^']*)')""")
_PYTHON = re.compile(r"\{?\s*\.?(?:i?python[\w-]*|py|py[23w]|pycon)(?![\w-])", re.IGNORECASE)
_CHOICES = {"exec": ("on", "off"), "role": ("check", "figure")}


def read_fence(page: Page, opening: re.Match[str], line: int) -> tuple[Block | Verbatim, int]:
    """Return the fence that starts at `opening`, and the offset at which it ends."""
    text, indent, info = opening.string, opening["indent"], opening["info"].strip()
    closer = re.compile(rf"^{re.escape(indent + opening['ticks'])}[ \t]*$", re.MULTILINE)
    closing = closer.search(text, opening.end())
    body = text[opening.end() + 1 : closing.start()].split("\n")[:-1] if closing else []
    if not closing or any(row.strip(" \t>") and not row.startswith(indent) for row in body):
        page.complain(line, "this fence is not closed at the same indentation")
        return Verbatim(line, opening[0]), opening.end()

    options = _options(page, info, line)
    if options.get("exec") == "on":
        code = "\n".join(row[len(indent) :] for row in body)
        if len(indent.rpartition("> ")[2].lstrip(">").expandtabs(4)) % 4:
            page.complain(line, "indent this block in fours, or it falls out of its list or aside")
        if "markdown-exec: hide" in code:
            page.complain(line, "readers must see every line of a block, so hide none")
        role = options.get("role", "shown")
        if (role == "figure") != bool(options.get("alt", "").strip()):
            page.complain(line, 'role="figure" and alt="what it shows" go together')
        if "[[" in options.get("alt", ""):
            page.complain(line, "keep marks out of alt text")
        return Block(line, code, indent, role, options.get("alt", "")), closing.end()  # type: ignore[arg-type]
    header = indent + opening["ticks"] + "python" if options else opening[0]
    return Verbatim(line, header + text[opening.end() : closing.end()]), closing.end()


def _options(page: Page, info: str, line: int) -> dict[str, str]:
    """Return a Python fence's options, and none for any other fence."""
    language = info.split()[0] if info else ""
    if not _PYTHON.match(info):
        if not language or re.search(r"\bexec\s*=", info) or _resembles_python(language):
            page.complain(line, f"a fence needs its language, and only python runs: {info!r}")
        return {}
    rest = info[len(language) :]
    options = {name: double or single for name, double, single in _OPTION.findall(rest)}
    mistakes = _OPTION.sub("", rest).split() + [
        f'{name}="{value}"'
        for name, value in options.items()
        if name != "alt" and value not in _CHOICES.get(name, ())
    ]
    if mistakes:
        page.complain(
            line,
            f"unknown fence option {mistakes[0]}: "
            'use exec="on" or "off", role="check" or "figure", and alt="..."',
        )
    elif "exec" not in options:
        page.complain(line, 'a Python fence needs exec="on" to run, or exec="off" not to')
    elif options["exec"] == "on" and language != "python":
        page.complain(line, f"only a fence marked python runs, not {language}")
    else:
        return options
    return {}


def _resembles_python(language: str) -> bool:
    """Catch slips such as `pyhton`, whose code would otherwise be shown and never run."""
    name = language.lower()
    return name.startswith("p") and len(set(name) ^ set("python")) <= 1
