"""Numbers as authors type them: reading one, testing it against a value, and setting it."""

import re
from dataclasses import dataclass
from fractions import Fraction
from unicodedata import normalize

_DIGITS = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+"
_POWER = r"10\^\{?(?P<power>[-+]?[0-9]{1,5})\}?"
_DECIMAL = re.compile(
    rf"(?P<sign>[-+]?)(?:(?:(?P<scaled>{_DIGITS})×)?{_POWER}"
    rf"|(?P<digits>{_DIGITS})(?:[eE](?P<exponent>[-+]?[0-9]{{1,5}}))?)(?P<percent>%?)"
)
_FRACTION = re.compile(r"[-+]?[0-9]+/0*[1-9][0-9]*")
_SPELLINGS = {"−": "-", "\\%": "%", "{,}": ",", "\\times": "×", "\\cdot": "×", " ": ""}
_LONGEST = 100
# Room for rounding error in the computed value, far below any digit that a page prints.
_NOISE = Fraction(1, 10**12)


@dataclass(frozen=True)
class Numeral:
    value: Fraction
    last_place: Fraction  # zero for a fraction, which is exact
    mantissa: str
    exponent: int | None = None
    percent: bool = False

    def matches(self, computed: Fraction, *, exactly: bool = False) -> bool:
        """Say whether the computed value rounds to these digits, or equals them."""
        noise = _NOISE * abs(self.value)
        if exactly or not self.last_place:
            return abs(computed - self.value) <= min(noise, self.last_place / 100 or noise)
        return abs(computed - self.value) <= self.last_place / 2 + min(noise, self.last_place / 100)

    def __str__(self) -> str:
        power = "" if self.exponent is None else f"e{self.exponent}"
        return self.mantissa + power + "%" * self.percent

    def html(self) -> str:
        return self._set("{} × ", "10<sup>{}</sup>", "%").replace("-", "−")

    def tex(self) -> str:
        return self._set(r"{}\times ", "10^{{{}}}", r"\%").replace(",", "{,}")

    def _set(self, times: str, power: str, percent: str) -> str:
        text = self.mantissa
        if self.exponent is not None:
            bare = text in ("1", "-1", "+1")
            text = (text[:-1] if bare else times.format(text)) + power.format(self.exponent)
        return text + percent * self.percent


def parse_numeral(typed: str) -> Numeral | None:
    """Read `0.358`, `-1`, `1,024`, `35.8%`, `3/5`, `1.98e-29` or `1.98 × 10^-29`."""
    if len(typed) > _LONGEST or re.search(r"[0-9.,] +[0-9.,]", typed):
        return None
    typed = re.sub("⁻?[⁰¹²³⁴-⁹]+", lambda power: "^" + normalize("NFKC", power[0]), typed)
    for spelling, plain in _SPELLINGS.items():
        typed = typed.replace(spelling, plain)
    typed = re.sub(r"\\[td]?frac\{([0-9]+)\}\{([0-9]+)\}", r"\1/\2", typed)
    if _FRACTION.fullmatch(typed):
        return Numeral(Fraction(typed), Fraction(0), typed)
    if not (found := _DECIMAL.fullmatch(typed)):
        return None
    mantissa = found["sign"] + (found["digits"] or found["scaled"] or "1")
    written = found["exponent"] or found["power"]
    exponent = int(written) if written else None
    scale = Fraction(10) ** ((exponent or 0) - 2 * len(found["percent"]))
    decimals = len(mantissa.partition(".")[2])
    value = Fraction(mantissa.replace(",", "")) * scale
    return Numeral(value, scale / 10**decimals, mantissa, exponent, bool(found["percent"]))
