"""What every generator's module answers about a site. Shared code asks, and never knows which it is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar, NamedTuple, Self

from indexer.sites.anchors import Anchors
from indexer.sites.project import Project
from indexer.sites.sphinx_project import SphinxProject
from indexer.sources.audience import Viewers
from indexer.sources.language import path_language
from indexer.sources.patterns import matches_glob
from indexer.sources.place import Mount, Place
from indexer.sources.tree_file import TreeFile

_LOCAL_HOSTS = ("", "localhost", "127.0.0.1", "0.0.0.0")
# Under lower-case keys.
FrontMatter = Mapping[str, Any]


class Label(NamedTuple):
    """What a cross-reference leads to, and the words that it shows."""

    path: Path
    title: str


class SpecOperation(NamedTuple):
    """An operation as its spec has it."""

    spec: Path
    # `METHOD /path`, or the key of its AsyncAPI channel.
    route: str
    fields: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Site:
    """Holds plain values only: it is sent to workers, and its repr tells whether a page can be reused."""

    generator: ClassVar[str]
    # Any of these in a folder may make it the generator's project.
    config_files: ClassVar[tuple[str, ...]] = ()
    # It makes pages of these files, besides those that every generator does.
    own_suffixes: ClassVar[tuple[str, ...]] = ()

    # The name, in `markup/page.py`, of the syntax that only this generator reads.
    flavour: ClassVar[str] = ""
    # Whether its `.md` files are MDX too.
    is_mdx: ClassVar[bool] = False
    # Whether `{% … %}` and `{{ … }}` in prose may be run by the generator, and never shown.
    runs_templates: ClassVar[bool] = False
    # Whether snippets, mkdocstrings blocks and their references are markup.
    has_mkdocs_syntax: ClassVar[bool] = False
    # Whether the words after a fence's language are its title.
    titles_fences: ClassVar[bool] = False
    # Whether an HTML file is a page's source, with front matter, and not a built page.
    has_html_sources: ClassVar[bool] = False

    folder: Path
    mounts: tuple[Mount, ...]
    # As the config states it: a URL, only a path, or nothing.
    address: str = ""
    anchors: Anchors = field(default_factory=Anchors)
    # Folders whose files are served as they are, from the site's root.
    static_folders: tuple[Path, ...] = ()
    # Further folders that includes are looked for in.
    include_folders: tuple[Path, ...] = ()
    # Whether a folder such as `it/` is known to be no language unless a mount says so.
    states_languages: bool = False
    # Where the addresses of pages that have moved lead.
    redirects: dict[str, str] = field(default_factory=dict)
    # What the config gives its flavour: the values that pages may print, and the targets of references.
    variables: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, Label] = field(default_factory=dict)
    sphinx: SphinxProject = field(default_factory=SphinxProject)
    # The settings of mkdocstrings for Python.
    python_handler: Mapping[str, Any] = field(default_factory=dict)

    # Discovery sets the rest. These are the suffixes of its pages, its own first.
    page_suffixes: tuple[str, ...] = ()
    # Its folder within the source.
    label: str = ""
    # The start of its routes that the base URL already holds.
    route_of_source: str = ""

    @classmethod
    def recognises(cls, project: Project) -> bool:
        """Whether the config is this generator's, where others use the same file name."""
        return True

    @classmethod
    def load(cls, project: Project) -> Self:
        """Without a config, the project's folder holds the pages."""
        return cls(folder=project.folder, mounts=(Mount(project.folder),))

    def place(self, path: Path) -> Place | None:
        """None for a file outside the site's folders of pages."""
        parts = path.parts
        around = [each for each in self.mounts if parts[: len(each.folder.parts)] == each.folder.parts]
        mount = max(around, key=lambda each: len(each.folder.parts), default=None)
        return (
            self.localised(Place(mount, PurePosixPath(*parts[len(mount.folder.parts) :]))) if mount else None
        )

    def localised(self, place: Place) -> Place:
        """For a generator that tells a page's language or version by more than its mount."""
        return place

    def names_as_page(self, path: Path) -> bool:
        """Whether the site leads readers to the file, which is then a page even if another includes it."""
        return False

    def is_page(self, place: Place) -> bool:
        return place.path.suffix.lower() in self.page_suffixes

    def read_as(self, place: Place) -> str:
        """The usual suffix of the page's format."""
        return place.path.suffix.lower()

    def exclusion(self, place: Place) -> str:
        """Why the file's path keeps it from being published, if it does."""
        mount, path = place
        is_left_out = mount.include and not matches_glob(path, mount.include)
        return "excluded by the site" if is_left_out or matches_glob(path, mount.exclude) else ""

    def settings_of(self, file: TreeFile, front: FrontMatter) -> FrontMatter:
        """A page's front matter, over what its folders, the navigation and the config hand down."""
        return front

    def restrictions(self, file: TreeFile, front: FrontMatter) -> list[Viewers]:
        """A reader must meet each of these to see the page."""
        return []

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        """Why the page's front matter keeps it from readers, if it does."""
        return ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        """The page's URL, relative to the site's address."""
        raise NotImplementedError

    def link_target(self, file: TreeFile, link: str) -> str:
        """A link that the page writes, as a path from the page or as an address."""
        return self.redirects.get(link.partition("#")[0], link)

    def static_route(self, path: Path) -> str:
        """The route of a file that is served as it is, or empty."""
        folders = (each for each in self.static_folders if path.is_relative_to(each))
        return next((path.relative_to(each).as_posix() for each in folders), "")

    def generates_pages_from(self, spec: Path) -> bool:
        return False

    def spec_restrictions(self, spec: Path) -> list[Viewers]:
        """Those on all that the file holds."""
        return []

    def operation_restrictions(self, operation: SpecOperation) -> list[Viewers]:
        """Those that the site adds to the spec's own."""
        return []

    def operation_route(self, operation: SpecOperation) -> str:
        """The route of the page that the site generates for an operation, or empty."""
        return ""


