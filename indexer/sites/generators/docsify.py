"""Docsify, which one `index.html` runs in the browser. Its routes are in the fragment of that page's URL."""

import posixpath
import re
import unicodedata
from dataclasses import dataclass
from typing import Self

from indexer.document.tree import Heading
from indexer.sites.anchors import Anchors
from indexer.sites.project import Project
from indexer.sites.script import Script
from indexer.sites.site import FrontMatter, Site, as_folder
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

_LOADER = re.compile(r"""<script[^<>]*\bsrc=[^<>]*docsify""")
_SCRIPT = re.compile(r"<script[^<>]*>(.*?)</script>", re.DOTALL)
_SINCE_5 = re.compile(r"docsify@(?:[5-9]|rc)|dist/docsify(?:\.min)?\.js")
_LINK_OR_TAG = re.compile(r"\[([^\[\]]+)\]\([^()]+\)|<[^<>]+>")
_PUNCTUATION = re.compile(r"""[\u2000-\u206f\u2e00-\u2e7f\\'!"#$%&()*+,./:;<=>?@\[\]^`{|}~]""")
# Before version 5, an id is made from the heading's HTML, and so holds the names of its entities.
_ENTITIES = str.maketrans({"&": "amp", "'": "39", '"': "quot", "<": "lt", ">": "gt"})


@dataclass(frozen=True)
class DocsifyAnchors(Anchors):
    id_syntax: str = r"\s:id=([\w%-]+)"
    suffix_syntax: str = r"\s+:id=[\w%-]+|\s*\{docsify-ignore(?:-all)?\}"
    is_before_5: bool = True

    def stated_id(self, heading: Heading) -> str:
        return self.slug(super().stated_id(heading))

    def generated_id(self, heading: Heading) -> str:
        """Since version 5, it is made from the heading as it is written, less its links, tags and emoji."""
        if self.is_before_5:
            return self.slug(self.words(heading, heading.rendered).strip())
        text = _LINK_OR_TAG.sub(r"\1", heading.source).replace("\ufe0f", "")
        return self.slug("".join(each for each in text if unicodedata.category(each) != "So"))

    def slug(self, text: str) -> str:
        text = re.sub("[A-Z]+", lambda match: match[0].lower(), text)
        slug = re.sub(
            r"\s", "-", _PUNCTUATION.sub("", text.translate(_ENTITIES) if self.is_before_5 else text)
        )
        slug = re.sub("-+", "-", slug) if self.is_before_5 else slug
        return f"_{slug}" if re.match("[0-9]", slug) else slug


@dataclass(frozen=True, kw_only=True)
class Docsify(Site):
    generator = "docsify"
    config_files = ("index.html",)
    flavour = "docsify"

    homepage: str
    # `#/`, or nothing where the server sends every route to `index.html`.
    route_start: str
    links_from_page: bool

    @classmethod
    def recognises(cls, project: Project) -> bool:
        return _LOADER.search(project.text(project.config)) is not None

    @classmethod
    def load(cls, project: Project) -> Self:
        page = project.text(project.config)
        config = Script(project, project.config, text=_configuring_script(page)).constant("window.$docsify")
        base = config["basePath"].quietly().text()
        pages = project.path(base.strip("/"))
        if "://" in base:
            project.warn_of_unfollowed(f"the pages at {base}")
        menus = (
            name
            for key in ("loadSidebar", "loadNavbar", "coverpage")
            for name in config[key].quietly().texts()
        )
        return cls(
            folder=project.folder,
            mounts=(
                Mount(
                    pages if pages.is_dir() else project.folder, exclude=tuple(f"**/{each}" for each in menus)
                ),
            ),
            anchors=DocsifyAnchors(is_before_5=not _SINCE_5.search(page)),
            homepage=config["homepage"].quietly().text("README.md"),
            route_start="" if config["routerMode"].text() == "history" else "#/",
            links_from_page=config["relativePath"].quietly().flag(),
        )

    def exclusion(self, place: Place) -> str:
        is_menu = re.fullmatch("_(?:sidebar|navbar|coverpage|404)", place.path.stem) or super().exclusion(
            place
        )
        return "a menu or a cover, not a page" if is_menu else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        path = place.path
        if str(path) == self.homepage:
            return self.route_start
        is_index = path.name == "README.md" and path.parent.name
        return self.route_start + (as_folder(str(path.parent)) if is_index else str(path).removesuffix(".md"))

    def link_target(self, file: TreeFile, link: str) -> str:
        """Links are written from the site's root, and may name a section with `?id=`."""
        path, _, anchor = link.removeprefix("#/").replace("?id=", "#").partition("#")
        if not file.place or ":" in path or path.startswith("//"):
            return link
        if path and (link.startswith(("/", "#/")) or not self.links_from_page):
            path = posixpath.relpath(posixpath.normpath(f"/{path.lstrip('/')}"), f"/{file.place.path.parent}")
        return f"{path}#{anchor}" if anchor else path


def _configuring_script(page: str) -> str:
    """It keeps the lines that it has in the page."""
    script = next((each for each in _SCRIPT.finditer(page) if re.search(r"\$docsify\s*=", each[1])), None)
    if script is None:
        return ""
    text = re.sub(r"(?<![.\w])(?:(?:var|let|const) )?\$docsify(?=\s*=)", "window.$docsify", script[1])
    return "\n" * page.count("\n", 0, script.start(1)) + text
