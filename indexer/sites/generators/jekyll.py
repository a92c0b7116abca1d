"""Jekyll, with the plugins that GitHub Pages turns on for every site."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from fnmatch import fnmatchcase
from itertools import compress
from operator import not_
from pathlib import Path, PurePosixPath
from typing import Any, Self
from zoneinfo import ZoneInfo

from indexer.data.values import as_list, as_map, as_text, is_true
from indexer.document.tree import Heading
from indexer.sites.anchors import ATTRIBUTES, ID_IN_BRACES, Anchors, without_dashes
from indexer.sites.project import Project, Setting, merged
from indexer.sites.site import FrontMatter, Site, address_with_base, as_folder
from indexer.sources.audience import NOBODY, Viewers
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_PARTS = {
    "year": "%Y",
    "short_year": "%y",
    "month": "%m",
    "day": "%d",
    "y_day": "%j",
    "short_month": "%b",
    "long_month": "%B",
}
_POST = re.compile(r"(\d{2,4})-(\d\d?)-(\d\d?)-(.*)")
_ALWAYS_EXCLUDED = ("gemfiles", "vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/")
# Without front matter, these stay plain files at the top of a site.
_ABOUT_THE_REPOSITORY = re.compile(
    r"readme|licen[sc]e|copying|code_of_conduct|contributing|(?:issue|pull_request)_template", re.IGNORECASE
)
_ROUTING_PLUGINS = ("polyglot", "multiple-languages", "datapage", "multi-version", "versioning")


@dataclass(frozen=True)
class KramdownAnchors(Anchors):
    """Kramdown's own rule, which reads a heading as it is written and keeps only ASCII."""

    id_syntax: str = ID_IN_BRACES
    suffix_syntax: str = ATTRIBUTES

    def generated_id(self, heading: Heading) -> str:
        kept = re.sub(r"^[^a-zA-Z]+|[^a-zA-Z0-9 -]", "", self.words(heading, heading.source).strip())
        return kept.replace(" ", "-").lower() or "section"

    def takes_its_id(self, heading: Heading, *, is_stated: bool) -> bool:
        return not is_stated


@dataclass(frozen=True)
class GfmAnchors(KramdownAnchors):
    # Kramdown's GFM parser does not look inside HTML, and leaves the headings there to kramdown's own rule.
    skips_html: bool = True

    def ids(self, headings: Sequence[Heading]) -> list[str]:
        are_skipped = [self.skips_html and each.is_in_html for each in headings]
        inner = iter(KramdownAnchors().ids(list(compress(headings, are_skipped))))
        outer = iter(super().ids(list(compress(headings, map(not_, are_skipped)))))
        return [next(inner if is_skipped else outer) for is_skipped in are_skipped]

    def generated_id(self, heading: Heading) -> str:
        return self.slug(without_dashes(heading, self.words(heading, heading.rendered).strip()))


