"""JSON logs, and the opt-in log of queries. Neither holds a credential."""

import logging
import os
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import orjson

from search.errors import as_input_error
from search.server.redaction import redacted
from search.terminal import printable

log = logging.getLogger("docbudget")


def event(name: str, level: int = logging.INFO, /, **facts: object) -> None:
    log.log(level, name, extra={"facts": facts})


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        facts = {"event": record.getMessage(), **getattr(record, "facts", {})}
        if record.exc_info:
            facts["exception"] = self.formatException(record.exc_info)
        for name, value in facts.items():
            # A caller's name is safe, though `token:ID` looks like a credential.
            if isinstance(value, str) and name != "caller":
                facts[name] = redacted(value.encode(errors="replace").decode())
        return _line({"level": record.levelname.lower(), **facts})


def log_json_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for name in (log.name, "uvicorn.error"):
        logging.getLogger(name).setLevel(logging.INFO)


class QueryLog:
    def __init__(self, path: str) -> None:
        self._path = path
        with as_input_error(f"{path}: cannot write the query log", "Choose another path."):
            self._append(b"")

    def add(self, tool: str, query: str, is_match: bool, tokens: int) -> None:
        line = _line({"tool": tool, "query": redacted(query), "matched": is_match, "tokens": tokens})
        try:
            self._append(f"{line}\n".encode())
        except OSError as error:
            event("query_log_failed", logging.WARNING, reason=error.strerror)

    def _append(self, line: bytes) -> None:
        # Opened for each line, so that workers can share it and logrotate can move it.
        descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, line)
        finally:
            os.close(descriptor)


def unanswered(path: Path) -> tuple[Counter[str], int, int]:
    """The queries that found nothing, the number of all queries, and that of unreadable lines."""
    misses: Counter[str] = Counter()
    total = unreadable = 0
    remedy = "Name the file that the query_log setting writes."
    with as_input_error(path, remedy), path.open("rb") as file:
        for line in filter(bytes.strip, file):
            try:
                record = orjson.loads(line)
                misses.update([] if record["matched"] else [" ".join(record["query"].lower().split())])
                total += 1
            except (ValueError, KeyError, TypeError, AttributeError):
                unreadable += 1
    return misses, total, unreadable


def _line(facts: dict[str, object]) -> str:
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    return printable(orjson.dumps({"time": now, **facts}).decode(), keep="")
