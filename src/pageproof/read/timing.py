"""When each expression in the prose is evaluated, and so which value of a name it sees."""

import re
from collections import Counter
from itertools import combinations, groupby

from pageproof.read.asides import solutions
from pageproof.read.names import names_read, names_set, uses
from pageproof.read.page import Block, Number, Page, PartsEnd

_LOOKUP = re.compile(r"-?(\w+)(?:\[[^\[\]]+\])*")


def schedule(page: Page) -> None:
    blocks = page.blocks
    first_set = {name: b.line for b in reversed(blocks) for name in names_set(b.code)}
    for number in page.numbers:
        # A sentence may give an input before the block that sets it.
        waits = (first_set.get(name, 0) + 1 for name in names_read(number.expression))
        number.due = max([number.line, *waits])
        _find_input(number, blocks)
    _check_inputs_are_used(page)
    _check_lone_questions(page)
    for aside, questions in groupby(page.questions, key=lambda question: question.aside):
        _schedule_keys(page, list(questions), aside)


def _find_input(number: Number, blocks: list[Block]) -> None:
    if number.numeral and (lookup := _LOOKUP.fullmatch(number.expression)):
        named = [(b.line, use) for b in blocks for use in uses(b.code) if use.name == lookup[1]]
        settings = [use for line, use in named if (use.sets or use.fills) and line < number.due]
        number.is_input = bool(settings) and settings[-1].sets and settings[-1].is_literal
        number.is_exact = number.is_input and not all(use.sets for _, use in named)


def _check_inputs_are_used(page: Page) -> None:
    results = (mark for mark in page.expressions if not getattr(mark, "is_input", False))
    used = {name for result in results for name in names_read(result.expression)}
    for number in page.numbers:
        if number.is_input and not number.is_exact and not names_read(number.expression) & used:
            page.complain(number.line, f"nothing uses {number.expression}, so it backs no result")


def _check_lone_questions(page: Page) -> None:
    """Outside an exercise a key is read at once, so it cannot come from the solution below."""
    lines = page.source.split("\n")
    for solution in (each for each in solutions(page) if lines[each.start - 1][0] == "?"):
        since = max((block.line for block in page.blocks if block.line < solution.start), default=0)
        solved = _times_set([block for block in page.blocks if block.line in solution])
        for question in page.questions:
            if since < question.line < solution.start and _needs(question) & solved.keys():
                page.complain(
                    question.parts[0].line, "put this and its solution in an !!! exercise"
                )


def _schedule_keys(page: Page, questions: list[PartsEnd], aside: range) -> None:
    """A key waits for the end of its exercise, or for its own solution if another resets it."""
    blocks = [block for block in page.blocks if block.line in aside]
    for question in questions:
        first = next((block.line for block in blocks if block.line > question.line), aside.stop)
        turn = next((other.line for other in questions if other.line > first), aside.stop)
        own = _times_set([block for block in blocks if first <= block.line < turn])
        later = _times_set([block for block in blocks if block.line > turn])
        is_reset = _needs(question) & own.keys() & later.keys()
        for part in question.parts:
            part.due = turn if is_reset else aside.stop or part.line

    inside = _times_set(blocks)
    again = _times_set([block for block in page.blocks if block.line < aside.start])
    # An indented assignment may be in a loop.
    again.update(
        u.name for b in blocks for u in uses(b.code) if getattr(u.assignment, "col_offset", 0)
    )
    for one, other in combinations(questions, 2):
        is_twin = one.parts[0].expression == other.parts[0].expression != ""
        for name in sorted(_needs(one) & _needs(other) & inside.keys()):
            if one.parts[0].due == other.parts[0].due and inside[name] + is_twin * again[name] > 1:
                page.complain(
                    other.parts[0].line,
                    f"{name} is set more than once, and this key and the one at line "
                    f"{one.parts[0].line} would both get its last value: give each its own name",
                )


def _times_set(blocks: list[Block]) -> Counter[str]:
    return Counter(u.name for block in blocks for u in uses(block.code) if u.sets and not u.origin)


def _needs(question: PartsEnd) -> set[str]:
    keys = (part for part in question.parts if part.kind != "wrong")
    return {name for part in keys for name in names_read(part.expression)}
