"""The opt-in log of searches and of the reads that follow them. It holds no credential."""

import hashlib
import logging
import os
from collections.abc import Mapping
from typing import Any

from search.errors import as_input_error
from search.query.request import checked_text
from search.server.logs import event, json_line
from search.server.redaction import redacted
from search.tools.findings import Findings
from search.tools.parts import Reply

# Enough to tell a site's callers apart, and too few to lead back to one network address.
_CALLER_DIGITS = 5


class QueryLog:
    def __init__(self, path: str) -> None:
        self._path = path
        with as_input_error(f"{path}: cannot write the query log", "Choose another path."):
            self._append(b"")

    def add(self, tool: str, arguments: Mapping[str, Any], reply: Reply, caller: str) -> None:
        if "query" in arguments:
            query = redacted(checked_text("query", arguments["query"]))
            facts = {"query": query, "matched": reply.is_match}
            facts |= _searched(reply.findings, query) if reply.findings else {}
        elif reply.link:
            facts = {"read": reply.link}
        else:
            return
        optional = {
            "continued": bool(arguments.get("cursor")),
            "caller": caller and hashlib.sha256(caller.encode()).hexdigest()[:_CALLER_DIGITS],
        }
        line = json_line({"tool": tool, **facts, "tokens": reply.tokens, **_stated(optional)})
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


def _searched(findings: Findings, query: str) -> dict[str, Any]:
    def kept(words: list[str]) -> list[str]:
        """A secret is just the kind of word that the docs lack."""
        return [each for each in words if each.casefold() in query.casefold()]

    request, rescue = findings.request, findings.rescue
    filters = {name: getattr(request, name) or "" for name in ("source", "version", "language", "kind")}
    optional = {
        "alternatives": list(map(redacted, request.alternatives)),
        "filters": _stated({name: redacted(value) for name, value in filters.items()}),
        "rescue": rescue
        and {"alternative": redacted(rescue.alternative), "url": rescue.url, "words": kept(rescue.words)},
    }
    always = {
        "doubtful": findings.is_doubtful,
        "not_found": kept(findings.not_found),
        "links": findings.links,
    }
    return always | _stated(optional)


def _stated(facts: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in facts.items() if value}
