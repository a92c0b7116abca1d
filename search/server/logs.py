"""JSON logs, which hold no credential."""

import logging
from datetime import UTC, datetime

import orjson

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
        return json_line({"level": record.levelname.lower(), **facts})


def log_json_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for name in (log.name, "uvicorn.error"):
        logging.getLogger(name).setLevel(logging.INFO)


def json_line(facts: dict[str, object]) -> str:
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    return printable(orjson.dumps({"time": now, **facts}).decode(), keep="")
