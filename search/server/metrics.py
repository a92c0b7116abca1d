"""What `/metrics` reports."""

import os
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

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
        self.doubtful = Counter(
            "docbudget_doubtful", "Answers that warn that the docs may lack it.", ["tool"], registry=registry
        )
        self.refusals = Counter("docbudget_refusals", "Calls refused.", ["code"], registry=registry)
        self.reloads = Counter("docbudget_reloads", "Moves to a new index.", ["result"], registry=registry)
        self.key_fetches = Counter(
            "docbudget_issuer_fetches", "Fetches of the issuer's keys.", ["result"], registry=registry
        )
        for result in ("ok", "failed"):
            self.reloads.labels(result)

    def exposition(self, key_age: float | None = None) -> bytes:
        exposed = CollectorRegistry()
        if SHARED_FOLDER_VARIABLE in os.environ:
            multiprocess.MultiProcessCollector(exposed)  # type: ignore[no-untyped-call]
        else:
            exposed.register(self._registry)
        if key_age is not None:
            exposed.register(_KeyAge(key_age))
        return generate_latest(exposed)


class _KeyAge(Collector):
    """The answering worker's own: a shared gauge would keep the value of a worker that has died."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def collect(self) -> Iterator[GaugeMetricFamily]:
        description = "Time since the issuer's keys were last fetched."
        yield GaugeMetricFamily("docbudget_issuer_keys_age_seconds", description, self._seconds)
