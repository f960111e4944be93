"""Live experiments."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from recommender import times
from recommender.errors import TrendweaveError
from recommender.evaluation.live import standing
from recommender.evaluation.verdicts import FEWEST_READERS
from recommender.experiments import Design
from recommender.web.console import drafts
from recommender.web.console.settings import announce
from recommender.web.visit import visit

LISTED = 20

routes = Blueprint("experiments", __name__, url_prefix="/experiments")


@routes.get("")
def show() -> str:
    visit.site.ledger.settle()
    store, current = visit.store, visit.store.settings.read()
    running, draft = store.experiments.running(), drafts.draft_in(request.args, current)
    return render_template(
        "admin/experiments.html",
        running=running,
        standing=running and standing(store, running),
        stopped=store.experiments.stopped(LISTED),
        draft=draft,
        fields=drafts.fields_for(draft, current),
        fields_for=lambda experiment: drafts.fields_for(experiment.differences, current),
        readers=_readers(),
        fewest_readers=FEWEST_READERS,
    )


@routes.post("")
def start() -> ResponseReturnValue:
    design: Design = "split" if request.form.get("design") == "split" else "interleave"
    percent, most = request.form.get(f"{design}-percent", 0, type=int), 99 if design == "split" else 100
    if not 1 <= percent <= most:
        raise TrendweaveError(f"The share of readers must be a whole number from 1 to {most}.")
    if design == "split" and _readers() * min(percent, 100 - percent) < FEWEST_READERS * 100:
        raise TrendweaveError(
            f"A split needs {FEWEST_READERS} readers on each side, and this site has {_readers()}. Interleave instead."
        )
    with visit.store.writing():
        draft = drafts.required(drafts.draft_in(request.form, visit.store.settings.read()))
        visit.store.experiments.start(design, percent / 100, draft, visit.account.name, times.now())
    flash("The experiment has begun.")
    return redirect(url_for(".show"), 303)


@routes.post("/<int:number>/stop")
def stop(number: int) -> ResponseReturnValue:
    visit.site.ledger.settle()
    store = visit.store
    experiment = store.experiments.numbered(number) or abort(404, "There is no such experiment.")
    outcome = standing(store, experiment)
    with store.writing():
        if not store.experiments.stop(experiment, outcome, times.now()):
            raise TrendweaveError("That experiment has been stopped already.")
        if "adopt" in request.form:
            occasion = f"From experiment {number}"
            announce("Stopped and saved", store.settings.apply(experiment.differences, visit.account.name, occasion))
        else:
            flash("Stopped. All readers have the current settings.")
    return redirect(url_for(".show"), 303)


def _readers() -> int:
    return sum(not account.is_disabled for account in visit.store.accounts.all())
