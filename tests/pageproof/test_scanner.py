import random

import pytest

from pageproof.read.numerals import parse_numeral
from pageproof.read.scanner import read_page, scan
from pageproof.run.plan import plan

RUN = '```python exec="on"'


def complaints(source, conventions=()):
    return [
        (problem.line, problem.message) for problem in scan(source, "page.md", conventions).problems
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The rate is 0.42.",
        "The rate is .42 or so.",
        "It was _0.42_ then.",
        "It covers 42% of runs.",
        "It covers 5 % of runs.",
        "About 1e-9 of them.",
        "About 10⁻⁹ of them.",
        "There are 42 penguins.",
        "There are 2,000 penguins.",
        "A share of 3/5.",
        "Take a step 0.42 long, as the figure says.",
        "In 2019.5 units.",
        "| rate | 0.42 |",
        '!!! note "Rate 0.42"',
        "## A rate of 0.42",
        "[0.42](other.md)",
        "<td>0.42</td>",
        "If a <b and 0.42 > c",
        r"$x \approx0.42$",
        r"$$\frac{x}{0.42}$$",
        r"$x = 0{.}42$",
        r"$p = 5\%$",
        "$x_{0.975}$",
        "$p < 10^{-9}$",
        "With R 0.42 between them.",
        "In this release 42% failed.",
        "Of `n` 42. And so on.",
        '[A link](a.md "Rate 0.42")',
        '<img src="a.png" alt="Rate 0.42">',
        "<img src='a.png' alt='mean 0.42'>",
        "<IMG SRC=a.png ALT = 0.42>",
        "<td title='0.42' aria-label='a'>",
        "[A link](a.md 'Rate 0.42')",
        "![A](a.png){ title='Rate 0.42' }",
        "## 73 percent miss",
        "## 73 Birds were weighed",
        "## 2.5 times as many",
        "## 7.3 Percent",
        "About 9 percent.",
        "About 9 per cent.",
        "About **9** percent.",
        "About 9&nbsp;%.",
        "Up 3 percentage points.",
        "It is 9 times slower.",
        "It is 9× slower.",
        "Of 3 million rows.",
        r"$4\,\%$",
        r"$4\ \%$",
        r"$4~\text{\%}$",
        r"$4\text{ percent}$",
        "$4$%",
        "SciPy 40 times slower",
        "SciPy 4.2 times slower",
        "NumPy 1.5 s",
        "With pandas 152 rows go missing.",
        "Adelie 152 (2009)",
        "*Adelie* 152, 2009",
        "We saw 42 Gentoo 2009.",
        "We drew 2000 samples.",
        "With n = 2000.",
        *("We can afford 1800 people.", "Draw 2000 bootstrap resamples.", "It is 1852 km/s."),
        *("A sample of 2000.", "| 1825 |", "With n=2000.", "3x faster", "10<sup>6</sup> rows"),
        "<!-- given by the author --> 0.42",
    ],
)
def test_a_bare_number_is_reported_at_its_line(text):
    ((line, message),) = complaints(f"# Title\n\n{text}\n")
    assert line == 3
    assert "has no source" in message


