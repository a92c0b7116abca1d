"""Runs git in a scratch repository."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from indexer.fetch.limits import FetchError, Limits

_SETTINGS = ("http.followRedirects=false", "protocol.ext.allow=never", "core.autocrlf=false", "gc.auto=0")
_POLL_SECONDS = 0.5


class GitError(FetchError):
    """git itself gave up."""


class Git:
    """Its commands are stopped at the limits."""

    def __init__(self, folder: Path, limits: Limits, headers: dict[str, str]) -> None:
        self._folder, self._limits = folder, limits
        self._deadline = time.monotonic() + limits.seconds
        # A hook that runs us has pointed git at the user's own repository.
        local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
        self._environment = {name: value for name, value in os.environ.items() if name not in local}
        self._environment |= {"GIT_DIR": str(folder), "GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
        # Other users can read a command's arguments, but not its environment.
        for name, value in headers.items():
            number = int(self._environment.get("GIT_CONFIG_COUNT") or 0)
            self._environment |= {
                f"GIT_CONFIG_KEY_{number}": "http.extraHeader",
                f"GIT_CONFIG_VALUE_{number}": f"{name}: {value}",
                "GIT_CONFIG_COUNT": str(number + 1),
            }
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
            raise GitError(f"git failed: {first}.", "Check the URL, the ref and your access.")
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
