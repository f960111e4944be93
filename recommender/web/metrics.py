"""Measures requests, for Prometheus and for the log."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import get_args

from flask import Blueprint, Flask, Response, current_app, g, request
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from recommender.health.findings import Level
from recommender.jobs import JobState
from recommender.logs import request_log
from recommender.subscriptions import Condition
from recommender.web.security import for_administrators
from recommender.web.visit import METRICS_PATH, visit

_METHODS = ("GET", "HEAD", "POST", "PUT", "DELETE")

routes = Blueprint("metrics", __name__)


def register(app: Flask) -> None:
    """Call it first, so that a request that is turned away is measured too."""
    app.extensions["metrics"] = registry = CollectorRegistry()
    registry.register(_Vitals())
    ProcessCollector(registry=registry)
    labels = ["method", "route", "status"]
    durations = Histogram("trendweave_request_duration_seconds", "The time to answer", labels, registry=registry)

    @app.before_request
    def begin() -> None:
        g.began = time.perf_counter()

    @app.after_request
    def end(response: Response) -> Response:
        # The route and not the path, which can hold a token or say what somebody reads.
        method, route = request.method if request.method in _METHODS else "other", str(request.url_rule or "none")
        seconds, status = time.perf_counter() - g.get("began", time.perf_counter()), response.status_code
        durations.labels(method, route, status).observe(seconds)
        facts = {"event": "request", "method": method, "route": route, "status": status, "seconds": round(seconds, 4)}
        request_log.info("%s %s %d", method, route, status, extra=facts)
        return response

    app.register_blueprint(routes)


@routes.get(METRICS_PATH)
@for_administrators
def scrape() -> Response:
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return Response(encode(current_app.extensions["metrics"]), content_type=content_type)


class _Vitals(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        vitals, snapshot = visit.vitals, visit.vitals.snapshot
        for name, meaning, value in (
            ("snapshot_age_seconds", "The time since the snapshot was published", vitals.snapshot_age),
            ("candidates", "The articles that can be on front pages", len(snapshot.recent.keys) if snapshot else 0),
            ("refresh_duration_seconds", "The length of the last refresh", vitals.refreshing.seconds),
            ("refresh_failures", "Refreshes that have failed in a row", vitals.refreshing.failures),
            ("database_bytes", "The size of the database, with its log", vitals.database_bytes),
            ("disk_free_bytes", "The space that is left for the home", vitals.free_bytes),
        ):
            yield GaugeMetricFamily(f"trendweave_{name}", meaning, value)
        conditions, states = Counter(s.condition for s in vitals.sources), Counter(job.state for job in vitals.jobs)
        levels = Counter(finding.level for finding in visit.findings)
        for name, meaning, label, counts in (
            ("backlog", "What waits to be worked on", "kind", vitals.backlog),
            ("sources", "The community's sources", "condition", {one: conditions[one] for one in get_args(Condition)}),
            ("jobs", "The console's jobs", "state", {one: states[one] for one in get_args(JobState)}),
            ("findings", "What the page Health finds wrong", "level", {one: levels[one] for one in get_args(Level)}),
        ):
            family = GaugeMetricFamily(f"trendweave_{name}", meaning, labels=[label])
            for kind, count in counts.items():
                family.add_metric([kind], count)
            yield family
