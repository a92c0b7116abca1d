"""Which of a distribution's files are modules for its users."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

SUFFIXES = (".py", ".pyi")
# `test` and `testing` are not here: many packages offer such a module to their users.
_FOR_TESTS = re.compile(r"tests|conftest")
_VENDORED = re.compile(r"vendor(?:ed)?|extern|third_?party")
_TEST = re.compile(rb"^\s*(?:async )?def test", re.MULTILINE)
_GENERATED = re.compile(
    rb"\A(?:(?:#.*)?\r?\n){0,5}#.*(?:@generated|do not edit|generated (?:by|from)|auto-?generated)", re.I
)
_HEADER_BYTES, _TEST_BYTES = 1000, 100_000


def module_name(path: str) -> str:
    top, *rest = PurePosixPath(path).with_suffix("").parts
    return ".".join(each for each in (top.removesuffix("-stubs"), *rest) if each != "__init__")


def modules_among(paths: Iterable[str]) -> list[str]:
    """The nearest to the top first."""
    names = {each: module_name(each).split(".") for each in paths if each.endswith(SUFFIXES)}
    modules = (path for path, parts in names.items() if all(map(str.isidentifier, parts)))
    return sorted(modules, key=lambda each: (len(names[each]), each))


def left_out(folder: Path, modules: list[str]) -> dict[str, str]:
    """Why each is not read for itself. What a public module exports of it is kept all the same."""
    reasons = {each: _reason(folder / each, module_name(each).split(".")) for each in modules}
    public = [each for each in modules if not reasons[each]]
    generated = [each for each in public if _GENERATED.match(_start(folder / each, _HEADER_BYTES))]
    # A client that is generated from a spec is all that its package has to offer.
    if 2 * len(generated) < len(public):
        reasons |= dict.fromkeys(generated, "generated code")
    return {path: reason for path, reason in reasons.items() if reason}


def _reason(path: Path, parts: list[str]) -> str:
    if any(each.startswith("_") for each in parts):
        return "a private module"
    has_name_of_test = parts[-1].startswith("test_") or parts[-1].endswith("_test")
    if any(map(_FOR_TESTS.fullmatch, parts)) or (
        has_name_of_test and _TEST.search(_start(path, _TEST_BYTES))
    ):
        return "a package's tests"
    return "vendored code" if any(map(_VENDORED.fullmatch, parts[1:])) else ""


def _start(path: Path, length: int) -> bytes:
    # A failure is reported when the module is read.
    with suppress(OSError), path.open("rb") as file:
        return file.read(length)
    return b""
