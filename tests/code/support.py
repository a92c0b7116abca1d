"""Projects with packages installed in them."""

import json
from textwrap import dedent

from indexer.discovery.claims import discover
from indexer.discovery.config import load_config
from indexer.readers.entries import read_entries
from indexer.sources.tree_file import PassedOver
from search.index.model import Form
from search.index.names import NameTable
from tests.support import write_files

SITE = ".venv/lib/python3.11/site-packages"


def distribution(files, name="kiln", version="2.7", metadata=""):
    """The files of a project in whose environment these modules are installed."""
    info = f"{SITE}/{name}-{version}.dist-info"
    return {
        **{f"{SITE}/{path}": dedent(text) if isinstance(text, str) else text for path, text in files.items()},
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}",
        f"{info}/RECORD": "".join(f"{path},,\n" for path in files),
    }


def node_package(files, name="kiln", folder="node_modules", **manifest):
    return {
        **{f"{folder}/{name}/{path}": dedent(text) for path, text in files.items()},
        f"{folder}/{name}/package.json": json.dumps({"name": name, "version": "2.7", **manifest}),
    }


def config(*packages, more=""):
    return {"docbudget.toml": "".join(f'[[source]]\npackage = "{each}"\n{more}\n' for each in packages)}


class Read:
    """What a build would index of a project with a `docbudget.toml`, without the cost of an index."""

    def __init__(self, folder, files):
        write_files(folder, files)
        found = discover(load_config(folder / "docbudget.toml", [])[1], "", folder / ".docbudget")
        self.passed_over = {
            path.rpartition("/site-packages/")[2]: why for path, why in found.passed_over.items()
        }
        self.entries, self.warnings, self._table = [], found.warnings, NameTable()
        for file in found.files:
            try:
                self.entries += read_entries(file)
            except PassedOver as reason:
                self.passed_over[str(file.relative)] = str(reason)
            self.warnings += file.warnings
        for number, entry in enumerate(self.entries):
            self._table.add(number, entry)

    @property
    def names(self):
        return [each.name for each in self.entries if each.object_kind]

    def __getitem__(self, name):
        """The entry that a look-up of this name gives first."""
        return self.entries[self._table.named(name)[0]]

    def has(self, name):
        return bool(self._table.named(name))

    def lines(self, name):
        lines = []
        for text, form, *_ in self[name].pieces:
            lines.append(lines.pop() + text if form == Form.CONTINUATION else text)
        return lines
