"""The tools that the checker builds on, and pages whose text comes from elsewhere."""

import shutil

import pytest
import turbohtml

LAB = """---
jupyter:
  kernelspec: {name: python3, language: python, display_name: Python}
---
# Lab

See [home](index.md), where $x^2$ is [[4 = x**2]].

!!! exercise "Square it"

[[answer x**2:d]] What is it?

??? solution

```python exec="on"
x = 2
print("<b>&", x)
```

<!-- end solution -->
<!-- end exercise -->

After.
"""
POST = "---\ndate: 2020-01-02\n---\n# Post\n\n{}[[{} = x]] here.\n\n<!-- more -->\n\nMore.\n"


@pytest.mark.parametrize(
    "plugins",
    ["pageproof, markdown-exec, mkdocs-jupyter", "mkdocs-jupyter, markdown-exec, pageproof"],
)
def test_a_lab_is_made_by_mkdocs_jupyter_and_keeps_its_asides_maths_and_links(project, plugins):
    project.configure("pageproof", plugins)
    project.write("docs/lab.md", LAB)
    assert "lab.ipynb" not in project.built()
    (lab,) = turbohtml.parse(project.html("lab")).select("article .jupyter-wrapper")
    (cell,) = lab.select(".exercise details.solution .block")
    assert cell.select(".jp-InputArea code")[0].text == 'x = 2\nprint("<b>&", x)\n'
    assert cell.select(".jp-OutputArea samp")[0].text.strip() == "<b>& 2"
    assert lab.select(".jp-Notebook > p")[-1].text == "After."
    assert [len(lab.select(s)) for s in (".katex", "a[href='../']", "script, style")] == [1, 1, 0]
    first = project.snapshot()
    shutil.rmtree(project.root / ".cache")
    project.built()
    assert project.snapshot() == first


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<!-- end exercise -->", "", "lab.md:9: close this aside"),
        ("end solution", "end note", "lab.md:20: no note is open"),
        ("x = 2", "x = 1 / 0", "lab.md:16: ZeroDivisionError"),
        ("index.md", "gone.md", "lab.md:7: dead link"),
    ],
)
def test_a_fault_in_a_lab_fails_at_its_line(project, old, new, message):
    project.configure("pageproof", "pageproof, mkdocs-jupyter")
    project.write("docs/lab.md", LAB.replace(old, new))
    result = project.build("-q")
    assert (result.returncode, message in result.stdout) == (1, True), result.stdout


def test_a_notebook_that_the_scanner_cannot_read_is_refused(project):
    project.configure("pageproof", "pageproof, mkdocs-jupyter")
    project.write("docs/raw.ipynb", '{"cells": [], "metadata": {}, "nbformat": 4}')
    assert "raw.ipynb would go unchecked" in project.build().stdout


def test_markdown_exec_sets_blocks_with_the_sites_own_extensions(project, block):
    project.configure("pageproof", "markdown-exec, pageproof")
    project.configure("attr_list", "attr_list, pymdownx.highlight: {css_class: mine}")
    code = 'print("""\n# <b>a</b> ``` [[1]] $x$ {{ y }}\n""".strip())'
    project.write("docs/index.md", block(code))
    project.built()
    (shown,) = turbohtml.parse(project.html()).select(".block")
    assert shown.select(".mine code")[0].text.strip() == code
    assert shown.select("samp")[0].text == code.split("\n")[1]


@pytest.mark.parametrize("plugins", ["blog, pageproof", "pageproof, blog"])
def test_a_blog_post_is_checked_and_so_is_its_excerpt(project, block, plugins):
    project.configure("pageproof", plugins)
    project.write("docs/blog/index.md", "# Blog\n")
    project.write("docs/blog/posts/a.md", POST.format(block("x = 1 / 4\nprint(x)"), 0.26))
    assert "docs/blog/posts/a.md:11: typed 0.26" in project.build().stdout
    project.write("docs/blog/posts/a.md", POST.format(block("x = 1 / 4\nprint(x)"), 0.25))
    project.built()
    for page in ("blog", "blog/2020/01/02/post"):
        assert "0.25</span> here." in project.html(page)
        assert "<samp>0.25</samp>" in project.html(page)


def test_a_snippet_is_scanned_and_run_and_a_change_to_it_is_seen(project, block):
    project.configure("attr_list", "attr_list, pymdownx.snippets")
    project.write("pageproof.toml", "inputs = []\nreuse_html = true")
    project.write("docs/index.md", '# Home\n\n--8<-- "part.md"\n\n[[2 = x]]\n\n;--8<-- "not.md"\n')
    project.write("part.md", block("x = 1 + 1\nprint(x)"))
    project.built()
    assert "<samp>2</samp>" in project.html()
    assert '--8&lt;-- "not.md"' in project.html()
    project.write("part.md", block("x = 1 + 2") + "A rate of 0.42.\n")
    output = project.build().stdout
    assert "docs/index.md:3: 0.42 has no source" in output
    assert "docs/index.md:5: typed 2, but x is 3" in output


@pytest.mark.parametrize(
    ("hook", "place"),
    [
        ("def on_page_markdown(markdown, **_): return markdown + '0.42'", "docs/index.md:2"),
        ("def on_page_read_source(**_): return '0.42'", "docs/index.md:1"),
        (
            "from mkdocs.structure.files import File\ndef on_files(files, config):\n"
            "    files.append(File.generated(config, 'made/up.md', content='Text\\n0.42'))",
            "docs/made/up.md:2",
        ),
    ],
)
def test_text_that_another_plugin_writes_is_scanned(project, hook, place):
    project.configure("plugins:", "hooks: [hook.py]\nplugins:")
    project.write("hook.py", hook)
    assert f"{place}: 0.42 has no source" in project.build().stdout


def test_a_missing_snippet_is_named_without_a_traceback(project):
    project.configure("admonition", "admonition, pymdownx.snippets: {check_paths: true}")
    project.write("docs/index.md", '--8<-- "gone.md"\n')
    said = project.build().stdout
    assert ("gone.md" in said, "Traceback" in said) == (True, False)


def test_a_block_that_is_commented_out_is_neither_run_nor_shown(project, block):
    project.write("docs/index.md", f"Words.\n\n<!--\n{block('undefined_name')}-->\n")
    project.built()
    assert "undefined_name" not in project.html()


def test_a_snippet_may_have_a_byte_order_mark(project):
    project.configure("admonition", "admonition, pymdownx.snippets")
    project.write("docs/index.md", '# Home\n\n--8<-- "part.md"\n')
    project.write("part.md", "\ufeff## Part\n")
    project.built()
    assert '<h2 id="part">' in project.html()
