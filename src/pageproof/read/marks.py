"""Read what stands between `[[` and `]]`."""

import re
from html import unescape

from pageproof.read.names import parse_python
from pageproof.read.numerals import parse_numeral
from pageproof.read.page import Number, Part, Widget
from pageproof.read.tautologies import retypes

OPENING = r"\[\[(?!\[)"
_TOKEN = re.compile(r"""'[^'\n]*'|"[^"\n]*"|\n[ \t>]*\n|[\[\]]""")
_FORMAT = re.compile(r"(?P<expression>.+):(?P<format>\+?,?(?:\.[0-9]{1,2}[efg%]|d))")
_LONGEST = 1000
_PLAIN_PARTS = ("caption", "choose", "hint")
_WIDGETS = ("ledger", "scorecard")
# Emphasis, the edge of a formula and TeX's spacing do not part a number from its neighbours.
_UNSEEN = re.compile(r"[*$]|\\[,;:! ]|\\(?:text\w*|math\w+)\{|\\(?=[%-])")
# A minus is a sign unless something that it could be subtracted from stands before it.
_LINKING = "is|are|was|were|of|at|to|by|from|about"
_NO_OPERAND = rf"^|[=(\[{{,:<>≈|\"]|\\(?:approx|sim|to|[lgn]eq?|times|cdot)|\b(?:{_LINKING})\s"
_SIGN = re.compile(rf"(?:{_NO_OPERAND})\s*(?:[−–]\s*|-|minus\s)$|\s[-−–]$")
_DIGIT_BEFORE = re.compile(r"[0-9][.,]?$|(?<![\w.\])])\.$")
_PERCENT = re.compile(r"[\s~_]*(?:%|per\s?cent\b)")
_TIMES_100 = re.compile(r"^100 ?\*(?!\*)|(?<!\*)\* ?100$")
_DIGIT_AFTER = re.compile(
    r"[.,]?[0-9]|[eE][-−+]?[0-9]|\s*(?:×|\\times|\\cdot)\s*10[\^⁻⁰¹²³⁴-⁹]|‰|\[\["
)


class MarkError(ValueError):
    pass


def mark_end(text: str, start: int) -> int:
    """Return the offset just past the `]]` that closes the `[[` at `start`."""
    depth = 0
    for token in _TOKEN.finditer(text, start + 2, start + _LONGEST):
        if token[0] == "]" and depth == 0:
            if text.startswith("]]", token.start()):
                return token.start() + 2
            break
        if token[0].startswith("\n"):
            break
        depth += (token[0] == "[") - (token[0] == "]")
    raise MarkError("this [[ is not closed by ]]")


def parse_mark(body: str, line: int) -> Number | Part | Widget:
    body = re.sub(r"\s*\n[\s>]*", " ", body).strip()
    word, _, rest = body.partition(" ")
    if body in _PLAIN_PARTS:
        return Part(line, body)
    if body in _WIDGETS:
        return Widget(line, body)
    if word == "answer":
        expression, precision = _formatted(rest)
        if not precision:
            raise MarkError("say how precise an answer must be, as in [[answer p:.3f]] or :d")
        return Part(line, word, _computation(expression), precision)
    if word in ("wrong", "option"):
        return Part(line, word, _expression(rest))
    if body.startswith("="):
        expression, precision = _formatted(body[1:])
        return Number(line, None, _computation(expression), precision)
    typed, equals, expression = (rest, "", "") if word == "given" else body.partition("=")
    numeral = parse_numeral(typed.strip())
    if numeral is None or not (equals or word == "given"):
        raise MarkError(
            f"cannot read [[{body}]]: write [[0.358 = expression]], [[= expression:.3f]] "
            "or [[given 0.358]]"
        )
    return Number(line, numeral, _computation(expression, str(numeral)) if equals else "")


def check_neighbours(number: Number, before: str, after: str, *, in_tex: bool) -> None:
    """Refuse a sign, digit or unit just outside the mark, which readers would take as checked."""
    before, after = (_UNSEEN.sub("", unescape(text)) for text in (before, after))
    is_scaled = re.search(r"(?<!/)(?<!/ )\b100\b", number.expression)
    if "%" in number.format and _TIMES_100.search(number.expression):
        raise MarkError("the % format multiplies by 100 itself, so leave that factor out")
    if number.expression and (
        _SIGN.search(before.removesuffix("_"))
        or _DIGIT_BEFORE.search(before)
        or _DIGIT_AFTER.match(after)
        or (re.match(r"[kM]\b", after) and not in_tex)
        or (_PERCENT.match(after) and not is_scaled)
    ):
        raise MarkError(
            "a sign, digit or % beside this mark changes its number: put it inside, "
            "as in [[-0.5 = -x]], [[5% = p]] or [[= p:.0%]]"
        )


def _formatted(text: str) -> tuple[str, str]:
    found = _FORMAT.fullmatch(text.strip())
    return (found["expression"], found["format"]) if found else (text, "")


def _expression(text: str) -> str:
    try:
        parse_python(text.strip(), "eval")
    except SyntaxError as error:
        raise MarkError(f"{text.strip()!r} is not a Python expression: {error.msg}") from None
    return text.strip()


def _computation(text: str, typed: str = "") -> str:
    if retypes(typed, expression := _expression(text)):
        raise MarkError(f"{expression} is typed, not computed, so this check could never fail")
    return expression
