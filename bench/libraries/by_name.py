"""Whether a query by name gives its object first, with the right signature."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from search import DocSearch
from search.index.model import TITLE_SEPARATOR

BUDGET = 300
_HERE = Path(__file__).parent
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[-=]>|[\w$]+|\S""")

Row = dict[str, Any]


def judged(package: str, project: Path) -> list[Row]:
    """Each object with all its `names`, and the names of its `parameters` where the judge knows them."""
    registry, _, name = package.partition(":")
    python = project / ".venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    command = [python, "-I", _HERE / "judge.py"] if registry == "pypi" else ["node", _HERE / "judge.cjs"]
    return list(
        json.loads(subprocess.run([*command, name], cwd=project, stdout=subprocess.PIPE, check=True).stdout)
    )


def misses(docs: DocSearch, package: str, rows: list[Row], size: int, seed: int) -> tuple[int, list[str]]:
    """How many objects were tried, each under one of its names, and what went wrong."""
    chooser = random.Random(seed)
    sample = chooser.sample(rows, min(size or len(rows), len(rows)))
    found = []
    for row in sample:
        query = chooser.choice(row["names"])
        excerpts = docs.search(query, token_budget=BUDGET, source=package.partition(":")[2]).excerpts
        if not excerpts or not _is_object(row, excerpts[0].title, excerpts[0].url):
            found.append(f"{query}: gave {excerpts[0].title if excerpts else 'nothing'}")
        elif row["parameters"] is not None and row["parameters"] not in _shown_parameters(excerpts[0].text):
            found.append(f"{query}: takes {row['parameters']}, and shows {excerpts[0].text[:200]!r}")
    return len(sample), found


def _is_object(row: Row, title: str, url: str) -> bool:
    name = title.rpartition(TITLE_SEPARATOR)[2]
    if "file" not in row:
        return name in (*row["names"], *row["aliases"])
    # A member is listed on the page of its owner, which may have it from another file.
    is_there = not row["file"] or "." in name or url.partition("#")[0].endswith(f"/{row['file']}")
    return is_there and name.rpartition(".")[2] in {each.rpartition(".")[2] for each in row["names"]}


def _shown_parameters(text: str) -> list[list[str]]:
    """Of each of the lines that an entry opens with. A class with no brackets takes none."""
    return [
        _parameter_names(each) for each in text.splitlines()[:4] if "(" in each or each.startswith("class ")
    ]


def _parameter_names(line: str) -> list[str]:
    names: list[str] = []
    brackets: list[str] = []
    is_at_name = False
    for token in _TOKEN.findall(line):
        if token in "([{<":
            brackets.append(token)
            is_at_name = brackets == ["("]
        elif token in ")]}>" and brackets:
            if brackets.pop() == "(" and not brackets:
                break
        elif brackets == ["("] and token == ",":
            is_at_name = True
        elif is_at_name and re.fullmatch(r"[\w$]+", token):
            names.append(token)
            is_at_name = False
    return names