@dataclass(frozen=True, kw_only=True)
class Jekyll(Site):
    """Its `variables` are the whole config, which pages read as `site`."""

    generator = "jekyll"
    config_files = ("_config.yml", "_config.yaml")
    own_suffixes = (".html", ".htm")
    has_html_sources = True
    flavour = "kramdown"

    # The settings of each collection, by its label.
    collections: dict[str, dict[str, Any]]
    # Whether Markdown with no front matter is a page, and whether a README stands in for an index.
    renders_bare_files: bool
    indexes_readmes: bool
    # Posts appear with time. Empty where future ones are published too.
    today: str
    zone: str

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """Hexo and Jupyter Book have a `_config.yml` too. A site that CI builds may have `.nojekyll`."""
        is_hexo = project.dependency("hexo") or project.path("scaffolds").is_dir()
        is_off = project.first(".nojekyll") and "jekyll" not in project.text(project.first("Gemfile"))
        return not (is_hexo or is_off or project.first("_toc.yml"))

    @classmethod
    def load(cls, project: Project) -> Self:
        values = as_map(project.data(project.config, restricting=("published",)))
        config = project.settings(values)
        source = project.path(config["source"].text())
        gems = project.text(project.first("Gemfile", "../Gemfile"))
        is_on_github = not gems or bool(re.search(r"""(?m)^\s*gem ["']github-pages""", gems))
        plugins = [*config["plugins"].texts(), *config["gems"].texts()]
        if routing := [each for each in plugins if any(word in each for word in _ROUTING_PLUGINS)]:
            project.warn_of_unfollowed(f"the routes that plugins make ({', '.join(routing)})")
        return cls(
            folder=project.folder,
            mounts=(Mount(source),),
            address=address_with_base(config["url"].address(), config["baseurl"].address()),
            anchors=_anchors(config),
            include_folders=(source / config["includes_dir"].text("_includes"),),
            variables=values,
            collections=_collections(config["collections"]),
            renders_bare_files=is_on_github or "jekyll-optional-front-matter" in f"{plugins}{gems}",
            indexes_readmes=is_on_github or "jekyll-readme-index" in f"{plugins}{gems}",
            zone=config["timezone"].text(),
            today="" if config["future"].flag(is_on_github) else datetime.now(UTC).date().isoformat(),
        )

    def localised(self, place: Place) -> Place:
        """A document's collection is the label of its folder."""
        parts = PurePosixPath(self._below_collections(place.path)).parts
        label = (
            "posts" if "_posts" in parts[:-1] else parts[0][1:] if parts[1:] and parts[0][0] == "_" else ""
        )
        return Place(replace(place.mount, collection=label if label in self.collections else ""), place.path)

    def exclusion(self, place: Place) -> str:
        mount, path = place
        included = self._listed("include")
        special = (each for each in path.parts if each[0] in "_#~" and each != f"_{mount.collection}")
        is_special = any(not _matches(each, included) for each in special) and str(path) not in included
        excluded = [each for each in (*self._listed("exclude"), *_ALWAYS_EXCLUDED) if each not in included]
        if "_drafts" in path.parts:
            return "a draft"
        if is_special or (_matches(str(path), excluded) and str(path) not in included):
            return "excluded by the site"
        if mount.collection and not is_true(self.collections[mount.collection].get("output")):
            return "in a collection with no output"
        return "a post with no date" if mount.collection == "posts" and not _POST.match(path.stem) else ""

    def settings_of(self, file: TreeFile, front: FrontMatter) -> FrontMatter:
        """The defaults of a longer path win, then those of a type, then the later ones."""
        assert file.place
        path, kind = self._below_collections(file.place.path), file.place.mount.collection or "pages"
        applying = []
        for rule in map(as_map, as_list(self.variables.get("defaults"))):
            scope = as_map(rule.get("scope"))
            start, stated = as_text(scope.get("path")).strip("./"), as_text(scope.get("type"))
            if stated in ("", kind, kind.removesuffix("s")) and fnmatchcase(path, f"{start}*"):
                applying.append((len(start), bool(stated), as_map(rule.get("values"))))
        settings: dict[str, Any] = {}
        for *_, values in sorted(applying, key=lambda each: each[:2]):
            settings = merged(settings, values)
        return {**settings, **front}

    def restrictions(self, file: TreeFile, front: FrontMatter) -> list[Viewers]:
        is_kept_back = str(front.get("published")).lower() in ("false", "no", "off")
        return [NOBODY] if is_kept_back and not is_true(self.variables.get("unpublished")) else []

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        assert file.place
        is_post = file.place.mount.collection == "posts"
        reasons = {
            "has no front matter, so it is no page": not (is_post or self._is_rendered(file, file.place)),
            "not published yet": is_post
            and self.today
            and str(_date(file.place, front, self.zone)) > self.today,
            "a redirect or a not-found page": front.get("redirect_to") or file.place.path.stem == "404",
            "excluded from search": is_true(front.get("search_exclude")) or front.get("search") is False,
        }
        return next((reason for reason, holds in reasons.items() if holds), "")

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        template = as_text(front.get("permalink")) or self._template(file, place)
        parts = self._route_parts(place, front)
        names = "|".join(sorted(parts, key=len, reverse=True))
        route = re.sub(f":({names})", lambda match: parts[match[1]], template)
        return as_folder(route) if route.endswith("/") else as_folder(route).rstrip("/")

    def _template(self, file: TreeFile, place: Place) -> str:
        mount, path = place
        style = as_text(self.variables.get("permalink")) or "date"
        style = _STYLES.get(style, style)
        ending = "/" if style.endswith("/") else ":output_ext" if style.endswith(":output_ext") else ""
        if mount.collection:
            usual = style if mount.collection == "posts" else f"/:collection/:path{ending}"
            return as_text(self.collections[mount.collection].get("permalink")) or usual
        if path.stem == "index" or self._stands_for_index(place):
            return "/:path/"
        is_static = path.suffix in self.own_suffixes and not _has_front_matter(file)
        return f"/:path/{path.name}" if is_static else f"/:path/:basename{ending}"

    def _route_parts(self, place: Place, front: FrontMatter) -> dict[str, str]:
        mount, path = place
        parts = {"path": str(path.parent), "basename": path.stem, "output_ext": ".html"}
        if not mount.collection:
            return parts
        above, _, below = self._below_collections(path.with_suffix("")).partition(f"_{mount.collection}/")
        dated = _POST.fullmatch(path.stem)
        name = as_text(front.get("slug")) or (dated[4] if dated else path.stem)
        stated = front.get("categories") or front.get("category")
        categories = [*above.split("/"), *map(as_text, as_list(stated) or as_text(stated).split())]
        day = _date(place, front, self.zone)
        return {
            **parts,
            **{token: day.strftime(code) for token, code in _DATE_PARTS.items()},
            "i_month": str(day.month),
            "i_day": str(day.day),
            "collection": mount.collection,
            "path": below,
            "name": _slug(path.stem),
            "slug": _slug(name),
            "title": "-".join(re.findall(r"[\w.~!$&'()+,;=@]+", name)),
            "categories": "/".join(dict.fromkeys(each.lower() for each in categories)),
            "slugified_categories": "/".join(dict.fromkeys(map(_slug, categories))),
        }

    def _is_rendered(self, file: TreeFile, place: Place) -> bool:
        mount, path = place
        if _has_front_matter(file) or path.suffix in self.own_suffixes or self._stands_for_index(place):
            return True
        is_passed_by = _ABOUT_THE_REPOSITORY.fullmatch(str(path.with_suffix("")))
        is_wanted = not is_passed_by or str(path) in self._listed("include")
        return self.renders_bare_files and is_wanted and not mount.collection

    def _stands_for_index(self, place: Place) -> bool:
        mount, path = place
        is_readme = self.indexes_readmes and path.stem.lower() == "readme" and not mount.collection
        return is_readme and not any(Path(mount.folder, path.parent).glob("index.[mh]*"))

    def _below_collections(self, path: PurePosixPath) -> str:
        return str(path).removeprefix(as_folder(as_text(self.variables.get("collections_dir"))))

    def _listed(self, key: str) -> list[str]:
        stated = self.variables.get(key)
        return [as_text(each).removeprefix("./").lstrip("/") for each in as_list(stated) or [stated] if each]


