"""A reader who pastes the shown blocks, without the folded ones, must get what the page prints."""

from pageproof.read.asides import solutions
from pageproof.read.names import Use, uses
from pageproof.read.page import Block, Page


def check_folded(page: Page) -> None:
    hidden = [block for block in page.blocks if block.role != "shown"]
    _check_without(page, hidden)
    # A solution may build on an earlier one, but the main text must hold without them.
    if solving := [block for s in solutions(page) for block in page.blocks if block.line in s]:
        _check_without(page, hidden + solving)


def _check_without(page: Page, hidden: list[Block]) -> None:
    shown: dict[str, tuple[Block, Use]] = {}
    folded: dict[str, tuple[Block, int]] = {}  # the names last set in a hidden block, and where
    in_order = [(block, use) for block in page.blocks for use in uses(block.code)]
    for block, use in in_order:
        if use.sets and block not in hidden:
            shown[use.name] = block, use
            folded.pop(use.name, None)
        elif use.sets or (use.fills and block in hidden):
            if not (use.origin and use.name in shown and shown[use.name][1].origin == use.origin):
                folded[use.name] = block, block.line + use.line
        elif block not in hidden:
            for name in _with_needs(use.name, shown, set()):
                if name in folded and name in shown:
                    where = f"the block shown at line {block.line}"
                    page.complain(folded.pop(name)[1], f"this changes {name}, which {where} uses")
                elif name in folded and folded.pop(name)[0].role != "shown":
                    page.complain(
                        block.line, f"{name} comes from a folded block that readers may skip"
                    )
                elif name in shown:
                    for between in (b for b in hidden if shown[name][0].line < b.line < block.line):
                        between.must_keep.add(name)


def _with_needs(name: str, shown: dict[str, tuple[Block, Use]], found: set[str]) -> set[str]:
    found.add(name)
    for needed in shown[name][1].needs - found if name in shown else ():
        _with_needs(needed, shown, found)
    return found
