"""Hugo: its languages, mounts, permalinks and cascades."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any, Self

from indexer.data.values import as_list, as_map, as_text, is_true
from indexer.document.tree import Heading
from indexer.sites.anchors import Anchors, github_slug, letters, to_ascii, without_dashes
from indexer.sites.project import Project, Setting, merged
from indexer.sites.site import (
    FrontMatter,
    Site,
    as_folder,
    folder_language,
    route_parts,
    site_address,
    split_locale,
)
from indexer.sources.front_matter import split_front_matter
from indexer.sources.patterns import matches_expression, matches_glob
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile
from search.files import read_text

_FORMATS = (".toml", ".yaml", ".yml", ".json")
_ROOT_CONFIGS = tuple(stem + suffix for stem in ("hugo", "config") for suffix in _FORMATS)
_INDEXES = ("index", "_index")
_OPTIONS = (
    *("uglyurls", "disablepathtolower", "removepathaccents", "cascade"),
    *("builddrafts", "buildfuture", "buildexpired"),
)
_DATE_PARTS = {
    "year": "%Y",
    "month": "%m",
    "day": "%d",
    "monthname": "%B",
    "2006": "%Y",
    "06": "%y",
    "01": "%m",
    "02": "%d",
}


@dataclass(frozen=True)
class HugoAnchors(Anchors):
    id_syntax: str = r"\{ *(?:[^{}:/]* )?#([^\s}]+)[^{}]*\}$"
    suffix_syntax: str = r"\s*\{ *(?:[#.]|[\w-]+=)[^{}]*\}$"
    id_type: str = "github"
    has_typographer: bool = True

    def generated_id(self, heading: Heading) -> str:
        text = self.words(heading, heading.rendered).strip()
        if self.id_type == "blackfriday":
            return "-".join(re.findall(r"[^\W_]+", text.lower())) or "heading"
        slug = github_slug(without_dashes(heading, text) if self.has_typographer else text)
        return (to_ascii(slug) if self.id_type == "github-ascii" else slug) or "heading"


@dataclass(frozen=True, kw_only=True)
class Hugo(Site):
    generator = "hugo"
    config_files = (*_ROOT_CONFIGS, *(f"config/_default/{name}" for name in _ROOT_CONFIGS))
    own_suffixes = (".html", ".htm")
    runs_templates = True
    has_html_sources = True
    flavour = "hugo"

    # The settings that routes and publication depend on, under lower-case keys.
    options: dict[str, Any]
    # By language, the default first.
    permalinks: dict[str, Any]
    # Regular expressions.
    ignored: tuple[str, ...]
    # Each language's start of a route. None for one that is disabled.
    language_routes: dict[str, str | None]
    # Pages appear and expire with time, so no earlier day's reading of them is reused.
    today: str

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """Many programs have a `config.toml`. Zola's, which is most alike, writes `base_url`."""
        config = _config(replace(project, warnings=[]))
        is_named = project.config is not None and project.config.stem == "hugo"
        return is_named or any(key in config for key in ("baseurl", "languagecode", "contentdir"))

    @classmethod
    def load(cls, project: Project) -> Self:
        values = _config(project)
        config = project.settings(values)
        default = config["defaultcontentlanguage"].text("en").lower()
        language_routes = _language_routes(project, config, default)
        goldmark = config["markup"]["goldmark"]
        typographer = goldmark["extensions"]["typographer"]
        parser = goldmark["parser"]
        return cls(
            folder=project.folder,
            mounts=tuple(
                replace(each, prefix=language_routes.get(each.language or default) or "")
                for each in _mounts(project, config, list(language_routes))
            ),
            address=site_address(
                config["baseurl"].address() or config["languages"][default]["baseurl"].address()
            ),
            anchors=HugoAnchors(
                drops_emoji=config["enableemoji"].flag(),
                id_type=parser["autoidtype"].text(parser["autoheadingidtype"].text("github")),
                has_typographer=typographer.flag(default=True) and not typographer["disable"].flag(),
            ),
            static_folders=(project.path("static"),),
            states_languages=project.config is not None,
            variables=as_map(values.get("params")),
            options={key: values[key] for key in _OPTIONS if key in values},
            permalinks={
                name: merged(values.get("permalinks"), config["languages"][name]["permalinks"].value)
                for name in language_routes
            },
            ignored=config["ignorefiles"].texts(),
            language_routes=language_routes,
            today=datetime.now(UTC).date().isoformat(),
        )

    def localised(self, place: Place) -> Place:
        language, neutral = split_locale(place.path, self.language_routes if self.states_languages else None)
        mount = place.mount
        if language:
            prefix = self.language_routes.get(language, f"{language}/") or ""
            mount = replace(mount, language=language, prefix=prefix)
        elif not mount.language and len(self.language_routes) > 1:
            mount = replace(mount, language=next(iter(self.language_routes)))
        # A module mount's collection is the folder that it is mounted at.
        return Place(replace(mount, collection=""), mount.collection / neutral)

    def exclusion(self, place: Place) -> str:
        if self.language_routes.get(place.mount.language, "") is None:
            return "in a disabled language"
        path = (place.mount.folder / place.path).as_posix()
        is_ignored = any(matches_expression(path, each) for each in self.ignored)
        return "excluded by the site" if is_ignored else super().exclusion(place)

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        assert file.place
        published = _date(front, "publishdate", "pubdate", "published", "date")
        expired = _date(front, "expirydate", "unpublishdate")
        render = as_map(front.get("build", front.get("_build"))).get("render")
        reasons = {
            "a draft": is_true(front.get("draft")) and not self.options.get("builddrafts"),
            "not published yet": published > self.today and not self.options.get("buildfuture"),
            "expired": expired and expired <= self.today and not self.options.get("buildexpired"),
            "a headless page": is_true(front.get("headless")),
            "never rendered": render in ("never", "link", False),
            "a resource of a Hugo leaf bundle, not a page": self._is_resource(file, file.place),
        }
        return next((reason for reason, holds in reasons.items() if holds), "")

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        mount, path = place
        sections = _sections(file, path)
        if url := as_text(front.get("url")):
            route = _expanded(url, path, sections, front) if ":" in url else url
            has_suffix = PurePosixPath(route).suffix and not route.endswith("/")
            return mount.prefix * (url[0] != "/") + (route.lstrip("/") if has_suffix else as_folder(route))
        parts = route_parts(path, _INDEXES)
        is_section = path.stem == "_index" or not parts
        if pattern := self._permalink(place, "section" if is_section else "page"):
            parts = [_expanded(pattern, path, sections, front)]
        elif not is_section and (slug := as_text(front.get("slug"))):
            parts[-1] = slug
        route = _sanitised(as_folder(*parts))
        route = route if self.options.get("disablepathtolower") else route.lower()
        route = to_ascii(route) if self.options.get("removepathaccents") else route
        ugly = self.options.get("uglyurls")
        if route and (as_map(ugly).get(path.parts[0]) or ugly is True):
            route = f"{route}index.html" if is_section else f"{route[:-1]}.html"
        return mount.prefix + (route[:-1] if route.endswith(".html/") else route)

    def _permalink(self, place: Place, kind: str) -> str:
        mount, path = place
        permalinks = self.permalinks.get(mount.language or next(iter(self.permalinks)))
        for rule in map(as_map, as_list(permalinks)):
            if _is_target(rule.get("target"), path):
                return as_text(rule.get("pattern"))
        section = path.parts[0].lower() if len(route_parts(path, ("index",))) > 1 else "/"
        by_section = as_map(permalinks)
        for_kind = as_map(by_section.get(kind)).get(section)
        return as_text(for_kind or (kind == "page" and by_section.get(section)) or "")

    def _is_resource(self, file: TreeFile, place: Place) -> bool:
        folders = file.folders_above[1 if place.path.stem == "index" else 0 : -1]
        return any(file.has_neighbour(folder / "index.md") for folder in folders)

    def settings_of(self, file: TreeFile, front: FrontMatter) -> FrontMatter:
        assert file.place
        indexes = (folder / "_index.md" for folder in file.folders_above)
        cascades = [_cascade_of(file, each) for each in indexes if file.has_neighbour(each)]
        settings = dict(front)
        for cascade in [*cascades, self.options.get("cascade")]:
            for rule in map(as_map, as_list(cascade) or [cascade]):
                if _is_target(rule.get("target", rule.get("_target")), file.place.path):
                    settings = merged(rule, settings)
        return settings


