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
    try:
        return {"ready": True, "snapshot_at": visit.edition.snapshot.at}
    except NotReadyError:
        return {"ready": False}, 503
