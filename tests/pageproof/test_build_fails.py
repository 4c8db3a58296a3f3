"""Each fault fails a real `mkdocs build`, at its line, and leaves the site as it was."""

import pytest


def run(code):
    return f'```python exec="on"\n{code}\n```\n'


# Each follows two lines of heading: the fault's text, its line, and what is said of it.
FAULTS = {
    "digit": (run("x = 0.95**20") + "\n[[0.359 = x]]\n", 7, "typed 0.359, but x is 0.35848"),
    "unsourced": ("A rate of 0.42.\n", 3, "0.42 has no source"),
    "exception": (run("x = 1\nx / 0"), 5, "ZeroDivisionError"),
    "warning": (run("import numpy\nnumpy.log(0)"), 5, "RuntimeWarning"),
    "exit": (run("import sys\nsys.exit(0)"), 5, "SystemExit: 0"),
    "endless": (run("while True: pass"), 4, "still running"),
    "option": ('```python exce="on"\n1\n```\n', 3, 'unknown fence option exce="on"'),
    "unmarked": ("```python\n1\n```\n", 3, "a Python fence needs exec"),
    "tex": ("Text\nand $\\frac{a}$.\n", 4, "KaTeX parse error"),
    "link": ("Text\nand [a link](gone.md).\n", 4, "dead link: gone.md"),
    "anchor": ("Text\nand [a link](index.md#gone).\n", 4, "dead link: ../#gone"),
    "own-anchor": ("Text\nand [a link](#gone).\n", 4, "dead link: #gone"),
    "rooted": ('Text\nand <a href="/index.html">a link</a>.\n', 4, "dead link: /index.html"),
    "indented": ("Text.\n\n    [[2 = 1 + 1]]\n", 5, "Markdown hides"),
    "given": ("<!-- given by a source -->\n0.42\n", 4, "0.42 has no source"),
    "draw": (run("import scipy.stats\nscipy.stats.norm.rvs()"), 5, "RuntimeError: an unseeded"),
    "flood": (run("print('x' * 10**8)"), 4, "ValueError: a block may print at most 100,000"),
    "term": ("[bias](term:bias)\n", 3, "unknown id term:bias"),
}


def add(project, name):
    project.write(f"docs/{name}.md", "# Page\n\n" + FAULTS[name][0])


def reported(name):
    return "docs/{}.md:{}: {}".format(name, *FAULTS[name][1:])


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_alone_fails_a_quiet_build(project, name):
    if name == "endless":
        project.write("pageproof.toml", "time_limit = 1")
    add(project, name)
    result = project.build("-q")
    assert result.returncode == 1
    assert reported(name) in result.stdout
    assert not (project.root / "site").exists()


@pytest.mark.parametrize("flags", [(), ("--strict",), ("--strict", "-q")])
def test_one_run_reports_every_page_and_keeps_the_old_site(project, flags):
    project.built()
    before = project.snapshot()
    project.write("pageproof.toml", "time_limit = 5")
    for name in FAULTS:
        add(project, name)
    result = project.build(*flags)
    assert result.returncode == 1
    assert [name for name in FAULTS if reported(name) not in result.stdout] == []
    assert project.snapshot() == before


@pytest.mark.parametrize("changed", ["library.py", "docs/data.txt"])
@pytest.mark.parametrize("flag", ["-q", "--strict"])
def test_a_changed_library_or_data_file_fails_a_warm_build(project, changed, flag):
    project.write("library.py", "2")
    project.write("docs/data.txt", "2")
    code = f"from pathlib import Path\nx = int(Path('../{changed}').read_text())"
    if changed == "library.py":
        project.write(changed, "x = 2")
        code = "import sys\nfrom library import x"
    project.write("docs/index.md", run(code) + "\n[[2 = x]]\n")
    project.built()
    project.write(changed, (project.root / changed).read_text().replace("2", "3"))
    result = project.build(flag)
    assert result.returncode == 1
    assert "docs/index.md:6: typed 2, but x is 3" in result.stdout


def test_a_warning_from_mkdocs_itself_fails_a_quiet_build(project):
    config = (project.root / "mkdocs.yml").read_text()
    project.write("mkdocs.yml", config + "nav: [index.md, gone.md]\n")
    result = project.build("-q")
    assert result.returncode == 1
    assert "a warning fails the build" in result.stdout
    assert not (project.root / "site").exists()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("input = []", "unknown setting"),
        ("inputs = 'a'", "of type list"),
        ("inputs = ['a']", "not exist"),
        ("conventions = [0.05]", "in quotes"),
        ("conventions = ['five']", "not a number"),
    ],
)
def test_a_bad_setting_is_named(project, setting, message):
    project.write("pageproof.toml", setting)
    result = project.build()
    assert result.returncode == 1
    assert message in result.stdout
