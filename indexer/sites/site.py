"""Which generator builds a source, and those of its settings that change links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from indexer.api.data import load_data
from search.files import read_text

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
            specs = _navigation_specs(load_data(text, config), root, {config.resolve()})
            return Site(generator, generator, api_folders=tuple(specs))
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


def _navigation_specs(node: Any, root: Path, seen: set[Path]) -> Iterator[tuple[str, str]]:
    if isinstance(node, list):
        for child in node:
            yield from _navigation_specs(child, root, seen)
    elif isinstance(node, dict):
        if isinstance(node.get("$ref"), str):
            path = (root / node["$ref"]).resolve()
            if path not in seen and path.is_relative_to(root.resolve()) and path.is_file():
                seen.add(path)
                yield from _navigation_specs(load_data(read_text(path), path), root, seen)
        specs = node.get("openapi") or []
        for spec in specs if isinstance(specs, list) else [specs]:
            stated = spec if isinstance(spec, dict) else {"source": spec}
            yield (
                str(stated.get("source")).lstrip("./"),
                str(stated.get("directory", "api-reference")).strip("/"),
            )
        yield from _navigation_specs([value for key, value in node.items() if key != "openapi"], root, seen)
