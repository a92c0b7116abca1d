"""VitePress."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from indexer.document.tree import Heading
from indexer.sites.anchors import ATTRIBUTES, ID_IN_BRACES, Anchors
from indexer.sites.project import Project, Setting, scripts
from indexer.sites.script import Script
from indexer.sites.site import FrontMatter, Site, address_with_base, as_folder
from indexer.sources.patterns import matches_glob
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

# `:name`, `:name*`, `:name(.*)` or `(.*)`, as path-to-regexp writes them.
_PARAMETER = re.compile(r"(?::(\w+)(\([^()]*\))?|(\([^()]*\)))([*+?]?)")


@dataclass(frozen=True)
class VitePressAnchors(Anchors):
    id_syntax: str = ID_IN_BRACES
    suffix_syntax: str = ATTRIBUTES
    drops_emoji: bool = True

    def generated_id(self, heading: Heading) -> str:
        # `{id}` is read as an attribute with no value.
        return "" if heading.source.endswith("{id}") else super().generated_id(heading)

    def slug(self, text: str) -> str:
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
        slug = re.sub(r"[\s!-/:-@\[-`{-~“”‘’]+", "-", text).strip("-").lower()
        return f"_{slug}" if re.match("[0-9]", slug) else slug


@dataclass(frozen=True, kw_only=True)
class VitePress(Site):
    generator = "vitepress"
    config_files = scripts(".vitepress/config", ".vitepress/config/index")
    runs_templates = True

    pages: Path
    clean_urls: bool
    rewrites: tuple[tuple[str, str], ...]
    excluded: tuple[str, ...]

    @classmethod
    def load(cls, project: Project) -> Self:
        config = Script(project, project.config).exported()
        pages = project.path(config["srcDir"].text())
        languages = {
            name: each.quietly()["lang"].quietly().text(name) for name, each in config["locales"].entries()
        }
        translated = [Mount(pages / name, as_folder(name), each) for name, each in languages.items()]
        translated = [each for each in translated if each.folder.name != "root" and each.folder.is_dir()]
        rewrites = tuple((pattern, each.text()) for pattern, each in config["rewrites"].entries())
        root_language = languages.get("root", "root").replace("root", "") if translated else ""
        # Sites that keep the root locale in a folder too rewrite that folder away.
        if root_language and (pages / (name := root_language[:2])).is_dir() and name not in languages:
            translated.append(Mount(pages / name, as_folder(name), root_language))
        stated = config["sitemap"].quietly()["hostname"].address() or _preview_url(config["head"])
        return cls(
            folder=project.folder,
            mounts=(Mount(pages, language=root_language), *translated),
            address=address_with_base(stated, config["base"].address()),
            anchors=_anchors(config["markdown"].quietly()["attrs"].quietly()),
            static_folders=(pages / "public",),
            states_languages=bool(translated),
            pages=pages,
            clean_urls=config["cleanUrls"].flag() or config["cleanUrls"].text().startswith("with"),
            rewrites=rewrites,
            excluded=("**/dist", *config["srcExclude"].texts()),
        )

    def exclusion(self, place: Place) -> str:
        if matches_glob(place.mount.prefix / place.path, self.excluded):
            return "excluded by the site"
        return "the template of a dynamic route" if re.search(r"\[\w+\]", str(place.path)) else ""

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        return "excluded from search" if front.get("search") is False else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        written = place.mount.prefix + str(place.path)
        rewritten = (_rewritten(written, pattern, target) for pattern, target in self.rewrites)
        path = PurePosixPath(next(filter(None, rewritten), written))
        if not self.clean_urls:
            return as_folder(*path.parts[:-1]) + f"{path.stem}.html"
        return as_folder(*path.parts[:-1]) + ("" if path.stem == "index" else path.stem)


def _anchors(attributes: Setting) -> VitePressAnchors:
    """A site whose headings hold braces chooses other marks for an id."""
    left, right = attributes["leftDelimiter"].text("{"), attributes["rightDelimiter"].text("}")
    if (left, right) == ("{", "}"):
        return VitePressAnchors()
    left, right = re.escape(left), re.escape(right)
    return VitePressAnchors(rf"{left}(?:[^#]* )?#(\S+?)(?: .*)?{right}$", rf"\s*{left}.*{right}$")


def _preview_url(head: Setting) -> str:
    """The `og:url` among the tags that every page is given."""
    attributes = (each.quietly() for tag in head.quietly() for each in tag.quietly())
    previews = (each for each in attributes if each["property"].quietly().text() == "og:url")
    return next((each["content"].quietly().address() for each in previews), "")


def _rewritten(path: str, pattern: str, target: str) -> str:
    """Empty if the pattern does not match. A parameter's own expression is taken to match anything."""
    names, expression, end = [], "", 0
    for each in _PARAMETER.finditer(pattern):
        names.append(each[1] or "")
        spans_folders = each[2] or each[3] or each[4] in ("*", "+")
        expression += re.escape(pattern[end : each.start()]) + ("(.*)" if spans_folders else "([^/]+)")
        end = each.end()
    match = re.fullmatch(expression.replace("/(.*)/", "/?(.*)/") + re.escape(pattern[end:]), path)
    if not match:
        return ""
    values = dict(zip(names, match.groups(), strict=True))
    return _PARAMETER.sub(lambda each: values.get(each[1] or "", ""), target).lstrip("/")
