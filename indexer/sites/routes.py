"""The URL that each generator gives a Markdown page, relative to the base URL."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from indexer.language import path_language
from indexer.source_file import PassedOver, SourceFile

FrontMatter = Mapping[str, Any]

_PARTIAL_FOLDERS = frozenset({"_includes", "_partials", "_snippets"})
_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")


def page_route(file: SourceFile, front: FrontMatter) -> str:
    """Raises `PassedOver` for a file that the generator does not publish."""
    site, path = file.site, file.relative
    if not file.required and _PARTIAL_FOLDERS.intersection(path.parts):
        raise PassedOver("a partial, not a page")
    if site.generator == "docusaurus":
        return _docusaurus(file, front)
    if not path.is_relative_to(site.pages_folder):
        raise PassedOver(f"outside the site's {site.pages_folder}/ folder")
    return _ROUTES[site.generator](file, path.relative_to(site.pages_folder), front)


def _github(_file: SourceFile, path: PurePosixPath, _front: FrontMatter) -> str:
    return str(path).replace("%", "%25")


def _mintlify(file: SourceFile, path: PurePosixPath, _front: FrontMatter) -> str:
    if path.parts[0] == "snippets" and not file.required:
        raise PassedOver("a snippet, not a page")
    return "/".join(path.parts[:-1] if path.stem == "index" else path.with_suffix("").parts)


def _vitepress(file: SourceFile, path: PurePosixPath, _front: FrontMatter) -> str:
    if file.site.html_suffix:
        return str(path.with_suffix(".html"))
    return _folder(*path.parts[:-1]) + ("" if path.stem == "index" else path.stem)


def _mkdocs(file: SourceFile, path: PurePosixPath, _front: FrontMatter) -> str:
    language, neutral = path_language(path)
    # One project for each language: `fr/docs/page.md`.
    project = language and re.search(rf"(?:^|/)({language}(?:[-_]\w+)?)/docs/(.+)", str(path))
    if project:
        path = _under_language(file, project[1], PurePosixPath(project[2]))
    elif language and neutral.name != path.name:
        path = _under_language(file, path.suffixes[-2][1:], neutral)
    is_index = path.stem in ("index", "README")
    if file.site.html_suffix:
        return quote(str(path.with_name("index.html") if is_index else path.with_suffix(".html")))
    return quote(_folder(*(path.parts[:-1] if is_index else path.with_suffix("").parts)))


def _hugo(file: SourceFile, path: PurePosixPath, front: FrontMatter) -> str:
    if front.get("headless") is True:
        raise PassedOver("a headless page")
    for folder in (file.root / file.site.pages_folder / parent for parent in path.parents[:-1]):
        is_own_index = folder == file.path.parent and path.name.startswith("index.")
        if not is_own_index and file.has_neighbour(folder / "index.md"):
            raise PassedOver("a resource of a Hugo leaf bundle, not a page")
    if front.get("url"):
        return str(front["url"]).lstrip("/")
    language, neutral = path_language(path)
    if language and neutral.name != path.name:
        path = _under_language(file, path.suffixes[-2][1:], neutral)
    elif language and neutral.parts == path.parts[1:]:
        path = _under_language(file, path.parts[0], neutral)
    parts = list(path.parts[:-1] if path.stem in ("index", "_index") else path.with_suffix("").parts)
    if front.get("slug") and path.stem != "_index":
        parts[-1:] = [str(front["slug"]).strip("/")]
    return _folder(*parts).lower().replace(" ", "-")


def _docusaurus(file: SourceFile, front: FrontMatter) -> str:
    prefix, path = _docusaurus_plugin(file)
    if not file.required and any(part.startswith("_") for part in path.parts):
        raise PassedOver("a partial, not a page")
    folders = [_NUMBER_PREFIX.sub("", part) for part in path.parts[:-1]]
    slug = str(front.get("slug") or "")
    if slug.startswith("/"):
        return prefix + slug[1:]
    if not slug and path.stem.lower() not in ("index", "readme", path.parent.name.lower()):
        slug = str(front.get("id") or _NUMBER_PREFIX.sub("", path.stem))
    while slug.startswith(("./", "../")):
        step, _, slug = slug.partition("/")
        folders = folders[:-1] if step == ".." else folders
    return prefix + _folder(*folders) + slug


def _docusaurus_plugin(file: SourceFile) -> tuple[str, PurePosixPath]:
    """The URL under which a file's docs folder is served, and the file's path within that folder."""
    site = file.site
    if not site.pages_folder:
        return "", file.relative
    version = "" if file.in_default_version else file.version
    match file.relative.parts:
        case ("docs", *rest) | ("versioned_docs", _, *rest) if rest:
            return _folder(site.route_prefix, version), PurePosixPath(*rest)
        case ("i18n", locale, "docusaurus-plugin-content-docs", _, *rest) if rest:
            return _folder(locale, site.route_prefix, version), PurePosixPath(*rest)
        case ("src", "pages", *rest) if rest:
            return "", PurePosixPath(*rest)
    raise PassedOver("outside the site's docs/ folder")


def _under_language(file: SourceFile, language: str, path: PurePosixPath) -> PurePosixPath:
    return path if language == file.site.default_language else language / path


def _folder(*parts: str) -> str:
    return "".join(f"{part}/" for part in parts if part)


_ROUTES: dict[str, Callable[[SourceFile, PurePosixPath, FrontMatter], str]] = {
    "github": _github,
    "hugo": _hugo,
    "mintlify": _mintlify,
    "mkdocs": _mkdocs,
    "vitepress": _vitepress,
}
