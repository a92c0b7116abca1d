"""A `.proto` file as a syntax tree, with each declaration's comment and options."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

from antlr4.error.ErrorListener import ErrorListener
from proto_schema_parser import ast
from proto_schema_parser.parser import Parser

from search.errors import InputError

# The parser's tree holds only decimal numbers.
_HEXADECIMAL = re.compile(r"(?<==)[ \t]*-?0[xX][0-9a-fA-F]{1,16}(?=\s*[;\[])")
_COMMENT_MARKS = re.compile(r"^\s*(?://+|/\*+|\*(?!/))|\*+/\s*$", re.MULTILINE)
# By Google's convention `(-- … --)` is not for readers, and neither are the orders given to tools.
_NOT_FOR_READERS = re.compile(
    r"\(--.*?--\)|^ *(?:buf:lint:|protolint:|@exclude|@gotags:|@inject_tag:)[^\n]*", re.DOTALL | re.MULTILINE
)
_CROSS_REFERENCE = re.compile(r"\[([^][\n]+)\]\[[\w.]*\]")
_ADJACENT_STRINGS = re.compile(r'"\s+"|""')
# The parser leaves escapes as they are written.
_ESCAPED = re.compile(r"""\\([\\"'])""")
# A comment after their closing brace only says what ends there.
_BLOCKS = (ast.Message, ast.Enum, ast.Service, ast.OneOf)


class Declaration(NamedTuple):
    node: Any
    comment: str

    @property
    def members(self) -> list["Declaration"]:
        return declarations(getattr(self.node, "elements", ()))

    @property
    def options(self) -> dict[str, list[Any]]:
        """Each value under its dotted path, however the option was written."""
        found: dict[str, list[Any]] = {}
        for path, value in _flattened("", self.written_options):
            found.setdefault(path, []).append(value)
        return found

    @property
    def written_options(self) -> list[ast.Option]:
        held = getattr(self.node, "options", None) or getattr(self.node, "elements", ())
        return [each for each in held if isinstance(each, ast.Option)]


def parse_proto(text: str, path: Path) -> tuple[bool, list[Declaration]]:
    """Whether its syntax is proto3, and what it declares."""
    listener = _Refusal(path)
    parser = Parser(setup_lexer=partial(_set_up_lexer, listener), setup_parser=listener.listen_to)
    try:
        tree = parser.parse(_HEXADECIMAL.sub(lambda match: f" {int(match[0], 16)}", text))
    except RecursionError:
        raise InputError(f"{path}:1: nested too deeply to be read.", "Flatten it.") from None
    except ValueError as error:
        raise InputError(f"{path}:1: not valid protobuf: {str(error)[:200]}.", "Correct it.") from error
    return tree.syntax == "proto3", declarations(tree.file_elements)


def declarations(elements: Iterable[Any]) -> list[Declaration]:
    """A comment belongs to the declaration that ends on its line, or else to the next."""
    found: list[tuple[Any, list[str]]] = []
    leading: list[str] = []
    for each in elements:
        if not isinstance(each, ast.Comment):
            found.append((each, leading))
            leading = []
            inner = next(iter(getattr(each, "elements", ())), None)
            if isinstance(inner, ast.Comment) and inner.inline:
                found[-1][1].append(inner.text)
        elif not each.inline:
            leading.append(each.text)
        elif found and not isinstance(found[-1][0], _BLOCKS):
            found[-1][1].append(each.text)
    return [Declaration(node, _comment(texts)) for node, texts in found]


def plain(value: Any) -> Any:
    """An option's scalar value."""
    if isinstance(value, str):
        return _ESCAPED.sub(r"\1", _ADJACENT_STRINGS.sub("", value))
    return value.name if isinstance(value, ast.Identifier) else value


def _flattened(prefix: str, elements: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    for each in elements:
        path = prefix + re.sub(r"[()]", "", each.name).lstrip(".")
        for value in each.value if isinstance(each.value, list) else [each.value]:
            if isinstance(value, ast.MessageLiteral):
                yield from _flattened(f"{path}.", value.elements)
            else:
                yield path, plain(value)


def _comment(texts: list[str]) -> str:
    text = dedent("\n".join(_COMMENT_MARKS.sub("", each.rstrip()) for each in texts))
    return _CROSS_REFERENCE.sub(r"\1", _NOT_FOR_READERS.sub("", text)).strip()


class _Refusal(ErrorListener):  # type: ignore[misc]
    """Left alone, the parser prints a fault and carries on with a guess."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def listen_to(self, recogniser: Any) -> None:
        recogniser.removeErrorListeners()
        recogniser.addErrorListener(self)

    def syntaxError(self, _by: Any, token: Any, line: int, _column: int, message: str, _error: Any) -> None:  # noqa: N802
        is_vague = message.startswith("no viable alternative")
        cause = f"unexpected '{token.text}'" if is_vague else message.partition(" expecting {")[0]
        cause = " ".join(cause.split())[:200]
        raise InputError(f"{self._path}:{line}: not valid protobuf: {cause}.", "Correct that line.")


def _set_up_lexer(listener: _Refusal, lexer: Any) -> None:
    """The grammar takes comments only between declarations, and its tree does not show empty lines."""
    listener.listen_to(lexer)
    tokens = [each for each in lexer.getAllTokens() if each.channel == each.DEFAULT_CHANNEL]
    lexer.nextToken = partial(next, _with_attached_comments(tokens), lexer.emitEOF())


def _with_attached_comments(tokens: Sequence[Any]) -> Iterator[Any]:
    runs = [list(run) for _, run in groupby(tokens, _is_comment)]
    previous, depth_in_value = None, 0
    for run, following in zip(runs, [*runs[1:], []], strict=False):
        if not _is_comment(run[0]):
            for token in run:
                if token.text == "[" or (token.text == "{" and (depth_in_value or _is_one_of(previous, "="))):
                    depth_in_value += 1
                elif depth_in_value and _is_one_of(token, "]", "}"):
                    depth_in_value -= 1
                previous = token
            yield from run
        elif not depth_in_value and (previous is None or _is_one_of(previous, ";", "{", "}")):
            trailing = [each for each in run if previous and each.line == previous.line]
            yield from trailing
            yield from _leading(run[len(trailing) :], following)


def _leading(comments: list[Any], following: list[Any]) -> list[Any]:
    """Those that no empty line parts from the next declaration."""
    start, line = len(comments), following[0].line if following else 0
    while start and 0 <= line - _last_line(comments[start - 1]) <= 1:
        start -= 1
        line = comments[start].line
    return comments[start:]


def _last_line(comment: Any) -> int:
    return int(comment.line + comment.text.rstrip().count("\n"))


def _is_comment(token: Any) -> bool:
    return bool(token.text.startswith(("//", "/*")))


def _is_one_of(token: Any, *texts: str) -> bool:
    return token is not None and token.text in texts
