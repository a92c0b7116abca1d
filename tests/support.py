"""Real indexes and real processes, for all the tests."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from indexer.building.build import build
from indexer.discovery.config import load_config
from search.text.tokens import token_counter

ROOT = Path(__file__).parent.parent
SAMPLE_CONFIG = ROOT / "corpus" / "docbudget.toml"
BASE_URL = "https://docs.example.com/"


def count(text, encoding="o200k_base"):
    return token_counter(encoding).count(text)


def write_files(folder, files):
    """`files` maps relative paths to text or bytes."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def build_index(out, *sources, config=None, strict=False, **flags):
    """Builds in this process, and returns the report."""
    return build(*load_config(config, list(sources), **flags), out, strict=strict)


def environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DOCBUDGET_")}
    # Compiling the packages again would double the time of a small build.
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)
    return {**inherited, "PYTHONPATH": str(ROOT), **{name: str(value) for name, value in variables.items()}}


def run(package, *arguments, cwd=None, **variables):
    """`python -m package arguments`, as a user runs it."""
    command = [sys.executable, "-m", package, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", cwd=cwd, env=environment(**variables), timeout=120
    )


def wait_until(holds, seconds=180):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "the deadline passed"
        time.sleep(0.02)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
