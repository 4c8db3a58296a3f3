"""Promises about the site as a whole."""

import json
import re
import subprocess
import sys

import jupytext
import pytest
import turbohtml

from estimand_figures.palette import IN_THE_DARK
from pageproof.checks import MAX_COMPARISONS
from pageproof.read.scanner import read_page, scan
from pageproof.run.cache import Cache
from pageproof.run.runner import run_pages
from pageproof.run.verify import verify
from pageproof.settings import load_settings


def count(pages, text):
    return sum(html.count(text) for html in pages.values())


def test_pytest_runs_as_many_blocks_as_the_site_shows(root, pages):
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "docs"]
    collected = subprocess.check_output(command, cwd=root, text=True).count("[CodeFence#")
    assert collected == count(pages, '<div class="block"') > 0


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("estimators", ["1.73"]),
        ("intervals", ["0.358", "0.64", "0.0025"]),
        ("two-samples", ["-1", "8", "0.1"]),
        ("cross-validation", ["1/2", "3/5"]),
        ("bootstrap", ["0.349", "6.51"]),
    ],
)
def test_changing_a_solution_fails_at_its_line(root, name, numbers):
    settings = load_settings(root)
    cache = Cache(settings)
    source = read_page(root / f"docs/lesson/{name}.md", f"docs/lesson/{name}.md")
    for typed in numbers:
        before, _, after = source.source.rpartition(f"[[{typed} = ")
        changed = scan(f"{before}[[{typed[:-1]}7 = {after}", source.path, settings.conventions)
        (problem,) = verify(changed, run_pages([changed], settings, cache)[0])
        assert (problem.path, problem.line) == (source.path, before.count("\n") + 1)


def test_the_five_pages_of_ideas_are_a_fifty_minute_read(pages):
    ideas = ("estimators", "intervals", "two-samples", "cross-validation", "bootstrap")
    lesson = "".join(pages[f"lesson/{name}/"] for name in ideas)
    assert sum(map(int, re.findall(r"(\d+) min read", lesson))) == pytest.approx(50, abs=5)


def test_the_site_keeps_within_its_false_alarm_budget(pages):
    total = re.search(r"([\d,]+) simulated comparisons</strong>", pages["reference/ledger/"])[1]
    assert 0 < int(total.replace(",", "")) <= MAX_COMPARISONS


def test_there_is_plenty_to_play_with_and_to_answer(root, pages):
    assert count(pages, 'class="figure explorer"') >= 12
    assert count(pages, 'class="question"') >= 160
    # A page is held to this once its section's index recommends it, and not while it is a draft.
    for section in ("practice", "theory", "ml"):
        index = (root / "docs" / section / "index.md").read_text("utf-8")
        course = set(re.findall(r"\]\(([\w-]+)\.md", index)) - {"recap"}
        assert len(course) >= 5
        for name in course:
            html = pages[f"{section}/{name}/"]
            assert html.count('<details class="solution"') >= 2, name
            assert 'class="figure explorer"' in html, name
            assert section != "practice" or html.count('class="question"') >= 4, name


@pytest.mark.having("jupyter-wrapper")
def test_a_lab_opens_in_jupyter_with_every_block_as_a_cell(root, pages, path):
    source = root / "docs" / f"{path.rstrip('/')}.md"
    cells = [cell.source for cell in jupytext.read(source).cells if cell.cell_type == "code"]
    page = turbohtml.parse(pages[path])
    assert cells == [block.code for block in read_page(source, path).blocks]
    assert sorted(cells) == sorted(code.text.strip() for code in page.select(".jp-InputArea code"))


def test_no_definition_shows_its_markup_on_hover(pages):
    shown = {
        text for html in pages.values() for text in re.findall(r'data-definition="([^"]*)', html)
    }
    assert shown
    assert [text for text in shown if re.search(r"[*$`]|\[\[|\]\(", text)] == []


def test_every_lab_is_made_by_mkdocs_jupyter(pages):
    labs = [path for path in pages if re.fullmatch("labs/.+", path)]
    assert labs == [path for path, html in pages.items() if "jupyter-wrapper" in html] != []


def test_every_colour_in_a_figure_has_a_dark_twin(pages):
    for path, html in pages.items():
        colours = set(re.findall(r"var\(--figure-\w+, (#\w+)\)", html))
        assert colours <= IN_THE_DARK.keys(), path


def test_search_holds_no_tex_markup_or_figure_data(root):
    index = json.loads((root / "site/search/search_index.json").read_text("utf-8"))
    for entry in index["docs"]:
        prose = re.sub(r"<code>.*?</code>", "", entry["text"], flags=re.DOTALL)
        assert not re.search(r"\\[a-zA-Z]{2,}|\[\[|<svg|[\ue000-\ue003]", prose), entry["location"]
