import random
from decimal import ROUND_HALF_EVEN, Decimal
from fractions import Fraction

import pytest

from pageproof.read.numerals import parse_numeral


@pytest.mark.parametrize(
    ("typed", "right", "wrong"),
    [
        ("0.358", 0.95**20, 0.35851),
        (".36", 0.358, 0.354),
        ("0.100", 0.1004, 0.1006),
        ("-1", -1.0, 1.0),
        ("−1", -1.0, 1.0),
        ("+0.15", 0.1527, -0.1527),
        ("10,000", 10_000, 10_001),
        ("10{,}000", 10_000, 10),
        ("35.8%", 0.95**20, 35.8),
        (r"35.8\%", 0.95**20, 0.3586),
        ("3/5", 9 / 15, 0.6001),
        (r"\frac{1}{3}", 1 / 3, 0.3333),
        ("1.98e-29", 1.9823e-29, 0.0),
        ("1.98 × 10^-29", 1.9823e-29, 1.9823e-28),
        (r"1.98\times10^{−29}", 1.9823e-29, 1.986e-29),
        ("1.98 × 10⁻²⁹", 1.9823e-29, 1.9823e-28),
        ("10^-14", 1.44e-14, 1.6e-14),
        ("1,000,000,000,000,001", 10**15 + 1, 10**15 + 2),
    ],
)
def test_digits_match_the_value_that_rounds_to_them(typed, right, wrong):
    assert parse_numeral(typed).matches(Fraction(right))
    assert not parse_numeral(typed).matches(Fraction(wrong))


@pytest.mark.parametrize(
    "typed",
    ["", "-", "1.", "0,358", "1 2", "1/0", "1e", "nan", "1e999999", "٣", "1_000", "9" * 500],
)
def test_anything_else_is_refused(typed):
    assert parse_numeral(typed) is None


@pytest.mark.parametrize(
    ("typed", "html", "tex"),
    [
        ("-1.5e-3", "−1.5 × 10<sup>−3</sup>", r"-1.5\times 10^{-3}"),
        ("1e6", "10<sup>6</sup>", "10^{6}"),
        ("1,024%", "1,024%", r"1{,}024\%"),
    ],
)
def test_setting(typed, html, tex):
    assert (parse_numeral(typed).html(), parse_numeral(typed).tex()) == (html, tex)


def test_rounding_agrees_with_decimal_and_a_changed_last_digit_fails():
    rng = random.Random(1)
    for _ in range(2000):
        value = rng.gauss(0, 1) * 10 ** rng.randint(-3, 3)
        place = Decimal(10) ** -rng.randint(0, 6)
        digits = Decimal(value).quantize(place, ROUND_HALF_EVEN)
        assert parse_numeral(f"{digits:f}").matches(Fraction(value))
        assert not parse_numeral(f"{digits + rng.choice([place, -place]):f}").matches(
            Fraction(value)
        )
