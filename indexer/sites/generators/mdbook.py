"""mdBook, whose chapters are those of `SUMMARY.md`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self

from indexer.document.tree import Heading
from indexer.sites.anchors import ATTRIBUTES, ID_IN_BRACES, Anchors, without_dashes
from indexer.sites.navigation import ListedSite, Listing, by_path, summary_items
from indexer.sites.project import Project, Setting
from indexer.sites.site import FrontMatter, site_address
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

# These add no words of their own, or their syntax is read.
_HARMLESS_PREPROCESSORS = (
    *("links", "index", "admonish", "alerts", "mermaid", "toc", "pagetoc", "katex", "gettext"),
    *("open-on-gh", "last-changed", "svgbob", "plantuml", "graphviz", "emojicodes", "catppuccin"),
)


@dataclass(frozen=True)
class MdBookAnchors(Anchors):
    id_syntax: str = ID_IN_BRACES
    suffix_syntax: str = ATTRIBUTES
    has_typographer: bool = True

    def generated_id(self, heading: Heading) -> str:
        text = self.words(heading, heading.rendered).strip()
        return self.slug(without_dashes(heading, text) if self.has_typographer else text) or "section"

    def takes_its_id(self, heading: Heading, *, is_stated: bool) -> bool:
        return not is_stated


@dataclass(frozen=True, kw_only=True)
class MdBook(ListedSite):
    generator = "mdbook"
    config_files = ("book.toml",)
    flavour = "mdbook"

    @classmethod
    def load(cls, project: Project) -> Self:
        config = project.settings(project.data(project.config))
        html = config["output"]["html"]
        pages = Mount(project.path(config["book"]["src"].text("src")) if project.config else project.folder)
        others = [name for name, _ in config["preprocessor"].entries() if name not in _HARMLESS_PREPROCESSORS]
        if others:
            project.warn_of_unfollowed(f"what preprocessors write ({', '.join(others)})")
        host, path = html["cname"].address(), html["site-url"].address()
        return cls(
            folder=project.folder,
            mounts=(pages,),
            address=site_address(path) if "://" in path else site_address(host and f"https://{host}", path),
            anchors=MdBookAnchors(has_typographer=html["smart-punctuation"].flag(default=True)),
            variables={
                "hidelines": {name: each.text() for name, each in html["code"]["hidelines"].entries()}
            },
            listings=by_path(project, _chapters(project, pages, html["search"]["chapter"])),
        )

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        return _route(place.path)


def _route(path: PurePosixPath) -> str:
    return str(path.with_name("index.html") if path.stem.lower() == "readme" else path.with_suffix(".html"))


def _chapters(project: Project, pages: Mount, search: Setting) -> Iterator[Listing]:
    """A chapter with no file is a draft."""
    for item in summary_items(project.text(pages.folder / "SUMMARY.md")):
        if (path := PurePosixPath(item.target)).suffix:
            stated = (search[str(each)]["enable"] for each in (path, *path.parents))
            is_searched = next((each.flag() for each in stated if each), True)
            location = project.path(str(pages.folder), item.target)
            yield Listing(location, _route(path), pages, item.title, is_searched=is_searched)
