"""The pytest adapter: pytest-markdown-docs makes a test of each block that runs.

Load it with `-p pageproof.pytest_plugin`. Pages always run afresh here, without the cache.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from pytest_markdown_docs._runners import _Runner, register_runner
from pytest_markdown_docs.plugin import MarkdownTextFile

from pageproof.problems import Problem, report
from pageproof.read.named_links import load_links
from pageproof.read.page import Page
from pageproof.read.scanner import read_page
from pageproof.run.plan import Results
from pageproof.run.runner import run_pages
from pageproof.run.verify import verify
from pageproof.settings import Settings, load_settings

_RUNS = re.compile(r"""\s*python\s.*\bexec=["']on["']""")
_settings: dict[Path, Settings] = {}


class PageError(Exception):
    pass


def _drop_byte_order_mark(state: StateCore) -> None:
    state.src = state.src.removeprefix("\ufeff")


def _choose_runner(state: StateCore) -> None:
    for fence in (token for token in state.tokens if token.type == "fence"):
        fence.info = "python runner:PageRunner" if _RUNS.match(fence.info) else ""


@cache
def _run(path: Path) -> tuple[Page, Results]:
    settings = _settings[path]
    page = read_page(path, settings.name(path), settings.conventions)
    return page, run_pages([page], settings)[0]


@register_runner()
class PageRunner(_Runner):
    def runtest(self, test: Any, args: Any, **_: Any) -> None:
        page, results = _run(test.source_path)
        block = next((block for block in page.blocks if block.line == test.start_line), None)
        if block is None or block not in results:
            raise PageError(f"{page.path}:{test.start_line}: not run, as the page has a problem")
        if results[block].error:
            raise PageError(Problem(page.path, results[block].error_line, results[block].error))

    def repr_failure(self, test: Any, excinfo: Any, style: Any = None) -> str:
        return str(excinfo.value)


class _ProseItem(pytest.Item):
    def runtest(self) -> None:
        page, results = _run(self.path)
        settings = _settings[self.path]
        problems = [*page.problems, *load_links(settings).check(page), *verify(page, results)]
        if not self.path.is_relative_to(settings.root / settings.pages):
            # A README is shown as it is, so its numbers cannot carry marks.
            problems = [problem for problem in problems if "has no source" not in problem.message]
        if problems:
            pytest.fail(report(problems), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class _PageFile(MarkdownTextFile):
    def collect(self) -> Iterator[pytest.Item]:
        yield from super().collect()  # type: ignore[no-untyped-call]
        yield _ProseItem.from_parent(self, name="[prose]")


@pytest.hookimpl(tryfirst=True)
def pytest_markdown_docs_markdown_it() -> MarkdownIt:
    # Without its rule for indented code, the parser finds the fences inside asides and tabs.
    parser = MarkdownIt("commonmark").disable("code")
    parser.core.ruler.before("normalize", "byte_order_mark", _drop_byte_order_mark)
    parser.core.ruler.push("runner", _choose_runner)
    return parser


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".md":
        return None
    _settings[file_path] = load_settings(parent.config.rootpath)
    return _PageFile.from_parent(parent, path=file_path)
