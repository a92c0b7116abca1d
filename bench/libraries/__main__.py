"""python -m bench.libraries names PROJECT pypi:NAME... | inventory INDEX OBJECTS_INV URL | cost -- ARGS"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.libraries import by_name, cost, inventory
from search import DocSearch


def check_names(arguments: argparse.Namespace) -> None:
    project = arguments.project.absolute()
    docs = DocSearch.open(project / ".docbudget")
    for package in arguments.packages:
        rows = by_name.judged(package, project)
        if not rows:
            print(f"{package}: the judge finds nothing documented")
            continue
        tried, missed = by_name.misses(docs, package, rows, arguments.sample, arguments.seed)
        print(
            f"{package}: {1 - len(missed) / tried:.1%} right, of {tried:,} tried among {len(rows):,}",
            flush=True,
        )
        _list(missed, arguments.show)


def check_inventory(arguments: argparse.Namespace) -> None:
    total, absent, unpublished = inventory.compare(arguments.index, arguments.inventory, arguments.base_url)
    print(f"{1 - len(absent) / total:.1%} of {total:,} objects are present at their links")
    _list(absent, arguments.show)
    print(f"{len(unpublished):,} objects have a link that the inventory does not list")
    _list(unpublished, arguments.show)


def check_cost(arguments: argparse.Namespace) -> None:
    with TemporaryDirectory() as folder:
        print(cost.report(Path(folder, "index"), arguments.build))


def _list(lines: list[str], most: int) -> None:
    for line in lines[:most]:
        print(f"  {line}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    names = commands.add_parser("names", help="in a project where `docbudget add` and `build` have run")
    names.add_argument("project", type=Path)
    names.add_argument("packages", nargs="+")
    names.add_argument("--sample", type=int, default=0, help="objects for each package; 0 tries all")
    names.add_argument("--seed", type=int, default=1)
    names.set_defaults(run=check_names)
    site = commands.add_parser("inventory", help="for a site that uses autodoc or mkdocstrings")
    site.add_argument("index", type=Path)
    site.add_argument("inventory", type=Path)
    site.add_argument("base_url")
    site.set_defaults(run=check_inventory)
    build = commands.add_parser("cost", help="of a first build, and of one with nothing changed")
    build.add_argument("build", nargs="+", help="the arguments of `docbudget build`, after --")
    build.set_defaults(run=check_cost)
    for each in (names, site):
        each.add_argument("--show", type=int, default=5, help="how many misses to list")
    arguments = parser.parse_args()
    arguments.run(arguments)


main()
