"""Builds an index again when its sources change. The server follows the index by itself."""

import logging
import os
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import orjson
import watchfiles

from indexer.building.recipe import Recipe
from indexer.discovery.config import DEFAULT_CONFIGS
from search.cli.clients import python_command
from search.errors import DocBudgetError, InputError
from search.files import read_toml
from search.index.layout import is_built_index
from search.server.logs import event, log_json_to_stderr

_TICK_SECONDS = 0.2
# A log that lies among the sources grows with every build.
_LOGS = (".log", ".jsonl", ".out")
_HIDDEN_INPUTS = (".vitepress", ".gitignore")
_CONFIGS = (".toml", ".yml", ".yaml", ".json", ".js", ".mjs", ".ts", ".mts", ".py")


@contextmanager
def rebuilding(index: Path, config: Path | None) -> Iterator[None]:
    """Builds once before the block, then in the background. Each build is a process of its own."""
    recipe = Recipe.of(index)
    if recipe is None or not recipe.folder.is_dir():
        if not (config or any(map(Path.is_file, DEFAULT_CONFIGS))):
            raise InputError(
                "--watch repeats the last build, and there is neither one nor a docbudget.toml.",
                "Run `docbudget build SOURCE` once.",
            )
        recipe = Recipe(Path.cwd(), config=config)
    log_json_to_stderr()
    logging.getLogger("watchfiles").setLevel(logging.ERROR)
    rebuilder = _Rebuilder(recipe, index.resolve())
    thread = threading.Thread(target=rebuilder.run, name="docbudget-watch")
    thread.start()
    try:
        rebuilder.tried.wait()
        if not is_built_index(index):
            raise InputError("The build failed, and there is no earlier index.", "Correct its sources.")
        yield
    finally:
        rebuilder.stopped.set()
        thread.join()


class _Rebuilder:
    def __init__(self, recipe: Recipe, index: Path) -> None:
        self._recipe, self._index = recipe, index
        self.tried, self.stopped = threading.Event(), threading.Event()

    def run(self) -> None:
        try:
            while not self.stopped.is_set():
                # Anew, as the config may list other sources; and first, so that no change is missed.
                sources = self._sources()
                watched = _identities(sources)
                with _changes([each.resolve() for each in sources], self._is_input) as changed:
                    self._build()
                    self.tried.set()
                    while not (self.stopped.is_set() or changed.wait(_TICK_SECONDS)):
                        if _identities(sources) != watched:
                            break
        finally:
            self.tried.set()

    def _sources(self) -> list[Path]:
        folder, config = self._recipe.folder, self._recipe.config
        configs = [folder / each for each in ([config] if config else DEFAULT_CONFIGS)]
        listed = [folder / each for each in self._recipe.sources]
        if not listed and (found := next(filter(Path.is_file, configs), None)):
            # The build reports what is wrong with it.
            with suppress(DocBudgetError, TypeError, AttributeError):
                for table in read_toml(found).get("source", []):
                    listed += [found.parent / table[key] for key in ("path", "pairs_with") if key in table]
        return [*listed, *configs]

    def _is_input(self, path: Path, watched: Path) -> bool:
        parts = path.relative_to(watched).parts if path.is_relative_to(watched) else ()
        is_hidden = any(each.startswith(".") and each not in _HIDDEN_INPUTS for each in parts)
        is_ours = path.is_relative_to(self._index) or path.suffix in _LOGS or _is_stderr(path)
        return not (is_hidden or is_ours)

    def _build(self) -> None:
        command = [*python_command("indexer"), *self._recipe.arguments(self._index)]
        pipe = subprocess.PIPE
        try:
            build = subprocess.Popen(command, cwd=self._recipe.folder, stdout=pipe, stderr=pipe)
        except OSError as error:
            event("rebuild_failed", logging.ERROR, reason=str(error))
            return
        with build:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    output, errors = build.communicate(timeout=_TICK_SECONDS)
                    break
                if self.stopped.is_set():
                    build.terminate()
                    return
        if build.returncode:
            text = errors.decode(errors="replace")
            event("rebuild_failed", logging.ERROR, reason=(text.partition("error: ")[2] or text).strip())
        else:
            report = orjson.loads(output)
            event("rebuilt", index=report["id"], seconds=report["seconds"], warnings=report["warnings"][:20])


def _identities(sources: list[Path]) -> dict[Path, tuple[int, int]]:
    """A watch follows a folder, not its path, so it says nothing of another that takes that path."""
    found = {}
    for path in (*sources, *(each.parent for each in sources)):
        with suppress(OSError):
            status = path.stat()
            found[path] = status.st_dev, status.st_ino
    return found


@contextmanager
def _changes(sources: list[Path], is_input: Callable[[Path, Path], bool]) -> Iterator[threading.Event]:
    """Watches all that is under each source, and the files beside it, where a site's config may be."""
    changed, done = threading.Event(), threading.Event()
    specs = [each.parent for each in sources if each.suffix in (".json", ".yaml", ".yml")]
    folders = {each.parent: False for each in sources} | dict.fromkeys([*sources, *specs], True)

    def watch(folder: Path, ready: threading.Event) -> None:
        is_edit = watchfiles.DefaultFilter()

        def matters(change: watchfiles.Change, name: str) -> bool:
            path = Path(name)
            # A folder that is made again at once may get the identity of the old one.
            if path == folder and change == watchfiles.Change.deleted:
                return True
            is_near = folders[folder] or path in sources or path.suffix in _CONFIGS
            return is_near and is_edit(change, os.path.relpath(path, folder)) and is_input(path, folder)

        try:
            for changes in watchfiles.watch(
                folder,
                # Filtered here: while only a log changes, watchfiles' own filter would yield nothing at all.
                watch_filter=None,
                recursive=folders[folder],
                stop_event=done,
                rust_timeout=int(_TICK_SECONDS * 1000),
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                ready.set()
                if any(matters(*each) for each in changes):
                    changed.set()
        except FileNotFoundError:
            changed.set()
        except (OSError, RuntimeError) as error:
            event("watch_failed", logging.ERROR, folder=str(folder), reason=str(error))
        finally:
            ready.set()

    with ExitStack() as stack:
        readiness = {folder: threading.Event() for folder in folders if folder.is_dir()}
        for folder, ready in readiness.items():
            thread = threading.Thread(target=watch, args=(folder, ready))
            thread.start()
            stack.callback(thread.join)
        stack.callback(done.set)
        for ready in readiness.values():
            ready.wait()
        yield changed


def _is_stderr(path: Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(2))
    return False
