from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest

from indexer.building.build import Report
from indexer.discovery.claims import discover
from indexer.discovery.config import load_config
from indexer.readers.entries import read_entries
from indexer.sources.tree_file import PassedOver
from search.index.model import Entry, Form
from search.index.snapshot import Snapshot
from tests.support import BASE_URL, build_index, write_files


@dataclass
class Built:
    """A real index, read back."""

    index: Path
    report: Report
    entries: list[Entry]

    def __getitem__(self, name):
        (entry,) = (each for each in self.entries if each.name == name)
        return entry

    def names(self, kind):
        return [each.name for each in self.entries if each.kind == kind]

    def lines(self, name=None):
        """The text of one entry or of all, a paragraph, item, row or piece of code at a time."""
        lines = []
        for entry in [self[name]] if name else self.entries:
            for text, form, *_ in entry.pieces:
                lines.append(lines.pop() + text if form == Form.CONTINUATION else text)
        return lines

    @property
    def links(self):
        return [each.url.removeprefix(BASE_URL) for each in self.entries]

    @property
    def warnings(self):
        return [each.rpartition("/source/")[2] for each in self.report.warnings]


@dataclass
class Read:
    """What a build would index, without the cost of an index."""

    entries: list[Entry]
    # By path in the source.
    passed_over: dict[str, str]
    warnings: list[str]

    @property
    def links(self):
        return [each.url.removeprefix(BASE_URL) for each in self.entries]

    @property
    def pages(self):
        return {each.file: each.page_url.removeprefix(BASE_URL) for each in self.entries}


@pytest.fixture
def read(tmp_path):
    """Reads these files from their top folder, or from `source` below it."""
    numbers = count()

    def read(files, source=".", **flags):
        top = write_files(tmp_path / f"read{next(numbers)}", files)
        _, sources = load_config(None, [top / source], **{"base_url": BASE_URL, **flags})
        found, entries = discover(sources, "", top / ".docbudget"), []
        for file in found.files:
            try:
                entries += read_entries(file)
            except PassedOver as reason:
                found.passed_over[str(file.path)] = str(reason)
        passed_over = {path.removeprefix(f"{top}/"): reason for path, reason in found.passed_over.items()}
        return Read(entries, passed_over, [each.removeprefix(f"{top}/") for each in found.warnings])

    return read


@pytest.fixture
def built(tmp_path):
    """Builds these files, by their `docbudget.toml` if they have one."""
    numbers = count()

    def built(files, **flags):
        folder = tmp_path / str(next(numbers))
        source, index = write_files(folder / "source", files), folder / "index"
        if "docbudget.toml" in files:
            report = build_index(index, config=source / "docbudget.toml", **flags)
        else:
            report = build_index(index, source, **{"base_url": BASE_URL, **flags})
        return Built(index, report, list(Snapshot.open(index).all_entries()))

    return built