def _anchors(config: Setting) -> Anchors:
    if config["markdown"].text("kramdown").lower() != "kramdown":
        return GfmAnchors(skips_html=False)
    return KramdownAnchors() if config["kramdown"]["input"].text().lower() == "kramdown" else GfmAnchors()


def _collections(listed: Setting) -> dict[str, dict[str, Any]]:
    stated: dict[str, dict[str, Any]] = {name: {} for name in listed.texts()} | {
        name: as_map(each.value) for name, each in listed.entries()
    }
    return stated | {"posts": {**stated.get("posts", {}), "output": True}}


def _has_front_matter(file: TreeFile) -> bool:
    return file.text.startswith("---")


def _matches(path: str, patterns: list[str]) -> bool:
    """A pattern is the start of a path, or a glob whose `*` crosses folders."""
    around = [path, *map(str, PurePosixPath(path).parents[:-1])]
    return any(
        path.startswith(pattern) or any(fnmatchcase(each, pattern.rstrip("/")) for each in around)
        for pattern in filter(None, patterns)
    )


def _date(place: Place, front: FrontMatter, zone: str) -> date:
    """A time with an offset falls on the day that it is in the site's own zone."""
    with suppress(ValueError, OverflowError, KeyError, OSError):
        stated = datetime.fromisoformat(re.sub(r" (?=[-+Z][\d:]*$)", "", as_text(front.get("date"))))
        if stated.tzinfo:
            return stated.astimezone(ZoneInfo(zone) if zone else UTC).date()
    for written in (as_text(front.get("date")), place.path.stem):
        if parts := re.match(r"(\d{4})-(\d\d?)-(\d\d?)", written):
            with suppress(ValueError):
                return date(*map(int, parts.groups()))
    return date.min


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))
