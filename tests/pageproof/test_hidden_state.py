"""A reader who pastes the shown code gets what the page prints."""

import pytest

LAB = "---\njupyter: {kernelspec: {name: python3, language: python, display_name: Python}}\n---\n"
FOLDED = 'exec="on" role="check"'


@pytest.mark.parametrize(
    ("imports", "draw"),
    [
        ("import scipy.stats", "scipy.stats.norm.rvs()"),
        ("from numpy.random import normal", "normal()"),
        ("import numpy.random as nr", "nr.shuffle([1, 2])"),
        ("import pandas as pd", "pd.Series([1, 2, 3]).sample()"),
        ("from random import choice as pick", "pick([1, 2])"),
        ("from numpy.random import RandomState as State", "State().rand()"),
        ("import numpy as np; none = None", "np.random.default_rng(none).random()"),
        ("from scipy.stats import qmc", "qmc.LatinHypercube(2).random(3)"),
        ("from sklearn.model_selection import train_test_split", "train_test_split([1, 2, 3])"),
        ("from secrets import randbelow", "randbelow(9)"),
    ],
)
def test_an_unseeded_draw_fails_at_its_line(problems, block, imports, draw):
    found = problems(block(f"seed = 1\n{imports}\nx = {draw}\nprint('done')"))
    assert {line for line, _ in found} == {4}
    assert "seed" in found[0][1]


def test_an_unseeded_draw_fails_in_a_lab_and_in_a_mark(problems, block):
    source = (
        block("from scipy.stats import norm") + "[[= norm.rvs():.2f]]\n\n" + block("norm.rvs()")
    )
    assert [(line, "unseeded" in said) for line, said in problems(LAB + source)] == [
        (8, True),
        (11, True),
    ]


@pytest.mark.parametrize("generator", ["RandomState()", "default_rng(7)"])
@pytest.mark.parametrize("kind", ["=", "answer"])
def test_a_mark_obeys_the_rules_for_seeds(problems, block, generator, kind):
    source = block("import numpy as np") + f"[[{kind} np.random.{generator}.normal():.9f]]"
    assert [(line, "seed" in said) for line, said in problems(source)] == [(5, True)]


def test_seeded_draws_through_other_libraries_pass(problems, block):
    code = """seed = 1
import copy, numpy as np, pandas as pd, scipy.stats
from sklearn.model_selection import train_test_split
rng = np.random.default_rng(np.random.SeedSequence(entropy=seed))
scipy.stats.norm.rvs(random_state=rng), copy.deepcopy(rng).random()
pd.Series([1, 2, 3]).sample(random_state=seed), train_test_split([1, 2, 3], random_state=seed)"""
    assert problems(block(code)) == []


def test_what_a_library_draws_while_it_loads_is_no_draw_of_the_page(problems, block):
    assert problems(block("import scipy\nprint(scipy.stats.norm.cdf(0))")) == []


SHOWN = """import math, numpy as np
seed = 1
x, items, array, rng = 1, [1], np.zeros(2), np.random.default_rng(seed)
class Box: size = 1
box = Box()
def twice(): return 2 * x
ways = {"triple": lambda: 3 * x, "draw": lambda: rng.random()}
best = max(items, key=lambda item: item * x)"""


@pytest.mark.parametrize(
    ("folded", "later"),
    [
        ("x = 2", "print(x)"),
        ("x += 1", "x = x + 1"),
        ("for x in [2]: pass", "print(f'{x}')"),
        ("x = 2", "print(twice())"),
        ("x = 2", "print(ways['triple']())"),
        ("rng.random()", "print(ways['draw']())"),
        ("def twice(): return 0", "print(twice())"),
        ("import cmath as math", "print(math.sqrt(4))"),
        ("(x := 2)", "print([x for _ in items])"),
        ("items.append(2)", "print(items)"),
        ("array[0] = 1", "print(array)"),
        ("rng.random()", "print(rng.random())"),
        ("box.size = 2", "print(box.size)"),
        ("np.set_printoptions(precision=2)", "print(array)"),
    ],
)
def test_a_folded_block_may_not_change_what_a_shown_one_uses(problems, block, folded, later):
    source = block(SHOWN) + block(f"{folded}\nassert items", FOLDED) + block(later)
    assert [line for line, _ in problems(source)] == [13]


@pytest.mark.parametrize(
    ("folded", "later"),
    [
        ("x = 2", "x = 3\nprint(x)"),
        ("x = 2", "for x in items: print(x)"),
        ("x = 2", "def f(x): return x\nprint([x for x in items])"),
        ("y = [x for x in items]", "print(x)"),
        ("import numpy as np", "print(np.pi)"),
        ("x = 2", "print(best, dict(entropy=0.5))"),
        ("error = 2", "try: 1 / 0\nexcept ArithmeticError as error: print(error)"),
        ("alias = array, items\nrng.random()", "print(array, items)"),
    ],
)
def test_a_folded_block_may_reuse_a_name_where_no_reader_could_tell(problems, block, folded, later):
    assert problems(block(SHOWN) + block(f"{folded}\nassert items", FOLDED) + block(later)) == []
