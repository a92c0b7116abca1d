"""GitBook's Git Sync: a page's address follows its place in `SUMMARY.md`, and not its folder."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from indexer.data.values import as_text, is_true
from indexer.sites.anchors import Anchors, to_ascii
from indexer.sites.navigation import ListedSite, Listing, by_path, summary_items
from indexer.sites.project import Project, Setting
from indexer.sites.site import FrontMatter, as_folder
from indexer.sources.audience import NOBODY, Viewers
from indexer.sources.front_matter import neighbours_front_matter
from indexer.sources.place import Mount
from indexer.sources.tree_file import TreeFile

_SPACE_CONFIGS = (".gitbook.yaml", ".gitbook.yml")
_SITE_CONFIGS = ("docs.yaml", "gitbook-docs.yaml")
_CLAIM = re.compile(r"""visitor\.claims(?:\.\w+)*\.(\w+)(?: *===? *(?:true|["']([^"']+)["']))?""")


@dataclass(frozen=True)
class GitBookAnchors(Anchors):
    def slug(self, text: str) -> str:
        slug = _slug(text)
        return f"id-{slug}" if slug[:1].isdigit() else slug


@dataclass(frozen=True, kw_only=True)
class GitBook(ListedSite):
    generator = "gitbook"
    config_files = (*_SPACE_CONFIGS, *_SITE_CONFIGS, "SUMMARY.md")
    flavour = "gitbook"

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """A space needs no config. Its `SUMMARY.md` then has the title that GitBook writes."""
        if project.first(*_SPACE_CONFIGS) or "gitbook" in project.text(project.first(*_SITE_CONFIGS)):
            return True
        summary = project.text(project.first("SUMMARY.md"))
        is_synced = (
            re.match(r"#\sTable\sof\scontents", summary) is not None or project.path(".gitbook").is_dir()
        )
        return bool(summary) and is_synced and not project.first("book.toml", "../book.toml")

    @classmethod
    def load(cls, project: Project) -> Self:
        structure = project.settings(project.data(project.first(*_SITE_CONFIGS)))["site"]["structure"]
        spaces = list(_spaces(structure, "", "")) or [Mount(project.folder)]
        mounts: list[Mount] = []
        listings: list[Listing] = []
        for space in spaces:
            config = project.settings(
                project.data(project.first(*(str(space.folder / each) for each in _SPACE_CONFIGS)))
            )
            mounts.append(
                replace(space, folder=project.path(str(space.folder), config["root"].text().lstrip("/")))
            )
            listings += _pages(project, mounts[-1], config["structure"])
        return cls(
            folder=project.folder,
            mounts=tuple(mounts),
            anchors=GitBookAnchors(),
            states_languages=len({each.language for each in mounts}) > 1,
            variables={
                str(each.folder): project.data(each.folder / ".gitbook" / "vars.yaml") for each in mounts
            },
            listings=by_path(project, listings),
        )

    def restrictions(self, file: TreeFile, front: FrontMatter) -> list[Viewers]:
        conditions = (as_text(each.get("if")) for each in self._lineage(file, front))
        return [viewers for each in conditions if each for viewers in condition_viewers(each)]

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        """A page that is only hidden from the table of contents is still searched."""
        is_hidden = any(is_true(each.get("noindex")) for each in self._lineage(file, front))
        return "hidden from search" if is_hidden else ""

    def _lineage(self, file: TreeFile, front: FrontMatter) -> list[FrontMatter]:
        listing = self.listing(file)
        parents = map(file.neighbour, listing.parents if listing else ())
        return [front, *(neighbours_front_matter(file, each) for each in parents)]


def condition_viewers(condition: str) -> list[Viewers]:
    """A claim's name, or the value that it is compared with, stands for a group."""
    if "||" in condition and "&&" not in condition:
        return [tuple(name for term in condition.split("||") for name in _claimed(term))]
    return [NOBODY] if "||" in condition else list(map(_claimed, condition.split("&&")))


def _claimed(term: str) -> Viewers:
    claim = _CLAIM.fullmatch(term.strip())
    return (claim[2] or claim[1],) if claim else NOBODY


def _spaces(structure: Setting, prefix: str, section: str) -> Iterator[Mount]:
    """The default section and each section's default space add nothing to an address."""
    members = list(structure)
    for each in members:
        is_default = each["default"].flag() or (len(members) == 1 and each["type"].text() == "space")
        below = as_folder(prefix, "" if is_default else each["path"].text())
        yield from _spaces(each["children"], below, each["key"].text())
        if folder := each["content"]["directory"].text():
            path = structure.project.path(folder.lstrip("/"))
            yield Mount(path, below, each["content"]["language"].text(), collection=section)


def _pages(project: Project, space: Mount, structure: Setting) -> Iterator[Listing]:
    def located(name: str) -> Path:
        return project.path(str(space.folder), name.lstrip("/"))

    summary = project.text(located(structure["summary"].text("SUMMARY.md")))
    home = located(structure["readme"].text("README.md"))
    if summary and project.holds(home):
        yield Listing(home, space.prefix.rstrip("/"), space)
    part = ""
    # The indent, slug and file of each item that the next one may be under.
    above: list[tuple[int, str, Path]] = []
    for indent, title, target in summary_items(re.sub(r"(?m)^(?:\*{3}|-{3}) *$", "## -", summary)):
        if indent is None:
            stated = re.search(r'\bid="([^"]+)"', title)
            part, above = stated[1] if stated else _slug(title), []
        elif target:
            path = located(target + "README.md" * target.endswith("/"))
            slug = path.parent.name if path.stem.lower() == "readme" and path != home else path.stem
            above = [each for each in above if each[0] < indent]
            route = as_folder(
                space.prefix, part, *(each[1] for each in above), slug.lower().replace(" ", "-")
            )
            yield Listing(path, route.rstrip("/"), space, title, parents=tuple(each[2] for each in above))
            above.append((indent, slug.lower().replace(" ", "-"), path))


def _slug(text: str) -> str:
    words = re.sub(r"['’]", "", text.lower().replace("&", " and "))
    return "-".join(re.findall(r"[\w.]+", to_ascii(words)))
