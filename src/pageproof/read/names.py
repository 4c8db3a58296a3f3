"""Which of a page's names a piece of code reads and sets, found without running it."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_SCOPES = _FUNCTIONS | ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Use(NamedTuple):
    name: str
    line: int
    sets: bool = False
    fills: bool = False  # sets an item or an attribute of it
    is_literal: bool = False  # set to a value that is typed out
    assignment: ast.AST | None = None
    origin: str = ""  # the full name of what is imported
    needs: frozenset[str] = frozenset()  # what a function will read when it is called


def parse_python(source: str, mode: str = "exec") -> ast.AST:
    """Parse without running. Warnings wait for the run, where they are errors."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source, mode=mode)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error)) from None


def is_literal(node: ast.AST) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        return False
    return True


@lru_cache(maxsize=4096)
def uses(code: str) -> tuple[Use, ...]:
    """Return the uses in running order. Names local to a function or comprehension are left out."""
    try:
        return tuple(_uses([parse_python(code)]))
    except (SyntaxError, RecursionError):
        return ()


def names_read(code: str) -> set[str]:
    return {use.name for use in uses(code) if not use.sets}


def names_set(code: str) -> set[str]:
    return {use.name for use in uses(code) if use.sets}


def _uses(nodes: Iterable[ast.AST]) -> Iterator[Use]:
    for node in nodes:
        line = getattr(node, "lineno", 0)
        match node:
            case ast.Name(name, context):
                yield Use(name, line, sets=not isinstance(context, ast.Load))
            case ast.Subscript(ast.Name(name), index, ast.Store()):
                yield from [Use(name, line, fills=True), *_uses([index])]
            case ast.Attribute(ast.Name(name), _, ast.Store()):
                yield Use(name, line, fills=True)
            case ast.arg(name) | ast.ExceptHandler(_, str(name)):
                yield from [Use(name, line, sets=True), *_uses(ast.iter_child_nodes(node))]
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                for alias in aliases:
                    imported = alias.name if alias.asname else alias.name.partition(".")[0]
                    origin = f"{getattr(node, 'module', '')}.{imported}".lstrip(".")
                    yield Use(alias.asname or imported, line, sets=True, origin=origin)
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr() if node.value:
                yield from _uses([node.value])
                # An empty container is there to be filled.
                is_typed = is_literal(node.value) and not re.search(
                    r"\[]|{}", ast.unparse(node.value)
                )
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                held = getattr(node.value, "values", getattr(node.value, "elts", [node.value]))
                needs = frozenset(u.name for u in _uses(f for f in held if type(f) is ast.Lambda))
                for use in _uses(targets):
                    yield use._replace(is_literal=is_typed, assignment=node, needs=needs)
            case ast.AugAssign(target, _, value):
                yield from (use._replace(sets=False) for use in _uses([target]))
                yield from _uses([value, target])
            case _ if isinstance(node, _SCOPES):
                inner = list(_uses(ast.iter_child_nodes(node)))
                local = {use.name for use in inner if use.sets}
                free = [use for use in inner if use.name not in local]
                yield from free
                if isinstance(node, _FUNCTIONS):
                    yield Use(node.name, line, sets=True, needs=frozenset(u.name for u in free))
            case ast.For(target, iterable, body, orelse):
                yield from _uses([iterable, target, *body, *orelse])
            case _:
                yield from _uses(ast.iter_child_nodes(node))
