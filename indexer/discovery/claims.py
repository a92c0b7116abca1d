"""Finds the files of each source, and the site, address and version that each belongs to."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from indexer.code.package import Package
from indexer.discovery.detection import (
    find_sites,
    is_for_tests,
    is_in_build_folder,
    is_sample,
    site_without_config,
)
from indexer.discovery.packages import list_package
from indexer.discovery.relatives import assign_overlays, assign_peers
from indexer.discovery.unread import unread_warnings
from indexer.discovery.versions import assign_versions
from indexer.discovery.walk import FileListing, list_files
from indexer.readers.formats import FileRole, role_of
from indexer.sites.anchors import ATTRIBUTES, ID_IN_BRACES, Anchors
from indexer.sites.generators import DEFAULTS, GENERATORS
from indexer.sites.links import route_link
from indexer.sites.site import Site, folder_language
from indexer.sites.source_file import SourceFile
from indexer.sources.fetched import PageVersion
from indexer.sources.place import Mount, Place
from indexer.sources.source import Source
from indexer.sources.tree_file import PassedOver, TreeFile

_PARTIAL_FOLDERS = frozenset({"_includes", "_partials", "_snippets"})
_EDITION = re.compile(r"v?\d[\w.-]*|version-.*|latest|stable|current|next|old|legacy|main|dev|www", re.I)


@dataclass
class Discovery:
    files: list[SourceFile] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    packages: list[Package] = field(default_factory=list)


def discover(sources: list[Source], default_version: str, out: Path) -> Discovery:
    found = Discovery()
    for source in sources:
        if source.package:
            installed = list_package(source)
            found.packages += filter(None, [installed.package])
            found.files += installed.files
            found.passed_over |= installed.passed_over
            found.warnings += installed.warnings
            continue
        listing = list_files(source, out)
        found.passed_over |= listing.passed_over
        found.warnings += listing.warnings
        tree = _Tree(source, listing, found.warnings)
        first = len(found.files)
        for relative in listing.files:
            try:
                found.files.append(tree.file(relative))
            except PassedOver as reason:
                found.passed_over[str(tree.root / relative)] = str(reason)
        found.warnings += unread_warnings(source, listing, found.files[first:], tree.sites)
    assign_overlays(found.files, found.passed_over, found.warnings)
    assign_versions(found.files, default_version)
    assign_peers(found.files)
    return found


class _Tree:
    """One source's files, shared out among its sites."""

    def __init__(self, source: Source, listing: FileListing, warnings: list[str]) -> None:
        self._source, self._listing = source, listing
        self._is_one_file = not source.path.is_dir()
        self.root = source.path.parent if self._is_one_file else source.path
        self._top = self.root.resolve()
        self.sites = find_sites(source, self._top, listing, warnings)
        self._defaults: dict[type[Site], Site] = {}
        self._copies: dict[str, Site] = {}
        self._pages = {each: self._claim(self._top / each) for each in listing.files}
        self._homes: dict[int, tuple[Source, Site]] = {}
        sizes = Counter(id(claim[0]) for claim in self._pages.values() if claim)
        self._main = max(self.sites, key=lambda site: sizes[id(site)], default=None)

    def file(self, relative: PurePosixPath) -> SourceFile:
        """Raises `PassedOver` for a file that its path shows to be no published documentation."""
        if fetched := self._listing.fetched.get(relative):
            place = _place_in_copy(self._top, relative, fetched.version)
            return self._made(self._copy_of(fetched.generator), relative, place, fetched.address)
        if role_of(relative) is FileRole.CODE:
            return self._code(relative)
        site, place = self._pages[relative] or (None, None)
        if site is None or place is None or not site.is_page(place):
            if self.sites:
                return self._beside_pages(relative, site, place)
            site = self._plain(relative)
            place = site.place(self._top / relative)
            self._check_is_documentation(relative, is_page=bool(place and site.is_page(place)))
            if place is None or not site.is_page(place):
                return self._made(site, relative)
        if _PARTIAL_FOLDERS.intersection(relative.parts):
            raise PassedOver("a partial, not a page")
        if not self._is_one_file and (reason := site.exclusion(place)):
            raise PassedOver(reason)
        return self._made(site, relative, place)

    def _code(self, relative: PurePosixPath) -> SourceFile:
        """Among documentation, code is mostly samples and configs."""
        if self._is_one_file or (str(relative) == "__init__.py" and not self.sites):
            return self._made(self._default(DEFAULTS[0]), relative)
        raise PassedOver("code (read where a source names it, its package, or a page that documents it)")

    def _claim(self, path: Path) -> tuple[Site, Place] | None:
        """The site whose folder of pages lies nearest around the file."""
        claims = [(site, place) for site in self.sites if (place := site.place(path))]
        return max(
            claims, key=lambda each: (each[0].is_page(each[1]), len(each[1].mount.folder.parts)), default=None
        )

    def _beside_pages(self, relative: PurePosixPath, around: Site | None, place: Place | None) -> SourceFile:
        """Specs and catalogues count wherever they lie, and other files if served among the pages."""
        path, is_data = self._top / relative, role_of(relative) is FileRole.API
        server = next((each for each in self.sites if each.static_route(path)), None)
        if not self._is_one_file:
            if server and server is around and place and (reason := server.exclusion(place)):
                raise PassedOver(reason)
            if not is_data and (server is None or server is not around):
                raise PassedOver("outside the site's pages")
            if not server and (is_sample(relative.parent) or is_in_build_folder(relative)):
                raise PassedOver("test data, a sample or build output")
        if server is None:
            return self._made(self._default(DEFAULTS[0]), relative)
        file = self._made(
            server, relative, None if is_data and not (place and place.mount.version) else place
        )
        if file.source.base_url:
            file.address = route_link(
                file, server.static_route(path).removesuffix("index.html").replace("%", "%25")
            )
        return file

    def _check_is_documentation(self, relative: PurePosixPath, *, is_page: bool) -> None:
        """Most files of a repository with no site belong to its code."""
        if not self._listing.is_repository or self._is_one_file:
            return
        is_in_docs = relative.parts[0].lower() in ("doc", "docs", "documentation")
        folders = PurePosixPath(*relative.parts[:-1])
        is_data = role_of(relative) is FileRole.API
        is_built = is_in_build_folder(folders)
        is_code = is_built or (is_sample(folders) if is_data else is_for_tests(folders))
        if is_code and not (is_in_docs and is_page):
            raise PassedOver("test data, a sample or build output")
        # A notebook among the code is an experiment more often than a guide.
        is_page = is_page and relative.suffix.lower() != ".ipynb"
        if not (is_page or is_data or is_in_docs or relative.name.startswith("llms")):
            raise PassedOver("not among the repository's documentation")

    def _plain(self, relative: PurePosixPath) -> Site:
        """For a file that no config claims: the site that was named, else the default for its format."""
        if self._source.site:
            named = self._default(GENERATORS[self._source.site])
            if named.is_page(Place(named.mounts[0], relative)) or isinstance(named, DEFAULTS[0]):
                return named
        suffix = relative.suffix.lower()
        return self._default(next((each for each in DEFAULTS if suffix in each.own_suffixes), DEFAULTS[0]))

    def _copy_of(self, generator: str) -> Site:
        """A site's Markdown twins are plain Markdown, but the ids of their headings are the generator's."""
        name = self._source.site or generator
        if name not in self._copies:
            anchors = self._default(GENERATORS.get(name, DEFAULTS[0])).anchors
            self._copies[name] = replace(self._default(DEFAULTS[0]), anchors=anchors)
        return self._copies[name]

    def _default(self, generator: type[Site]) -> Site:
        if generator not in self._defaults:
            site = site_without_config(generator, self._top)
            if self._source.page_link and generator is DEFAULTS[0]:
                # Unlike GitHub, most generators let a heading state its id.
                site = replace(site, anchors=Anchors(ID_IN_BRACES, ATTRIBUTES))
            self._defaults[generator] = site
        return self._defaults[generator]

    def _made(
        self, site: Site, relative: PurePosixPath, place: Place | None = None, address: str = ""
    ) -> SourceFile:
        if id(site) not in self._homes:
            self._homes[id(site)] = self._home(site)
        source, site = self._homes[id(site)]
        product = source.name or _product_at(source.base_url or address, has_path=not address)
        return SourceFile(
            source=source,
            site=site,
            root=self.root,
            relative=relative,
            place=place,
            audience=source.audience,
            address=address,
            product=product,
            required=self._is_one_file,
        )

    def _home(self, site: Site) -> tuple[Source, Site]:
        """The source as it applies to one site, and that site as the build sees it."""
        source = replace(self._source, base_url=self._base_url(site))
        if site.folder.is_relative_to(self._top):
            return source, replace(site, label="/".join(site.folder.relative_to(self._top).parts))
        if self._source.base_url:
            # The base URL is where the source is published, which may be below the site's root.
            probe = PurePosixPath(f"probe{site.page_suffixes[0]}")
            if place := site.place(self._top / probe):
                route = site.route(TreeFile(root=self.root, relative=probe, place=place), place, {})
                return source, replace(site, route_of_source=route.rpartition(probe.stem)[0])
        return source, site

    def _base_url(self, site: Site) -> str:
        given = self._source.base_url
        if all(site is not each for each in self.sites):
            # A template for a spec's links leads into the site.
            return given or (self._base_url(self._main) if self._main and self._source.link else "")
        if "://" in site.address:
            is_meant = site is self._main and all("://" in each.address for each in self.sites)
            return given if given and is_meant else site.address
        is_only_host = re.fullmatch(r"\w+://[^/]+/", given) and site.folder.is_relative_to(self._top)
        return given + site.address.lstrip("/") if is_only_host else given


def _place_in_copy(folder: Path, relative: PurePosixPath, version: PageVersion | None) -> Place | None:
    if version is None:
        return None
    name, collection = version.name, version.collection
    return Place(
        Mount(folder, version=name, is_default_version=version.is_default, collection=collection), relative
    )


@lru_cache(maxsize=1)
def _product_at(url: str, *, has_path: bool) -> str:
    """What tells unnamed products apart: their address, without its languages and versions."""
    host, *folders = url.rpartition("://")[2].split("/")
    *subdomains, name, ending = f".{host}".split(".")
    names = [*subdomains, f"{name}.{ending}" * bool(host), *folders * has_path]
    return "/".join(
        each for each in names if each and not _EDITION.fullmatch(each) and not folder_language(each)
    )
