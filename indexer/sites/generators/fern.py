"""Fern, whose navigation gives each page its address and its readers, and each API its pages."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from indexer.data.values import as_list, as_text, is_true
from indexer.sites.anchors import ID_IN_BRACKETS, Anchors
from indexer.sites.fern_specs import GROUP, METHOD, FernSpec, default_name, kebab_case, specs_in
from indexer.sites.navigation import ListedSite, Listing, by_path
from indexer.sites.project import Project, Setting
from indexer.sites.site import FrontMatter, SpecOperation, as_folder, site_address
from indexer.sources.audience import INTERNAL, Viewers, stated_viewers
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile
from indexer.sources.version_names import version_in

_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)|(\d\d?)-(\d\d?)-(\d{4})")
_ENDPOINT = re.compile(r"[A-Z]+ /\S*")
_RESTRICTING = ("viewers", "feature-flag")
# Stands in a route for an operation's name, which is known only when its spec is read.
_OWN_NAME = "{name}"


@dataclass(frozen=True)
class _Branch:
    """A place in the navigation, and what it hands down."""

    mount: Mount
    # The folder that paths are written from.
    folder: Path
    route: str = ""
    restrictions: tuple[Viewers, ...] = ()
    is_hidden: bool = False

    def below(self, item: Setting, slug: str) -> "_Branch":
        flag = item["feature-flag"]
        flags = [each["flag"].text() or each.text() for each in list(flag) or [flag] if each]
        own = (*stated_viewers(item["viewers"].value), *stated_viewers(flags))
        return replace(
            self,
            route=as_folder(self.route, "" if item["skip-slug"].flag() else item["slug"].text(slug)),
            restrictions=own if item["orphaned"].flag() else (*self.restrictions, *own),
            is_hidden=self.is_hidden or item["hidden"].flag(),
        )

    def at(self, slug: str) -> "_Branch":
        """A slug in front matter replaces all of the route below the product and the version."""
        top = self.mount.prefix
        return replace(self, route=top + as_folder(slug).removeprefix(top)) if slug else self


@dataclass(frozen=True)
class ApiReference:
    branch: _Branch
    # An operation is shown only if it has one of these in `x-fern-audiences`.
    audiences: tuple[str, ...]
    # What the layout places by hand: operations by `METHOD /path` or `group.method`, and groups by name.
    placed: dict[str, _Branch]
    spec: FernSpec


@dataclass(frozen=True, kw_only=True)
class Fern(ListedSite):
    generator = "fern"
    config_files = ("fern.config.json",)
    is_mdx = True
    titles_fences = True
    flavour = "fern"

    references: dict[Path, ApiReference] = field(default_factory=dict)

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """A project may only generate SDKs."""
        return project.first("docs.yml") is not None

    @classmethod
    def load(cls, project: Project) -> Self:
        config = project.settings(project.data(project.first("docs.yml"), restricting=_RESTRICTING))
        navigation = _Navigation(project)
        navigation.read(config, _Branch(Mount(project.folder), project.folder))
        instances = list(config["instances"])
        hosts = [*(host for each in instances for host in each["custom-domain"].texts())]
        hosts += (each["url"].text() for each in instances)
        return cls(
            folder=project.folder,
            mounts=(Mount(project.folder),),
            address=site_address(f"https://{hosts[0].rpartition('://')[2]}") if hosts else "",
            anchors=Anchors(id_syntax=ID_IN_BRACKETS, suffix_syntax=r"\s*" + ID_IN_BRACKETS),
            redirects={each["source"].text(): each["destination"].text() for each in config["redirects"]},
            listings=by_path(project, navigation.listings),
            references=navigation.references,
        )

    def exclusion(self, place: Place) -> str:
        is_unlisted = self.references and not self.listings and self.is_page(place)
        return "not in the site's navigation" if is_unlisted else super().exclusion(place)

    def restrictions(self, file: TreeFile, front: FrontMatter) -> list[Viewers]:
        return [*super().restrictions(file, front), *stated_viewers(front.get("viewers"))]

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        """Only the navigation can make a page `hidden`."""
        return "hidden from search" if is_true(front.get("noindex")) else super().withholding(file, front)

    def generates_pages_from(self, spec: Path) -> bool:
        return self._reference(spec) is not None

    def static_route(self, path: Path) -> str:
        """A spec that is not offered for download is shown under its reference's route."""
        reference = self._reference(path)
        return (reference.spec.download or f"{reference.branch.route}index.html") if reference else ""

    def spec_restrictions(self, spec: Path) -> list[Viewers]:
        reference = self._reference(spec)
        return [] if reference is None or reference.spec.download else _api_restrictions(reference.branch)

    def operation_restrictions(self, operation: SpecOperation) -> list[Viewers]:
        if (reference := self.references.get(operation.spec)) is None:
            return []
        fields = _fields(reference, operation)
        branch = _operation_branch(reference, operation)
        audiences = set(map(as_text, as_list(fields.get("x-fern-audiences"))))
        is_filtered = reference.audiences and audiences.isdisjoint(reference.audiences)
        is_internal = is_filtered or is_true(fields.get("x-fern-ignore"))
        return [*_api_restrictions(branch), *([INTERNAL] if is_internal else [])]

    def operation_route(self, operation: SpecOperation) -> str:
        reference = self.references.get(operation.spec)
        return _operation_branch(reference, operation).route.rstrip("/") if reference else ""

    def _reference(self, path: Path) -> ApiReference | None:
        around = (path, *path.parents) if path.suffix == ".proto" else (path,)
        return next(filter(None, map(self.references.get, around)), None)


