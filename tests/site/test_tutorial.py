"""The contributor's first steps, taken in a copy of the project."""

import os
import re
import shutil
import subprocess
import sys


def run(folder, *command, **environment):
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def test_the_tutorial_works_as_written(root, tmp_path):
    tutorial = (root / "docs/contributing/index.md").read_text("utf-8")
    fences = dict(
        pair[1:] for pair in re.findall(r"^(`{3,})(\w+)\n(.*?)^\1$", tutorial, re.M | re.S)
    )
    copy = tmp_path / "copy"
    left_out = shutil.ignore_patterns(".git", ".venv", "node_modules", "site", ".*_cache")
    shutil.copytree(root, copy, ignore=left_out)
    shutil.copytree(root / "tests/site", copy / "tests/site")
    for shared in (".venv", "node_modules"):
        (copy / shared).symlink_to(root / shared)

    name = re.search(r"Create `(.+?)`", tutorial)[1]
    menu = (copy / "mkdocs.yml").read_text("utf-8")
    section = "      - theory/index.md\n"
    (copy / "mkdocs.yml").write_text(menu.replace(section, section + fences["yaml"]), "utf-8")
    right, wrong = re.search(r"Change `(.+?)` to `(.+?)`", tutorial).groups()
    (copy / name).write_text(fences["markdown"].replace(right, wrong), "utf-8")
    # The last digits of a full value may differ between processors.
    assert fences["text"][:-4] in run(copy, sys.executable, "-m", "mkdocs", "build").stdout

    (copy / name).write_text(fences["markdown"], "utf-8")
    # What `make test` does with the new page, and every test of the site as a whole.
    tests = ["tests/site", name, "-k", "birthdays or test_content and not changing_a_solution"]
    for command in (
        fences["bash"].split(),
        [".venv/bin/mkdocs", "build"],
        [".venv/bin/pytest", *tests],
    ):
        result = run(copy, *command)
        assert result.returncode == 0, result.stdout

    (copy / name).write_text(fences["markdown"].replace("people = 23", "people = 30"), "utf-8")
    assert "typed 23, but people is 30" in run(copy, *fences["bash"].split()).stdout


def test_an_old_python_is_named_and_leaves_nothing_behind(root, tmp_path):
    for file in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(root / file, tmp_path)
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.version_info = (3, 10, 0)")
    result = run(tmp_path, "make", "docs", f"PYTHON={sys.executable}", PYTHONPATH=str(tmp_path))
    assert result.returncode
    assert "Python 3.11 or later is needed" in result.stdout
    assert not (tmp_path / ".venv").exists()


def test_the_site_is_built_with_the_versions_that_are_tested_but_without_the_test_tools(root):
    site, tests = (
        (root / f"requirements{kind}.txt").read_text().split("\n") for kind in ("", "-test")
    )
    assert set(site) < set(tests)
    assert not {pin.partition("=")[0] for pin in site} & {"mypy", "playwright", "polars", "pytest"}
