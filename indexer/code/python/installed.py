"""Finds a distribution in the project's environment, which is seldom the one that this program runs in."""

import csv
import os
import re
import sys
from email.message import Message
from email.parser import HeaderParser
from pathlib import Path
from urllib.parse import urlsplit

from indexer.code.files import from_here
from indexer.code.package import NotInstalledError, Package
from indexer.code.python.paths import SUFFIXES, left_out, modules_among
from indexer.code.python.requirements import canonical
from indexer.data.values import as_text
from search.errors import InputError
from search.files import read_text

_PAGES = (".md", ".mdx", ".rst")
_SITE_FOLDERS = ("lib/*/site-packages", "Lib/site-packages", "lib64/*/site-packages", "lib/*/dist-packages")
_DESCRIPTION_SUFFIXES = {"text/markdown": ".md", "text/plain": ".txt"}
# The finder that setuptools installs for an editable project maps each of its packages to a folder.
_MAPPING = re.compile(r"^MAPPING\b.*", re.MULTILINE)
_MAPPED = re.compile(r"'\w+': '([^']+)'")


def installed(name: str, project: Path, environment: Path | None) -> Package:
    folders = _site_folders(project, environment)
    found = (each for folder in folders for each in sorted(folder.glob("*-info")) if _is_of(each, name))
    info = next(found, None)
    if info is None:
        raise NotInstalledError(f"in {from_here(folders[0])}")
    record = next(filter(Path.is_file, (info / "METADATA", info / "PKG-INFO")), info)
    metadata = HeaderParser().parsestr(read_text(record))
    folder, paths = _contents(info, name)
    code, others = _public_and_other_modules(folder, paths)
    content_type = as_text(metadata["Description-Content-Type"]).partition(";")[0].lower()
    return Package(
        registry="pypi",
        name=canonical(name),
        version=as_text(metadata["Version"]) or "0",
        folder=folder,
        code=code,
        left_out=others,
        pages=tuple(each for each in paths if each.lower().endswith(_PAGES)),
        description=(os.path.relpath(record, folder), _DESCRIPTION_SUFFIXES.get(content_type, ".rst")),
        search_folders=tuple(dict.fromkeys([folder, *folders])),
        record=record,
        docs_url=_docs_url(metadata),
        obstacle="" if code else "it has no public module in Python, and no stubs",
    )


def package_at(path: Path) -> Package:
    """An `__init__.py` stands for all the modules beside and below it."""
    path = path.resolve()
    folder = next(each for each in path.parents if not _is_package(each) or each == each.parent)
    paths = _walk(path.parent, folder) if path.stem == "__init__" else [path.relative_to(folder).as_posix()]
    code = _public_and_other_modules(folder, paths)[0] if path.stem == "__init__" else tuple(paths)
    return Package(registry="pypi", name=path.stem, folder=folder, code=code, search_folders=(folder,))


def _public_and_other_modules(folder: Path, paths: list[str]) -> tuple[tuple[str, ...], dict[str, str]]:
    modules = modules_among(paths)
    others = left_out(folder, modules)
    return tuple(each for each in modules if each not in others), others


def _site_folders(project: Path, named: Path | None) -> list[Path]:
    if named:
        if not (found := sites_of(named)):
            raise InputError(f"{named}: not a Python environment.", "Name its folder, such as .venv.")
        return found
    active = [Path(each) for each in [os.environ.get("VIRTUAL_ENV")] if each]
    # An active environment that this program runs in may be only its own.
    foreign = [each for each in active if each.resolve() != Path(sys.prefix).resolve()]
    local = [folder / each for folder in _up_to_repository(project) for each in (".venv", "venv", "env")]
    conda = [Path(each) for each in [os.environ.get("CONDA_PREFIX")] if each]
    for environment in (*foreign, *local, *active, *conda):
        if found := sites_of(environment):
            return found
    raise NotInstalledError("here: there is no .venv and no VIRTUAL_ENV (--environment names another)")


def _up_to_repository(project: Path) -> list[Path]:
    """The members of a workspace share the environment at its root."""
    folders = [project.resolve(), *project.resolve().parents]
    depth = next((at for at, each in enumerate(folders) if (each / ".git").exists()), 0)
    return folders[: depth + 1]


def sites_of(environment: Path) -> list[Path]:
    """People name an environment by its folder, its interpreter or its `site-packages`."""
    prefix = environment.parent.parent if environment.is_file() else environment
    found = [each for pattern in _SITE_FOLDERS for each in sorted(prefix.glob(pattern), key=_newest_first)]
    found = found or [prefix for _ in prefix.glob("*.dist-info")]
    return list(dict.fromkeys(each.resolve() for each in found))


def _newest_first(folder: Path) -> list[int]:
    return [-int(each) for each in re.findall(r"\d+", folder.parent.name)]


def _is_of(info: Path, name: str) -> bool:
    return canonical(info.stem.partition("-")[0]) == canonical(name)


def _contents(info: Path, name: str) -> tuple[Path, list[str]]:
    """The folder that holds the distribution's packages, and its files there."""
    site = info.parent
    recorded = [row[0] for row in csv.reader(_lines(info / "RECORD")) if row]
    own = [each for each in recorded if not re.match(r"\.\./|/|[^/]*-info/|__editable__|_editable", each)]
    if modules_among(own):
        return site, sorted(own)
    top_names = _lines(info / "top_level.txt") or [canonical(name).replace("-", "_")]
    editable = [folder for each in recorded for folder in _editable_folders(site, each)]
    for folder in (*editable, site):
        tops = [folder / f"{top}{suffix}" for top in top_names for suffix in ("", *SUFFIXES)]
        tops = [each for each in tops if each.exists()]
        if not tops and folder != site:
            tops = sorted(filter(_is_package, folder.iterdir()))
        if paths := [path for top in tops for path in _walk(top, folder)]:
            return folder, paths
    return site, sorted(own)


def _editable_folders(site: Path, recorded: str) -> list[Path]:
    if recorded.endswith(".pth"):
        folders = [site / each for each in _lines(site / recorded) if not each.startswith(("#", "import "))]
    elif recorded.startswith("__editable__") and recorded.endswith(".py"):
        mapping = "".join(_MAPPING.findall("\n".join(_lines(site / recorded))))
        folders = [Path(each).parent for each in _MAPPED.findall(mapping)]
    else:
        return []
    return [each.resolve() for each in folders if os.path.isdir(each)]  # noqa: PTH112 (it may be any text)


def _lines(path: Path) -> list[str]:
    return [each for each in read_text(path).splitlines() if each.strip()] if path.is_file() else []


def _is_package(folder: Path) -> bool:
    return any((folder / f"__init__{suffix}").is_file() for suffix in SUFFIXES)


def _walk(top: Path, folder: Path) -> list[str]:
    paths = [top] if top.is_file() else sorted(top.rglob("*.*"))
    return [each.relative_to(folder).as_posix() for each in paths if each.suffix in (*SUFFIXES, *_PAGES)]


def _docs_url(metadata: Message) -> str:
    links = [as_text(each).partition(",")[::2] for each in metadata.get_all("Project-URL", [])]
    stated = [url.strip() for label, url in links if re.fullmatch(r"docs?|documentation", label, re.I)]
    homes = [url.strip() for label, url in links if "home" in label.lower()] + [
        as_text(metadata["Home-page"])
    ]
    return next(iter([*stated, *filter(_is_docs_site, homes)]), "")


def _is_docs_site(url: str) -> bool:
    try:
        return bool(re.search(r"^docs?\.|readthedocs", urlsplit(url).netloc))
    except ValueError:
        return False