def _config(project: Project) -> dict[str, Any]:
    """The root file, under the folders of the default and the production environment."""
    config = _lowered(project.data(project.first(*_ROOT_CONFIGS))) if project.config else {}
    for environment in ("_default", "production") if project.config else ():
        for path in sorted(project.path("config", environment).glob("*")):
            if path.suffix in _FORMATS and not path.name.startswith("menu"):
                config = merged(config, _placed(path.stem.lower(), _lowered(project.data(path))))
    return as_map(config)


def _placed(name: str, values: Any) -> Any:
    """A file such as `permalinks.toml` holds one key's values, and `permalinks.fr.toml` one language's."""
    key, _, language = name.partition(".")
    is_whole = key in ("hugo", "config") or list(as_map(values)) == [key] or (key == "languages" and language)
    placed = values if is_whole else {key: values}
    return {"languages": {language: placed}} if language else placed


def _lowered(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.lower(): _lowered(each) for key, each in value.items()}
    return [_lowered(each) for each in value] if isinstance(value, list) else value


def _language_routes(project: Project, config: Setting, default: str) -> dict[str, str | None]:
    """The default language comes first."""
    languages = dict(config["languages"].entries())
    names = list(languages) if project.config else _language_folders(project)
    disabled = [
        *config["disablelanguages"].texts(),
        *(name for name in languages if languages[name]["disabled"].flag()),
    ]
    is_bare = not config["defaultcontentlanguageinsubdir"].flag()
    return {
        name: None if name in disabled else "" if name == default and is_bare else as_folder(name)
        for name in (default, *names)
    }


