"""What lies around a build: data, the environment, the cache's folder and other processes."""

import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

LAB = "---\njupyter: {kernelspec: {name: python3, language: python, display_name: Python}}\n---\n"


@pytest.mark.parametrize(
    ("file", "expression"),
    [
        ("docs/.data/x.txt", "Path('.data/x.txt').read_text()"),
        ("docs/x.md", "Path('x.md').read_text()"),
        (".x", "Path('../.x').read_text()"),
        ("../outside.txt", "Path('../../outside.txt').read_text()"),
        ("docs/.data/x.txt", "int(numpy.loadtxt('.data/x.txt'))"),
    ],
)
def test_a_page_runs_again_when_a_file_that_it_read_changes(project, block, file, expression):
    code = f"import numpy\nfrom pathlib import Path\nprint({expression})"
    project.write("docs/index.md", block(code))
    for value in "23":
        project.write(file, value)
        project.built()
        assert f"<samp>{value}</samp>" in project.html()
    assert "ran 0 page(s)" in project.built()


def test_a_page_runs_again_when_a_folder_that_it_listed_gains_a_file(project, block):
    project.write("docs/index.md", block("import glob\nprint(len(glob.glob('.data/*')))"))
    for count in "12":
        project.write(f"docs/.data/{count}", "")
        project.built()
        assert f"<samp>{count}</samp>" in project.html()


@pytest.mark.parametrize(
    ("header", "expression"),
    [
        ("", "os.getenv('SIZE', 'none')"),
        ("", "dict(os.environ).get('SIZE', 'none')"),
        ("", "os.popen('echo ${SIZE:-none}').read()"),
        (LAB, "os.environ.get('SIZE', 'none')"),
    ],
)
def test_a_page_runs_again_when_a_variable_that_it_read_changes(project, block, header, expression):
    code = f"import os, warnings\nwarnings.simplefilter('ignore')\nprint({expression})"
    project.write("docs/index.md", header + block(code))
    for environment in ({}, {"SIZE": "2"}, {"SIZE": "3"}):
        project.built(**environment)
        assert f"<samp>{environment.get('SIZE', 'none')}</samp>" in project.html()
    assert "ran 0 page(s)" in project.built(SIZE="3")


def test_a_variable_that_no_page_reads_runs_nothing(project, block):
    code = "import scipy.stats, matplotlib.pyplot as plt\nplt.plot([1, 2])"
    project.write("docs/index.md", block(code, 'exec="on" role="figure" alt="A"') + "[[caption]] B")
    project.built()
    assert "ran 0 page(s)" in project.built(UNREAD="1", SOURCE_DATE_EPOCH="1700000000")


def test_a_cache_that_cannot_be_written_only_slows_the_next_build(project, block):
    project.write(".cache", "a file, which stops even the superuser from making the folder")
    project.write("docs/index.md", block("print(1)"))
    output = project.built("--strict")
    assert "results are not kept" in output
    assert "<samp>1</samp>" in project.html()
    assert project.run("pageproof", "check").returncode == 0


def test_node_packages_are_found_in_a_folder_above(project):
    (project.root / "node_modules").rename(project.root.parent / "node_modules")
    project.write("docs/index.md", "$x$")
    project.built()
    assert ".katex" in (project.root / "site/assets/pageproof/pageproof.css").read_text()


def test_a_missing_node_package_is_named_without_a_traceback(project):
    (project.root / "node_modules").unlink()
    project.write("docs/index.md", "$x$")
    output = project.build(NODE_PATH="").stdout
    assert ("npm install katex" in output, "Traceback" in output) == (True, False)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("while True: print('x' * 1000)", "at most 100,000 characters"),
        ("import sys\nwhile True: sys.stderr.write('x' * 1000)", "at most 100,000 characters"),
        ("raise ValueError('x' * 10**7)", "ValueError: xxx"),
    ],
)
def test_a_flood_of_text_is_refused_briefly(problems, block, code, message):
    ((_, found),) = problems(block(code))
    assert message in found
    assert len(found) < 20_000


def test_a_huge_value_or_figure_is_refused(problems, block):
    chart = "class Chart:\n    def to_dict(self): return {'a': 'x' * 10**7}\nChart()"
    source = "[[= 'x' * len(range(10**6))]]\n\n" + block(chart, 'exec="on" role="figure" alt="A"')
    found = problems(source + "[[caption]] B")
    assert [(line, "at most" in message) for line, message in found] == [(1, True), (4, True)]


@pytest.mark.parametrize("header", ["", LAB], ids=["page", "lab"])
@pytest.mark.parametrize("ending", ["while True: pass", "pass"], ids=["times out", "ends"])
def test_no_process_outlives_its_page(problems, block, tmp_path, header, ending):
    code = f"""import os, subprocess
kept = [subprocess.Popen(["sleep", "99"], start_new_session=own) for own in (False, True)]
orphan = subprocess.check_output("sleep 99 >/dev/null & echo $!", shell=True, text=True)
with open("started", "w") as file: print(os.getpid(), orphan, *(p.pid for p in kept), file=file)
{ending}"""
    found = problems(header + block(code), time_limit=60 if ending == "pass" else 10)
    assert ["still running" in message for _, message in found] == [True] * (ending != "pass")
    for pid in map(int, (tmp_path / "started").read_text().split()):
        with suppress(psutil.NoSuchProcess):
            if (process := psutil.Process(pid)).status() != psutil.STATUS_ZOMBIE:
                process.wait(timeout=10)


def test_pages_import_nothing_of_the_checker_but_its_checks():
    code = "import sys, pageproof; print(*sorted(m for m in sys.modules if 'pageproof' in m))"
    assert subprocess.check_output([sys.executable, "-c", code]) == b"pageproof pageproof.checks\n"


def test_a_folder_of_pages_may_be_named_as_an_input(project, block):
    project.write("pageproof.toml", 'inputs = ["docs/lists"]')
    project.write("docs/index.md", block("print(1)"))
    for words in "Before.", "After.":
        project.write("docs/lists/a.md", words)
        assert "ran 1 page(s)" in project.built()


@pytest.mark.parametrize("page", ["docs/glossary.md", "docs/other.md"])
def test_a_page_in_another_encoding_is_reported_at_its_line(project, page):
    project.write("pageproof.toml", 'glossary = "docs/glossary.md"')
    entry = "## Bound { #bound }\n\nCramér's.\n"
    project.write("docs/glossary.md", entry)
    project.write(page, entry.encode("latin-1"))
    project.write("docs/index.md", "The [bound](term:bound).")
    assert f"{page}:3: save this file as UTF-8" in project.build().stdout


def test_a_runaway_recursion_has_a_short_traceback(problems, block):
    ((_, said),) = problems(block("def f(): g()\ndef g(): f()\nf()"))
    assert said.startswith("RecursionError")
    assert said.count("\n") < 50
