"""Starlight, the documentation theme of Astro."""

import re
from dataclasses import dataclass
from typing import Self

from indexer.data.values import as_text, is_true
from indexer.document.tree import Heading
from indexer.sites.anchors import ID_IN_BRACES, Anchors, github_slug, without_dashes
from indexer.sites.project import Project, scripts
from indexer.sites.script import Script
from indexer.sites.site import FrontMatter, Site, as_folder, site_address
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

_PACKAGE = "@astrojs/starlight"


@dataclass(frozen=True)
class AstroAnchors(Anchors):
    # Only a plugin gives `{#id}` a meaning, and nobody writes it without one.
    id_syntax: str = ID_IN_BRACES
    trims_hyphen: bool = False

    def generated_id(self, heading: Heading) -> str:
        slug = self.slug(without_dashes(heading, heading.rendered))
        return slug.removesuffix("-") if self.trims_hyphen else slug


@dataclass(frozen=True, kw_only=True)
class Starlight(Site):
    generator = "starlight"
    config_files = scripts("astro.config")
    own_suffixes = (".mdoc",)

    # What follows a page's slug.
    ending: str

    @classmethod
    def recognises(cls, project: Project) -> bool:
        return bool(Script(project, project.config).arguments(_PACKAGE) or project.dependency(_PACKAGE))

    @classmethod
    def load(cls, project: Project) -> Self:
        script = Script(project, project.config)
        config = script.exported()
        options = next(iter(script.arguments(_PACKAGE)), project.settings({}))
        pages = project.path(config["srcDir"].text("src"), "content/docs")
        pages = pages if project.config or pages.is_dir() else project.folder
        locales = {
            name: each.quietly()["lang"].quietly().text(name) for name, each in options["locales"].entries()
        }
        root_language = locales.pop("root", "")
        translated = [
            Mount(pages / name, as_folder(name.lower()), language) for name, language in locales.items()
        ]
        is_file = config["build"].quietly()["format"].text() == "file"
        has_slash = config["trailingSlash"].text() != "never"
        is_before_6 = re.match(r"\D*[1-5]\.", project.dependency("astro")) is not None
        is_compatible = config["experimental"].quietly()["headingIdCompat"].quietly().flag()
        return cls(
            folder=project.folder,
            mounts=(Mount(pages, language=root_language if locales else ""), *translated),
            address=site_address(config["site"].address(), config["base"].address()),
            anchors=AstroAnchors(trims_hyphen=is_before_6 and not is_compatible),
            static_folders=(project.path(config["publicDir"].text("public")),),
            states_languages=bool(locales),
            ending=".html" if is_file else "/" * has_slash,
        )

    def read_as(self, place: Place) -> str:
        return super().read_as(place).replace(".mdoc", ".md")

    def exclusion(self, place: Place) -> str:
        if place.path.name.startswith("_"):
            return "a partial, not a page"
        return "a not-found page" if place.path.with_suffix("").parts == ("404",) else ""

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        if is_true(front.get("draft")):
            return "a draft"
        return "excluded from search" if front.get("pagefind") is False else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        from_path = place.mount.prefix + "/".join(map(github_slug, place.path.with_suffix("").parts))
        slug = as_text(front.get("slug")) or from_path
        slug = f"/{slug.strip('/')}".removesuffix("/index").lstrip("/")
        return slug and slug + self.ending
