"""An answer stays with its question, whatever happens to the page around it."""

import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

STORE = "(entries) => Object.entries(entries).forEach((entry) => localStorage.setItem(...entry))"
ANSWERS = """(forms) => Object.fromEntries(forms.map((form) => [
    form.querySelector(".question-prompt").textContent.trim(),
    (form.querySelector(":checked + span")?.textContent ?? form.elements.answer.value).trim(),
]))"""
BLOCK = '```python exec="on"\np, n = 1 / 4, 20\nprint(p * n)\n```\n\n'
FIRST, SECOND = "[[answer p:.2f]] Of 3, first?\n\n", "[[answer p:.2f]] Second?\n\n"
CHOICE = "[[choose]] Which?\n[[option p > 1]] Large\n[[hint]] No.\n[[option p < 1]] Small\n\n"
# As version 0.1.0 stored them, for a page of FIRST, SECOND and CHOICE.
STORED = {"question-1:f79fced3": "0.11", "question-2:f79fced3": "0.22", "question-3:1b2cca0a": "3"}


def test_the_answers_that_the_first_release_stored_open_at_their_questions(
    visit, root, pages, address
):
    stored = json.loads((root / "tests/reference/stored_by_0.1.0.json").read_text("utf-8"))
    page = visit("")
    page.wait_for_load_state("networkidle")  # leaving sooner would cut off the request for the icon
    page.evaluate(STORE, {f"pageproof:{urlsplit(address).path}{k}": v for k, v in stored.items()})
    asking = {path: html for path, html in pages.items() if 'class="question"' in html}
    for path, html in asking.items():
        page.goto(address + path, wait_until="networkidle")
        page.locator("form.question.ready").last.wait_for(state="attached")
        states = page.eval_on_selector_all(
            "[data-state]", "(all) => all.map((f) => f.dataset.state)"
        )
        assert states == ["right"] * html.count("data-carried"), path
    assert any("data-carried" in html for html in asking.values())


@pytest.fixture
def publish(browser, tmp_path):
    """Build a small site again, and return the same browser tab on its page."""
    (tmp_path / "docs").mkdir()
    (tmp_path / "mkdocs.yml").write_text(
        "site_name: Trial\ntheme: {name: material, font: false}\nplugins: [pageproof]"
    )
    page = browser.new_page()

    def serve(route):
        file = tmp_path / "site" / urlsplit(route.request.url).path.lstrip("/")
        file = file / "index.html" if file.is_dir() else file
        route.fulfill(path=file) if file.exists() else route.abort()

    def build(*questions, command=("mkdocs", "build")):
        (tmp_path / "docs/quiz.md").write_text(BLOCK + "".join(questions))
        environment = os.environ | {"NO_MKDOCS_2_WARNING": "1"}
        subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, env=environment, check=True)
        page.goto("http://localhost/quiz/")
        return page

    page.route("**/*", serve)
    yield build
    page.close()


def answers(page):
    return page.eval_on_selector_all("form.question", ANSWERS)


@pytest.mark.parametrize("saved_by", ["0.1.0", "this version"])
def test_answers_follow_their_questions_through_edits(publish, saved_by):
    page = publish(FIRST, SECOND, CHOICE)
    if saved_by == "0.1.0":
        page.evaluate(STORE, {f"pageproof:/quiz/#{key}": value for key, value in STORED.items()})
    else:
        for index, typed in enumerate(["0.11", "0.22"]):
            page.locator(".question-row input").nth(index).fill(typed)
        page.get_by_label("Small").check()
        for button in page.get_by_role("button", name="Check").all():
            button.click()
    page.reload()
    assert answers(page) == {"Of 3, first?": "0.11", "Second?": "0.22", "Which?": "Small"}

    publish(FIRST, SECOND, CHOICE, command=("pageproof", "carry-answers"))
    reordered = "[[choose]] Which?\n[[option p < 2]] Small\n[[option p > 2]] Large\n\n"
    marked = "[[answer n / 80:.2f]] Of [[3 = n - 17]],\n*first*?\n\n"
    publish(
        FIRST.replace("Of 3, first", "New"), SECOND.replace("Second", "Reworded"), reordered, marked
    )
    assert answers(page) == {
        "New?": "",
        "Reworded?": "",
        "Which?": "Small",
        "Of 3,\nfirst?": "0.11",
    }
