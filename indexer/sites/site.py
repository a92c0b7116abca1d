"""Which generator builds a source, and those of its settings that change links."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from indexer.api.data import as_list, as_map, as_text, load_data
from search.files import read_text

if TYPE_CHECKING:
    from indexer.markup.headings import Heading

_CONFIG_FILES = {
    "mkdocs": ("mkdocs.y*ml",),
    "docusaurus": ("docusaurus.config.*",),
    "vitepress": (".vitepress/config.*", ".vitepress/config/index.*"),
    "hugo": ("hugo.toml", "hugo.y*ml", "hugo.json", "config/_default/hugo.*", "config/_default/config.*"),
    "mintlify": ("docs.json", "mint.json"),
    "github": (),
}
GENERATORS = tuple(_CONFIG_FILES)
# Far enough for `content/en` under a Hugo project.
_LEVELS_ABOVE = 2


@dataclass(frozen=True)
class Site:
    generator: str = "github"
    anchor_style: str = "github"
    # The folder of pages within the source, when the source is the generator's whole project.
    pages_folder: str = ""
    # Docusaurus serves that folder under this path.
    route_prefix: str = ""
    default_language: str = "en"
    html_suffix: bool = False
    # For each spec in Mintlify's navigation, the folder of its generated pages.
    api_folders: tuple[tuple[str, str], ...] = ()
    # Where Mintlify sends the addresses of pages that have moved.
    redirects: dict[str, str] = field(default_factory=dict)

    settings: dict[str, Any] = field(default_factory=dict)
    has_html_sources: bool = False

    def heading_ids(self, headings: "Sequence[Heading]") -> list[str]:
        from indexer.sites.anchors import heading_ids

        return heading_ids(headings, self.anchor_style)

    def heading_title(self, heading: "Heading") -> str:
        return heading.title

    def publishes_operation(self, fields: dict[str, Any]) -> bool:
        return not (self.generator == "mintlify" and fields.get("x-excluded"))

    @property
    def is_mdx(self) -> bool:
        """Whether its `.md` files are MDX too."""
        return self.generator in ("docusaurus", "mintlify")

    @property
    def is_myst(self) -> bool:
        return self.generator == "sphinx"

    @property
    def runs_templates(self) -> bool:
        """Whether `{% … %}` and `{{ … }}` in prose may be run by the generator, and never shown."""
        return self.generator in ("mkdocs", "hugo", "vitepress")


def detect_site(root: Path, generator: str) -> Site:
    """`generator` may be empty: the nearest config file then decides."""
    config, is_project, generator = _find_config(root, generator)
    text = read_text(config) if config else ""

    def setting(name: str, default: str = "") -> str:
        # These configs hold code and custom tags, so they are searched, not evaluated.
        match = re.search(rf"""^[ \t]*["']?{name}["']?[ \t]*[:=][ \t]*["']?([\w./-]+)""", text, re.I | re.M)
        return match[1].strip("./") if match else default

    def folder(name: str) -> str:
        return name if name and (root / name).is_dir() else ""

    match generator:
        case "mkdocs":
            style = "pymdownx-lower" if "pymdownx.slugs" in text else "python-markdown"
            pages = folder(setting("docs_dir", "docs")) if is_project else ""
            return Site(generator, style, pages, html_suffix=setting("use_directory_urls").lower() == "false")
        case "docusaurus":
            pages = folder("docs") if is_project else ""
            prefix = setting("routeBasePath", "docs") if pages else ""
            return Site(generator, generator, pages, prefix, setting("defaultLocale", "en"))
        case "vitepress":
            pages = folder(setting("srcDir")) if is_project else ""
            return Site(generator, generator, pages, html_suffix=setting("cleanUrls") != "true")
        case "hugo":
            style = f"hugo-{setting('auto(?:Heading)?IDType', 'github')}"
            return Site(generator, style, folder("content"), "", setting("defaultContentLanguage", "en"))
        case "mintlify" if config and is_project:
            settings = list(_settings(load_data(text, config), root, {config.resolve()}))
            specs = tuple(spec for each in settings for spec in _navigation_specs(each))
            return Site(generator, generator, api_folders=specs, redirects=_redirects(settings))
    return Site(generator, generator)


def _find_config(root: Path, wanted: str) -> tuple[Path | None, bool, str]:
    tree = root.resolve()
    for folder in [tree, *tree.parents][: _LEVELS_ABOVE + 1]:
        for generator in [wanted] if wanted else GENERATORS:
            for pattern in _CONFIG_FILES[generator]:
                for config in sorted(filter(Path.is_file, folder.glob(pattern))):
                    # `docs.json` is a common name for other things.
                    if generator != "mintlify" or re.search(r'mintlify|"navigation"', read_text(config)):
                        return config, folder == tree, generator
    return None, False, wanted or "github"


def _settings(node: Any, root: Path, seen: set[Path]) -> Iterator[dict[str, Any]]:
    """Every map in a Mintlify config, and in the files that it refers to."""
    if isinstance(node, dict):
        yield node
        if reference := as_text(node.get("$ref")):
            path = Path(os.path.realpath(root / reference))
            if path not in seen and path.is_relative_to(root.resolve()) and path.is_file():
                seen.add(path)
                yield from _settings(load_data(read_text(path), path), root, seen)
    for child in as_map(node).values() or as_list(node):
        yield from _settings(child, root, seen)


def _navigation_specs(setting: dict[str, Any]) -> Iterator[tuple[str, str]]:
    specs = setting.get("openapi") or []
    for spec in as_list(specs) or filter(None, [specs]):
        stated = as_map(spec) or {"source": spec}
        folder = as_text(stated.get("directory", "api-reference"))
        yield as_text(stated.get("source")).lstrip("./"), folder.strip("/")


def _redirects(settings: list[dict[str, Any]]) -> dict[str, str]:
    moved = {
        as_text(each.get("source")): as_text(each["destination"])
        for each in settings
        if "destination" in each
    }
    moved.pop("", None)
    # Pages move more than once. Each pass doubles the length of the chains that are followed.
    for _ in range(3):
        moved = {old: moved.get(new, new) for old, new in moved.items()}
    return moved
