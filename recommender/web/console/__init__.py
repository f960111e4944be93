"""The administrator's console, with one module for each of its parts."""

from flask import Blueprint, Flask

from recommender.web.console import (
    charts,
    experiments,
    forecasts,
    health,
    jobs,
    readers,
    rulings,
    settings,
    sources,
    trends,
    tuning,
)
from recommender.web.security import CONSOLE

routes = Blueprint(CONSOLE, __name__, url_prefix="/admin")
for part in (charts, experiments, forecasts, health, jobs, readers, rulings, settings, sources, trends, tuning):
    routes.register_blueprint(part.routes)


def register(app: Flask) -> None:
    app.register_blueprint(routes)
