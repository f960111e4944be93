"""What is wrong, what is waiting, and what is running."""

from flask import Blueprint, flash, redirect, render_template, session, url_for
from flask.typing import ResponseReturnValue

from recommender import times
from recommender.web.visit import visit

routes = Blueprint("health", __name__)


@routes.get("/", strict_slashes=False)
def show() -> str:
    tokens = visit.store.credentials.of(visit.account, times.now(), "metrics")
    return render_template(
        "admin/health.html", vitals=visit.vitals, tokens=tokens, new_token=session.pop("new_metrics_token", None)
    )


@routes.post("/refresh")
def refresh() -> ResponseReturnValue:
    visit.store.refreshes.ask_for_one()
    flash("A refresh begins within seconds.")
    return redirect(url_for(".show"), 303)


@routes.post("/metrics-token")
def make_token() -> ResponseReturnValue:
    session["new_metrics_token"] = visit.store.credentials.reissue("metrics", visit.account, times.now())
    return redirect(url_for(".show"), 303)