def _content(project: Project, name: str = "content") -> Path:
    return project.path(name) if project.config or project.path(name).is_dir() else project.folder


def _language_folders(project: Project) -> list[str]:
    return sorted(each.name for each in _content(project).glob("*/") if folder_language(each.name))


def _mounts(project: Project, config: Setting, languages: list[str]) -> Iterator[Mount]:
    """Where several languages share a folder, the first mount of it counts."""
    mounted = [
        each for each in config["module"]["mounts"] if as_folder(each["target"].text()).startswith("content/")
    ]
    for each in mounted:
        stated = (each["lang"].text(), *each["sites"]["matrix"]["languages"].texts())
        language = next((name for name in languages if name in stated and languages[1:]), "")
        below = as_folder(each["target"].text()).removeprefix("content/")
        yield Mount(project.path(each["source"].text()), language=language, collection=below)
    content = _content(project, config["contentdir"].text("content"))
    folders = {name: config["languages"][name]["contentdir"].text() for name in languages}
    # A script may write the mounts, but then the default language has a folder as the others do.
    is_unstated = not mounted and not any(folders.values())
    if is_unstated and languages[1:] and (content / languages[0]).is_dir():
        folders = {name: str(content / name) for name in languages}
    elif not project.config:
        folders = {name: str(content / name) for name in _language_folders(project)}
    for name, folder in folders.items():
        if folder:
            yield Mount(project.path(folder), language=name if languages[1:] else "")
    has_content_mount = any(each["target"].text() == "content" for each in mounted)
    if not project.config or not (folders[languages[0]] or has_content_mount):
        yield Mount(content)


def _cascade_of(file: TreeFile, index: Path) -> Any:
    text = read_text(index)
    return _lowered(split_front_matter(text, file, index)[0].get("cascade")) if "cascade" in text else None


def _is_target(target: Any, path: PurePosixPath) -> bool:
    """Whether a cascade's or a permalink's matcher takes the page in a production build."""
    parts = route_parts(path, _INDEXES)
    facts = {
        "path": "/".join(parts).lower(),
        "kind": "home" if not parts else "section" if path.stem == "_index" else "page",
        "environment": "production",
    }
    patterns = {
        key: re.sub(r"(^|[{,])/", r"\1", as_text(each))
        for key, each in as_map(target).items()
        if key in facts
    }
    return all(matches_glob(PurePosixPath(facts[key]), (each,), whole=True) for key, each in patterns.items())


def _date(front: FrontMatter, *keys: str) -> str:
    dates = (re.match(r"\d{4}-\d\d-\d\d", str(front.get(key))) for key in keys)
    return next((each[0] for each in dates if each), "")


def _sections(file: TreeFile, path: PurePosixPath) -> list[str]:
    """The folders down to the page's section, which is the top folder or the nearest with an `_index.md`."""
    folders = list(path.parts[:-1])
    for folder in file.folders_above:
        names = ("_index.md", "_index.html", f"_index{''.join(file.relative.suffixes)}")
        if len(folders) < 2 or any(file.has_neighbour(folder / name) for name in names):
            break
        folders.pop()
    return [] if path.stem == "index" and len(path.parts) == 2 else folders


def _expanded(pattern: str, path: PurePosixPath, sections: list[str], front: FrontMatter) -> str:
    parts, slug = route_parts(path, _INDEXES), as_text(front.get("slug"))
    name, title = "".join(parts[-1:]), as_text(front.get("title")).replace("/", "-")
    values = {"section": "".join(sections[:1]), "title": title, "slug": slug or title}
    values |= dict.fromkeys(("filename", "contentbasename"), name)
    values |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or name)
    try:
        date = datetime.fromisoformat(_date(front, "date", "publishdate"))
        values |= {token: date.strftime(code) for token, code in _DATE_PARTS.items()}
    except ValueError:
        values |= {"year": "1", "month": "01", "day": "01"}

    def value(match: re.Match[str]) -> str:
        if not match[1].startswith("sections"):
            return values.get(match[1], "")
        first, colon, last = (-1 if each == "last" else each for each in (match[2] or ":").partition(":"))
        chosen = sections[int(first or 0) : int(last) if last else None]
        return "/".join(chosen if colon else chosen[:1])

    return re.sub(r":(\w+)(?:\[((?:\d{1,3}|last)?(?::(?:\d{1,3}|last)?)?)\])?", value, pattern)


def _sanitised(route: str) -> str:
    """Spaces become one hyphen, unless one is there, and most punctuation goes."""
    kept = letters(route, "./\\_#+~-@ ")
    return re.sub(r" +", "-", re.sub(r"(?<=-) +| +(?=-)", "", kept))
