"""MkDocs, with Material's blog and versions, and the `i18n` plugin. Its successors share its rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import yaml

from indexer.data.loading import load_data
from indexer.data.values import as_list, as_map, as_text, is_true
from indexer.document.tree import Heading
from indexer.sites.anchors import ATTRIBUTES, ID_IN_BRACES, Anchors, github_slug, letters, to_ascii
from indexer.sites.project import Computed, Project, Setting, merged
from indexer.sites.site import (
    FrontMatter,
    Site,
    as_folder,
    folder_language,
    route_parts,
    site_address,
    split_locale,
)
from indexer.sources.patterns import ignore_rules
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

_TAG = "!tag"
_MOST_PARENTS = 10
# Those of pymdownx.smartsymbols that change an id.
_SMART_SYMBOLS = {r"\(c\)": "©", r"\(r\)": "®", r"\(tm\)": "™", r"\+/-": "±", "<-{2}>?|-{2}>": "→"}


@dataclass(frozen=True)
class PythonMarkdownAnchors(Anchors):
    separator: str = "-"
    # The dotted name of the toc extension's `slugify`, and the case that it is told to give.
    function: str = ""
    case: str = "lower"
    has_smart_symbols: bool = False
    numbering = "{}_{}"

    def generated_id(self, heading: Heading) -> str:
        text = self.words(heading, heading.rendered)
        code = "".join(re.findall("`[^`]+`", heading.source))
        for written, symbol in _SMART_SYMBOLS.items() if self.has_smart_symbols else ():
            if not re.search(written, code):
                text = re.sub(written, symbol, text)
        return self.slug(text)

    def reserved(self, stated: Sequence[str]) -> set[str]:
        return {"", *stated}

    def slug(self, text: str) -> str:
        if self.function.startswith("pymdownx"):
            cased = {"lower": text.lower(), "fold": text.casefold()}.get(self.case, text)
            return letters(cased.strip(), "_- ").replace(" ", self.separator)
        words = letters(text if self.function.endswith("unicode") else to_ascii(text), "_- ").strip().lower()
        return re.sub(rf"[{re.escape(self.separator)}\s]+", lambda _: self.separator, words)


@dataclass(frozen=True)
class Blog:
    posts: str
    prefix: str
    url_format: str
    date_format: str


@dataclass(frozen=True, kw_only=True)
class MkDocs(Site):
    generator = "mkdocs"
    config_files = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "zensical.toml")
    own_suffixes = (".ipynb",)
    runs_templates = True
    has_mkdocs_syntax = True

    directory_urls: bool
    ignored: str
    # Those that a file's name may end with, the default first. None: any, since there is no config to ask.
    locales: tuple[str, ...] | None
    blogs: tuple[Blog, ...]
    # The name of the files that hold the front matter of a folder's pages, if a plugin reads them.
    meta_file: str

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """`fr/mkdocs.yml` beside `en/mkdocs.yml` builds a part of the English site."""
        is_translation = folder_language(project.folder.name) not in ("", "en")
        return not (is_translation and project.first("../en/mkdocs.yml"))

    @classmethod
    def load(cls, project: Project) -> Self:
        is_zensical = project.config is not None and project.config.suffix == ".toml"
        config = project.settings(_zensical(project) if is_zensical else _inherited(project, project.config))
        plugins, extensions = _by_name(config["plugins"]), _by_name(config["markdown_extensions"])
        docs = project.path(config["docs_dir"].text("docs")) if project.config else project.folder
        if not docs.is_dir():
            docs = project.folder
        locales = _locales(plugins["i18n"])
        by_folder = plugins["i18n"]["docs_structure"].text() == "folder"
        mounts = [Mount(docs, language=locales[0] if locales else ""), *_language_projects(project)]
        mounts += [
            Mount(docs / each, as_folder(each) * (each != locales[0]), each) for each in locales if by_folder
        ]
        templates = project.path(config["theme"].quietly()["custom_dir"].text() or "overrides")
        ignored = ["/templates/", config["exclude_docs"].text(), config["draft_docs"].text()]
        ignored += ["*.mdx", *_ignored_notebooks(plugins)]
        if templates.is_relative_to(docs) and config["theme"].quietly()["custom_dir"]:
            ignored.append(f"/{templates.relative_to(docs).as_posix()}/")
        excluded = tuple(re.sub(r"^\*(?=[^*])", "**/*", each) for each in plugins["exclude"]["glob"].texts())
        return cls(
            folder=project.folder,
            mounts=tuple(replace(each, exclude=excluded) for each in mounts),
            address=_address(config),
            anchors=_anchors(extensions, has_config=project.config is not None),
            static_folders=(docs,),
            include_folders=tuple(
                map(project.path, extensions["pymdownx.snippets"]["base_path"].quietly().texts())
            ),
            python_handler=as_map(plugins["mkdocstrings"].quietly()["handlers"].quietly()["python"].value),
            states_languages=bool(locales),
            meta_file=plugins["meta"]["meta_file"].text(".meta.yml") if plugins["meta"] else "",
            directory_urls=config["use_directory_urls"].flag(default=True),
            ignored="\n".join(ignored if project.config else ()),
            locales=locales if project.config else None,
            blogs=tuple(_blog(each) for name, each in _named(config["plugins"]) if name == "blog"),
        )

    def localised(self, place: Place) -> Place:
        locale, neutral = split_locale(place.path, self.locales)
        if not locale:
            return place
        prefix = "" if locale == (self.locales or ["en"])[0] else as_folder(locale)
        return Place(replace(place.mount, prefix=prefix, language=locale), neutral)

    def exclusion(self, place: Place) -> str:
        if ignore_rules(self.ignored).match_file(place.path):
            return "excluded by the site"
        mount, path = place
        if path.name == "README.md" and (mount.folder / path.with_name("index.md")).is_file():
            return "replaced by the index.md beside it"
        return super().exclusion(place)

    def settings_of(self, file: TreeFile, front: FrontMatter) -> FrontMatter:
        settings = dict(front)
        for folder in file.folders_above if self.meta_file else ():
            if file.has_neighbour(path := folder / self.meta_file):
                settings = merged(as_map(load_data(file.include(path), path)), settings)
        return settings

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        is_post = file.place and any(file.place.path.is_relative_to(each.posts) for each in self.blogs)
        if is_post and is_true(front.get("draft")):
            return "a draft"
        return "excluded from search" if is_true(as_map(front.get("search")).get("exclude")) else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        parts = route_parts(place.path, ("index", "README"))
        for blog in self.blogs:
            if place.path.is_relative_to(blog.posts):
                parts = [blog.prefix + _post_path(blog, file, place, front)]
        if self.directory_urls:
            return place.mount.prefix + quote(as_folder(*parts))
        is_index = place.path.stem in ("index", "README")
        return place.mount.prefix + quote("/".join([*parts, *["index"] * is_index]) + ".html")


def _ignored_notebooks(plugins: Setting) -> tuple[str, ...]:
    has_plugin = plugins["mkdocs-jupyter"] or plugins["mknotebooks"]
    return plugins["mkdocs-jupyter"]["ignore"].texts() if has_plugin else ("*.ipynb",)


def _zensical(project: Project) -> dict[str, Any]:
    """The same keys under `[project]`. TOML makes a table of the first half of `pymdownx.emoji`."""
    values = as_map(as_map(project.data(project.config)).get("project"))
    extensions = as_map(values.get("markdown_extensions")) or {"attr_list": {}, "pymdownx": {"emoji": {}}}
    dotted = {f"pymdownx.{name}": each for name, each in as_map(extensions.get("pymdownx")).items()}
    return values | {"markdown_extensions": extensions | dotted}


def _inherited(project: Project, path: Path | None) -> Any:
    config = None
    for _ in range(_MOST_PARENTS):
        # The plain reading applies the limits and reports errors, but drops tags.
        if path is None or not isinstance(project.data(path), dict):
            break
        own = _tagged_yaml(project, path)
        config = merged(own, config)
        parent = as_text(own.get("INHERIT"))
        path = project.path(str(path.parent), parent) if parent else None
    return config


def _tagged_yaml(project: Project, path: Path) -> dict[str, Any]:
    """A Python tag becomes a map that holds its name. `!ENV` is computed, with its default as the guess."""

    class Loader(yaml.CSafeLoader):
        pass

    def construct(loader: Loader, tag: str, node: yaml.Node) -> Any:
        if tag == "!ENV":
            names = loader.construct_sequence(node) if isinstance(node, yaml.SequenceNode) else []
            return Computed(path, node.start_mark.line + 1, names[-1] if names[1:] else None, is_guessed=True)
        fields = loader.construct_mapping(node, deep=True) if isinstance(node, yaml.MappingNode) else {}
        return {**fields, _TAG: tag.rpartition(":")[2]}

    Loader.add_multi_constructor("", construct)
    try:
        return as_map(yaml.load(project.text(path), Loader))
    except (yaml.YAMLError, ValueError):
        return as_map(project.data(path))


def _named(listed: Setting) -> Iterator[tuple[str, Setting]]:
    """Plugins and extensions are a map, or a list of names and maps."""
    for item in [listed, *listed]:
        named = [(item.value, item)] if isinstance(item.value, str) else item.quietly().entries()
        for name, options in named:
            yield name.removeprefix("markdown.extensions.").removeprefix("material/"), options


def _by_name(listed: Setting) -> Setting:
    return listed.project.settings({name: each.value or {} for name, each in _named(listed)})


def _address(config: Setting) -> str:
    address = site_address(config["site_url"].address())
    versions = config["extra"].quietly()["version"].quietly()
    # mike publishes each version in a folder, and the site's root only redirects.
    if versions["provider"].text() == "mike" and not re.search(r"/(latest|stable|dev|v?[\d.]+)/$", address):
        return address + as_folder((versions["default"].texts() or ("latest",))[0])
    return address


def _anchors(extensions: Setting, *, has_config: bool) -> Anchors:
    slugify = extensions["toc"]["slugify"]
    function = slugify[_TAG].text()
    keeps_case = function.endswith(("slugs.slugify", "cased", "cased_encoded"))
    has_attributes = not has_config or any(
        extensions[each] for each in ("attr_list", "extra", "pymdownx.extra")
    )
    return PythonMarkdownAnchors(
        id_syntax=ID_IN_BRACES * has_attributes,
        suffix_syntax=ATTRIBUTES * has_attributes,
        drops_emoji=bool(extensions["pymdownx.emoji"]),
        separator=extensions["toc"]["separator"].text("-"),
        function=function,
        has_smart_symbols=bool(extensions["pymdownx.smartsymbols"]),
        case=slugify["kwds"]["case"].text("none" if keeps_case else "lower").removesuffix("-ascii"),
    )


def _locales(i18n: Setting) -> tuple[str, ...]:
    built = [each for each in i18n["languages"] if each["build"].quietly().flag(default=True)]
    listed = [each["locale"].text() for each in sorted(built, key=lambda each: not each["default"].flag())]
    listed += [i18n["default_language"].text(), *(name for name, _ in i18n["languages"].entries())]
    return tuple(dict.fromkeys(filter(None, listed)))


def _language_projects(project: Project) -> Iterator[Mount]:
    """Some sites keep a project for each language: `en/docs/`, `fr/docs/`."""
    if project.config is None:
        found = [*project.folder.glob("*/docs"), *project.folder.glob("*/*/docs")]
    else:
        found = list(project.folder.parent.glob("*/docs")) if project.folder.name == "en" else []
    for docs in sorted(found):
        if folder_language(name := docs.parent.name):
            yield Mount(docs, "" if name == "en" else as_folder(name), name)


def _blog(options: Setting) -> Blog:
    folder = options["blog_dir"].text("blog")
    return Blog(
        as_folder(options["post_dir"].text("{blog}/posts").replace("{blog}", folder)),
        as_folder(folder),
        options["post_url_format"].text("{date}/{slug}"),
        options["post_url_date_format"].text("yyyy/MM/dd"),
    )


def _post_path(blog: Blog, file: TreeFile, place: Place, front: FrontMatter) -> str:
    date = as_text(as_map(front.get("date")).get("created", front.get("date")))
    heading = re.search(r"^# +(.+)", file.text, re.MULTILINE)
    title = as_text(front.get("title")) or (heading[1].strip() if heading else place.path.stem)
    parts = {
        "date": blog.date_format.replace("yyyy", date[:4]).replace("MM", date[5:7]).replace("dd", date[8:10]),
        "slug": as_text(front.get("slug")) or github_slug(title),
        "file": place.path.stem,
        "categories": "".join(github_slug(as_text(each)) for each in as_list(front.get("categories"))[:1]),
    }
    return re.sub(r"\{(\w+)\}", lambda match: parts.get(match[1], ""), blog.url_format)
