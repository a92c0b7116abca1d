"""What a build costs for each megabyte of indexed text. CPU time varies less than the clock's."""

import os
from pathlib import Path

from bench.speed.processes import cost_of, python
from search.index.snapshot import Snapshot


def report(index: Path, build_arguments: list[str]) -> str:
    command = python("-m", "docbudget", "build", *build_arguments, "--out", index)
    seconds, megabytes = _cpu_and_memory(command)
    unchanged, _ = _cpu_and_memory(command)
    pieces = (piece for entry in Snapshot.open(index).all_entries() for piece in entry.pieces)
    text = sum(len(each.text.encode()) for each in pieces) / 10**6
    return (
        f"{text:.1f} MB of text in {seconds:.1f} s of CPU ({seconds / text:.2f} s for each), "
        f"with {megabytes:.0f} MB of memory; {unchanged:.1f} s with nothing changed"
    )


def _cpu_and_memory(command: list[str]) -> tuple[float, float]:
    before, megabytes, after = os.times(), cost_of(command).megabytes, os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, megabytes
