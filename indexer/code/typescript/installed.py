"""A project's dependencies in `package.json`, and where each is installed."""

import os
import re
from pathlib import Path
from typing import Any

from wcmatch import glob

from indexer.code.package import Dependencies, NotInstalledError, Package
from indexer.code.typescript.resolution import MANIFEST, entry_points, manifest_of, package_folder, types_name
from indexer.data.loading import load_data
from indexer.data.values import as_list, as_map, as_text
from search.files import read_text

_RUNTIME = ("dependencies", "peerDependencies", "optionalDependencies")
_PAGES = ("readme*.{md,markdown}", "{doc,docs,documentation,skills,dist/docs}/**/*.{md,mdx}")
_CODE_HOST = re.compile(r"https?://(?:www\.)?(?:github|gitlab|bitbucket|npmjs|codeberg)\.")


def dependencies(folder: Path) -> Dependencies:
    manifests = list(map(manifest_of, _workspace(folder)))
    runtime = _names(manifests, *_RUNTIME)
    development = [each for each in _names(manifests, "devDependencies") if each not in runtime]
    # These are read with the package that they describe.
    covered = {types_name(each) for each in (*runtime, *development)}
    return Dependencies(
        *([each for each in names if each not in covered] for names in (runtime, development))
    )


def installed(name: str, project: Path, _environment: Path | None) -> Package:
    starts = _workspace(project.resolve())
    found = next(((start, link) for start in starts if (link := package_folder(name, start))), None)
    if found is None:
        raise NotInstalledError(f"in {project / 'node_modules'} or above it")
    start, link = found
    folder = link.resolve()
    manifest = manifest_of(folder)
    entries = entry_points(folder)
    if not entries and (types := package_folder(types_name(name), start)):
        entries = entry_points(types.resolve())
    homepage = as_text(manifest.get("homepage"))
    return Package(
        registry="npm",
        name=name,
        version=as_text(manifest.get("version")) or "0",
        folder=folder,
        code=tuple(os.path.relpath(each, folder) for each in entries.values()),
        import_paths=tuple(name.removeprefix("@types/") + each[1:] for each in entries),
        pages=tuple(sorted(glob.glob(_PAGES, root_dir=folder, flags=glob.G | glob.B | glob.I | glob.O))),
        record=link / MANIFEST,
        docs_url="" if _CODE_HOST.match(homepage) else homepage,
        obstacle=""
        if entries
        else f"it has no type declarations (install {types_name(name)}, if there is one)",
    )


def package_at(path: Path) -> Package:
    path = path.resolve()
    name = path.name.partition(".")[0]
    name = path.parent.name if name == "index" else name
    return Package(registry="npm", name=name, folder=path.parent, code=(path.name,), import_paths=(name,))


def _workspace(folder: Path) -> list[Path]:
    """The project, then the members of its workspace."""
    stated = manifest_of(folder).get("workspaces")
    patterns = as_list(stated) + as_list(as_map(stated).get("packages"))
    if (pnpm := folder / "pnpm-workspace.yaml").is_file():
        patterns += as_list(as_map(load_data(read_text(pnpm), pnpm)).get("packages"))
    manifests = [f"{each.rstrip('/')}/{MANIFEST}" for each in map(as_text, patterns) if each]
    found = glob.glob(
        manifests, root_dir=folder, flags=glob.G | glob.B | glob.N, exclude="**/node_modules/**"
    )
    return [folder, *((folder / each).parent for each in sorted(found))]


def _names(manifests: list[dict[str, Any]], *keys: str) -> list[str]:
    return list(dict.fromkeys(name for each in manifests for key in keys for name in as_map(each.get(key))))
