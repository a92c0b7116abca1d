"""Sphinx, with reStructuredText and MyST pages. Their readers work out the ids of headings."""

import ast
import os
import re
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from indexer.sites.project import Computed, Project
from indexer.sites.site import FrontMatter, Site, as_folder, route_parts, site_address
from indexer.sites.sphinx_project import read_project
from indexer.sources.patterns import crossing_glob
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

_TELLING_SETTINGS = (
    *("project", "extensions", "master_doc", "root_doc", "source_suffix", "exclude_patterns"),
    *("html_theme", "html_baseurl"),
)
_MARKDOWN_EXTENSIONS = ("myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2", "sphinx_mdinclude")
# Read the Docs keeps its config at the repository's root.
_HOSTING_CONFIGS = [f"{'../' * up}.readthedocs.{suffix}" for up in range(4) for suffix in ("yaml", "yml")]


@dataclass(frozen=True, kw_only=True)
class Sphinx(Site):
    generator = "sphinx"
    config_files = ("conf.py",)
    own_suffixes = (".rst",)
    flavour = "myst"

    source_suffixes: tuple[str, ...]
    # None for the `dirhtml` builder.
    link_suffix: str | None

    @classmethod
    def recognises(cls, project: Project) -> bool:
        return bool(project.first("index.rst") or set(_TELLING_SETTINGS) & set(_assignments(project)))

    @classmethod
    def load(cls, project: Project) -> Self:
        values = _assignments(project)
        config = project.settings(values)
        suffixes = config["source_suffix"].quietly()
        stated = [*suffixes.texts(), *(suffix for suffix, _ in suffixes.entries())] or [".rst"]
        # Extensions are often added by code, so Markdown counts unless a plain list has no parser for it.
        extensions = config["extensions"].quietly().texts(*_MARKDOWN_EXTENSIONS)
        has_markdown = set(extensions) & set(_MARKDOWN_EXTENSIONS) or project.first("index.md")
        has_notebooks = not {"myst_nb", "nbsphinx"}.isdisjoint(config["extensions"].quietly().texts())
        templates = config["templates_path"].quietly().texts() + config["html_static_path"].quietly().texts()
        mount = Mount(
            project.folder,
            include=tuple(map(crossing_glob, config["include_patterns"].texts())),
            exclude=("_build", *templates, *map(crossing_glob, config["exclude_patterns"].texts())),
        )
        is_dirhtml = "dirhtml" in str(project.data(project.first(*_HOSTING_CONFIGS)))
        literals = {name: value for name, value in values.items() if not isinstance(value, Computed)}
        folder = Path(os.path.relpath(project.folder, project.root)).as_posix()
        return cls(
            folder=project.folder,
            mounts=(mount,),
            address=site_address(
                config["html_baseurl"].address() or config["ogp_site_url"].quietly().address()
            ),
            sphinx=read_project(
                project.root, "" if folder == "." or folder.startswith("..") else folder, literals
            ),
            source_suffixes=(*stated, *[".md"] * bool(has_markdown), *[".ipynb"] * has_notebooks),
            link_suffix=None
            if is_dirhtml
            else config["html_link_suffix"].text(config["html_file_suffix"].text(".html")),
        )

    def is_page(self, place: Place) -> bool:
        return place.path.suffix.lower() in self.source_suffixes

    def read_as(self, place: Place) -> str:
        suffix = super().read_as(place)
        return ".rst" if suffix in (".txt", ".rest") else suffix

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        return "excluded from search" if "nosearch" in front or "no-search" in front else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        if self.link_suffix is None:
            return quote(as_folder(*route_parts(place.path)))
        return quote(str(place.path.with_suffix(""))) + self.link_suffix


def _assignments(project: Project) -> dict[str, Any]:
    """What the top level of `conf.py` assigns, and adds to its lists."""
    if project.config is None:
        return {}
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(project.text(project.config)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None) or 1
        project.warnings.append(
            f"{project.config}:{line}: not valid Python; the site's defaults are assumed."
        )
        return {}
    values: dict[str, Any] = {}

    def value_of(node: ast.expr) -> Any:
        match node:
            case ast.Name(id=name) if name in values:
                return values[name]
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [each for each in map(value_of, items) if not isinstance(each, Computed)]
            case ast.Call(func=function, args=[_, ast.Constant(value=default)]) if _reads_variable(function):
                return Computed(project.config or project.folder, node.lineno, default, is_guessed=True)
        try:
            return ast.literal_eval(node)
        except (ValueError, TypeError):
            return Computed(project.config or project.folder, node.lineno)

    for statement in statements:
        match statement:
            case ast.Assign(targets=targets, value=node):
                values |= {each.id: value_of(node) for each in targets if isinstance(each, ast.Name)}
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as node):
                values[name] = value_of(node)
            case ast.AugAssign(target=ast.Name(id=name), value=node) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name(id=name), "append" | "extend"), [node])
            ) if isinstance(values.get(name), list):
                added = value_of(node)
                more = added if isinstance(added, list) else [added]
                values[name] = [*values[name], *dict.fromkeys(each for each in more if isinstance(each, str))]
    return values


def _reads_variable(function: ast.expr) -> bool:
    return re.fullmatch(r"(?:os\.)?(?:environ\.get|getenv)", ast.unparse(function)) is not None
