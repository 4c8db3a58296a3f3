"""Calls planted in a page's code, to see what reading it cannot: draws, and checks that ran."""

import ast
import pickle
import random
from collections.abc import Callable
from functools import wraps
from inspect import currentframe, isroutine
from traceback import walk_stack
from typing import Any

import numpy as np

from pageproof.run.reads import INSTALLED

assertions_made = 0
last_value: Any = None
# Generators that no seed of the page's controls, each with the state in which it was last seen.
_unseeded: dict[Callable[[], object], bytes] = {}


class Planter(ast.NodeTransformer):
    is_check = False

    def visit_Module(self, module: ast.Module) -> ast.Module:
        self.generic_visit(module)
        statements, module.body = module.body, []
        for statement in statements:
            if isinstance(statement, ast.Expr):
                statement.value = _call(after_statement, statement, statement.value)
            module.body.append(statement)
            if (
                not isinstance(statement, ast.Expr)
                and getattr(statement, "module", "") != "__future__"
            ):
                is_import = isinstance(statement, ast.Import | ast.ImportFrom)
                probe = _call(forget_draws if is_import else after_statement, statement)
                module.body.append(ast.copy_location(ast.Expr(probe), statement))
        return module

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        node.test = _call(asserted, node, node.test)
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        if self.is_check and not isinstance(node.value, ast.Constant):
            node.value = _call(discarded, node, node.value)
        return node


def _call(probe: Callable[..., object], place: ast.stmt, *arguments: ast.expr) -> ast.Call:
    """Imported on the spot, so that the page's namespace holds nothing of ours."""
    function = ast.parse(f"__import__('pageproof').run.probes.{probe.__name__}", mode="eval").body
    for node in ast.walk(function):
        ast.copy_location(node, place)
    return ast.copy_location(ast.Call(function, list(arguments), []), place)


def asserted(test: object) -> object:
    global assertions_made
    assertions_made += 1
    if isroutine(test):
        raise AssertionError("a function is always true, so this could never fail: call it")
    return test


def discarded(value: object) -> None:
    value = value[0] if isinstance(value, tuple) and value else value  # as in x == 5, "five"
    if isinstance(value, bool) or getattr(value, "dtype", None) is np.dtype(bool):
        raise AssertionError("this truth value is thrown away: put assert before it")


def after_statement(value: object = None) -> None:
    global last_value
    last_value = value
    if forget_draws():
        raise RuntimeError(
            "an unseeded draw: pass this call a generator made from the page's `seed = N` line"
        )


def forget_draws() -> bool:
    """Say whether an unseeded generator has moved since the last call."""
    now = {state: pickle.dumps(state()) for state in _unseeded}
    has_moved = now != _unseeded
    _unseeded.update(now)
    return has_moved


def _running_module() -> str:
    codes = (frame.f_code for frame, _ in walk_stack(currentframe()))
    return next((code.co_filename for code in codes if code.co_name == "<module>"), "")


def watch_draws() -> None:
    """Watch the global generators, and each new one that a library makes without a seed."""
    default_rng = np.random.default_rng

    def follow(state: Callable[[], object]) -> None:
        _unseeded[state] = pickle.dumps(state())

    @wraps(default_rng)
    def watched(seed: Any = None) -> np.random.Generator:
        rng = default_rng(seed)
        # SciPy draws examples for its docstrings on import, which any call may set off.
        if seed is None and not _running_module().startswith(INSTALLED):
            follow(lambda: rng)
        return rng

    np.random.default_rng = watched
    follow(np.random.get_state)
    follow(random.getstate)
