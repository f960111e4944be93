"""For whatever watches the service."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from recommender.web.security import for_anyone
from recommender.web.site import NotReadyError
from recommender.web.visit import visit

routes = Blueprint("health", __name__)


@routes.get("/healthz")
@for_anyone
def ready() -> ResponseReturnValue:
    """A stale snapshot still gives pages, so a failing refresh is no reason for a 503."""
    try:
        snapshot_at = visit.edition.snapshot.at
    except NotReadyError:
        return {"ready": False}, 503
    return {"ready": True, "snapshot_at": snapshot_at, "refresh_failures": visit.store.refreshes.state().failures}
