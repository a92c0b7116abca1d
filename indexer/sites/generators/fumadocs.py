"""Fumadocs, where code joins each collection of pages to the `loader` that serves it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from indexer.sites.anchors import ID_IN_BRACKETS, Anchors
from indexer.sites.next_js import NEXT_CONFIGS, next_address, next_route
from indexer.sites.project import SCRIPT_SUFFIXES, Project, Setting, scripts
from indexer.sites.script import Script
from indexer.sites.site import FrontMatter, Site, as_folder, route_parts, split_locale
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

_DEEPEST_SOURCE = 3
_NOT_CODE = re.compile(r"\..*|node_modules|content|public|out|dist|examples?|tests?")


@dataclass(frozen=True, kw_only=True)
class Fumadocs(Site):
    generator = "fumadocs"
    config_files = (*scripts("source.config"), *NEXT_CONFIGS, *scripts("vite.config", "waku.config"))

    trailing_slash: bool
    # Each locale's start of a route, the default locale first.
    locale_routes: dict[str, str]
    has_locale_folders: bool

    @classmethod
    def recognises(cls, project: Project) -> bool:
        return "fumadocs" in project.text(project.config) or bool(project.dependency("fumadocs-core"))

    @classmethod
    def load(cls, project: Project) -> Self:
        config = Script(project, project.first(*NEXT_CONFIGS)).exported()
        sources = [Script(project, each) for each in _source_files(project)]
        # The options come last, whether or not the source is an argument of its own.
        loaders = [each for source in sources for each in source.arguments("loader", position=-1)]
        i18n = next((each["i18n"] for each in loaders if each["i18n"]), project.settings({}))
        mounts = tuple(_mounts(sources, loaders, project))
        locale_routes = _locale_routes(i18n)
        return cls(
            folder=project.folder,
            mounts=mounts if project.config else (Mount(project.folder),),
            address=next_address(project, config),
            anchors=Anchors(id_syntax=ID_IN_BRACKETS, suffix_syntax=r"\s*" + ID_IN_BRACKETS),
            static_folders=(project.path("public"),),
            states_languages=bool(locale_routes),
            trailing_slash=config["trailingSlash"].flag(),
            locale_routes=locale_routes,
            has_locale_folders=i18n["parser"].text() == "dir",
        )

    def localised(self, place: Place) -> Place:
        if not self.locale_routes:
            return place
        mount, below = place
        if self.has_locale_folders and below.parts[0] in self.locale_routes:
            locale, below = below.parts[0], below.relative_to(below.parts[0])
        else:
            locale, below = split_locale(below, self.locale_routes)
        locale = locale or next(iter(self.locale_routes))
        return Place(replace(mount, prefix=self.locale_routes[locale] + mount.prefix, language=locale), below)

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        return next_route(place.mount.prefix, route_parts(place.path), trailing_slash=self.trailing_slash)


def _source_files(project: Project) -> Iterator[Path]:
    """The scripts that define collections and loaders. `lib/source.ts` is only a convention."""
    for parent, folders, names in os.walk(project.folder) if project.config else ():
        folder = Path(parent)
        is_deepest = len(folder.parts) - len(project.folder.parts) == _DEEPEST_SOURCE
        folders[:] = sorted(each for each in folders if not (is_deepest or _NOT_CODE.fullmatch(each)))
        for name in sorted(names):
            path = folder / name
            is_named = "source" in path.relative_to(project.folder).as_posix().lower()
            if is_named and path.suffix in SCRIPT_SUFFIXES and "fumadocs" in project.text(path):
                yield path


def _mounts(definers: list[Script], loaders: list[Setting], project: Project) -> Iterator[Mount]:
    """A collection is served by the loader whose route names its folder, else by the next in order."""
    defined = [
        each
        for script in definers
        for name in ("defineDocs", "defineCollections")
        for each in script.arguments(name)
    ]
    by_folder = {each["dir"].text("content/docs"): each for each in defined if each["type"].text() != "meta"}
    routes = list(dict.fromkeys(as_folder(each["baseUrl"].text("docs")) for each in loaders)) or ["docs/"]
    folders = list(by_folder) or ["content/docs"]
    served = {
        folder: route for folder in folders for route in routes if Path(route).name == Path(folder).name
    }
    left = [each for each in routes if each not in served.values()]
    served |= dict(zip([each for each in folders if each not in served], left, strict=False))
    for folder, route in served.items():
        options = by_folder.get(folder, project.settings({}))
        patterns = options["files"].texts() or options["docs"].quietly()["files"].texts()
        yield Mount(
            project.path(folder),
            route,
            collection=route,
            include=tuple(each for each in patterns if not each.startswith("!")),
            exclude=tuple(re.sub("^!", "", each) for each in patterns if each.startswith("!")),
        )


def _locale_routes(i18n: Setting) -> dict[str, str]:
    default, hidden = i18n["defaultLanguage"].text(), i18n["hideLocale"].text("never")
    locales = filter(None, (default, *i18n["languages"].texts()))
    if hidden == "always":
        return dict.fromkeys(locales, "")
    return {
        each: "" if hidden == "default-locale" and each == default else as_folder(each) for each in locales
    }
