"""Quarto's websites and books, nbdev's among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any, Self

from indexer.data.loading import load_data
from indexer.data.values import as_map, as_text, is_true
from indexer.document.tree import Heading
from indexer.sites.anchors import ID_IN_BRACES, Anchors, letters, without_dashes
from indexer.sites.navigation import HTML_COMMENT
from indexer.sites.project import Project, Setting, merged
from indexer.sites.site import FrontMatter, Label, Site, site_address
from indexer.sources.patterns import matches_glob
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile
from search.errors import InputError

_NEVER_RENDERED = re.compile(r"README\.[Rq]?md|(?:CLAUDE|AGENTS)\.md|.*\.(?:html|llms)\.md")
_WEB_FORMAT = re.compile("html|revealjs|dashboard")
_LABELLED_HEADING = re.compile(r"#{1,6} +(.+?) *\{[^{}]*#(sec-[\w-]+)[^{}]*\}")
_MAY_HIDE = re.compile(r"\b(?:content-visible|hidden)\b")


@dataclass(frozen=True)
class PandocAnchors(Anchors):
    id_syntax: str = ID_IN_BRACES
    suffix_syntax: str = r"\s*\{ *(?:[-#.]|[\w-]+=)[^{}]*\}$"

    def generated_id(self, heading: Heading) -> str:
        text = without_dashes(heading, self.words(heading, heading.rendered)).replace("...", "")
        slug = "-".join(letters(text.lower(), "_-. ").split())
        return re.sub(r"^[\W\d_]+", "", slug) or "section"


@dataclass(frozen=True, kw_only=True)
class Quarto(Site):
    generator = "quarto"
    config_files = ("_quarto.yml", "_quarto.yaml")
    own_suffixes = (".qmd", ".ipynb", ".rmd")
    flavour = "quarto"

    # What the config hands down to each page's front matter.
    defaults: dict[str, Any]
    # None where drafts are published too.
    drafts: tuple[str, ...] | None
    is_nbdev: bool

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """A project of the default type is a set of separate documents. An invalid one may be a site."""
        quiet = replace(project, warnings=[])
        config = project.settings(_config(quiet))
        is_typed = config["project"]["type"].text("default") != "default"
        is_site = config["website"] or config["book"] or config["project"]["output-dir"]
        return is_typed or bool(is_site or quiet.warnings)

    @classmethod
    def load(cls, project: Project) -> Self:
        values = _config(project)
        config = project.settings(values)
        site = config["book"] if config["book"] else config["website"]
        patterns = tuple(_chapters(config["book"])) or config["project"]["render"].texts()
        if config["quartodoc"]:
            project.warn_of_unfollowed("the API reference that quartodoc makes from the code")
        if "/" in (kind := config["project"]["type"].text()):
            project.warn_of_unfollowed(f"what the extension {kind} writes")
        output = config["project"]["output-dir"].text("_site")
        pages = Mount(
            project.folder,
            include=tuple(_glob(each) for each in patterns if each[0] != "!"),
            exclude=(output, "renv", *(_glob(each[1:]) for each in patterns if each[0] == "!")),
        )
        quarto = cls(
            folder=project.folder,
            mounts=(pages,),
            address=site_address(site["site-url"].address() or _published_at(project)),
            anchors=PandocAnchors(),
            variables=as_map(project.data(project.path("_variables.yml"))),
            defaults={
                key: each for key, each in values.items() if key not in ("project", "title", "description")
            },
            drafts=None if site["draft-mode"].text() == "visible" else site["drafts"].texts(),
            is_nbdev="nbdev.yml" in config["metadata-files"].texts(),
        )
        return replace(quarto, labels=dict(quarto._sections(project) if config["book"] else ()))

    def read_as(self, place: Place) -> str:
        return super().read_as(place).replace(".rmd", ".qmd")

    def exclusion(self, place: Place) -> str:
        mount, path = place
        if self.is_page(place) and str(path) not in mount.include:
            if any(each.startswith("_") for each in path.parts):
                return "a partial, not a page"
            if _NEVER_RENDERED.fullmatch(path.name):
                return "excluded by the site"
        return "a draft" if matches_glob(path, self.drafts or ()) else super().exclusion(place)

    def settings_of(self, file: TreeFile, front: FrontMatter) -> FrontMatter:
        settings = self.defaults
        for folder in reversed(file.folders_above):
            if file.has_neighbour(path := folder / "_metadata.yml"):
                settings = merged(settings, as_map(load_data(file.include(path), path)))
        return {**merged(settings, dict(front)), "format": front.get("format")}

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        formats = " ".join(as_map(front.get("format"))) or as_text(front.get("format"))
        if is_true(front.get("draft")) and self.drafts is not None:
            return "a draft"
        if front.get("search") is False or file.relative.stem == "404":
            return "excluded from search"
        return "not rendered as a web page" if formats and not _WEB_FORMAT.search(formats) else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        stated, name = as_text(front.get("output-file")).rpartition("/")[2], place.path.stem
        if self.is_nbdev and place.path.suffix == ".ipynb":
            name = re.sub(r"^\d+[a-z0-9]*_", "", name.lower())
        return str(place.path.with_name(f"{stated.removesuffix('.html') or name}.html"))

    def link_target(self, file: TreeFile, link: str) -> str:
        """A link to a source file may start at the project's folder."""
        path, mark, anchor = link.partition("#")
        is_source = path.startswith("/") and not path.startswith("//") and path.endswith(self.page_suffixes)
        return file.link_to(self.folder / path[1:]) + mark + anchor if is_source else link

    def _sections(self, project: Project) -> Iterator[tuple[str, Label]]:
        """In a book, a cross-reference may name a section of another chapter, and then shows its title."""
        for path in project.files([project.folder], (".qmd", ".md")):
            headings = list(_labelled_headings(project.text(path)))
            if headings and self._is_indexed(project, path):
                yield from ((name, Label(path, title)) for title, name in headings)

    def _is_indexed(self, project: Project, path: Path) -> bool:
        place = Place(self.mounts[0], PurePosixPath(path.relative_to(project.folder).as_posix()))
        file = TreeFile(root=project.folder, relative=place.path, place=place)
        try:
            front = self.settings_of(file, project.front_matter(path))
        except InputError:
            return False  # It is reported when the page is read.
        return not (self.exclusion(place) or self.withholding(file, front))


