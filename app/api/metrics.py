"""Figures for Prometheus. Those about jobs come from the database, so they cover every worker."""

from typing import get_args

import sqlalchemy as sa
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from segfold.app.models.jobs import Status
from segfold.app.storage import callbacks, jobs, workers


class Metrics:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter("segfold_requests", "Requests answered.", ["route", "status"], registry=registry)
        self._seconds = Histogram("segfold_request_seconds", "Time to answer.", ["route"], registry=registry)
        self._jobs = Gauge("segfold_jobs", "Stored jobs.", ["status"], registry=registry)
        self._workers = Gauge("segfold_workers", "Workers whose lease holds.", registry=registry)
        self._callbacks = Gauge("segfold_callbacks_owed", "Callbacks still to be delivered.", registry=registry)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def render(self) -> bytes:
        counts = jobs.count_by_status(self._engine)
        for status in get_args(Status):
            self._jobs.labels(status).set(counts.get(status, 0))
        self._workers.set(len(workers.alive(self._engine)))
        self._callbacks.set(callbacks.count_owed(self._engine))
        return generate_latest(self._registry)
