"""Copies one commit of a git repository, without its history."""

import os
import re
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from indexer.fetch.limits import FetchError, Limits
from indexer.sources.fetched import RECORD, FetchRecord
from search.errors import InputError

_GITHUB = re.compile(r"(https://github\.com/[\w.-]+/[\w.-]+)(?:/tree/([^/#]+)(?:/([^#]*))?)?/?")
_GIT_ONLY = re.compile(r"(?:git|ssh|file)://|git\+|[\w.-]+@[\w.-]+:|.*\.git/?$")
_SETTINGS = ("http.followRedirects=false", "protocol.ext.allow=never", "core.autocrlf=false", "gc.auto=0")
_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Repository:
    url: str
    ref: str
    folder: str

    @classmethod
    def named(cls, address: str, ref: str, folder: str) -> "Repository | None":
        """None for the address of a site. `URL#ref:folder` is read as Docker reads it."""
        url, _, fragment = address.partition("#")
        if github := _GITHUB.fullmatch(url):
            url, ref, folder = github[1], ref or github[2] or "", folder or github[3] or ""
        elif Path(url, ".git").exists() or Path(url, "HEAD").is_file():
            url = Path(url).resolve().as_uri()
        elif not (ref or folder or _GIT_ONLY.match(url)):
            return None
        ref, folder = ref or fragment.partition(":")[0] or "HEAD", folder or fragment.partition(":")[2]
        if not re.fullmatch(r"\w[^\s:*^~?]*", ref):
            raise InputError(f"'{ref}' is not a ref.", "Name a branch, a tag or a whole commit id.")
        if ".." in re.split(r"[/\\]", folder):
            raise InputError(f"'{folder}' is not inside the repository.", "Name a folder such as docs.")
        return cls(url.removeprefix("git+"), ref, str(PurePosixPath(folder.strip("/"))))

    @property
    def public_url(self) -> str:
        return re.sub(r"(?<=://)[^/]*@", "", self.url)

    def write(self, folder: Path, old: FetchRecord | None, limits: Limits) -> FetchRecord | None:
        """None, with nothing written, if the old copy is of this very commit."""
        git = _Git(folder.with_name("git").absolute(), limits)
        if old and old.commit and old.url == self.public_url:
            listed = git.run("ls-remote", "--", self.url, self.ref).split()
            if listed[::2] == [old.commit] or self.ref == old.commit:
                return None
        git.run("fetch", "--quiet", "--depth=1", "--no-tags", "--", self.url, self.ref)
        sizes = [line.split()[3] for line in git.run("ls-tree", "-rlz", "FETCH_HEAD").split("\0") if line]
        limits.check_size(sum(int(size) for size in sizes if size.isdecimal()))
        git.run(f"--work-tree={folder.absolute()}", "read-tree", "--reset", "-u", "FETCH_HEAD")
        # The repository's own file of that name may be a link to anywhere.
        (folder / RECORD).unlink(missing_ok=True)
        return FetchRecord(self.public_url, commit=git.run("rev-parse", "FETCH_HEAD").strip())

    def check_folder(self, copy: Path) -> None:
        docs = Path(os.path.realpath(copy / self.folder))
        if not (docs.exists() and docs.is_relative_to(copy.resolve())):
            raise FetchError(
                f"{self.public_url} has no folder '{self.folder}' at {self.ref}.", "Check --folder."
            )


class _Git:
    """A scratch repository, whose commands are stopped at the limits."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder, self._limits = folder, limits
        self._deadline = time.monotonic() + limits.seconds
        # A hook that runs us has pointed git at the user's own repository.
        local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
        self._environment = {name: value for name, value in os.environ.items() if name not in local}
        self._environment |= {"GIT_DIR": str(folder), "GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
        folder.mkdir()
        self.run("init", "--quiet", "--bare", "--template=")

    def run(self, *arguments: str) -> str:
        command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]
        # Files, because git's helpers would keep a pipe open after git itself is stopped.
        with (
            tempfile.TemporaryFile(dir=self._folder) as out,
            tempfile.TemporaryFile(dir=self._folder) as errors,
        ):
            try:
                process = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=out, stderr=errors, env=self._environment
                )
            except FileNotFoundError as error:
                raise FetchError("git is not installed.", "Install it to fetch a repository.") from error
            try:
                self._wait(process)
            finally:
                process.terminate()
                process.wait()
            output = errors if process.returncode else out
            output.seek(0)
            text = output.read().decode(errors="replace")
        if process.returncode:
            first = text.strip().partition("\n")[0].removeprefix("fatal: ").rstrip(".")
            raise FetchError(f"git failed: {first}.", "Check the URL, the ref and your access.")
        return text

    def _wait(self, process: "subprocess.Popen[bytes]") -> None:
        while process.poll() is None:
            if time.monotonic() > self._deadline:
                raise self._limits.out_of_time()
            # git renames its files as it goes.
            with suppress(FileNotFoundError):
                self._limits.check_size(sum(path.stat().st_size for path in self._folder.glob("objects/*/*")))
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
