"""Warns of documentation that a build leaves out or cannot link, so that none is lost without a word."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from indexer.discovery.detection import is_in_build_folder, is_sample
from indexer.discovery.walk import FileListing
from indexer.readers.formats import FileRole, role_of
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
    source: Source, listing: FileListing, taken: Sequence[SourceFile], site_folders: Sequence[Path]
) -> Iterator[str]:
    """`site_folders` hold the pages of the sites that were found."""
    if not source.path.is_dir() or listing.fetched:
        return
    pages = {file.relative for file in taken if file.place}
    own = [each for each in listing.files if _is_own(each.parent)]
    yield from _of_formats(source, [each for each in own if each not in pages], listing, site_folders)
    texts = [each for each in own if role_of(each) is FileRole.PAGE or each.suffix.lower() in _MARKUPS]
    linked = pages if site_folders or source.page_link or source.site else set()
    unlinked = [
        each for each in texts if each not in linked and not _ABOUT_THE_REPOSITORY.fullmatch(each.stem)
    ]
    of_generators = list(_of_generators(source, listing, unlinked, pages, site_folders))
    yield from of_generators
    if site_folders and not of_generators:
        yield from _of_strays(source, unlinked, len(pages), site_folders)


def _is_own(folder: PurePosixPath) -> bool:
    """Antora keeps samples among its pages, in folders such as `examples`."""
    return "pages" in folder.parts or not (is_sample(folder) or is_in_build_folder(folder))


def _is_within(path: PurePosixPath, folders: Sequence[Path]) -> bool:
    return any(path.is_relative_to(each.as_posix()) for each in folders)


def _of_formats(
    source: Source, files: list[PurePosixPath], listing: FileListing, site_folders: Sequence[Path]
) -> Iterator[str]:
    by_format = defaultdict(list)
    for path in files:
        suffix = path.suffix.lower()
        is_among_docs = not listing.is_repository or any(map(_DOCS_FOLDER.fullmatch, path.parts[:-1]))
        if suffix in _MARKUPS and not (site_folders and _ABOUT_THE_REPOSITORY.fullmatch(path.stem)):
            by_format[_MARKUPS[suffix]].append(path)
        elif suffix in _DOCUMENTS and is_among_docs and not any(map(_ASSETS_FOLDER.fullmatch, path.parts)):
            by_format[_DOCUMENTS[suffix]].append(path)
    for name, paths in by_format.items():
        yield (
            f"{source.path / paths[0]}:1: {_counted(paths, f'{name} file')} not indexed, "
            f"since that format is not read. {_WAY_OUT} To do without, add them to the source's `exclude`."
        )


def _of_generators(
    source: Source,
    listing: FileListing,
    unlinked: list[PurePosixPath],
    indexed: set[PurePosixPath],
    site_folders: Sequence[Path],
) -> Iterator[str]:
    for folder, names in listing.folders.items():
        config = next(filter(_ANY_UNFOLLOWED.fullmatch, sorted(names)), "")
        if not config or not _is_own(folder) or Path(folder) in site_folders:
            continue
        generator = next(name for pattern, name in _UNFOLLOWED.items() if pattern.fullmatch(config))
        pages = [each for each in unlinked if each.is_relative_to(folder)]
        start = f"{source.path / folder / config}:1: {generator} is not followed, so"
        if lost := [each for each in pages if each not in indexed]:
            yield f"{start} {_counted(lost, 'page')} not indexed. {_WAY_OUT}"
        elif pages:
            yield (
                f"{start} {_counted(pages, 'page')} linked by file path. Name the folder of pages as the "
                'source, with --base-url and --page-link "{path}.html"; or index the built or fetched site.'
            )


def _of_strays(
    source: Source, unlinked: list[PurePosixPath], published: int, site_folders: Sequence[Path]
) -> Iterator[str]:
    """A script may copy a folder of documentation into the site as it is built."""
    by_folder = defaultdict(list)
    for path in unlinked:
        if _DOCS_FOLDER.fullmatch(path.parts[0]) and role_of(path) and not _is_within(path, site_folders):
            by_folder[path.parts[0]].append(path)
    for folder, paths in by_folder.items():
        if len(paths) > published:
            yield (
                f"{source.path / folder}:1: {_counted(paths, 'page')} outside every site, and not indexed. "
                "If they are published, name this folder as a source too; if not, add it to `exclude`."
            )


def _counted(paths: Sequence[PurePosixPath], noun: str) -> str:
    return f"1 {noun} is" if len(paths) == 1 else f"{len(paths):,} {noun}s are"
