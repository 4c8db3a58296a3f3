"""A number in the prose is the number that the code has."""

import json
import random
import textwrap

import pytest
import turbohtml

from pageproof.read.scanner import scan

CODE = '```python exec="on"\n{}\n```\n\n'


def test_an_input_is_held_to_the_variable_even_above_its_block(problems, block):
    page = "Among [[23 = people]], or [[3 = few[0]]].\n\n" + block(
        "people, few = {}, [3]\npeople + few[0]"
    )
    assert problems(page.format(23)) == []
    assert problems(page.format(30)) == [(1, "typed 23, but people is 30")]


def test_an_input_that_nothing_uses_is_refused(problems, block):
    page = block("people = 23\npairs = 30 * 29 / 2") + "[[23 = people]] make [[435 = pairs]]."
    assert problems(page) == [(6, "nothing uses people, so it backs no result")]
    assert problems(page + " Or [[253 = people * 11]].") == []


def test_a_card_names_the_assignment_behind_its_number_or_none(project, block):
    page = (
        block("import math\nnone = 0.95**20")
        + block("n = 2")
        + exercise("[[1 = n - 1]]", "q = n / 4")
    )
    project.write("docs/index.md", page + "[[0.18 = none / n]] [[3.14 = math.pi]] [[0.5 = q]]")
    project.built()
    cards = turbohtml.parse(project.html()).select("[data-proof]")
    records = [json.loads(card.attr("data-proof"))[0] for card in cards]
    assert [(record["block"], record["statement"]) for record in records] == [
        ("block-2", "n = 2"),
        ("block-1", "none = 0.95 ** 20"),
        ("", ""),
        ("", ""),
    ]


def test_a_result_may_be_rounded_but_an_input_may_not(problems, block):
    code = "p = 0.34\nq = 1 - p\nfound = {}\nfound['q'] = q"
    page = block(code) + "[[0.7 = q]] [[0.7 = found['q']]]\n[[0.3 = p]]"
    assert problems(page) == [(9, "typed 0.3, but p is 0.34")]


@pytest.mark.parametrize(
    "text",
    [
        *("[[0.05 = p]]%", "[[0.05 = p]] %", "[[0.05 = p]]&nbsp;%", "[[0.05 = p]] percent"),
        *("**[[0.05 = p]]**%", "[[= p:.2f]]%", "[[0.05 = p]]\nper cent", "$[[0.05 = p]]$%"),
        *(r"$[[0.05 = p]]\%$", r"$[[0.05 = p]]\,\text{\%}$", "[[5% = p]]%"),
        *("-[[0.05 = p]]", "is −[[0.05 = p]]", "(–[[0.05 = p]])", "is &minus;[[0.05 = p]]"),
        *("is -**[[0.05 = p]]**", "is −$[[0.05 = p]]$", "t = − [[0.05 = p]]", "| -[[= p:.2f]] |"),
        *("$-[[0.05 = p]]$", "$t = - [[0.05 = p]]$", r"$t \approx -[[0.05 = p]]$"),
        *("is − [[0.05 = p]]", "is minus [[0.05 = p]]", r"$t \sim -[[0.05 = p]]$"),
        *("1[[5 = n]]", "0.[[5 = n]]", "[[5 = n]]0", "[[5 = n]].5", "[[5 = n]]e-3"),
        *("[[5 = n]] × 10^3", "[[5 = n]]k", "[[5 = n]][[5 = n]]"),
        *("[[0.05 = 1 - 95 / 100]]%", "was minus [[0.05 = p]]", "falls by − [[0.05 = p]]"),
    ],
)
def test_what_changes_a_number_from_outside_its_mark_is_refused(text):
    first = scan(f"Text.\n\n{text}\n", "page.md").problems[0]
    assert first.line == 3
    assert "beside this mark" in first.message


@pytest.mark.parametrize(
    "text",
    [
        *("[[-0.05 = -p]] and [[5% = p]]", "[[5 = 100 * p]]%", "[[70 = n / 1e9]] billion"),
        *("[[50 = 100 / n * k]]%", "[[70 = 100 - q]]%", "[[= sd * sqrt(2 * 100):.1%]]"),
        *("[[1 = a]]-[[5 = n]] or [[1 = a]]–[[5 = n]]", "a top-[[5 = n]] list", "It is [[5 = n]]."),
        *("Items:\n\n- [[5 = n]]\n- [[5 = n]]", "[[1 = a]], [[5 = n]]", "Then - [[5 = n]] more"),
        *("$1 - [[0.05 = p]]$", "$(a)-[[0.05 = p]]$", "1 − [[0.05 = p]]", "n − [[5 = n]]"),
        *("$2^{[[5 = n]]}$", "$[[5 = n]]k$", r"$\alpha - [[5 = n]]$", "[[5 = n]] kg"),
    ],
)
def test_ranges_lists_and_subtraction_stand_beside_a_mark(text):
    assert scan(text, "page.md").problems == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[= 100 * x[0]:.1%]]", "multiplies by 100 itself"),
        ("[[= x.std]]", "not a number or text"),
        ("[[= x.sort()]]", "not a number or text"),
        ("[[= x.tolist()]]", "not a number or text"),
        ("[[= tuple(x.round(1))]]", "not a number or text"),
        (r"7\%", "stray"),
    ],
)
def test_what_would_be_published_raw_or_scaled_twice_is_refused(problems, block, text, message):
    ((line, said),) = problems(block("import numpy as np\nx = np.ones(2) / 3") + text)
    assert (line, message in said) == (6, True)


