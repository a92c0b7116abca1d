"""python -m bench.speed [SET] [--only PART...] [--also-build SOURCE...]"""

import argparse
import tempfile
from functools import cache
from pathlib import Path

from bench.sets import SAMPLE, LabelledSet
from bench.speed import building, searching, serving

PARTS = ("search", "process", "ratio", "build", "scale", "serve")


def main() -> None:
    parser = argparse.ArgumentParser(description="Speed and memory, beside the bare libraries. Run it alone.")
    parser.add_argument(
        "set", nargs="?", type=Path, default=SAMPLE, help="a labelled set of English Markdown"
    )
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--also-build", nargs="+", type=Path, default=[], metavar="SOURCE")
    parser.add_argument("--seconds", type=float, default=60, help="of load on each server")
    arguments = parser.parse_args()
    labelled = LabelledSet(arguments.set)
    queries = [question.query for question in labelled.questions()]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        index = cache(lambda: labelled.build(scratch / "index"))
        parts = {
            "search": lambda: searching.compare_searches(labelled, index(), scratch),
            "process": lambda: searching.compare_processes(index(), queries[0], scratch),
            "ratio": lambda: building.report_ratio(labelled, scratch),
            "build": lambda: building.compare_builds(labelled, scratch),
            "scale": lambda: building.compare_scale(labelled, scratch),
            "serve": lambda: serving.compare_servers(index(), queries, arguments.seconds),
        }
        for part in dict.fromkeys(arguments.only):
            parts[part]()
        for source in arguments.also_build:
            building.report_build(source, scratch)


if __name__ == "__main__":
    main()
