"""Text that comes into a page from elsewhere, which is scanned and run like the rest of it."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig

from pageproof.problems import Problem

_SNIPPETS = "pymdownx.snippets"
_SCISSORS = re.compile(r"^([ \t]*)(?=;*-+8<-+(?:\s|$))", re.MULTILINE)


def snippet_expander(config: MkDocsConfig) -> Callable[[str], str]:
    """Return what puts the snippets into a page before it is scanned, and not after."""
    if _SNIPPETS not in config.markdown_extensions:
        return str
    options = {"encoding": "utf-8-sig"} | config.mdx_configs.get(_SNIPPETS, {})
    snippets = Markdown(extensions=[_SNIPPETS], extension_configs={_SNIPPETS: options})
    config.mdx_configs[_SNIPPETS] = options | {"auto_append": []}

    def expand(source: str) -> str:
        expanded = "\n".join(snippets.preprocessors["snippet"].run(source.split("\n")))
        return _SCISSORS.sub(r"\1;", expanded)  # what is left was escaped, and must stay so

    return expand


def locate(problem: Problem, expanded: str, source: str) -> Problem:
    """Move a problem from the expanded text to its line in the file, or to what included it."""
    lines = expanded.split("\n")
    changes = SequenceMatcher(None, lines, source.split("\n"), autojunk=False).get_opcodes()
    for change, start, stop, start_in_file, _ in changes:
        if start < problem.line <= stop:
            if change == "equal":
                return replace(problem, line=start_in_file + problem.line - start)
            included = f"in the included line {lines[problem.line - 1].strip()!r}"
            return Problem(problem.path, start_in_file + 1, f"{problem.message}\n{included}")
    return problem
