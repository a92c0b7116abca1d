"""Nextra: `content/` and `page.mdx` files since version 4, and `pages/` before it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from indexer.document.tree import Heading
from indexer.sites.anchors import ID_IN_BRACKETS, Anchors, github_slug
from indexer.sites.next_js import NEXT_CONFIGS, next_address, next_route
from indexer.sites.project import Project
from indexer.sites.script import Script
from indexer.sites.site import FrontMatter, Site, as_folder, route_parts, split_locale
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile


@dataclass(frozen=True)
class NextraAnchors(Anchors):
    id_syntax: str = ID_IN_BRACKETS
    suffix_syntax: str = r"\s*" + ID_IN_BRACKETS

    def stated_id(self, heading: Heading) -> str:
        return github_slug(super().stated_id(heading))

    def is_named(self, heading: Heading) -> bool:
        return heading.level > 1 and super().is_named(heading)


@dataclass(frozen=True, kw_only=True)
class Nextra(Site):
    generator = "nextra"
    config_files = NEXT_CONFIGS

    trailing_slash: bool
    # The default first.
    locales: tuple[str, ...]

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """A company's own preset may call `nextra`. Version 4 then shows in the name of its one route."""
        routes = (each for top in ("app", "src/app") for each in project.path(top).glob("*...mdxPath]*"))
        return bool(
            Script(project, project.config).arguments("nextra") or project.dependency("nextra") or any(routes)
        )

    @classmethod
    def load(cls, project: Project) -> Self:
        script = Script(project, project.config)
        config = script.exported()
        options = next(iter(script.arguments("nextra")), project.settings({}))
        listed = [config["i18n"]["defaultLocale"].text(), *config["i18n"]["locales"].texts()]
        locales = tuple(dict.fromkeys(filter(None, listed)))
        mounts = tuple(_mounts(project, as_folder(options["contentDirBasePath"].text()), locales))
        return cls(
            folder=project.folder,
            mounts=mounts if project.config else (Mount(project.folder),),
            address=next_address(project, config),
            anchors=NextraAnchors(),
            static_folders=(project.path("public"),),
            states_languages=bool(locales[1:]),
            trailing_slash=config["trailingSlash"].flag(),
            locales=locales,
        )

    def localised(self, place: Place) -> Place:
        # Version 2 names a translation `start.fr.mdx`.
        locale, neutral = split_locale(place.path, self.locales)
        if not locale:
            return place
        prefix = "" if locale == self.locales[0] else as_folder(locale)
        return Place(replace(place.mount, prefix=prefix, language=locale), neutral)

    def exclusion(self, place: Place) -> str:
        mount, path = place
        if mount.collection == "app":
            is_page = path.stem == "page" and not any(each.startswith(("_", "[")) for each in path.parts)
        else:
            is_page = not re.fullmatch(r"_app|_meta|404|500|\[.*", path.stem)
        return "" if is_page else "not a page of the site"

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        return "excluded from search" if front.get("searchable") is False else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        parts = route_parts(place.path, ("page",) if place.mount.collection == "app" else ("index",))
        return next_route(place.mount.prefix, parts, trailing_slash=self.trailing_slash)


def _mounts(project: Project, content_route: str, locales: Sequence[str]) -> Iterator[Mount]:
    for top in (project.folder, project.path("src")):
        yield Mount(top / "app", collection="app")
        for name, route in (("content", content_route), ("pages", "")):
            yield Mount(top / name, route)
            for locale in locales:
                yield Mount(top / name / locale, as_folder(locale, route), locale)
