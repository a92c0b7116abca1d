"""Changes values in JSON text, with or without comments. All other text stays, and so does every comment."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_SEPARATORS = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    start: int
    value_start: int
    end: int
    value: Any


class JsonText:
    def __init__(self, text: str, *, has_comments: bool) -> None:
        self.text, self._has_comments = text, has_comments
        if not self._plain().strip():
            self.text = "\n".join(filter(None, [text.strip(), "{}\n"]))

    def value(self) -> Any:
        return json.loads(self._plain())

    def put(self, path: Sequence[str], value: Any) -> None:
        self._put(self._plain().index("{"), path, value)

    def _put(self, parent: int, path: Sequence[str], value: Any) -> None:
        """`parent` is where an object opens. Only text after that changes, so the place holds throughout."""
        key, *rest = path
        member = self._members(parent).get(key)
        if member is None:
            for each in reversed(rest):
                value = {each: value}
            self._add(parent, key, value)
        elif rest:
            self._put(member.value_start, rest, value)
        elif isinstance(value, dict) and isinstance(member.value, dict):
            # A new member comes first, so this keeps their order.
            for each in reversed(value):
                self._put(member.value_start, [each], value[each])
            for each in member.value.keys() - value.keys():
                self._remove(member.value_start, each)
        elif member.value != value:
            name = self.text[member.start : member.value_start]
            written = name + _dumped(value, self._indent_at(member.start))
            self._replace(member.start, member.end, self._comments(member.value_start, member.end) + written)

    def _add(self, parent: int, key: str, value: Any) -> None:
        """As the first member, so that no trailing comma is in the way."""
        members, outer = list(self._members(parent).values()), self._indent_at(parent)
        inner = max(self._indent_at(members[0].start) if members else "", outer + "  ", key=len)
        written = f"\n{inner}{json.dumps(key)}: {_dumped(value, inner)}" + ("," if members else f"\n{outer}")
        # A comment beside the brace is about the whole object, and stays there.
        beside = re.compile(r"[ \t]*//[^\n]*").match(self.text, parent + 1)
        at = beside.end() if beside else parent + 1
        self._replace(at, at, written)

    def _remove(self, parent: int, key: str) -> None:
        while member := self._members(parent).get(key):
            bare = _blanked(_COMMENT, self.text)
            before, after = (
                len(bare[: member.start].rstrip()) - 1,
                len(bare) - len(bare[member.end :].lstrip()),
            )
            comma = after if bare[after] == "," else before
            if bare[comma] == ",":
                # Marked, not yet removed, so that the member stays where it is.
                self._replace(comma, comma + 1, "\0")
            self._replace(member.start, member.end, self._comments(member.start, member.end) + "\0")
            self.text = re.sub(r"\n[ \t]*\0+[ \t]*(?=\n)|(?<= )\0+ ?|\0+", "", self.text)

    def _comments(self, start: int, end: int) -> str:
        found = [each[0] for each in _COMMENT.finditer(self.text, start, end) if not each[1]]
        return "".join(f"{each}\n{self._indent_at(start)}" for each in found)

    def _members(self, parent: int) -> dict[str, _Member]:
        plain, decode = self._plain(), json.JSONDecoder().raw_decode
        members, end = {}, parent + 1
        while plain[start := _after_separators(plain, end)] != "}":
            key, end = decode(plain, start)
            value, end = decode(plain, value_start := _after_separators(plain, end))
            members[key] = _Member(start, value_start, end, value)
        return members

    def _plain(self) -> str:
        return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, self.text)) if self._has_comments else self.text

    def _replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip())]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Every position stays where it was."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _after_separators(text: str, at: int) -> int:
    found = _SEPARATORS.match(text, at)
    return found.end() if found else at


def _dumped(value: object, indent: str) -> str:
    return json.dumps(value, indent=2).replace("\n", f"\n{indent}")
