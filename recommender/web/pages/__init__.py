"""The pages, with one module for each part of the site."""

from flask import Flask

from recommender.web.pages import account, atom, demo, entrance, health, interests, reactions, reading, welcome
from recommender.web.site import Site


def register(app: Flask, site: Site) -> None:
    for part in (account, atom, entrance, health, interests, reactions, reading, welcome):
        app.register_blueprint(part.routes)
    if site.invented:
        app.register_blueprint(demo.routes)
