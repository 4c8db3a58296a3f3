"""Recognise checks that could never fail, whatever the page's code computed."""

import ast
import re

from pageproof.read.names import is_literal, parse_python

_CONVERSIONS = {"float", "int", "round", "abs", "bool", "Fraction", "Decimal", "float64"}
_COLLECTIONS = ast.Tuple | ast.GeneratorExp | ast.ListComp  # true, whatever they hold


def cannot_fail(statement: ast.Assert | ast.Expr) -> bool:
    match statement:
        case ast.Assert(ast.Constant(truth)):
            return bool(truth)
        case ast.Assert(_, ast.Constant(int() | float())):  # a comma typed for ==
            return True
        case ast.Assert(test):
            return is_settled(test)
        case ast.Expr(ast.Call() as call) if _called(call).startswith("assert_"):
            return is_settled(call)
    return False


def is_settled(test: ast.AST) -> bool:
    """Say whether a truth value is typed in, or compares a thing with itself."""
    match test:
        case ast.BoolOp(ast.Or(), values):
            return any(is_literal(value) and ast.literal_eval(value) for value in values)
        case ast.UnaryOp(ast.Not(), operand):
            return is_settled(operand) and not isinstance(operand, ast.ListComp)
        case ast.Compare(left, _, rights):
            return _are_settled([left, *rights])
        case ast.Call(_, [first, second, *_]) if re.search("close|equal", _called(test)):
            return _are_settled([first, second])
        case ast.Call(ast.Attribute(_, "all" | "any"), [ast.GeneratorExp()]):
            return True  # NumPy's take a generator for one true thing
        case ast.Call(_, [only]) if _called(test) in {"all", "any", "bool"}:
            return is_settled(only) and not isinstance(only, _COLLECTIONS)
        case ast.ListComp(_, loops) if any(loop.ifs for loop in loops):
            return False
    return is_literal(test) or isinstance(test, _COLLECTIONS | ast.Lambda)


def _are_settled(sides: list[ast.expr]) -> bool:
    # Two calls that look alike may differ, as when a page shows that a seed repeats a draw.
    has_call = any(isinstance(node, ast.Call) for node in ast.walk(sides[0]))
    return all(map(is_literal, sides)) or (len(set(map(ast.dump, sides))) == 1 and not has_call)


def retypes(typed: str, expression: str) -> bool:
    """Say whether the expression only spells a number out, where it should work one out."""
    tree = parse_python(expression, "eval")
    nodes = list(ast.walk(tree))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    converting = {n for c in calls if _called(c) in _CONVERSIONS for n in ast.walk(c.func)}
    if any(isinstance(node, ast.Name) and node not in converting for node in nodes):
        return False
    used, shown = _magnitudes(ast.unparse(tree)), _magnitudes(typed)
    shown -= {1} if "e" in typed else set()  # 1e-3 is 10**-3
    idle = {0, 1} | ({100} if "%" in typed else set()) | ({10} if "e" in typed else set())
    is_arithmetic = any(isinstance(node, ast.BinOp) for node in nodes)
    return bool(used) and (not is_arithmetic or (bool(shown) and shown <= used <= shown | idle))


def _magnitudes(text: str) -> set[float]:
    return set(map(float, re.findall(r"[0-9]+\.?[0-9]*|\.[0-9]+", text.replace(",", ""))))


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))