def as_folder(*parts: str) -> str:
    """A route that ends with a slash, or the empty route."""
    return "".join(f"{name}/" for part in parts for name in part.split("/") if name not in ("", "."))


def route_parts(path: PurePosixPath, index_names: Iterable[str] = ("index",)) -> list[str]:
    """The path without its suffix. A folder's index page stands for the folder."""
    return [*path.parts[:-1], *([] if path.stem in index_names else [path.stem])]


def folder_language(name: str) -> str:
    """The language that a name such as `fr` or `pt-BR` stands for, or empty."""
    return path_language(PurePosixPath(name, "index"))[0]


def split_locale(path: PurePosixPath, locales: Iterable[str] | None) -> tuple[str, PurePosixPath]:
    """The locale in a name such as `start.fr.md`, and the path without it. With no list, any counts."""
    stem, dot, tag = path.stem.rpartition(".")
    locales = filter(folder_language, [tag]) if locales is None else locales
    locale = next((each for each in locales if dot and each.lower() == tag.lower()), "")
    return locale, path.with_name(stem + path.suffix) if locale else path


def address_with_base(stated: str, base: str) -> str:
    """For a URL that is stated for a sitemap or for link previews. It may hold the base already."""
    return site_address(stated, "" if as_folder(stated).endswith(as_folder(base)) else base)


def site_address(origin: str, path: str = "") -> str:
    """Joins the two halves in which most configs state an address. A development server's is none."""
    origin = f"https:{origin}" if origin.startswith("//") else origin
    if origin.startswith("/"):
        return "/" + as_folder(origin, path)
    scheme, _, rest = origin.partition("://")
    host, _, below = rest.partition("/")
    if scheme in ("http", "https") and host.partition(":")[0] not in _LOCAL_HOSTS:
        return f"{scheme}://{host}/{as_folder(below, path)}"
    return "/" + as_folder(path)
