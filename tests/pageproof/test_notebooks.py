"""A downloaded notebook reads as a notebook."""

import textwrap

import nbformat
import pytest

EXERCISES = """# Title

!!! exercise

    [[answer p:.2f]] What is it?

    ??? solution

        First halve.

        ```python exec="on"
        half = 1 / 2
        ```

        Then square.

        ```python exec="on"
        p = half**2
        print("It is", p)
        ```

    ??? solution

        Or guess.

```python exec="on" role="figure" alt="A line"
import matplotlib.pyplot as plt
plt.plot([0, p])  # the solution's value
```

[[caption]] Up.
"""


def test_run_all_keeps_solutions_whole_and_out_of_sight(project):
    project.write("docs/index.md", EXERCISES)
    project.built()
    assert project.run("jupyter", "execute", "--output=run", "site/index.ipynb").returncode == 0
    cells = nbformat.read(project.root / "site/run.ipynb", as_version=4).cells
    _, solution, code, other, figure, _ = cells
    assert solution.source == (
        "<details><summary>Solution</summary>\n\nFirst halve.\n\n```python\nhalf = 1 / 2\n```\n\n"
        'Then square.\n\n```python\np = half**2\nprint("It is", p)\n```\n\n'
        "```text\nIt is 0.25\n```\n\n</details>"
    )
    assert (code.outputs, code.metadata.jupyter.source_hidden) == ([], True)
    assert "Or guess." in other.source
    assert ["image/png" in output.data for output in figure.outputs] == [True]


def test_an_example_of_a_solution_stays_as_written(project, block):
    example = "````markdown\n```text\n```\n??? solution\n\n    Words.\n````"
    project.write("docs/index.md", f"{block('pass')}{example}\n\n!!! note\n\n    After.\n")
    project.built()
    assert project.cells()[-1].source == f"{example}\n\n**Note**\n\n\nAfter."


def test_words_for_the_live_page_are_left_out(project, block):
    words = 'Slide [[2 = 1 + 1]]\n*and* <span lang="fr">voilà</span>, $x$.'
    text = f'Look. <span class="on-screen">{words}</span> Then `<span class="on-screen">`.'
    project.write("docs/index.md", block("pass") + text)
    project.built()
    assert project.cells()[-1].source == 'Look.  Then `<span class="on-screen">`.'
    assert "<em>and</em>" in project.html()


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("https://example.org/a/", "[Biased](https://example.org/a/terms/#bias)"),
        ("''", "[Biased](#Glossary)\n\n## Glossary\n\n**Bias.** Wrong on average."),
    ],
)
def test_a_term_leads_to_its_definition(project, block, address, expected):
    project.configure("plugins:", f"site_url: {address}\nplugins:")
    project.write("pageproof.toml", 'glossary = "docs/terms.md"')
    project.write("docs/terms.md", "## Bias { #bias }\n\nWrong on average.\n\n## B { #b }\n\nNo.\n")
    project.write("docs/index.md", block("pass") + "[Biased](term:bias)")
    project.built()
    assert project.cells()[-1].source == expected


def test_tabs_and_a_missing_final_newline_give_the_same_notebook(project, block):
    solution = "??? solution\n\n" + textwrap.indent(block("print(1)"), "    ")
    page = "!!! exercise\n\n" + textwrap.indent("Why?\n\n" + solution, "    ")
    found = []
    for text in page, page.replace("    ", "\t").rstrip():
        project.write("docs/index.md", text)
        project.built()
        found.append(project.cells())
    assert found[0] == found[1]
    assert found[1][-1].source.startswith("%%capture")