@pytest.mark.parametrize(
    "text",
    [
        "Section 2.1, Figure 12, §3.4 and step 11.",
        "## 2.1 Estimators",
        "SciPy 1.17.1, Python 3.11, rand 0.9 and v2.0.",
        "In 1879, on 22 August 2026 and on 2027-01-02.",
        "From 1871 to 1970, on March 14, 2020, by Fisher (1922; Efron 1979), and © 2021.",
        "See Efron 1979 for it, Hoffmann 2022 and Kaplan 2020.",
        "Efron (1979; 1987) or Bayes' 1763 essay.",
        "In 2007, 2008, and 2009, during 2007 or 2008, in *2009*.",
        "The mid-1990s, the 10<sup>th</sup>.",
        "## 1979: the bootstrap",
        "The report of 1988, Student's 1908 paper, Lemma 2.3 and Fig. 2.1.",
        "Biometrika 34, 28–35 (1947); *JRSS B* 32(1), 115–122 (1970); arXiv 2404.10102.",
        "Three of 10, in float64 on x86-64.",
        "12. An item",
        "`alpha=0.05` and [a link](v0.42/page.md) at https://example.org/0.42",
        '![A picture](a.png){ width="50%" } &#8722;',
        r"$x^2/2 \\[0.5em] \frac12$",
        "[[given 0.42]] and $[[given 95%]]$",
        "<!-- given -->\n0.42\n<!-- end given -->",
        "```text\n0.42 [[ $\n```",
        f"````markdown\n{RUN}\n0.42\n```\n````",
        r"It costs \$5.",
        "10. a\n11. b\n    c\n12. d",
        "At 10:30, or 11:45 pm, with SHA-256.",
        'A note[^12] and [a link][13].\n\n[^12]: Text\n[13]: fig-14.md "Title"',
        "![A](a.png){ width=300 } <img src=a.png width=300>",
        '```bash title="exec.sh"\nls\n```',
    ],
)
def test_other_digits_need_no_mark(text):
    assert complaints(text + "\n") == []


def test_a_number_that_ends_a_wrapped_sentence_is_no_list_item():
    assert [line for line, _ in complaints("The count was\n42. That is all.\n")] == [2]


@pytest.mark.parametrize("source", ["> $$a\n> > b$$", "$$a\n > b$$"])
def test_a_formula_keeps_its_own_signs_but_not_those_of_a_block_quote(source):
    (formula,) = (node for node in scan(source, "").nodes if hasattr(node, "pieces"))
    assert formula.pieces[0].text.split() == ["a", ">", "b"]


def test_a_convention_is_allowed_by_its_value():
    text = "At 0.050, −0.05 or 95 percent, or $95\\,\\%$.\nBut 0.95 and 5%.\n"
    assert [line for line, _ in complaints(text, ["0.05", "95%"])] == [2, 2]


def test_a_list_of_given_numbers_is_refused_with_the_way_to_replace_it():
    (listed, bare) = complaints("---\ntitle: x\ngiven: [23]\n---\n23\n")
    assert (listed[0], bare[0]) == (3, 5)
    assert "[[23 = people]]" in listed[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("```python\nx\n```", "needs exec"),
        ("```py\nx\n```", "needs exec"),
        ("~~~Python3\nx\n~~~", "needs exec"),
        ("```pycon\n>>> 1\n2\n```", "needs exec"),
        ("``` { .python }\nx\n```", "unknown fence option"),
        ('```python exce="on"\nx\n```', 'exce="on"'),
        ("```python exec=on\nx\n```", "exec=on"),
        ('```python exec="no"\nx\n```', 'exec="no"'),
        ('```pycon exec="on"\nx\n```', "only a fence marked python"),
        ("```pyhton\nx\n```", "only python runs"),
        ('```bash exec="on"\nx\n```', "only python runs"),
        ("```\nx\n```", "needs its language"),
        (f"{RUN}\nx", "not closed"),
        (f'{RUN} role="figure"\nx\n```', "go together"),
        (f'{RUN} role="figure" alt="a"\nx\n```', "[[caption]]"),
        (f'{RUN} role="figure" alt="At 0.42"\nx\n```\n\n[[caption]] a', "no source"),
        ("[[caption]] Of nothing", "must follow a figure"),
        ("[[0.3 = x", "not closed"),
        ("[[0.3]]", "cannot read"),
        ("[[0.3 = 0.3]]", "could never fail"),
        ("[[0.3 = x +]]", "not a Python expression"),
        ("[[answer x]] What?", "how precise"),
        ("[[wrong x]] No.", "a question is one paragraph"),
        ("Text [[answer x:d]] What?", "must start a paragraph"),
        ("# Of $x$", "out of headings"),
        ("An open $x", "stray $"),
        ("From $5-$10.", "stray $"),
        ("<!-- Open\n\nText <!-- shut -->", "stray <!--"),
        (f"  {RUN}\n  x\n  ```", "in fours"),
        (r"Raw \alpha", "stray"),
        ("<!-- given -->", "close this region"),
        ("<!-- end given -->", "close this region"),
        ("<!-- given -->\n0.42\n<!-- given -->\n<!-- end given -->", "close this region"),
        (f"{RUN}\nx = 1  # markdown-exec: hide\n```", "hide none"),
        ('<span class="on-screen">Slide\n\nit.</span>', "close this with </span>"),
        ("\ue000", "remove the character"),
    ],
)
def test_a_slip_is_reported_at_its_line(text, message):
    line, found = complaints(f"Text.\n\n{text}\n")[0]
    assert line == 3
    assert message in found


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("np.random.default_rng(42)", "hidden or missing seed"),
        ("np.random.default_rng()", "hidden or missing seed"),
        ("es.kfold(9, 3, rng=0)", "hidden or missing seed"),
        ("Forest(random_state=None)", "hidden or missing seed"),
        ("np.random.normal()", "global state"),
        ("np.random.default_rng(other)", "shows one line"),
        ("seed = 1; seed = 2", "set the seed once"),
        ("x = = 1", "SyntaxError"),
    ],
)
def test_code_rules(code, message):
    line, found = complaints(f"{RUN}\npass\n{code}\n```\n")[0]
    assert line == 3
    assert message in found


