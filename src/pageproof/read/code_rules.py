"""Rules for a page's code that show without running it: one visible seed, no idle assertion."""

import ast
import re

from pageproof.read.names import parse_python, uses
from pageproof.read.page import Page
from pageproof.read.tautologies import cannot_fail

SEED_LINE = re.compile(r"^seed = ([0-9][0-9_]{0,40})(?=[ \t]*(?:#.*)?$)", re.MULTILINE)
_GENERATORS = {"default_rng", "RandomState", "SeedSequence", "Random"}
_ALGORITHMS = {"PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"}
_SEED_OPTIONS = {"rng", "seed", "random_state"}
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
            elif isinstance(node, ast.Assert | ast.Expr) and cannot_fail(node):
                page.complain(block.line + node.lineno, "this assertion could never fail")
            elif isinstance(node, ast.Name) and node.id == "seed" and type(node.ctx) is ast.Store:
                seeds += 1
                if seeds > 1 or page_seed(page) is None:
                    page.complain(block.line + node.lineno, "set the seed once, as `seed = N`")
    for mark in page.expressions:
        for call in ast.walk(parse_python(mark.expression)):
            if isinstance(call, ast.Call):
                _check_draw(page, mark.line - 1, call, _dotted(call.func, origins))


def _check_draw(page: Page, above: int, call: ast.Call, function: str) -> None:
    sources = [option.value for option in call.keywords if option.arg in _SEED_OPTIONS]
    if function.rpartition(".")[2] in _GENERATORS | _ALGORITHMS:
        entropy = (option.value for option in call.keywords if option.arg == "entropy")
        sources = [*call.args[:1], *entropy, *sources] or [ast.Constant(None)]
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