def _config(project: Project) -> dict[str, Any]:
    """With the files that it names, and those of the profile that is on by default."""
    values = as_map(project.data(project.config))
    config = project.settings(values)
    groups = list(config["profile"]["group"])
    first_of_groups = [each.texts()[0] for each in groups if each.texts()]
    is_one_group = all(each.text() for each in groups)
    profiles = config["profile"]["default"].texts(*first_of_groups[: 1 if is_one_group else None])
    for name in (*config["metadata-files"].texts(), *(f"_quarto-{each}.yml" for each in profiles)):
        values = merged(values, as_map(project.data(project.path(name))))
    return {**values, "profiles": profiles}


def _published_at(project: Project) -> str:
    """`quarto publish` records where it has put the site."""
    records = project.settings(project.data(project.path("_publish.yml")))
    places = (place for record in records for _, listed in record.entries() for place in listed)
    return next((each["url"].text() for each in places), "")


def _chapters(part: Setting) -> Iterator[str]:
    for each in [*part["chapters"], *part["appendices"]]:
        name = each.text() or each["part"].text() or each["file"].text() or each["href"].text()
        yield from filter(None, [name])
        yield from _chapters(each)


def _glob(pattern: str) -> str:
    """One with a wildcard, or a folder, matches at any depth unless it starts at the top."""
    floats = ("*" in pattern or pattern.endswith("/")) and not pattern.startswith(("/", "./", "**"))
    return f"**/{pattern}" if floats else pattern.removeprefix("./").lstrip("/")


def _labelled_headings(text: str) -> Iterator[tuple[str, str]]:
    """The title and label of each that every reader sees: not in a comment, nor in a conditional div."""
    open_divs_hide: list[bool] = []
    for line in HTML_COMMENT.sub("", text).splitlines():
        if line.lstrip().startswith(":::"):
            if opening := line.strip(": \t"):
                open_divs_hide.append(bool(_MAY_HIDE.search(opening)))
            elif open_divs_hide:
                open_divs_hide.pop()
        elif (heading := _LABELLED_HEADING.match(line)) and not any(open_divs_hide):
            yield heading[1], heading[2]
