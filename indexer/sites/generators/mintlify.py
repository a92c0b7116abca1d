"""Mintlify, whose navigation says which pages are listed, and in which version and language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any, Self
from unicodedata import category
from urllib.parse import quote

from indexer.data.values import as_list, as_map, as_text, is_true
from indexer.document.tree import Heading
from indexer.sites.anchors import Anchors
from indexer.sites.project import Project
from indexer.sites.site import FrontMatter, Site, SpecOperation, as_folder, route_parts, site_address
from indexer.sources.audience import Viewers, stated_viewers
from indexer.sources.patterns import ignore_rules
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile
from indexer.sources.version_names import version_in

_ALWAYS_IGNORED = "README.md\nLICENSE.md\nCHANGELOG.md\nCONTRIBUTING.md\n"
_DEEPEST_WITH_ID = 4


@dataclass(frozen=True)
class MintlifyAnchors(Anchors):
    id_syntax: str = r"\{ *#([^\s}]+)[^{}]*\}$"

    def numbered(self, headings: Sequence[Heading]) -> list[str]:
        seen: Counter[str] = Counter()
        ids = []
        for heading in headings:
            text = heading.rendered
            # Braces outside code are an expression, and leave no text.
            if heading.source.endswith("}"):
                text = re.sub(r"\{[^{}]*\}$", "", text)
            base = self.stated_id(heading) or self.slug(_typeset(text, heading.source))
            seen[base] += 1
            ids.append(base if seen[base] == 1 else f"{base}-{seen[base]}")
        return ids

    def is_named(self, heading: Heading) -> bool:
        return heading.level <= _DEEPEST_WITH_ID and super().is_named(heading)

    def slug(self, text: str) -> str:
        """Punctuation that a URL escapes is dropped last, so it may leave a hyphen at an end."""
        hyphenated = re.sub(r"[-.!~*'()\s]+", "-", text.lower()).strip("-")
        kept = "".join(
            each for each in hyphenated if each not in '?,:;[]{}"\ufe0f' and category(each) != "So"
        )
        return kept or quote(text)


def _typeset(text: str, source: str) -> str:
    """Quotes and dashes outside code are made typographic before the id is."""
    code = "".join(f"{re.escape(each)}|" for each in re.findall("`([^`]+)`", source))
    marks = {"'": "’", "--": "—"}
    text = re.sub(f"{code}('|--)", lambda match: marks.get(match[1], match[0]), text)
    return text if '"' in code else re.sub(r'"([^"]*)"', r"“\1”", text)


@dataclass(frozen=True)
class _GeneratedPages:
    """Those that a group of the navigation makes from a spec."""

    folder: str
    # `METHOD /path` of each operation that the group lists. With none, it has them all.
    chosen: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Mintlify(Site):
    generator = "mintlify"
    config_files = ("docs.json", "mint.json")
    is_mdx = True
    titles_fences = True
    flavour = "mintlify"

    ignored: str
    # The pages and specs in the navigation, by path; pages have no suffix.
    listed: dict[str, Mount]
    # Whether the pages that the navigation leaves out are searched too.
    lists_all: bool
    # By the path of each spec in the navigation.
    generated: dict[str, list[_GeneratedPages]]
    # By `METHOD /path` or channel, who may read the operations that restricted pages show.
    operation_viewers: dict[str, list[Viewers]]

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """One that is not valid counts too, or its restricted pages would be read as plain Markdown."""
        quiet = replace(project, warnings=[])
        config = as_map(quiet.data(project.config))
        if not config:
            return '"navigation"' in quiet.text(project.config)
        return "navigation" in config or "mintlify" in as_text(config.get("$schema"))

    @classmethod
    def load(cls, project: Project) -> Self:
        config = project.settings(_resolved(project, project.data(project.config), project.folder, set()))
        top = Mount(project.folder)
        lists_all = config["seo"]["indexing"].text() == "all"
        groups = list(_groups(config["navigation"].value, top, with_hidden=lists_all))
        specs = [(source, mount) for group, mount in groups for source, _ in _specs(group)]
        pages = [(page, mount) for group, mount in groups for page in _pages(group)]
        named = [*pages, *specs]
        # A page that several versions share belongs to the default one, else to the first.
        listed = dict(reversed(named)) | {name: each for name, each in named if each.is_default_version}
        versions = _version_names({each.version for each in listed.values()} - {""})
        listed = {
            name: replace(each, version=versions.get(each.version, "")) for name, each in listed.items()
        }
        return cls(
            folder=project.folder,
            mounts=(top,),
            address=site_address(config["seo"]["metatags"]["canonical"].address()),
            anchors=MintlifyAnchors(),
            static_folders=(project.folder,),
            states_languages=any(each.language for each in listed.values()),
            redirects=_redirects(config["redirects"].value),
            ignored=_ALWAYS_IGNORED + project.text(project.path(".mintignore")),
            listed=listed,
            lists_all=lists_all or not pages,
            generated=_generated(project, [group for group, _ in groups]),
            operation_viewers=dict(_restricted_operations(project)),
        )

    def localised(self, place: Place) -> Place:
        mount = self._listing(place.path) or place.mount
        own_folders = (mount.language.lower(), mount.version.lower())
        folders = (part for part in place.path.parts[:-1] if part.lower() not in own_folders)
        # The route is the file's own path, whatever part of it names the language.
        return Place(
            replace(mount, prefix=as_folder(*place.path.parts[:-1])), PurePosixPath(*folders, place.path.name)
        )

    def exclusion(self, place: Place) -> str:
        path = PurePosixPath(place.mount.prefix, place.path.name)
        if path.parts[0] == "snippets":
            return "a snippet, not a page"
        if ignore_rules(self.ignored).match_file(path) or path.suffix in (".html", ".htm", ".txt"):
            return "excluded by the site"
        is_hidden = self.is_page(place) and not self.lists_all and not self._listing(path)
        return "not in the site's navigation" if is_hidden else ""

    def restrictions(self, file: TreeFile, front: FrontMatter) -> list[Viewers]:
        return stated_viewers(front.get("groups"))

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        is_hidden = is_true(front.get("hidden")) and not self.lists_all
        return "hidden from search" if is_hidden or is_true(front.get("noindex")) else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        return "/".join(route_parts(PurePosixPath(place.mount.prefix, place.path.name)))

    def generates_pages_from(self, spec: Path) -> bool:
        return self.static_route(spec) in self.generated

    def operation_restrictions(self, operation: SpecOperation) -> list[Viewers]:
        return self.operation_viewers.get(operation.route, [])

    def operation_route(self, operation: SpecOperation) -> str:
        spec, route, fields = operation
        groups = self.generated.get(self.static_route(spec), ())
        pages = next((each for each in groups if not each.chosen or route in each.chosen), None)
        if pages is None:
            return ""
        method, _, path = route.partition(" ")
        unnamed = f"{method.lower()}-{_file_name(path)}" if path.startswith("/") else _file_name(path)
        name = _file_name(as_text(fields.get("summary"))) or unnamed
        tag = _file_name(next(map(as_text, as_list(fields.get("tags"))), ""))
        stated = as_text(as_map(fields.get("x-mint")).get("href")).lstrip("/")
        return stated or "/".join(filter(None, (pages.folder, tag, name)))

    def _listing(self, path: PurePosixPath) -> Mount | None:
        names = (str(path), str(path.with_suffix("")), "/".join(route_parts(path)))
        return next(filter(None, map(self.listed.get, names)), None)


def _resolved(project: Project, node: Any, folder: Path, seen: set[Path], depth: int = 0) -> Any:
    """The config, with the files that it refers to in their places."""
    if depth > 100:
        return None
    if isinstance(node, list):
        return [_resolved(project, each, folder, seen, depth + 1) for each in node]
    if not isinstance(node, dict):
        return node
    own = {key: _resolved(project, each, folder, seen, depth + 1) for key, each in node.items()}
    path = project.path(str(folder), as_text(node.get("$ref")))
    if "$ref" not in node or path in seen:
        return own
    seen.add(path)
    target = _resolved(project, project.data(path), path.parent, seen, depth + 1)
    return target | own if isinstance(target, dict) else target


def _version_names(labels: set[str]) -> dict[str, str]:
    """What a search calls each version: the number in its label, unless two share one. A lone one is none."""
    names = {label: version_in(label) or label for label in labels} if len(labels) > 1 else {}
    return names if len(set(names.values())) == len(names) else {label: label for label in labels}


def _groups(node: Any, mount: Mount, *, with_hidden: bool) -> Iterator[tuple[dict[str, Any], Mount]]:
    """Every map in the navigation, with the version and language that it lies under."""
    if isinstance(node, dict):
        if is_true(node.get("hidden")) and not (with_hidden or is_true(node.get("searchable"))):
            return
        version, language = as_text(node.get("version")), as_text(node.get("language"))
        mount = replace(mount, version=version or mount.version, language=language or mount.language)
        yield node, mount
        for child in node.values():
            yield from _groups(child, mount, with_hidden=with_hidden)
    versions = [each for each in as_list(node) if "version" in as_map(each)]
    flagged = [each for each in versions if is_true(each.get("default"))]
    default = (flagged or versions or [{}])[0].get("version")
    for child in as_list(node):
        stated = as_map(child).get("version")
        below = replace(mount, is_default_version=stated == default) if stated else mount
        yield from _groups(child, below, with_hidden=with_hidden)


def _pages(group: dict[str, Any]) -> list[str]:
    named = [*as_list(group.get("pages")), group.get("root")]
    return [re.sub(r"\.mdx?$", "", each.strip("/")) for each in named if isinstance(each, str)]


def _specs(group: dict[str, Any]) -> Iterator[tuple[str, str]]:
    specs = group.get("openapi") or []
    for spec in as_list(specs) or filter(None, [specs]):
        stated = as_map(spec) or {"source": spec}
        folder = as_text(stated.get("directory", "api-reference"))
        yield as_text(stated.get("source")).lstrip("./"), folder.strip("/")


def _generated(project: Project, groups: list[dict[str, Any]]) -> dict[str, list[_GeneratedPages]]:
    generated: dict[str, list[_GeneratedPages]] = {}
    for group in groups:
        below = [
            page
            for each, _ in _groups(group, Mount(project.folder), with_hidden=True)
            for page in _pages(each)
        ]
        chosen = tuple(route for page in below if (route := _operation_in(page)))
        for source, folder in _specs(group):
            generated.setdefault(source, []).append(_GeneratedPages(folder, chosen))
    for source in generated:
        if "://" in source:
            project.warn(f"the spec {source} is remote, and is not read. Save it with `docbudget fetch`.")
    generated.pop("", None)
    return generated


def _restricted_operations(project: Project) -> Iterator[tuple[str, list[Viewers]]]:
    for path in project.files([project.folder], (".md", ".mdx")) if project.config else ():
        front = project.front_matter(path) if "\ngroups:" in project.text(path) else {}
        if route := _operation_in(as_text(front.get("openapi"))):
            yield route, stated_viewers(front.get("groups"))
        if channel := as_text(front.get("asyncapi")).rpartition(" ")[2]:
            yield channel, stated_viewers(front.get("groups"))


def _operation_in(written: str) -> str:
    """`METHOD /path`, which a spec's name may come before."""
    match = re.search(r"(?:^| )([A-Za-z]+) (/\S*)$", written)
    return f"{match[1].upper()} {match[2]}" if match else ""


def _file_name(text: str) -> str:
    name = re.sub(r"\{.*?\}", "-", text.replace(" ", "-")).removeprefix("-").removesuffix("-")
    return re.sub(r"[{}(),.'/]", "", name).replace("--", "-").lower()


def _redirects(listed: Any) -> dict[str, str]:
    moved = {
        as_text(each.get("source")): as_text(each.get("destination")) for each in map(as_map, as_list(listed))
    }
    moved.pop("", None)
    # Pages move more than once. Each pass doubles the length of the chains that are followed.
    for _ in range(3):
        moved = {old: moved.get(new, new) for old, new in moved.items()}
    return moved
