"""Docusaurus: each docs plugin with its versions and translations, the blog, and Markdown in `src/pages`."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Self

from indexer.data.values import as_text, is_true
from indexer.document.tree import Heading
from indexer.sites.anchors import Anchors
from indexer.sites.project import Project, Setting, scripts
from indexer.sites.script import Script
from indexer.sites.site import FrontMatter, Site, as_folder, route_parts, site_address
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile
from indexer.sources.version_names import newest_first, version_in

_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_DATED = re.compile(r"(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)")
_PLUGIN = re.compile(r"(?:^|[/-])content-(docs|blog|pages)\b")
# Each content plugin's default folder and route.
_DEFAULTS = {"docs": ("docs", "docs"), "blog": ("blog", "blog"), "pages": ("src/pages", "")}
_PARTIALS = ("**/_*", "**/*.test.*")


@dataclass(frozen=True)
class DocusaurusAnchors(Anchors):
    # `{#id}`, with or without backslashes before its braces, or `<!-- #id -->`.
    id_syntax: str = r"(?:\{(?:[^{}]*[ :])?|<!--\s*)#([^\s}\\]+?)(?:(?:\s[^{}]*|\\)?\}|(?:\s[^<>]*)?-->)$"
    suffix_syntax: str = r"\s*\\?\{#[^{}]*\}$"
    first_level_with_id: int = 2

    def takes_its_id(self, heading: Heading, *, is_stated: bool) -> bool:
        return not is_stated


@dataclass(frozen=True, kw_only=True)
class Docusaurus(Site):
    generator = "docusaurus"
    config_files = scripts("docusaurus.config")
    is_mdx = True

    # None leaves each route as its plugin makes it.
    trailing_slash: bool | None
    # The collections whose `numberPrefixParser` is off.
    keep_numbers: tuple[str, ...]

    @classmethod
    def load(cls, project: Project) -> Self:
        config = Script(project, project.config).exported()
        plugins = dict(_plugins(config))
        mounts = [
            mount for name, options in plugins.items() for mount in _mounts(project, config, name, options)
        ]
        if not project.config and not project.path("docs").is_dir():
            mounts = [Mount(project.folder, collection="docs", exclude=_PARTIALS)]
        slash = config["trailingSlash"]
        return cls(
            folder=project.folder,
            mounts=tuple(mounts),
            address=site_address(config["url"].address(), config["baseUrl"].address()),
            anchors=DocusaurusAnchors(),
            static_folders=tuple(map(project.path, config["staticDirectories"].quietly().texts("static"))),
            states_languages=any(each.language for each in mounts),
            trailing_slash=slash.flag() if isinstance(slash.quietly().value, bool) else None,
            keep_numbers=tuple(
                name for name, each in plugins.items() if not each["numberPrefixParser"].flag(True)
            ),
        )

    def exclusion(self, place: Place) -> str:
        reason = super().exclusion(place)
        is_partial = reason and any(part.startswith("_") for part in place.path.parts)
        return "a partial, not a page" if is_partial else reason

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        if is_true(front.get("draft")):
            return "a draft"
        return "unlisted" if is_true(front.get("unlisted")) else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        mount, path = place
        slug = as_text(front.get("slug"))
        if mount.collection.startswith("docs"):
            strips = (
                front.get("parse_number_prefixes") is not False and mount.collection not in self.keep_numbers
            )
            slug = _doc_slug(path, slug, as_text(front.get("id")), strips_numbers=strips)
        elif not slug:
            slug = "/".join(route_parts(path))
            if mount.collection.startswith("blog") and (dated := _DATED.fullmatch(slug)):
                slug = "/".join(dated.group(2, 3, 4)) + f"/{dated[1]}{dated[5]}"
            elif mount.collection.startswith("pages") and path.stem == "index":
                slug = as_folder(slug)
        route = mount.prefix + slug.lstrip("/")
        if self.trailing_slash is None:
            return route
        return as_folder(route) if self.trailing_slash else route.rstrip("/")


def _doc_slug(path: PurePosixPath, slug: str, doc_id: str, *, strips_numbers: bool) -> str:
    if slug.startswith("/"):
        return slug
    *folders, stem = (
        _NUMBER_PREFIX.sub("", each) if strips_numbers else each for each in path.with_suffix("").parts
    )
    if not slug and path.stem.lower() in ("index", "readme", path.parent.name.lower()):
        return as_folder(*folders)
    name = slug or doc_id or stem
    resolved = posixpath.normpath("/" + as_folder(*folders) + name)
    return as_folder(resolved) if name.endswith(("/", ".")) else resolved


def _plugins(config: Setting) -> Iterator[tuple[str, Setting]]:
    """Each content plugin's options, under a name such as `docs`, `blog` or `docs-sdk`."""
    presets = [options for _, options in _entries(config["presets"])]
    listed = [
        (match[1], options)
        for name, options in _entries(config["plugins"])
        if (match := _PLUGIN.search(name))
    ]
    classic = next((each for each in presets if any(each[kind] for kind in _DEFAULTS)), None)
    if classic is None and (presets or not listed):
        classic = config.project.settings({})
    in_preset = [] if classic is None else [(kind, classic[kind]) for kind in _DEFAULTS]
    for kind, options in [*in_preset, *listed]:
        if options.quietly().value is not False:
            plugin_id = options["id"].text("default")
            yield kind if plugin_id == "default" else f"{kind}-{plugin_id}", options


