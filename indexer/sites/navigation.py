"""Sites that publish only the pages that their navigation lists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from indexer.sites.project import Project
from indexer.sites.site import FrontMatter, Site, route_parts
from indexer.sources.audience import Viewers, first_unmet
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_SUMMARY_LINE = re.compile(
    r"^(?:#{2,6} +(?P<part>.+)|(?P<indent>[ \t]*+)(?:(?:[-*+]|\d+\.)[ \t]++)?\[(?P<title>.*?)\]"
    r"""\(<?(?P<target>.*?)>?(?: +"[^"]*")?\)(?![^\s]*\)))""",
    re.MULTILINE,
)
_TITLE = re.compile(r"^# ", re.MULTILINE)


@dataclass(frozen=True)
class Listing:
    """One mention of a page in the navigation."""

    path: Path
    route: str
    mount: Mount
    title: str = ""
    restrictions: tuple[Viewers, ...] = ()
    is_searched: bool = True
    # The pages that it is listed under.
    parents: tuple[Path, ...] = ()


class SummaryItem(NamedTuple):
    # The title of a part has no indent.
    indent: int | None
    title: str
    # Empty unless it names a whole file of the book.
    target: str


@dataclass(frozen=True, kw_only=True)
class ListedSite(Site):
    # Empty where there is no navigation to ask, and then every page is published.
    listings: dict[Path, list[Listing]] = field(default_factory=dict)

    def place(self, path: Path) -> Place | None:
        if path not in self.listings:
            return super().place(path)
        mount = self.listings[path][0].mount
        mount = mount if path.is_relative_to(mount.folder) else replace(mount, folder=path.parent)
        return Place(mount, PurePosixPath(path.relative_to(mount.folder).as_posix()))

    def names_as_page(self, path: Path) -> bool:
        return path in self.listings

    def exclusion(self, place: Place) -> str:
        is_unlisted = self.listings and place.mount.folder / place.path not in self.listings
        return "not in the site's navigation" if is_unlisted and self.is_page(place) else ""

    def listing(self, file: TreeFile) -> Listing | None:
        """The first that the file's audience may follow, else the first."""
        found = self.listings.get(file.location, [])
        open_ones = (each for each in found if first_unmet(each.restrictions, file.audience) is None)
        return next(open_ones, found[0] if found else None)

    def settings_of(self, file: TreeFile, front: FrontMatter) -> FrontMatter:
        listing = self.listing(file)
        return {"title": listing.title, **front} if listing and not _TITLE.search(file.text) else front

    def restrictions(self, file: TreeFile, front: FrontMatter) -> list[Viewers]:
        listing = self.listing(file)
        return list(listing.restrictions) if listing else []

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        listing = self.listing(file)
        return "hidden from search" if listing and not listing.is_searched else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        listing = self.listing(file)
        return listing.route if listing else "/".join(route_parts(place.path, ("index", "README")))


def by_path(project: Project, listings: Iterable[Listing]) -> dict[Path, list[Listing]]:
    """A page that several versions share belongs to the default one. Warns of those that cannot be read."""
    grouped: dict[Path, list[Listing]] = {}
    for each in sorted(listings, key=lambda each: (not each.is_searched, not each.mount.is_default_version)):
        grouped.setdefault(each.path, []).append(each)
    if project.folder.is_relative_to(project.root):
        lost = [path for path in grouped if not (path.is_relative_to(project.root) and project.holds(path))]
        if lost:
            project.warn(
                f"the source lacks {len(lost):,} of the pages in the navigation, such as {lost[0]}. "
                "Make them before the build, or name a source that holds them."
            )
    return grouped


def summary_items(text: str) -> Iterator[SummaryItem]:
    """The links and the titles of parts in a `SUMMARY.md`."""
    for line in _SUMMARY_LINE.finditer(HTML_COMMENT.sub("", text)):
        if line["part"]:
            yield SummaryItem(None, line["part"].strip(), "")
        else:
            target = "" if re.search(r"[:#]", line["target"]) else unquote(line["target"].strip())
            title = re.sub(r"\\(.)|[`*]", r"\1", line["title"]).strip()
            yield SummaryItem(len(line["indent"].expandtabs(4)), title, target.replace("\\_", "_"))
