"""Reads data whose types nobody has checked."""

from typing import Any


def as_map(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    """On one line, and without control characters."""
    text = " ".join(str(value).split()) if isinstance(value, str | int | float) else ""
    return text if text.isprintable() else text.translate(_CONTROLS)


def is_true(value: Any) -> bool:
    return value is True or (isinstance(value, str) and value.lower() in ("true", "yes"))


def as_number(value: Any) -> int | float | None:
    """`50` for `50.0` and `"50"`. None for what JSON cannot hold."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        number = float(value) if isinstance(value, str) else value
    except ValueError:
        return None
    if not abs(number) < 2**63:
        return None
    return int(number) if number == int(number) else number


def as_json(value: Any) -> Any:
    """A copy that any JSON writer takes: no repeated key, and no integer past 64 bits."""
    if isinstance(value, dict):
        return {"".join(key): as_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return [as_json(each) for each in value]
    return float(value) if isinstance(value, int) and not -(2**63) <= value < 2**64 else value


_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)])
