"""OpenAPI Overlays 1.0 and 1.1: actions that change a description before it is read."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from indexer.data.loading import MAX_ALIASED_VALUES, MAX_DEPTH
from indexer.data.values import as_json, as_list, as_map, as_text, is_true
from search.errors import InputError

# Told a message and its line.
Warn = Callable[[str, int], None]
_TARGET = re.compile(r"""(?<![\w-])target["']?\s*:\s*(?:[>|]-?\s*)?["']?\$""")


def is_overlay(data: Any) -> bool:
    return "actions" in as_map(data) and as_text(data.get("overlay"))[:1].isdigit()


def overlaid(document: Any, overlay: Any, text: str, path: Path, warn: Warn) -> Any:
    """An action that cannot be applied is an error, since it may be the one that hides something."""
    import jsonpath

    # YAML's aliases share their values, and an action changes only what it selects.
    editor = _Editor(as_json(document))
    lines = _lines_of_targets(text)
    if not isinstance(actions := as_map(overlay).get("actions"), list):
        raise InputError(f"{path}:1: the overlay has no list of 'actions'.", "Correct it, or exclude it.")
    for at, action in enumerate(map(as_map, actions)):
        line, target = lines[at] if at < len(lines) else 1, as_text(action.get("target"))[:200]
        try:
            if not editor.apply(action):
                warn(f"the action on {target} matches nothing.", line)
            elif action.keys().isdisjoint(("update", "remove", "copy")):
                warn(f"the action on {target} has no update, remove or copy, and changes nothing.", line)
        except (jsonpath.JSONPathError, ValueError, RecursionError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")[:200]
            raise InputError(
                f"{path}:{line}: the action on {target or 'no target'} cannot be applied: {cause}.",
                "Correct it; a target is a JSONPath of RFC 9535.",
            ) from error
    return editor.holder[0]


def _lines_of_targets(text: str) -> list[int]:
    lines, start = [1], 0
    for match in _TARGET.finditer(text):
        lines.append(lines[-1] + text.count("\n", start, match.start()))
        start = match.start()
    return lines[1:]


class _Editor:
    def __init__(self, document: Any) -> None:
        # With a holder, the root has a parent like any other value.
        self.holder = [document]
        self._room = MAX_ALIASED_VALUES

    def apply(self, action: dict[str, Any]) -> bool:
        """Whether its target selects anything."""
        places = self._places(action.get("target"))
        if is_true(action.get("remove")):
            if any(parent is self.holder for parent, _, _ in places):
                raise ValueError("it would remove the whole document")
            # From the end of each list, so that the positions still to come do not move.
            for parent, key, _ in sorted(
                places, key=lambda each: -each[1] if isinstance(each[1], int) else 0
            ):
                del parent[key]
        elif places and action.keys() & {"update", "copy"}:
            update = action["update"] if "update" in action else self._copied(action["copy"])
            for parent, key, depth in places:
                parent[key] = _merged(parent[key], self._fresh(update, depth), is_target=True)
        return bool(places)

    def _places(self, target: Any) -> list[tuple[Any, Any, int]]:
        """The parent, the key and the depth of each value that it selects, once each."""
        import jsonpath

        if not isinstance(target, str) or not target.lstrip().startswith("$"):
            raise ValueError("a target starts with $")
        found: dict[tuple[int, int | str], tuple[Any, Any, int]] = {}
        for match in jsonpath.finditer(target.strip(), self.holder[0]):
            parent: Any = self.holder
            key: int | str = 0
            for step in match.parts:
                parent, key = parent[key], step
            found[id(parent), key] = parent, key, len(match.parts)
        return list(found.values())

    def _copied(self, source: Any) -> Any:
        places = self._places(source)
        if len(places) != 1:
            raise ValueError(f"its copy selects {len(places)} values, and must select one")
        ((parent, key, _),) = places
        return as_json(parent[key])

    def _fresh(self, value: Any, depth: int) -> Any:
        """A copy, within the limits that hold for a file."""
        level = [value]
        while level:
            depth, self._room = depth + 1, self._room - len(level)
            if self._room < 0 or depth > MAX_DEPTH + 1:
                raise ValueError(f"it grows past {MAX_ALIASED_VALUES:,} values or {MAX_DEPTH} levels")
            level = [child for each in level for child in as_list(each) or as_map(each).values()]
        return as_json(value)


def _merged(value: Any, update: Any, *, is_target: bool = False) -> Any:
    if isinstance(value, dict) and isinstance(update, dict):
        for key, each in update.items():
            value[key] = _merged(value[key], each) if key in value else each
    elif isinstance(value, list) and (isinstance(update, list) or is_target):
        value += update if isinstance(update, list) else [update]
    elif is_target and isinstance(value, dict):
        raise ValueError("an object can be updated only with an object")
    else:
        return update
    return value
