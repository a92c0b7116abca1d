"""The condition of an `ifconfig` block, as far as the literal values of `conf.py` decide it."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_LONGEST_CONDITION = 500


def is_false(condition: str, settings: Mapping[str, Any]) -> bool:
    """One that only running `conf.py` would decide is not."""
    try:
        return not _value(ast.parse(condition[:_LONGEST_CONDITION].strip(), mode="eval").body, settings)
    except (SyntaxError, ValueError, TypeError, KeyError, RecursionError):
        return False


def _value(node: ast.expr, settings: Mapping[str, Any]) -> Any:
    match node:
        case ast.Name(id=name):
            return settings[name]
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return not _value(operand, settings)
        case ast.BoolOp(op=joiner, values=operands):
            return (all if isinstance(joiner, ast.And) else any)(_value(each, settings) for each in operands)
        case ast.Compare(left=left, ops=[comparison], comparators=[right]):
            return _COMPARISONS[type(comparison)](_value(left, settings), _value(right, settings))
    return ast.literal_eval(node)
