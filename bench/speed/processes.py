"""Starting, timing and measuring child processes."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

MEGABYTE = 1e6


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def python(*arguments: object) -> list[str]:
    return [sys.executable, *map(str, arguments)]


def resident(pid: int) -> float:
    """Megabytes, with its children's."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / MEGABYTE
    return 0


def cost_of(command: list[str]) -> Cost:
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
            peak = max(peak, resident(process.pid))
    if process.returncode:
        raise SystemExit(f"Failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, peak)


def seconds_of(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(command: list[str], port: int, cwd: object = None) -> Iterator[int]:
    """Runs a server for the block, and gives its process id."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=cwd) as process:
        try:
            while not _is_open(port):
                if process.poll() is not None:
                    raise SystemExit(f"Failed: {' '.join(command)}")
                time.sleep(0.1)
            yield process.pid
        finally:
            process.terminate()


def _is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