def test_a_bare_decimal_is_found_whatever_words_surround_it():
    words = [
        *("SciPy", "Table", "step", "version", "Adelie", "(2009)", "2009,", "at", "of", "R", "##"),
        *("<b>", "</b>", "`code`", "$x$", "[link](a.md)", "**", "<!-- given by -->", "times", "\n"),
    ]
    rng = random.Random(12)
    for _ in range(2000):
        before, after = (" ".join(rng.choices(words, k=rng.randint(0, 4))) for _ in "ab")
        typed = rng.choice(["0.42%", "42 percent", "4 %", "(0.42)"])
        source = f"{before} {typed} {after}"
        lines = [p.line for p in scan(source, "").problems if "has no source" in p.message]
        assert before.count("\n") + 1 in lines, source


def exercise(*pieces):
    def solution(code):
        return "??? solution\n\n" + "".join(f"    {row}\n" for row in CODE.format(code).split("\n"))

    text = "".join(piece + "\n\n" if "[[" in piece else solution(piece) for piece in pieces)
    return "!!! exercise\n\n" + "".join(f"    {row}\n" for row in text.split("\n"))


def test_each_key_comes_from_its_own_solution(project):
    asked = "[[answer p:.2f]] First?", "p = 1 / 4", "[[answer p:.2f]] Second?", "p = 3 / 4"
    project.write("docs/index.md", exercise(*asked))
    project.built()
    html = project.html()
    assert 0 < html.index("key&quot;: 0.25") < html.index("key&quot;: 0.75")


@pytest.mark.parametrize(
    "source",
    [
        exercise("[[answer p:.2f]] One?", "[[answer p:.2f]] Two?", "p = 1 / 4", "p = 3 / 4"),
        exercise("[[answer p:.2f]] One?", "[[answer 1 - p:.2f]] Two?", "p = 1 / 4\np /= 2"),
        exercise("p = 1 / 4", "[[answer p:.2f]] One?", "p = 3 / 4", "[[answer p:.2f]] Two?"),
        CODE.format("p = 1") + exercise("[[answer p:d]] One?", "[[answer p:d]] Two?", "p = 2"),
    ],
)
def test_two_keys_that_would_share_the_last_value_of_a_name_are_refused(source):
    (problem,) = scan(source, "page.md").problems
    assert problem.line == source.partition("Two?")[0].count("\n") + 1
    assert "p is set more than once" in problem.message


def test_two_questions_on_one_loop_cannot_share_its_last_value():
    asked = "[[answer p:.2f]] One?", "[[answer p:.2f]] Two?", "for n in 3, 4:\n    p = 1 / n"
    assert [problem.line for problem in scan(exercise(*asked), "page.md").problems] == [5]


def test_a_question_outside_an_exercise_cannot_take_its_key_from_the_solution():
    below = textwrap.dedent(exercise("[[answer p:.2f]] One?", "q = 3").partition("\n\n")[2])
    below += textwrap.indent(CODE.format("p = 1 / q"), "    ")
    (problem,) = scan(CODE.format("p = 1 / 7") + below, "page.md").problems
    assert (problem.line, "!!! exercise" in problem.message) == (5, True)


@pytest.mark.parametrize(
    "source",
    [
        "[[answer p:.2f]] Alone?\n\n" + exercise("[[answer p:.2f]] Next?", "p = 1 / 3"),
        exercise("[[answer p:.2f]] First toss?", "[[answer p:.2f]] Second toss?", "q = 1 - p"),
    ],
)
def test_a_key_that_is_right_may_share_its_name(source):
    assert scan(CODE.format("p = 1 / 7") + source, "page.md").problems == []


@pytest.mark.parametrize("indent", ["    ", "\t"])
@pytest.mark.parametrize(
    ("code", "lines"), [("n = 30", [10]), ("x.append(1)", [10]), ("m = n", [])]
)
def test_a_solution_may_not_change_what_the_main_text_goes_on_to_use(problems, code, lines, indent):
    page = CODE.format("n, x = 20, []") + exercise(code) + "\n" + CODE.format("print(n, x)")
    assert [line for line, _ in problems(page.replace("    ", indent))] == lines
