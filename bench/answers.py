"""Saves every answer of the sets, and compares two such runs: a change that should alter none shows it.

python -m bench.answers save FILE [FOLDER...]
python -m bench.answers compare OLD NEW
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from difflib import unified_diff
from pathlib import Path

from bench.sets import BUDGETS, built_sets, set_options
from search.docsearch import DocSearch, Engine

# The set, the budget and the query.
Key = tuple[str, int, str]


def save(arguments: Namespace) -> None:
    with arguments.file.open("w", encoding="utf-8") as out:
        for labelled, snapshot in built_sets(arguments.folders, arguments.docs, arguments.indexes):
            docs = DocSearch(Engine(snapshot))
            for line in [*labelled.lines("queries.jsonl"), *labelled.lines("unanswerable.jsonl")]:
                for budget in BUDGETS:
                    text = docs.search(line["query"], budget, source=line.get("source")).text
                    print(json.dumps([labelled.name, budget, line["query"], text]), file=out)


def saved(path: Path) -> dict[Key, str]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return {(name, budget, query): text for name, budget, query, text in rows}


def compare(arguments: Namespace) -> None:
    old, new = saved(arguments.old), saved(arguments.new)
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    for key in changed[: arguments.show]:
        before, after = (run.get(key, "").splitlines() for run in (old, new))
        print(*key, sep=" | ")
        print(*unified_diff(before, after, "old", "new", lineterm="", n=1), "", sep="\n")
    for name, count in Counter(name for name, _, _ in changed).items():
        print(f"{name}: {count} differ")
    print(f"{len(changed):,} of {len(old | new):,} answers differ.")
    sys.exit(bool(changed))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    verbs = parser.add_subparsers(required=True)
    file = ArgumentParser(add_help=False)
    file.add_argument("file", type=Path)
    verbs.add_parser("save", parents=[file, set_options("")], add_help=False).set_defaults(run=save)
    comparing = verbs.add_parser("compare")
    comparing.add_argument("old", type=Path)
    comparing.add_argument("new", type=Path)
    comparing.add_argument("--show", type=int, default=5, help="how many differences to print")
    comparing.set_defaults(run=compare)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
