"""The pytest adapter and the command line."""

import subprocess
from textwrap import indent

import pytest

NESTED = '??? note\n\n    ```python exec="on"\n    y = x + 1\n    ```\n\n'


def doctest(project):
    return project.run("pytest", "-p", "pageproof.pytest_plugin", "-q", "docs")


def test_pytest_runs_folded_blocks_in_the_page_namespace(project, block):
    project.write("docs/index.md", "\ufeff" + block("x = 1") + NESTED + "[[2 = y]]\n")
    assert "3 passed" in doctest(project).stdout  # two blocks and the prose


def test_pytest_finds_fences_in_tabs_and_quotes_but_not_in_examples(project, block):
    run = block("pass")
    nested = [
        '=== "Tab"\n\n' + indent(run, "    "),
        indent(run, "> "),
        "1. Item\n\n" + indent(run, "    "),
    ]
    passed_over = [
        f"````markdown\n{run}````\n\n",
        f"<!--\n{run}-->\n\n",
        block("1 / 0", 'exec="off"'),
    ]
    project.write("docs/index.md", "".join(nested + passed_over).replace("\n", "\r\n"))
    assert "4 passed" in doctest(project).stdout  # three blocks and the prose


def test_pytest_fails_at_the_line_of_a_wrong_number(project, block):
    project.write("docs/index.md", block("x = 1") + NESTED + "[[3 = y]]\n")
    result = doctest(project)
    assert result.returncode == 1
    assert "docs/index.md:11: typed 3, but y is 2" in result.stdout


def test_pytest_does_not_retry_a_type_error(project, block):
    code = "import os\nif not os.path.exists('tried'):\n    os.mkdir('tried')\n    raise TypeError"
    project.write("docs/index.md", block(code) + block("pass"))
    result = doctest(project)
    assert "3 failed" in result.stdout
    assert "docs/index.md:5: TypeError" in result.stdout


def test_other_seeds_expose_a_result_that_holds_for_one(project, block):
    project.write("docs/index.md", block("seed = 4\nprint(seed)") + "[[4 = seed]]\n")
    assert project.run("pageproof", "check").returncode == 0
    result = project.run("pageproof", "seeds", "--count", "2")
    assert result.returncode == 1
    assert "docs/index.md:6: seed 2000004: typed 4" in result.stdout


@pytest.fixture
def clone(project, tmp_path):
    """A repository whose pinned commit differs from the one checked out."""
    folder = tmp_path / "clone"
    folder.mkdir()

    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
        return subprocess.check_output(command, cwd=folder, text=True).strip()

    git("init", "-q")
    for text in ("one\ntwo\n", "moved\n"):
        (folder / "a.txt").write_text(text)
        git("add", ".")
        git("commit", "-qm", "Write")
    project.commit = git("rev-parse", "HEAD~")
    project.write("pageproof.toml", 'pinned_links = { lib = "lines.toml" }')
    return folder


def pin(project, **entries):
    rows = [
        f'{k} = {{ path = "{p}", line = {n}, contains = "{c}" }}'
        for k, (p, n, c) in entries.items()
    ]
    head = f'repository = "https://example.org/owner/lib"\ncommit = "{project.commit}"\n[lines]\n'
    project.write("lines.toml", head + "\n".join(rows))


def test_lines_are_read_at_the_pinned_commit(project, clone):
    pin(project, good=("a.txt", 2, "two"))
    assert project.run("pageproof", "pinned", "lib", str(clone)).stdout == "all 1 lines hold\n"
    pin(project, off=("a.txt", 1, "two"), past=("a.txt", 9, "two"), gone=("b.txt", 1, "one"))
    result = project.run("pageproof", "pinned", "lib", str(clone))
    assert result.returncode == 1
    assert "lines.toml:4: off: a.txt:1 lacks 'two': 'one'" in result.stdout
    assert "lines.toml:5: past" in result.stdout
    assert "lines.toml:6: gone: the commit has no file b.txt" in result.stdout


def test_a_clone_without_the_commit_is_named(project, clone):
    project.commit = "0" * 40
    pin(project, good=("a.txt", 2, "two"))
    result = project.run("pageproof", "pinned", "lib", str(clone))
    assert result.returncode == 2
    assert f"has commit {'0' * 40}" in result.stdout


def test_a_line_may_name_its_own_commit_and_a_missing_one_spares_the_rest(project, clone):
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=clone, text=True).strip()
    pin(project, good=("a.txt", 2, "two"), off=("a.txt", 1, "two"))
    manifest = (project.root / "lines.toml").read_text()
    for name, commit in (("later", head), ("absent", "0" * 40)):
        manifest += f'\n{name} = {{path="a.txt", line=1, contains="moved", commit="{commit}"}}'
    project.write("lines.toml", manifest)
    result = project.run("pageproof", "pinned", "lib", str(clone))
    assert result.returncode == 1
    assert result.stdout.splitlines()[1:] == [
        "lines.toml:5: off: a.txt:1 lacks 'two': 'one'",
        f"lines.toml:7: absent: not checked, as the clone lacks {'0' * 40}",
    ]
    project.write("docs/index.md", "[a](lib:good) [b](lib:off) [c](lib:later) [d](lib:absent)")
    project.built()
    assert f"/blob/{head}/a.txt#L1" in project.html()


@pytest.mark.usefixtures("clone")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[a](lib:good) [b](lib:bad)", "docs/index.md:1: unknown id lib:bad"),
        ("No link.", "lines.toml:4: no page links to lib:good"),
        (
            "[a](lib:good)\n<https://example.org/owner/lib/blob/main/a.txt>",
            "docs/index.md:2: link to",
        ),
    ],
)
def test_links_must_match_the_manifest(project, text, message):
    pin(project, good=("a.txt", 2, "two"))
    project.write("docs/index.md", text)
    result = project.build("-q")
    assert result.returncode == 1
    assert message in result.stdout


@pytest.mark.usefixtures("clone")
def test_an_id_becomes_a_pinned_link_that_shows_its_place(project, block):
    pin(project, good=("a.txt", 2, "two"))
    project.write(
        "docs/index.md", block("pass") + "[a](lib:good) in [lib](https://example.org/owner/lib)"
    )
    project.built()
    assert f'href="https://example.org/owner/lib/blob/{project.commit}/a.txt#L2"' in project.html()
    assert '</a> <small class="place">a.txt:2</small> in' in project.html()
    assert "#L2) (`a.txt:2`) in" in project.cells()[-1].source


def test_an_editors_hidden_copies_are_not_pages(project):
    project.write("docs/.ipynb_checkpoints/index-checkpoint.md", "0.42")
    assert project.run("pageproof", "check").stdout == "1 page(s) passed\n"
