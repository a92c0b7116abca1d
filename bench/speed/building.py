"""Full builds, rebuilds, and both at ten times the size."""

import compileall
import re
import shutil
from pathlib import Path
from statistics import median

import indexer
import search
from bench.sets import BASE_URL, LabelledSet
from bench.speed.processes import MEGABYTE, Cost, cost_of, python, seconds_of
from bench.speed.searching import our_median
from search import DocSearch

_RUNS = 3
_PAIRS = 5
_COPIES = 10


def build_command(docs: Path, out: Path, language: str = "") -> list[str]:
    return python(
        "-m",
        "indexer",
        "build",
        docs,
        "--out",
        out,
        "--base-url",
        BASE_URL,
        *(("--language", language) if language else ()),
    )


def full_build(docs: Path, out: Path, language: str = "") -> Cost:
    shutil.rmtree(out, ignore_errors=True)
    return cost_of(build_command(docs, out, language))


def report_ratio(labelled: LabelledSet, scratch: Path) -> None:
    """The two runs of a pair follow each other, so that a host that slows down slows both."""
    # The bare libraries run from the bytecode that pip compiled, so ours must too.
    for package in (indexer, search):
        compileall.compile_dir(package.__path__[0], quiet=1)
    ratios = []
    for run in range(_PAIRS):
        bare = seconds_of(python("-m", "bench.speed.bare", labelled.docs, scratch / f"bare-{run}"))
        ours = seconds_of(build_command(labelled.docs, scratch / f"ours-{run}", labelled.language))
        ratios.append(ours / bare)
        print(f"pair {run + 1}: {ours:.1f} s against {bare:.1f} s bare: {ours / bare:.2f}×")
    print(f"full build: {median(ratios):.2f}× the bare libraries, the median of {_PAIRS} pairs")


def compare_builds(labelled: LabelledSet, scratch: Path) -> None:
    docs, out = shutil.copytree(labelled.docs, scratch / "docs"), scratch / "rebuilt"
    page = max(docs.rglob("*.md"), key=lambda path: path.stat().st_size)
    page.chmod(0o644)
    runs = []
    for run in range(_RUNS):
        full = full_build(docs, out, labelled.language)
        page.write_text(f"{page.read_text()}\n\nA sentence was added in run {run}.\n")
        runs.append((*full, seconds_of(build_command(docs, out, labelled.language))))
    seconds, megabytes, rebuild = map(median, zip(*runs, strict=True))
    print(f"full build: {seconds:.1f} s and {megabytes:.0f} MB; index {_size(out):.0f} MB")
    full_build(docs, scratch / "fresh", labelled.language)
    rebuilt, fresh = DocSearch.open(out), DocSearch.open(scratch / "fresh")
    same = all(rebuilt.search(each.query) == fresh.search(each.query) for each in labelled.questions())
    print(
        f"rebuild after one change: {rebuild:.1f} s, {rebuild / seconds:.2f} of a full build; "
        f"same answers: {same}"
    )


def compare_scale(labelled: LabelledSet, scratch: Path) -> None:
    large = scratch / "large"
    for copy in range(_COPIES):
        for path in labelled.docs.rglob("*.md"):
            target = large / f"copy{copy}" / path.relative_to(labelled.docs)
            target.parent.mkdir(parents=True, exist_ok=True)
            # A word of its own at each sentence's end keeps a copy's sections from being indexed as repeats.
            target.write_text(re.sub(r"(?<=[a-z])(?=\\?\.\s)", f" c{copy}", path.read_text(errors="replace")))
    queries = [each.query for each in labelled.questions()]
    outs = scratch / "small-index", scratch / "large-index"
    small, big = (
        full_build(docs, out, labelled.language)
        for docs, out in zip((labelled.docs, large), outs, strict=True)
    )
    fast, slow = (our_median(out, queries) for out in outs)
    print(
        f"ten times the corpus ({_size(large):.0f} MB): build {big.seconds:.0f} s "
        f"({big.seconds / small.seconds:.1f}×) and {big.megabytes:.0f} MB"
    )
    print(f"ten times the corpus: median search {slow:.2f} ms ({slow / fast:.1f}×)")


def report_build(source: Path, scratch: Path) -> None:
    cost = full_build(source, scratch / "other")
    print(
        f"build {source.name}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB of memory, "
        f"index {_size(scratch / 'other'):.1f} MB"
    )


def _size(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / MEGABYTE
