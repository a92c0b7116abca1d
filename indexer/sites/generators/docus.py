"""Docus, and any other site whose pages are a folder of Nuxt Content."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Self

from indexer.data.values import as_text, is_true
from indexer.document.tree import Heading
from indexer.sites.anchors import ATTRIBUTES, Anchors, to_ascii
from indexer.sites.project import Project, Setting, scripts
from indexer.sites.script import Script
from indexer.sites.site import FrontMatter, Site, address_with_base, as_folder
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

_PACKAGES = ("docus", "@nuxt/content", "@nuxt-themes/docus", "shadcn-docs-nuxt")
_VERSION = re.compile(r"\d+(?:\.\d+)*(?:\.x)?")


@dataclass(frozen=True)
class NuxtAnchors(Anchors):
    suffix_syntax: str = ATTRIBUTES

    def ids(self, headings: Sequence[Heading]) -> list[str]:
        """Ids are tidied after they are numbered."""
        tidy = (re.sub("-+", "-", each).strip("-") for each in super().ids(headings))
        return [f"_{each}" if each[:1].isdigit() else each for each in tidy]


@dataclass(frozen=True, kw_only=True)
class Docus(Site):
    generator = "docus"
    config_files = (*scripts("nuxt.config"), "package.json")
    flavour = "mdc"

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """Docus itself needs no config, and a workspace may keep its packages at the root."""
        text = project.text(project.first(*scripts("nuxt.config")))
        is_named = any(re.search(f"""["']{each}["']""", text) for each in _PACKAGES)
        return is_named or (project.path("content").is_dir() and any(map(project.dependency, _PACKAGES)))

    @classmethod
    def load(cls, project: Project) -> Self:
        config = Script(project, project.first(*scripts("nuxt.config"))).exported()
        is_docus = "docus" in config["extends"].quietly().texts() or bool(project.dependency("docus"))
        stated = list(_collections(project))
        usual = list(_usual_mounts(project, config, is_docus=is_docus)) if is_docus or not stated else []
        site, llms = config["site"].quietly()["url"], config["llms"].quietly()["domain"].quietly()
        return cls(
            folder=project.folder,
            mounts=(*stated, *usual),
            address=address_with_base(
                site.address() or llms.address(), config["app"].quietly()["baseURL"].address()
            ),
            anchors=NuxtAnchors(),
            static_folders=(project.path("public"),),
            states_languages=any(each.language for each in usual),
        )

    def exclusion(self, place: Place) -> str:
        if place.path.stem.endswith(".draft"):
            return "a draft"
        is_partial = any(each.startswith(("_", "-")) for each in place.path.parts)
        return "a partial, not a page" if is_partial else super().exclusion(place)

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        return "a draft" if is_true(front.get("draft")) else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        stated = as_text(front.get("path"))
        return as_folder(stated or place.mount.prefix + _route(place.path.with_suffix(""))).rstrip("/")


def _route(path: PurePosixPath) -> str:
    """A number in front of a name only sorts it."""
    names = (each if _VERSION.fullmatch(each) else re.sub(r"^\d+\.", "", each) for each in path.parts)
    words = (re.sub(r"""[^\w\s$*+~.()'"!:@-]""", "", to_ascii(each)) for each in names if each != "index")
    return as_folder(*("-".join(each.replace("-", " ").lower().split()) for each in words))


def _usual_mounts(project: Project, config: Setting, *, is_docus: bool) -> Iterator[Mount]:
    content = (
        project.path("content") if project.config or project.path("content").is_dir() else project.folder
    )
    codes = (each["code"].text() or each.text() for each in config["i18n"].quietly()["locales"].quietly())
    translated = [Mount(content / each, as_folder(each.lower()), each) for each in codes if each]
    for mount in [each for each in translated if each.folder.is_dir()] or [Mount(content)]:
        # Beside a folder named docs, Docus publishes only the landing page.
        is_nested = is_docus and (mount.folder / "docs").is_dir()
        yield replace(mount, include=("docs", "index.md") if is_nested else ())


def _collections(project: Project) -> Iterator[Mount]:
    """Each source of pages in `content.config`. Its prefix replaces the fixed start of its glob."""
    script = Script(project, project.first(*scripts("content.config")))
    pages = (each["source"] for each in script.arguments("defineCollection") if each["type"].text() == "page")
    by_folder: dict[str, Mount] = {}
    for source in (each for listed in pages for each in list(listed) or [listed]):
        pattern = source["include"].text() or source.text()
        if source["repository"]:
            project.warn_of_unfollowed(f"the pages that come from another repository ({pattern})")
        elif pattern:
            start = pattern.partition("*")[0].rpartition("/")[0]
            folder = project.path(source["cwd"].text("content"), start)
            known = by_folder.get(str(folder), Mount(folder))
            by_folder[str(folder)] = replace(
                known,
                prefix=as_folder(source["prefix"].text(_route(PurePosixPath(start)))),
                include=(*known.include, pattern.removeprefix(start)),
                exclude=tuple(
                    each.removeprefix(start) for each in source["exclude"].texts() if not known.include
                ),
            )
    yield from by_folder.values()
