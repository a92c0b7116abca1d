"""The one list of languages."""

import re

from indexer.code.package import Language
from indexer.code.python import PYTHON
from indexer.code.typescript import TYPESCRIPT
from search.errors import InputError

LANGUAGES = {each.registry: each for each in (PYTHON, TYPESCRIPT)}
_NAME = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


def is_package(written: str) -> bool:
    registry, _, name = written.partition(":")
    return registry in LANGUAGES and bool(_NAME.fullmatch(name))


def split_package(written: str) -> tuple[Language, str]:
    """The language and the name in `pypi:NAME`."""
    if not is_package(written):
        forms = " or ".join(f"{each}:NAME" for each in LANGUAGES)
        raise InputError(f"'{written}' does not name a package.", f"Write it as {forms}, with no version.")
    registry, _, name = written.partition(":")
    return LANGUAGES[registry], name