class _Navigation:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.listings: list[Listing] = []
        self.references: dict[Path, ApiReference] = {}

    def read(self, config: Setting, branch: _Branch) -> None:
        self._pages(config, branch)
        for product in config["products"]:
            below = branch.below(product, kebab_case(product["display-name"].text()))
            below = replace(below, mount=replace(below.mount, prefix=below.route, collection=below.route))
            if product["versions"]:
                self._versions(product["versions"], below)
            else:
                self._file(product, below)
        self._versions(config["versions"], branch)

    def _versions(self, listed: Setting, branch: _Branch) -> None:
        versions = list(listed)
        for at, version in enumerate(versions):
            label = version["display-name"].text()
            below = branch.below(version, kebab_case(label))
            name = (version_in(label) or version["slug"].text(label)) if versions[1:] else ""
            mount = replace(below.mount, prefix=below.route, version=name, is_default_version=at == 0)
            self._file(version, replace(below, mount=mount))

    def _file(self, item: Setting, branch: _Branch) -> None:
        if item["path"]:
            path = self._path(item["path"], branch)
            config = self._project.settings(self._project.data(path, restricting=_RESTRICTING))
            self._pages(config, replace(branch, folder=path.parent))

    def _pages(self, config: Setting, branch: _Branch) -> None:
        """Those of `docs.yml`, or of the file of a product or a version."""
        if landing := config["landing-page"]:
            self._item(landing, branch, config["tabs"])
        self._items(config["navigation"], branch, config["tabs"])

    def _items(self, items: Setting, branch: _Branch, tabs: Setting) -> None:
        for item in items:
            self._item(item, branch, tabs)

    def _item(self, item: Setting, branch: _Branch, tabs: Setting) -> None:
        if item["tab"]:
            self._tab(item, tabs[item["tab"].text()], branch)
        elif item["api"]:
            self._api(item, branch.below(item, kebab_case(item["api"].text())))
        elif item["changelog"]:
            self._changelog(item, branch.below(item, kebab_case(item["title"].text("Changelog"))))
        elif item["folder"]:
            folder = self._path(item["folder"], branch)
            self._folder(folder, branch.below(item, _file_slug(folder.name)))
        elif item["library"]:
            self._project.warn_of_unfollowed(f"the reference of the library {item['library'].text()}")
        else:
            title = item["page"].text() or item["section"].text()
            below = branch.below(item, kebab_case(title))
            own = self._page(self._path(item["path"], branch), below, title) if item["path"] else below
            self._items(item["contents"], below if item["skip-slug"].flag() else own, tabs)

    def _tab(self, item: Setting, tab: Setting, branch: _Branch) -> None:
        below = branch.below(tab, kebab_case(tab["display-name"].text()))
        below = replace(below, restrictions=(*below.restrictions, *stated_viewers(item["viewers"].value)))
        if tab["changelog"]:
            self._changelog(tab, below)
        self._items(item["layout"], below, tab)
        for variant in item["variants"]:
            self._items(variant["layout"], below.below(variant, kebab_case(variant["title"].text())), tab)

    def _page(self, path: Path, branch: _Branch, title: str) -> _Branch:
        branch = branch.at(as_text(self._project.front_matter(path).get("slug")))
        route = branch.route.rstrip("/")
        self.listings.append(
            Listing(path, route, branch.mount, title, branch.restrictions, not branch.is_hidden)
        )
        return branch

    def _folder(self, folder: Path, branch: _Branch) -> None:
        if index := self._project.first(str(folder / "index.mdx"), str(folder / "index.md")):
            branch = self._page(index, branch, "")
        for path in sorted(folder.glob("[!_]*")):
            below = replace(branch, route=as_folder(branch.route, _file_slug(path.name)))
            if path.is_dir() and not path.is_symlink():
                self._folder(path, below)
            elif path.suffix in (".md", ".mdx") and path != index:
                self._page(path, below, "")

    def _changelog(self, item: Setting, branch: _Branch) -> None:
        for path in sorted(self._path(item["changelog"], branch).glob("*.md*")):
            if date := _DATE.match(path.name):
                year, month, day = map(int, date.group(1, 2, 3) if date[1] else date.group(6, 4, 5))
                below = replace(branch, route=f"{branch.route}{year}/{month}/{day}/")
                self._page(path, below, f"Changelog {year}-{month:02}-{day:02}")
            elif path.stem.lower() in ("overview", "summary", "index"):
                self._page(path, branch, "Changelog")

    def _api(self, item: Setting, branch: _Branch) -> None:
        if item["summary"]:
            branch = self._page(self._path(item["summary"], branch), branch, item["api"].text())
        placed = dict(self._layout(item["layout"], branch))
        name = item["api-name"].text()
        folders = [self._project.path("apis", name)] if name else [self._project.folder]
        folders += [] if name else sorted(self._project.path("apis").glob("*/"))[:1]
        listed = [spec for folder in folders for spec in specs_in(self._project, folder)]
        specs = [each for each in listed if os.path.exists(each.path)]  # noqa: PTH110 (it may be any text)
        if not specs or specs != listed:
            title = item["api"].text()
            self._project.warn_of_unfollowed(f'"{title}", whose spec is not here, or is a Fern Definition')
        for spec in specs:
            known = self.references.get(spec.path)
            if known is None or (_api_restrictions(known.branch) and not _api_restrictions(branch)):
                self.references[spec.path] = ApiReference(branch, item["audiences"].texts(), placed, spec)

    def _layout(self, items: Setting, branch: _Branch) -> Iterator[tuple[str, _Branch]]:
        for item in items:
            name = item.text() or item["endpoint"].text()
            if name:
                is_operation = _ENDPOINT.fullmatch(name) or "." in name
                below = branch.below(item, _OWN_NAME if is_operation else kebab_case(name))
                yield name if _ENDPOINT.fullmatch(name) else kebab_case(name), below
            elif item["page"]:
                self._item(item, branch, item)
            elif item["section"]:
                below = branch.below(item, kebab_case(item["section"].text()))
                yield from ((kebab_case(each), below) for each in item["referenced-packages"].texts())
                yield from self._layout(item["contents"], below)
            elif not item["link"]:
                for package, options in item.entries():
                    below = branch.below(options, kebab_case(package))
                    yield kebab_case(package), below
                    yield from self._layout(options["contents"] or options, below)

    def _path(self, written: Setting, branch: _Branch) -> Path:
        return self._project.path(str(branch.folder), written.text())


