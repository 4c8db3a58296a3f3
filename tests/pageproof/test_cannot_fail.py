"""What could never fail does not count as a check."""

import pytest

from pageproof.read.scanner import scan

CHECK = 'exec="on" role="check"'


@pytest.mark.parametrize(
    "mark",
    [
        *("3/5 = 3/5", "3/5 = 0.6", "3/5 = (3 / 5)", "3/5 = Fraction(3, 5)", "0.6 = float(0.6)"),
        *("0.6 = 0.6 * 1", "0.6 = 0 + 0.6", "-0.6 = -0.6", "35.8% = 35.8 / 100", "1e-3 = 10**-3"),
        *("1,000 = 1_000", "0.36 = round(0.358, 2)", "= 0.42:.2f", "= '0.42'", "answer 0.6:.1f"),
    ],
)
def test_a_number_that_is_typed_twice_is_refused(mark):
    (problem,) = scan(f"Text.\n\n[[{mark}]]\n", "page.md").problems
    assert (problem.line, "could never fail" in problem.message) == (3, True)


def test_arithmetic_is_a_check(problems):
    assert problems("[[0.6 = 3 / 5]] [[0.358 = 0.95**20]] [[10 = 100 / 10]] [[4 = 2 * 2]]") == []


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("np.isclose(1, 2)", 7, "thrown away"),
        ("assert x\nx == 2", 8, "thrown away"),
        ("assert x\nfor k in (1, 2):\n    np.array([x]) > k", 9, "thrown away"),
        ("y = x + 1", 7, "could never fail"),
        ("print(x == 2)  # assert", 7, "could never fail"),
        ("def test():\n    assert x == 2", 7, "could never fail"),
        ("for k in []:\n    assert k", 7, "could never fail"),
        ("assert True", 7, "could never fail"),
        ("assert 1 < 2", 7, "could never fail"),
        ("assert x == x", 7, "could never fail"),
        ("assert np.isclose(x, x)", 7, "could never fail"),
        ("assert x == 2 or True", 7, "could never fail"),
        ("assert (x == 2, 'why')", 7, "could never fail"),
        ("assert (k == 2 for k in [x])", 7, "could never fail"),
        ("assert [k == 2 for k in [x]]", 7, "could never fail"),
        ("assert np.all(k == 2 for k in [x])", 7, "could never fail"),
        ("assert x, 2", 7, "could never fail"),
        ("assert np.array(x == 2).all", 7, "could never fail"),
        ("np.testing.assert_allclose(x, x)", 7, "could never fail"),
        ("assert x\nx == 2, 'why'", 8, "thrown away"),
    ],
)
def test_a_check_block_must_be_able_to_fail(problems, block, code, line, message):
    found = problems(block("import numpy as np\nx = 1") + block(code, CHECK))
    assert [at for at, said in found if message in said][:1] == [line]


def test_the_usual_ways_to_check_all_count(problems, block):
    shown = "import numpy as np\nfrom pageproof import exceeds\nx = 1\ndef test(): assert x"
    ways = (
        "test()",
        "assert all(k for k in [x]) and any((x, x > 1))\nassert all(k for k in [x])",
        "assert all([k for k in [x]]) and x\nassert [k for k in [x] if k], 'none is true'",
        "'As assert_allclose does.'\nassert not [k for k in range(x - 1)]",
        "exceeds(x, 0)",
        "np.testing.assert_allclose(x, 1)",
        "if x > 1: raise ValueError",
    )
    assert problems(block(shown) + "".join(block(way, CHECK) for way in ways)) == []


@pytest.mark.parametrize("key", ["True", "not False", "1 < 2", "bool(1)", "x == x", "yes"])
def test_a_choice_needs_a_key_that_the_code_works_out(problems, block, key):
    page = block("x = 1\nyes = True") + "[[choose]] Which?\n[[option False]] A\n[[option {}]] B\n"
    ((line, message),) = problems(page.format(key))
    assert (line, "could never fail" in message) == (8, True)
    assert problems(page.format("x == 1")) == []
