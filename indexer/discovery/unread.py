"""Warns of documentation that a build leaves out or cannot link, so that none is lost without a word."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import PurePosixPath

from indexer.discovery.detection import is_in_build_folder, is_sample
from indexer.discovery.walk import FileListing
from indexer.readers.formats import FileRole, role_of
from indexer.sites.site import Site
from indexer.sites.source_file import SourceFile
from indexer.sources.source import Source

_WAY_OUT = "Name the built site as the source, or save the live one with `docbudget fetch URL`."
_MARKUPS = {
    suffix: name
    for name, suffixes in {
        "AsciiDoc": ".adoc .asciidoc",
        "DITA": ".dita",
        "DocBook": ".docbook .dbk",
        "Org": ".org",
        "Textile": ".textile",
        "Texinfo": ".texi .texinfo",
        "POD": ".pod",
        "R Markdown": ".rmd",
        "MediaWiki": ".mediawiki",
        "Writerside": ".topic",
    }.items()
    for suffix in suffixes.split()
}
# These are as often a figure or a download, so they count only among documentation.
_DOCUMENTS = {".pdf": "PDF", ".docx": "Word", ".odt": "OpenDocument", ".epub": "EPUB", ".tex": "LaTeX"}
_DOCS_FOLDER = re.compile(r"docs?|documentation|manuals?|guides?|handbook", re.IGNORECASE)
_ASSETS_FOLDER = re.compile(
    r"_?(?:assets?|static|public|images?|imgs?|media|fig(?:ure)?s?|diagrams?|logos?|screenshots)|.*_files",
    re.I,
)
_ABOUT_THE_REPOSITORY = re.compile(
    r"readme|change(?:s|log)|contributing|code.of.conduct|licen[sc]e|security|authors|notice", re.IGNORECASE
)
_UNFOLLOWED = {
    re.compile(pattern): name
    for name, pattern in {
        "Antora": r"antora(?:-playbook)?\.yml",
        "VuePress": r"\.vuepress",
        "Eleventy": r"\.eleventy\.js|eleventy\.config\.[cm]?js",
        "Gatsby": r"gatsby-config\.m?[jt]s",
        "Rspress": r"rspress\.config\.m?[jt]s",
        "Vocs": r"vocs\.config\.m?[jt]sx?",
        "dumi": r"\.dumirc\.[jt]s",
        "Docusaurus 1": r"siteConfig\.js",
        "HonKit": r"book\.json",
        "Retype": r"retype\.ya?ml",
        "Jupyter Book": r"_toc\.yml|myst\.yml",
        "bookdown": r"_bookdown\.yml",
        "pkgdown": r"_pkgdown\.ya?ml",
        "Documenter": r"make\.jl",
        "Pelican": r"pelicanconf\.py",
        "Hexo": r"scaffolds",
        "Zola": r"zola\.toml",
        "Writerside": r"writerside\.cfg",
    }.items()
}
_ANY_UNFOLLOWED = re.compile("|".join(each.pattern for each in _UNFOLLOWED))


def unread_warnings(
    source: Source, listing: FileListing, taken: Sequence[SourceFile], sites: Sequence[Site]
) -> list[str]:
    if not source.path.is_dir() or listing.fetched:
        return []
    unread = _Unread(source, listing, {file.relative for file in taken if file.place}, sites)
    return [*unread.of_formats(), *(list(unread.of_generators()) or unread.of_strays())]


class _Unread:
    def __init__(
        self, source: Source, listing: FileListing, pages: set[PurePosixPath], sites: Sequence[Site]
    ) -> None:
        self._source, self._listing, self._pages, self._sites = source, listing, pages, sites
        self._top = source.path.resolve()
        self._files = [each for each in listing.files if _is_own(each.parent)]

    def of_formats(self) -> Iterator[str]:
        by_format = defaultdict(list)
        for path in self._files:
            if path not in self._pages and (name := self._unread_format(path)):
                by_format[name].append(path)
        for name, paths in by_format.items():
            yield (
                f"{self._source.path / paths[0]}:1: {_counted(paths, f'{name} file')} not indexed, since "
                f"that format is not read. {_WAY_OUT} To do without, add them to the source's `exclude`."
            )

    def of_generators(self) -> Iterator[str]:
        followed = {site.folder for site in self._sites}
        for folder, names in self._listing.folders.items():
            config, generator = _unfollowed_config(names)
            if not config or not _is_own(folder) or self._top / folder in followed:
                continue
            pages = [each for each in self._unclaimed if each.is_relative_to(folder)]
            start = f"{self._source.path / folder / config}:1: {generator} is not followed, so"
            if lost := [each for each in pages if each not in self._pages]:
                yield f"{start} {_counted(lost, 'page')} not indexed. {_WAY_OUT}"
            elif pages and not (self._source.page_link or self._source.site):
                yield (
                    f"{start} {_counted(pages, 'page')} linked by file path. Name the folder of pages as the "
                    'source, with --base-url and --page-link "{path}.html"; or index the built site.'
                )

    def of_strays(self) -> Iterator[str]:
        """A script may copy a folder of documentation into the site as it is built."""
        by_folder = defaultdict(list)
        for path in self._unclaimed if self._sites else ():
            if _DOCS_FOLDER.fullmatch(path.parts[0]) and role_of(path):
                by_folder[path.parts[0]].append(path)
        for folder, paths in by_folder.items():
            if len(paths) > len(self._pages):
                yield (
                    f"{self._source.path / folder}:1: {_counted(paths, 'page')} outside every site, and not "
                    "indexed. If they are published, name this folder as a source too; if not, `exclude` it."
                )

    @cached_property
    def _unclaimed(self) -> list[PurePosixPath]:
        """The pages that are in no site's folders."""
        texts = (
            each for each in self._files if role_of(each) is FileRole.PAGE or each.suffix.lower() in _MARKUPS
        )
        guides = (each for each in texts if not _ABOUT_THE_REPOSITORY.fullmatch(each.stem))
        return [each for each in guides if not any(site.place(self._top / each) for site in self._sites)]

    def _unread_format(self, path: PurePosixPath) -> str:
        suffix = path.suffix.lower()
        if any(suffix in site.own_suffixes and site.place(self._top / path) for site in self._sites):
            return ""  # The site reads the format, and leaves this file out.
        if suffix in _MARKUPS:
            is_beside_docs = self._pages and _ABOUT_THE_REPOSITORY.fullmatch(path.stem)
            return "" if is_beside_docs else _MARKUPS[suffix]
        if suffix not in _DOCUMENTS or any(map(_ASSETS_FOLDER.fullmatch, path.parts)):
            return ""
        is_among_docs = not self._listing.is_repository or any(map(_DOCS_FOLDER.fullmatch, path.parts[:-1]))
        return _DOCUMENTS[suffix] if is_among_docs else ""


def _unfollowed_config(names: set[str]) -> tuple[str, str]:
    """Its name, and its generator's."""
    if config := min(filter(_ANY_UNFOLLOWED.fullmatch, names), default=""):
        return config, next(name for pattern, name in _UNFOLLOWED.items() if pattern.fullmatch(config))
    is_zola = {"config.toml", "content"} <= names and not names.isdisjoint(("templates", "themes"))
    return ("config.toml", "Zola") if is_zola else ("", "")


def _is_own(folder: PurePosixPath) -> bool:
    """Below a folder of pages, a name such as `examples` is a chapter's."""
    above = PurePosixPath(*takewhile(lambda name: name != "pages", folder.parts))
    return not (is_sample(above) or is_in_build_folder(above))


def _counted(paths: Sequence[PurePosixPath], noun: str) -> str:
    return f"1 {noun} is" if len(paths) == 1 else f"{len(paths):,} {noun}s are"