def _entries(listed: Setting) -> Iterator[tuple[str, Setting]]:
    """A preset or a plugin is a name, or a name and its options."""
    for entry in listed.quietly():
        name, *options = list(entry.quietly()) or [entry]
        if text := name.quietly().text():
            yield text, options[0] if options else listed.project.settings({})


def _mounts(project: Project, config: Setting, name: str, options: Setting) -> Iterator[Mount]:
    kind, _, plugin_id = name.partition("-")
    folder, route = _DEFAULTS[kind]
    current = Mount(
        project.path(options["path"].text(folder)),
        as_folder(options["routeBasePath"].text(route)),
        collection=name,
        include=options["include"].texts(),
        exclude=options["exclude"].texts(*_PARTIALS),
    )
    versions = dict(_versions(project, options, plugin_id, current)) if kind == "docs" else {"": current}
    i18n = config["i18n"].quietly()
    translations = project.path(i18n["path"].text("i18n"))
    default = i18n["defaultLocale"].quietly().text("en")
    # Where the list is computed, the folders of translations stand for it.
    on_disk = sorted({default, *(each.name for each in translations.glob("*/"))}) if config["i18n"] else []
    locales = i18n["locales"].quietly().texts(*on_disk)
    for version_folder, mount in versions.items():
        yield replace(mount, language=default if locales[1:] else "")
        for locale in locales:
            locale_folder = i18n["localeConfigs"].quietly()[locale].quietly()["path"].text(locale)
            translated = project.path(
                str(translations), locale_folder, f"docusaurus-plugin-content-{name}", version_folder
            )
            if locale != default and translated.is_dir():
                own = _locale_address(config, i18n["localeConfigs"].quietly()[locale].quietly())
                prefix = as_folder("" if own else locale, mount.prefix)
                yield replace(mount, folder=translated, prefix=prefix, language=locale, address=own)


def _locale_address(config: Setting, options: Setting) -> str:
    """Empty for a locale that is in the usual folder of the site."""
    url, base = options["url"].address(), options["baseUrl"].address()
    address = site_address(url or config["url"].quietly().address(), base)
    return address if (url or base) and "://" in address else ""


def _versions(
    project: Project, options: Setting, plugin_id: str, current: Mount
) -> Iterator[tuple[str, Mount]]:
    """Each published version, under the name of its folder of translations."""
    own = f"{plugin_id}_" if plugin_id else ""
    archive = project.path(f"{own}versioned_docs")
    # A project publishes only the versions that it lists. Bare folders have no list.
    on_disk = newest_first(each.name.removeprefix("version-") for each in archive.glob("version-*"))
    listed = project.settings(project.data(project.path(f"{own}versions.json")))
    released = listed.texts() if project.config else listed.texts(*on_disk)
    names = [] if options["disableVersioning"].flag() else list(released)
    names += ["current"] * options["includeCurrentVersion"].flag(default=True)
    wanted = options["onlyIncludeVersions"].texts(*names)
    names = [each for each in names if each in wanted] or names
    last = options["lastVersion"].text() or next(iter(names), "")
    for name in names:
        shown = "next" if name == "current" and name != last else name
        path = options["versions"][name]["path"].text("" if name == last else shown)
        folder = current.folder if name == "current" else archive / f"version-{name}"
        if name == last and "current" not in names and not folder.is_dir():
            # Some sites cut their newest version from the current docs as they are built.
            folder = current.folder
        if shown == "current":
            shown = version_in(options["versions"][name]["label"].quietly().text()) or shown
        prefix, version = as_folder(current.prefix, path), shown if names[1:] else ""
        mount = replace(
            current, folder=folder, prefix=prefix, version=version, is_default_version=name == last
        )
        yield name if name == "current" else f"version-{name}", mount
