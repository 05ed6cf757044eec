"""Prometheus metrics. No label holds a user's text or a raw path."""

from collections.abc import Iterator

import numpy as np
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from phrasevec.embedder import Embedder, Timings
from phrasevec.text.batch import Batch
from service.collections.spaces import MaintenanceStatus

SECONDS = (0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024)


class _MaintenanceCollector(Collector):
    def __init__(self, status: MaintenanceStatus) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        pending, failures = self._status.pending, self._status.failures
        yield GaugeMetricFamily("phrasevec_maintenance_tasks", "Background work left on the shared store.", pending)
        yield CounterMetricFamily("phrasevec_maintenance_failures", "Attempts at that work that failed.", failures)


class Metrics:
    def __init__(self, embedder: Embedder) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, about: str, *labels: str) -> Counter:
            return Counter(f"phrasevec_{name}", about, labels, registry=registry)

        def histogram(name: str, about: str, *labels: str, buckets: tuple[float, ...] = SECONDS) -> Histogram:
            return Histogram(f"phrasevec_{name}", about, labels, buckets=buckets, registry=registry)

        def gauge(name: str, about: str, *labels: str) -> Gauge:
            return Gauge(f"phrasevec_{name}", about, labels, registry=registry)

        self.requests = counter("requests", "Requests answered.", "route", "method", "status")
        self.request_seconds = histogram("request_seconds", "From a request's head to its reply's end.", "route")
        self.rejections = counter("rejections", "Requests refused with 429, by what was full.", "reason")
        self.queue_seconds = histogram("queue_wait_seconds", "How long a slice of work waited for a thread.")
        self.queued_tokens = gauge("queued_tokens", "Work admitted and not yet answered.")
        self.bytes_in_flight = gauge("bytes_in_flight", "Bodies and replies held in memory.")
        self.waiting_requests = gauge("waiting_requests", "Large requests that wait to be admitted.")
        stages = histogram("stage_seconds", "Time in each stage, for a request or a batch.", "stage")
        self.stage = {
            name: stages.labels(name) for name in ("decode", "tokenise", "parse", "compose", "search", "encode")
        }
        self._batch_phrases = histogram("batch_phrases", "Phrases in a batch.", buckets=SIZES)
        self._words = counter("words", "Words composed.")
        self._unknown_words = counter("unknown_words", "Words composed that were outside the vocabulary.")
        self._unknown = embedder.vocabulary.unknown
        gauge("model_info", "The model being served.", "model").labels(embedder.model_id).set(1)
        for reason in ("queue", "memory"):
            self.rejections.labels(reason)

    def watch_maintenance(self, status: MaintenanceStatus) -> None:
        self.registry.register(_MaintenanceCollector(status))

    def observe_batch(self, batch: Batch, timings: Timings) -> None:
        self._batch_phrases.observe(len(batch))
        self._words.inc(len(batch.words))
        self._unknown_words.inc(int(np.count_nonzero(batch.ids == self._unknown)))
        self.stage["parse"].observe(timings.parse)
        self.stage["compose"].observe(timings.compose)
