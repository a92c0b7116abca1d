"""Runs the tools for MCP and HTTP alike, and keeps count."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from anyio import to_thread

from search.errors import DocBudgetError
from search.query.request import DEFAULT_BUDGET
from search.server.live import LiveIndex
from search.server.metrics import Metrics
from search.server.query_log import QueryLog
from search.server.settings import Settings
from search.tools.catalogue import SEARCH
from search.tools.parts import Reply
from search.tools.tool import Tool, refusal

# Where a request's scope holds the name of its caller.
CALLER = "docbudget.caller"
_SHORT_QUERY = 200


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics()
        self.index = LiveIndex(settings.index, settings.headroom, self.metrics)
        self._query_log = QueryLog(settings.query_log) if settings.query_log else None

    async def call(
        self, tool: Tool, arguments: Mapping[str, Any], format: str = "markdown", caller: str = ""
    ) -> Reply:
        # An ordinary search ends sooner than a thread would start it. A longer one must not hold the loop.
        budget = str(arguments.get("tokenBudget", DEFAULT_BUDGET))
        is_small = len(budget) < 5 and budget.isdecimal() and int(budget) <= DEFAULT_BUDGET
        asked = f"{arguments.get('query')}{arguments.get('alternatives', '')}"
        if tool is SEARCH and is_small and len(asked) <= _SHORT_QUERY:
            return self._call(tool, arguments, format, caller)
        return await to_thread.run_sync(self._call, tool, arguments, format, caller)

    def refusal(self, error: DocBudgetError, wrap: Callable[[str], str]) -> str:
        self.metrics.refusals.labels(error.code).inc()
        return refusal(error, self.index.engine.snapshot.counter, wrap)

    def _call(self, tool: Tool, arguments: Mapping[str, Any], format: str, caller: str) -> Reply:
        started = time.perf_counter()
        reply = tool.call(self.index.engine, arguments, format)
        self.metrics.latency.labels(tool.name).observe(time.perf_counter() - started)
        self.metrics.tokens.labels(tool.name).observe(reply.tokens)
        if "query" in tool.parameters:
            self.metrics.no_matches.labels(tool.name).inc(not reply.is_match)
            self.metrics.doubtful.labels(tool.name).inc(bool(reply.findings and reply.findings.is_doubtful))
        if self._query_log:
            self._query_log.add(tool.name, arguments, reply, caller)
        return reply
