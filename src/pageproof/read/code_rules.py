"""Rules for a page's code that show without running it: one visible seed, nothing hidden."""

import ast
import re

from pageproof.read.asides import solutions
from pageproof.read.names import Use, parse_python, uses
from pageproof.read.page import Block, Page
from pageproof.read.tautologies import is_settled

SEED_LINE = re.compile(r"^seed = ([0-9][0-9_]{0,40})(?=[ \t]*(?:#.*)?$)", re.MULTILINE)
_GENERATORS = {"default_rng", "RandomState", "SeedSequence", "Random"}
_ALGORITHMS = {"PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"}
_SEED_OPTIONS = {"rng", "seed", "random_state", "entropy"}
_GLOBAL_STATE = re.compile(
    r"(?:np\.|numpy\.)?random\.(?!default_rng)[a-z]\w*"
    r"|random\.SystemRandom|os\.urandom|secrets\.\w+|uuid\.uuid[14]"
)


def page_seed(page: Page) -> int | None:
    found = (SEED_LINE.search(block.code) for block in page.blocks if block.role == "shown")
    return next((int(line[1].replace("_", "")) for line in found if line), None)


def check_code(page: Page) -> None:
    origins = {u.name: u.origin for block in page.blocks for u in uses(block.code) if u.origin}
    seeds = 0
    for block in page.blocks:
        try:
            tree = parse_python(block.code)
        except SyntaxError as error:
            page.complain(block.line + (error.lineno or 0), f"SyntaxError: {error.msg}")
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.Call):
                _check_draw(page, block.line, node, _dotted(node.func, origins))
            elif isinstance(node, ast.Assert | ast.Expr) and _cannot_fail(node):
                page.complain(block.line + node.lineno, "this assertion could never fail")
            elif isinstance(node, ast.Name) and node.id == "seed" and type(node.ctx) is ast.Store:
                seeds += 1
                if seeds > 1 or page_seed(page) is None:
                    page.complain(block.line + node.lineno, "set the seed once, as `seed = N`")
    for number in page.numbers:
        for call in ast.walk(parse_python(number.expression)):
            if isinstance(call, ast.Call):
                _check_draw(page, number.line - 1, call, _dotted(call.func, origins))
    hidden = [block for block in page.blocks if block.role != "shown"]
    _check_folded(page, hidden)
    # A solution may build on an earlier one, but the main text must hold without them.
    if solving := [block for s in solutions(page) for block in page.blocks if block.line in s]:
        _check_folded(page, hidden + solving)


def _cannot_fail(statement: ast.Assert | ast.Expr) -> bool:
    match statement:
        case ast.Assert(ast.Constant(truth)):
            return bool(truth)
        case ast.Assert(_, ast.Constant(int() | float())):  # a comma typed for ==
            return True
        case ast.Assert(test):
            return is_settled(test)
    return "assert_" in ast.unparse(statement).partition("(")[0] and is_settled(statement.value)


def _check_folded(page: Page, hidden: list[Block]) -> None:
    """The shown blocks must give the same when a reader pastes them without the hidden ones."""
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


def _check_draw(page: Page, above: int, call: ast.Call, function: str) -> None:
    sources = [option.value for option in call.keywords if option.arg in _SEED_OPTIONS]
    if function.rpartition(".")[2] in _GENERATORS | _ALGORITHMS:
        sources = [*call.args[:1], *sources] or [ast.Constant(None)]
    if _GLOBAL_STATE.fullmatch(function):
        message = f"{function} uses global state: draw from np.random.default_rng(seed)"
    elif any(not any(isinstance(n, ast.Name) for n in ast.walk(source)) for source in sources):
        message = "a hidden or missing seed: derive every draw from the page's `seed = N` line"
    elif sources and page_seed(page) is None:
        message = "a page that draws random numbers shows one line `seed = N`"
    else:
        return
    page.complain(above + call.lineno, message)


def _dotted(node: ast.expr, origins: dict[str, str]) -> str:
    """Return the full name of what is called, however it was imported."""
    name, dot, rest = ast.unparse(node).partition(".")
    return origins.get(name, name) + dot + rest