def test_shown_code_may_not_lean_on_folded_code(block):
    source = block("x = 1", 'exec="on" role="check"') + block("print(x)")
    assert complaints(source) == [(5, "x comes from a folded block that readers may skip")]


def test_blocks_are_found_at_any_depth_but_not_in_comments():
    source = (
        f"!!! note\n\n    ??? tip\n\n        {RUN}\n        if a:\n            b\n        ```\n\n"
        f"> {RUN}\n> c\n> ```\n\n<!--\n{RUN}\nd\n```\n-->\n"
    )
    assert [(b.line, b.code) for b in scan(source, "").blocks] == [(5, "if a:\n    b"), (10, "c")]


def test_marks_may_hold_brackets_strings_and_slices():
    page = scan('[[[1 = a[b[0]]]], [[= d["]]"][1:]:.1f]]] $[[2 = c]]$', "")
    assert [(n.expression, n.format) for n in page.numbers] == [
        ("a[b[0]]", ""),
        ('d["]]"][1:]', ".1f"),
        ("c", ""),
    ]


def test_a_key_waits_for_its_solution_and_a_seed_can_be_replaced():
    source = "!!! exercise\n\n    [[answer x:d]] What?\n\n"
    source += f"    {RUN}\n    seed = 7\n    ```\n\n[[1 = y]]\n"
    assert [step.code for step in plan(scan(source, ""), 8).values()] == ["seed = 8", "x", "y"]


def test_a_file_in_another_encoding_is_refused_at_its_line(tmp_path):
    (tmp_path / "a.md").write_bytes("One\nCramér\n".encode("latin-1"))
    assert [str(p) for p in read_page(tmp_path / "a.md", "a.md").problems] == [
        "a.md:2: save this file as UTF-8"
    ]


def test_any_text_gives_nodes_or_problems_with_a_line():
    pieces = [
        *"[]$`\\=:%,./-−e019x \n\"'<>&#{}()",
        *("[[", "]]", "$$", "\n\n", "\n    ", "```", RUN + "\n", "\n```\n", "---\n", "given: "),
        *("answer ", "wrong ", "caption", "choose", "option ", "<!--", "-->", "](term:a)", "10^"),
    ]
    rng = random.Random(2)
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 30)))
        page = scan(text, "")
        assert all(1 <= problem.line <= text.count("\n") + 1 for problem in page.problems), text
        if numeral := parse_numeral(text):
            assert numeral.matches(numeral.value)
