"""python -m bench.calls SPEC...

A SPEC is an OpenAPI or AsyncAPI document, a tool catalogue, a GraphQL schema, or a folder of protos.
Each is read without the indexer's walk, and `jsonschema`, `graphql-core` or `protoc` is the judge.
"""

import argparse
import tempfile
from pathlib import Path

from bench.calls.judge import judge
from indexer.building.build import build
from indexer.discovery.config import load_config
from search.docsearch import Engine
from search.releases.location import Location


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("specs", nargs="+", type=Path)
    parser.add_argument("--budget", type=int, default=600)
    options = parser.parse_args()
    for spec in options.specs:
        with tempfile.TemporaryDirectory() as folder:
            build(*load_config(None, [spec], base_url="https://docs.example.com/"), Path(folder))
            tally = judge(spec, Engine(Location(Path(folder)).open()), options.budget)
        print(f"{spec}: {', '.join(f'{check} {tally.share(check)}' for check in tally.asked)}", flush=True)
        for line in (
            *tally.remaining,
            *(f"{each} (the spec's own example is wrong)" for each in tally.spec_faults),
        ):
            print(f"  {line}")


if __name__ == "__main__":
    main()
