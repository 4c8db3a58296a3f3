"""Find numbers that are not checked, computed, given or a convention of the site."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from html import unescape
from itertools import pairwise

import turbohtml

from pageproof.read.numerals import parse_numeral
from pageproof.read.page import Block, Formula, Node, Page, Prose, Verbatim

_LARGEST_FREE_COUNT = 10
_YEAR = r"(?:1[6-9]|20)[0-9]{2}"
_TIME = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9]"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_SOFTWARE = (
    "version|release|Python|NumPy|SciPy|Node|Rust|rustc|rand|R(?! 0)|MkDocs|scikit-learn"
    "|matplotlib|pandas|Polars|PyTorch|statsmodels|Ubuntu|BY"
)
# Whatever stands before it, and however small it is, a number followed by these is a measurement.
_MEASURE = (
    r"(?i:[\s*_~-]{0,3}(?:[%‰]|(?:per\s?cent(?:age)?|pct|times\s(?:\w+er|as|more|less)"
    r"|thousand|[mb]illion)\b)|×(?!\s?[0-9])|x\s\w+er\b)"
)
_UNIT = r"\s(?:times|[mµn]?s|seconds|minutes|hours|[kKMG]B)\b"
# A year follows a name, a bracket or one of these words, and does not count what comes next.
_DATING = (
    "a|the|his|her|their|year|in|from|to|for|since|until|during|before|after|by|between|early|late"
)
_NAME = r"[A-Z]\w+(?:['’]s?|(?!\s\d+\s(?!and\b|for\b|paper\b)[a-z]))"
_CUE = (
    rf"(?:\b(?:(?i:{_DATING})|(?<!size )(?<!sample )of|{_MONTH}|al\.|{_NAME})|[©,;])\s[\s>*]*|[(\[]"
)
_PLURAL = r"\s(?!(?:was|has|its|this|thus|[a-z]+ss)\b)(?:[a-z]{2,}s|people|children|(?:wo)?men)\b"
_LABELS = "[Ss]ection|[Cc]hapter|[Ee]quation|[Ff]ormula|Fig(?:ure|\\.)|Table|Exercise|Theorem|Lemma"
_COUNTERS = "[Ss]tep|[Qq]uestion|[Pp]roblem|[Ll]ine|[Pp]age|[Vv]olume|[Vv]ol\\.|pp?\\.|No\\."
_PAGES = r"[,:]\s?[0-9]+[–-][0-9]+"
_NOT_A_RESULT = "|".join(
    (
        r"[0-9]+(?:\.[0-9]+){2,}",  # 1.17.1
        r"[0-9]{4}-[0-9]{2}-[0-9]{2}",
        rf"\b(?:{_SOFTWARE})\s[0-9]+(?:\.[0-9]+)+|\bv[0-9]+(?:\.[0-9]+)*",
        r"\b(?:version|Node|Debian)\s[0-9]+(?![0-9]*[.,][0-9])",
        rf"(?:\b(?:{_LABELS})s?\s|§\s?)[1-9][0-9]*(?:\.[0-9]+)*",
        rf"\b(?:{_COUNTERS})s?\s[0-9]+(?:[–-][0-9]+)?(?![0-9]|[.,][0-9])",
        r"\b(?:arXiv|doi|DOI)[:\s]\s?[0-9]\S*",
        # A citation's volume, known by the issue or pages and the year that follow it.
        rf"\b[0-9]+(?:\([0-9]+\)(?:{_PAGES})?|{_PAGES})(?:,\s|\s\(){_YEAR}\b",
        rf"\b(?:[0-9]{{1,2}}\s{_MONTH}|{_MONTH}\s[0-9]{{1,2}},)\s{_YEAR}\b",
        r"^#+ [1-9][0-9]?(?:(?:\.[0-9]{1,2})*\.|(?:\.[0-9]{1,2})+)(?= [A-Z])",  # ## 2.1 Title
        rf"\b[Aa]t\s{_TIME}\b|\b{_TIME}\s?(?:[ap]\.?m|UTC|GMT)\b",
        r"\b[A-Za-z]+[0-9]+(?![0-9]|\.[0-9])(?:-[0-9]+)?",  # float64
        r"\b(?:UTF|SHA)-[0-9]+|\b[0-9]+-bit",
        rf"^#+ {_YEAR}(?=:|$)|{_YEAR}s\b",
        rf"(?:{_CUE}){_YEAR}(?:(?:,?\s(?:and|or|to)\s|,\s|[–-]){_YEAR})*(?![.,]?[0-9]|{_PLURAL})",
    )
)
_NUMBER = (
    r"10\^(?:\{[-−]?[0-9]+\}|[-−]?[0-9]+)|10⁻?[⁰¹²³⁴-⁹]+|10<sup>[-−]?[0-9]+|"
    r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+|(?<![\w.])(?=\.[0-9]))"
    r"(?:\.[0-9]+)?(?:[eE][-−+]?[0-9]+)?(?: ?%)?"
)
_FOUND = rf"(?P<number>{_NUMBER})(?P<measure>{_MEASURE})?"
_IN_PROSE = re.compile(
    rf"(?>{_NOT_A_RESULT})(?!{_MEASURE}|{_UNIT})"
    rf"|(?P<fraction>[0-9]+/[0-9]+(?![0-9]|\.[0-9]))|{_FOUND}",
    re.MULTILINE,
)
# In TeX a slash is algebra, and a length is layout.
_IN_TEX = re.compile(rf"[0-9.]+(?:em|ex|pt|mu)\b|{_FOUND}")
_TEX_SPELLINGS = {"\\%": "%", "{,}": ",", "{.}": "."}
_TEX_LAYOUT = re.compile(r"\\[td]?frac[0-9]{2}|\\[a-zA-Z]+|\\[,;:! ]|[{}~](?=[ {}]*(?:%|per))")
_SHOWN_ATTRIBUTES = ("alt", "title", "aria-label", "placeholder", "label")
_QUOTED_TITLE = re.compile(r'(?:\balt=|\btitle=| )"([^"]*)"')
_LIST_ITEM = re.compile(r"[ \t>]*([0-9]{1,9})\. ")
_REGION = re.compile(r"<!--\s*(?:(?P<end>end given)|given(?:: [\w-]+)?)\s*-->")
_UNPAIRED = "open and close this region with <!-- given --> and <!-- end given -->"


def check_sources(page: Page, conventions: Sequence[str]) -> None:
    allowed = set(map(_key, conventions)) - {None}
    items = set(_list_items(page.source))
    for line, typed in _bare_numbers(page):
        is_small_count = re.fullmatch("[0-9]{1,2}", typed) and int(typed) <= _LARGEST_FREE_COUNT
        if (line, typed) in items:
            items.remove((line, typed))
        elif not is_small_count and _key(typed) not in allowed:
            page.complain(
                line,
                f"{typed} has no source: tie it to the code with [[{typed} = expression]], or if "
                f"it is a cited figure, write [[given {typed}]]",
            )


def _list_items(source: str) -> Iterator[tuple[int, str]]:
    """Yield the numbers that label a list, but not one that ends a wrapped sentence."""
    previous, after_gap = None, True
    for line, text in enumerate(source.split("\n"), 1):
        if (item := _LIST_ITEM.match(text)) and (after_gap or int(item[1]) - 1 == previous):
            previous = int(item[1])
            yield line, item[1]
        after_gap = not text.strip(" \t>")


def _key(typed: str) -> tuple[Fraction, bool] | None:
    numeral = parse_numeral(typed)
    return (abs(numeral.value), numeral.percent) if numeral else None


def _bare_numbers(page: Page) -> Iterator[tuple[int, str]]:
    given_since = 0
    for node, following in pairwise([*page.nodes, Node(0)]):
        if isinstance(node, Verbatim) and (region := _REGION.fullmatch(node.text)):
            if bool(region["end"]) != bool(given_since):
                page.complain(given_since or node.line, _UNPAIRED)
            given_since = 0 if region["end"] else node.line
        elif given_since:
            continue
        elif isinstance(node, Formula):
            unit = re.match(f"(?:{_MEASURE})?", getattr(following, "text", ""))
            for piece in node.pieces:
                if isinstance(piece, Prose):
                    tex = piece.text + (unit[0] if unit and piece is node.pieces[-1] else "")
                    yield from _find(_IN_TEX, _plain_tex(tex), piece.line)
        else:
            for text in _shown_text(node):
                yield from _find(_IN_PROSE, text, node.line)
    if given_since:
        page.complain(given_since, _UNPAIRED)


def _shown_text(node: Node) -> list[str]:
    match node:
        case Prose():
            return [re.sub(r"&#?\w+;", lambda name: unescape(name[0]).strip() or " ", node.text)]
        case Block():
            return [node.alt]
        case Verbatim() if re.match("<[a-zA-Z]", node.text):
            tags = turbohtml.parse_fragment(node.text, "template").select("*")
            return [tag.attr(name) or "" for tag in tags for name in _SHOWN_ATTRIBUTES]
        case Verbatim() if re.match(r"\]\(|\{| *\[", node.text):
            return _QUOTED_TITLE.findall(node.text)
    return []


def _plain_tex(tex: str) -> str:
    for spelling, plain in _TEX_SPELLINGS.items():
        tex = tex.replace(spelling, plain)
    return re.sub(" +", " ", _TEX_LAYOUT.sub(" ", tex))


def _find(pattern: re.Pattern[str], text: str, line: int) -> Iterator[tuple[int, str]]:
    if re.search("[0-9]", text):
        position = 0
        for found in pattern.finditer(text):
            if found.lastgroup:
                line += text.count("\n", position, position := found.start())
                yield line, re.sub(r"[\s*_~]*(?:%|per\s?cent)$", "%", found[0])
