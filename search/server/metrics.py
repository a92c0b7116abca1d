"""What `/metrics` reports."""

import os

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

# prometheus_client reads this when it is imported, and then shares its numbers between workers.
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        seconds = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1)
        tokens = (100, 300, 600, 1200, 2400, 4800)
        self.latency = Histogram(
            "docbudget_call_seconds", "Latency of answers.", ["tool"], registry=registry, buckets=seconds
        )
        self.tokens = Histogram(
            "docbudget_answer_tokens", "Tokens returned.", ["tool"], registry=registry, buckets=tokens
        )
        self.no_matches = Counter(
            "docbudget_no_match", "Searches that found nothing.", ["tool"], registry=registry
        )
        self.refusals = Counter("docbudget_refusals", "Calls refused.", ["code"], registry=registry)
        self.reloads = Counter("docbudget_reloads", "Moves to a new index.", ["result"], registry=registry)
        for result in ("ok", "failed"):
            self.reloads.labels(result)

    def exposition(self) -> bytes:
        if SHARED_FOLDER_VARIABLE not in os.environ:
            return generate_latest(self._registry)
        shared = CollectorRegistry()
        multiprocess.MultiProcessCollector(shared)  # type: ignore[no-untyped-call]
        return generate_latest(shared)
