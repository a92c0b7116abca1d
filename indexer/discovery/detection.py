"""Finds the sites that a source holds, or the one that it is a part of."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from indexer.discovery.walk import FileListing, repository_root
from indexer.readers.formats import page_suffixes
from indexer.sites.generators import GENERATORS
from indexer.sites.project import Project
from indexer.sites.site import Site, as_folder
from indexer.sources.source import Source

# Far enough for `src/content/docs/fr` under a project.
_LEVELS_ABOVE = 4
# Sites, pages and specs in such folders belong to a repository's code, and are not its documentation.
_TEST_FOLDER = re.compile(
    r"tests?|e2e|__\w+__|(?:test[-_]?)?fixtures?|test[-_]?data|vendor|third[-_]party", re.I
)
_SAMPLE_FOLDER = re.compile(
    r"(?:example|sample|demo|template|starter|playground|theme|benchmark)s?|.*[-_]template|\{\{.*", re.I
)
_BUILD_FOLDERS = frozenset({"build", "_build", "dist", "_site", "target", "htmlcov", "coverage"})
_CNAME = re.compile(r"\s*([\w.-]+)\s*")
_SITEMAP_LINE = re.compile(r"^sitemap: *https://([\w.-]+)/[^/\s]+\s*$", re.I | re.M)


def is_for_tests(path: PurePosixPath) -> bool:
    return any(map(_TEST_FOLDER.fullmatch, path.parts))


def is_sample(path: PurePosixPath) -> bool:
    return is_for_tests(path) or any(map(_SAMPLE_FOLDER.fullmatch, path.parts))


def is_in_build_folder(path: PurePosixPath) -> bool:
    return not _BUILD_FOLDERS.isdisjoint(path.parts)


def find_sites(source: Source, root: Path, listing: FileListing, warnings: list[str]) -> list[Site]:
    """Only those with a page among the source's files. `root` is the source's folder, resolved."""
    generators = [GENERATORS[source.site]] if source.site else list(GENERATORS.values())
    top = repository_root(root)
    above = [each for each in root.parents[:_LEVELS_ABOVE] if top is None or each.is_relative_to(top)]
    blank = Project(root, None, root, top or root, has_base_url=bool(source.base_url))
    paths = [root / each for each in listing.files if each not in listing.fetched]
    # A config at the root and another among the pages may describe one site.
    mounted: set[tuple[type[Site], Path]] = set()
    # The projects in the source that have no page in it.
    idle: list[Project] = []

    def sites_in(folder: Path, names: set[str] | None) -> Iterator[Site]:
        for generator in generators:
            present = (
                each for each in generator.config_files if names is None or each.partition("/")[0] in names
            )
            project = replace(blank, folder=folder, warnings=[])
            project.config = project.first(*present)
            if project.config and generator.recognises(project):
                site = _loaded(generator, project)
                own = {(generator, each.folder) for each in site.mounts}
                if own and own <= mounted:
                    continue
                if any(_serves(site, path, is_alone=not source.path.is_dir()) for path in paths):
                    mounted.update(own)
                    warnings.extend(project.warnings)
                    yield _with_host(site, project)
                elif names is not None and source.path.is_dir() and not source.include:
                    idle.append(project)

    config_names = {name.partition("/")[0] for each in generators for name in each.config_files}
    inside = [
        site
        for folder, names in listing.folders.items()
        if names & config_names and not is_sample(folder)
        for site in sites_in(root / folder, names)
    ]
    sites = inside or next(filter(None, (list(sites_in(folder, None)) for folder in above)), [])
    for project in idle:
        if not sites:
            project.warn("the source has none of this site's pages. Make them first, or correct the config.")
        warnings += project.warnings
    return sites


def site_without_config(generator: type[Site], root: Path) -> Site:
    return _loaded(generator, Project(root, None, root, root))


def _loaded(generator: type[Site], project: Project) -> Site:
    suffixes = (*generator.own_suffixes, *page_suffixes(on_every_site=True))
    return replace(generator.load(project), page_suffixes=suffixes)


def _serves(site: Site, path: Path, *, is_alone: bool) -> bool:
    place = site.place(path)
    if place and site.is_page(place):
        return is_alone or not site.exclusion(place)
    return site.generates_pages_from(path) or (is_alone and bool(site.static_route(path)))


def _with_host(site: Site, project: Project) -> Site:
    """Where the config names no host: GitHub Pages reads CNAME, and robots.txt names the sitemap's."""
    if "://" in site.address:
        return site

    def static_text(name: str) -> str:
        return project.text(
            project.first(*(str(each / name) for each in (*site.static_folders, site.folder)))
        )

    host = _CNAME.fullmatch(static_text("CNAME")) or _SITEMAP_LINE.search(static_text("robots.txt"))
    return replace(site, address=f"https://{host[1]}/{as_folder(site.address)}") if host else site
