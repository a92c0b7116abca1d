"""What is shown of a code cell, by the `#|` options at its top. Quarto and nbdev write them."""

import ast
import re
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

_OPTION_LINES = re.compile(r"(?:[ \t]*(?:#|//|--|%%) ?\|.*\n?)*")
_OPTION = re.compile(r"\| ?([\w.-]+)(?::? +(.*))?")
_HIDING_DIRECTIVES = frozenset({"hide", "default_exp"})


class Cell(NamedTuple):
    # Empty if it is hidden.
    code: str
    shows_output: bool


def shown_cell(source: str, defaults: Mapping[str, Any]) -> Cell:
    """`defaults` are the options that the page or the cell's own fence sets."""
    head = _OPTION_LINES.match(source)
    assert head is not None
    options = {**defaults, **dict(_OPTION.findall(head[0]))}
    is_off = {name for name, value in options.items() if str(value).strip().lower() == "false"}
    if "include" in is_off or _HIDING_DIRECTIVES & options.keys():
        return Cell("", shows_output=False)
    is_hidden = "echo" in is_off or "exporti" in options
    code = re.sub(r"(?m)^.*#\| *hide_line.*\n?| *# *<\d+> *$", "", source[head.end() :]).strip("\n")
    code = _signatures(code) if "export" in options else code
    return Cell("" if is_hidden else code, shows_output="output" not in is_off)


def _signatures(code: str) -> str:
    """Of an exported cell, nbdev shows the signature and the docstring of each public definition."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    lines, shown = code.split("\n"), []
    for each in statements:
        if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and each.name[0] != "_":
            first = each.body[0]
            last = first.end_lineno if ast.get_docstring(each) else max(each.lineno, first.lineno - 1)
            shown.append("\n".join(lines[each.lineno - 1 : last]))
    return "\n\n".join(shown)
