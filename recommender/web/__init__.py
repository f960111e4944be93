"""The Flask app. A request reads the published snapshot; it never builds one."""

from importlib.resources import files

from flask import Flask

from recommender.web import api, console, errors, metrics, pages, security, templating
from recommender.web.site import Site
from recommender.web.visit import end_visit


def create_app(site: Site) -> Flask:
    folder = files("templates")
    app = Flask(__name__, template_folder=str(folder), static_folder=str(folder / "static"))
    app.extensions["site"] = site
    app.teardown_request(end_visit)
    metrics.register(app)
    security.protect(app, site)
    templating.equip(app)
    pages.register(app, site)
    console.register(app)
    api.register(app)
    errors.register(app)
    return app
