"""DocFX's conceptual pages. Its API reference comes from compiled code."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self

from indexer.data.values import as_text, is_true
from indexer.document.tree import Heading
from indexer.sites.anchors import Anchors
from indexer.sites.project import Project, Setting
from indexer.sites.script import Script
from indexer.sites.site import FrontMatter, Label, Site, as_folder, site_address
from indexer.sources.patterns import crossing_glob, matches_glob
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)


@dataclass(frozen=True)
class MarkdigAnchors(Anchors):
    def numbered(self, headings: Sequence[Heading]) -> list[str]:
        """Each included file is numbered by itself, and an id that comes again leads to its first heading."""
        by_file = defaultdict(list)
        for heading in headings:
            by_file[heading.inclusion].append(heading)
        ids = {key: iter(Anchors.numbered(self, each)) for key, each in by_file.items()}
        first: dict[str, Heading] = {}
        named = ((next(ids[each.inclusion]), each) for each in headings)
        return [name if first.setdefault(name, each) is each else "" for name, each in named]

    def generated_id(self, heading: Heading) -> str:
        return self.slug(heading.rendered.strip()) or "section"


@dataclass(frozen=True, kw_only=True)
class DocFx(Site):
    generator = "docfx"
    config_files = ("docfx.json",)
    flavour = "docfx"

    @classmethod
    def load(cls, project: Project) -> Self:
        # Its JSON may have comments and trailing commas, as a script may.
        text = f"export default {project.text(project.config) or '{}'}"
        config = Script(project, project.config, text=text).exported()
        build = config["build"]
        if any(each["src"] for each in list(config["metadata"]) or [config["metadata"]]):
            project.warn_of_unfollowed("the API reference that DocFX makes from the code")
        site = cls(
            folder=project.folder,
            mounts=tuple(_mounts(project, build)) if project.config else (Mount(project.folder),),
            address=site_address(build["sitemap"]["baseUrl"].address()),
            anchors=MarkdigAnchors(),
        )
        return replace(site, labels=dict(site._uids(project)))

    def place(self, path: Path) -> Place | None:
        """Several groups may share a folder, and a file belongs to the first that takes it."""
        around = (each for each in self.mounts if path.is_relative_to(each.folder))
        places = [Place(each, PurePosixPath(path.relative_to(each.folder).as_posix())) for each in around]
        return next((each for each in places if not self.exclusion(each)), places[0] if places else None)

    def names_as_page(self, path: Path) -> bool:
        return any(each.path == path for each in self.labels.values())

    def exclusion(self, place: Place) -> str:
        mount, path = place
        if path.name.lower() == "toc.md":
            return "a table of contents, not a page"
        is_taken = not mount.include or matches_glob(
            PurePosixPath(str(path).lower()), mount.include, whole=True
        )
        return "" if is_taken and not matches_glob(path, mount.exclude) else "excluded by the site"

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        if front.get("redirect_url"):
            return "a redirect or a not-found page"
        return "excluded from search" if is_true(front.get("_noindex")) else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        return place.mount.prefix + str(place.path.with_suffix(".html"))

    def link_target(self, file: TreeFile, link: str) -> str:
        """`~` is the folder of the config."""
        return file.link_to(self.folder / link[2:]) if link.startswith("~/") else link

    def _uids(self, project: Project) -> Iterator[tuple[str, Label]]:
        for path in project.files({each.folder for each in self.mounts}, (".md",)):
            place, text = self.place(path), project.text(path)
            front = project.front_matter(path) if "uid" in text else {}
            if (uid := as_text(front.get("uid"))) and place and not self.exclusion(place):
                heading = _TITLE.search(text)
                yield (
                    uid,
                    Label(path, as_text(front.get("title")) or (heading[1].strip() if heading else uid)),
                )


def _mounts(project: Project, build: Setting) -> Iterator[Mount]:
    output = build["output"].text() or build["dest"].text("_site")
    for group in list(build["content"]) or [build["content"]]:
        if patterns := group["files"].texts() or group.texts():
            yield Mount(
                project.path(group["src"].text()),
                as_folder(group["dest"].text()),
                include=tuple(crossing_glob(each.lower()) for each in patterns),
                exclude=(output, *map(crossing_glob, group["exclude"].texts())),
            )