def _api_restrictions(branch: _Branch) -> list[Viewers]:
    return [*branch.restrictions, *([INTERNAL] if branch.is_hidden else [])]


def _fields(reference: ApiReference, operation: SpecOperation) -> Mapping[str, Any]:
    return {**operation.fields, **reference.spec.overrides.get(operation.route, {})}


def _operation_branch(reference: ApiReference, operation: SpecOperation) -> _Branch:
    fields = _fields(reference, operation)
    tag = next(map(as_text, as_list(fields.get("tags"))), "")
    name = as_text(fields.get(METHOD))
    stated = fields.get(GROUP)
    groups = [kebab_case(as_text(each)) for each in as_list(stated) or [stated if name else stated or tag]]
    name = kebab_case(name or default_name(operation, tag))
    for key in (operation.route, "-".join(filter(None, [*groups, name]))):
        if branch := reference.placed.get(key):
            return replace(branch, route=branch.route.replace(_OWN_NAME, name))
    depth = next((at for at in range(len(groups), 0, -1) if "-".join(groups[:at]) in reference.placed), 0)
    branch = reference.placed["-".join(groups[:depth])] if depth else reference.branch
    return replace(branch, route=as_folder(branch.route, *groups[depth:], name))


def _file_slug(name: str) -> str:
    return re.sub("[^a-z0-9-]", "", re.sub(r"\.mdx?$", "", name).lower().replace(" ", "-"))
