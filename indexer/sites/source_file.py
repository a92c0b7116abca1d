"""What a reader is given: a file, with the source and the site that it belongs to."""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from indexer.sites.site import Site
from indexer.sources.peers import Peers
from indexer.sources.source import Source
from indexer.sources.tree_file import TreeFile


@dataclass(kw_only=True)
class SourceFile(TreeFile):
    source: Source  # with the base URL of the file's own site
    site: Site
    # Its link, where that needs no working out: it was fetched, or is served as it is.
    address: str = ""
    # Equal for the sources that are versions or translations of each other.
    product: str = ""
    version: str = ""
    in_default_version: bool = True
    # Whether a failure to read it fails the build: it was named, or looks like a spec or a catalogue.
    required: bool = False
    # Equal for two copies of one API description.
    api_identity: str = ""
    # The files of its schema, itself included, in a format that spans files.
    peers: Peers = field(default_factory=Peers)
    overlays: list[Path] = field(default_factory=list)
    # The pages that its site writes because of it, and that are in no file.
    generated: list["SourceFile"] = field(default_factory=list)

    @cached_property
    def size(self) -> int:
        """In bytes, as a measure of the work of reading it."""
        with suppress(OSError):
            return self.path.stat().st_size
        return 0

    def generate(self, relative: PurePosixPath, text: str) -> None:
        """The page shares this file's warnings, and its record of what was read."""
        if all(each.relative != relative for each in self.generated):
            page = replace(self, relative=relative, place=self.site.place(self.root.resolve() / relative))
            page.text = text
            self.generated.append(page)

    @cached_property
    def include_roots(self) -> list[Path]:
        """The folders that an include may be written from, the likeliest first."""
        site, tree = self.site, self.root.resolve()
        pages = [self.place.mount.folder] if self.place else []
        main_pages = [each.folder for each in site.mounts[:1]]
        folders = (*site.include_folders, site.folder, *pages, *main_pages, tree)
        return [self.root / os.path.relpath(each, tree) for each in dict.fromkeys(folders)]
