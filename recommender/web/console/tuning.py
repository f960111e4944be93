"""The tuning bench."""

from inspect import getdoc
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from recommender import times
from recommender.errors import TrendweaveError
from recommender.evaluation import tuning
from recommender.jobs import JobKind
from recommender.ranking.signals import SIGNALS
from recommender.setting_changes import Difference, with_differences
from recommender.settings import Settings
from recommender.web.console import drafts, previews
from recommender.web.console.settings import announce
from recommender.web.errors import complain
from recommender.web.visit import visit

REPLAYED_DAYS: dict[JobKind, int] = {"evaluation": 7, "heat-map": 7, "fit": tuning.USUAL_DAYS}
RECENT_JOBS = 6

routes = Blueprint("tuning", __name__, url_prefix="/tuning")


@routes.get("")
def bench() -> str:
    store, current, users = visit.store, visit.edition.settings, previews.suggested_users()
    user = request.args.get("user", next(iter(users), ""))
    previewed = _previewed(user)
    drafted = with_differences(current, previewed.get("draft", []))
    return render_template(
        "admin/tuning.html",
        **previewed,
        user=user,
        users=users,
        current=drafts.fields_of(current),
        fields=drafts.fields_of(drafted) | drafts.typed_in(request.args, current),
        signals=[(signal, getdoc(signal)) for signal in SIGNALS.values()],
        version=store.settings.version(),
        last_changes=store.settings.history(1),
        jobs=[job for job in store.jobs.all() if job.kind in REPLAYED_DAYS][:RECENT_JOBS],
        own_dials=sum(account.d is not None for account in store.accounts.all()),
    )


@routes.get("/preview")
def preview() -> str:
    """The part of the bench that follows its controls."""
    return render_template("admin/preview.html", **_previewed(request.args.get("user", "")))


@routes.post("")
def act() -> ResponseReturnValue:
    """Whatever is refused, the draft is still on the bench."""
    action, current = request.form.get("do", "preview"), visit.store.settings.read()
    moved, whose = _moved(request.form), drafts.whose_in(request.form)
    try:
        if action != "preview":
            return redirect(_carry_out(action, drafts.draft_in(moved, current), current, whose), 303)
    except TrendweaveError as fault:
        complain(fault)
    return redirect(_bench(drafts.typed_in(moved, current) | whose), 303)


def _carry_out(action: str, draft: list[Difference], current: Settings, whose: dict[str, Any]) -> str:
    """Gives the address to go on to."""
    store, author = visit.store, visit.account.name
    if action not in ("heat-map", "fit"):
        drafts.required(draft)
    if action == "save":
        announce("Saved", store.settings.apply(draft, author))
        return _bench(whose)
    if action == "experiment":
        return url_for("admin.experiments.show", **dict[str, Any](drafts.fields_for(draft, current)))
    kind = next((kind for kind in REPLAYED_DAYS if kind == action), None) or abort(400, "There is no such action.")
    if kind == "fit":
        tuning.check_fittable(with_differences(current, draft))
    number = store.jobs.add(kind, current, draft, REPLAYED_DAYS[kind], author, times.now())
    return url_for("admin.jobs.show", number=number, **whose)


def _moved(given: MultiDict[str, str]) -> MultiDict[str, str]:
    """The form has every control. Those that were left alone must not take back what somebody has changed since."""
    stored = visit.store.settings
    latest = stored.version()
    version = min(max(given.get("version", latest, type=int), 0), latest)
    return MultiDict(drafts.typed_in(given, stored.as_of(version)))


def _bench(fields: dict[str, Any]) -> str:
    return url_for(".bench", **fields)


def _previewed(user: str) -> dict[str, Any]:
    current, moved, interests = visit.edition.settings, _moved(request.args), request.args.get("interests", "")
    whose = {"user": user} | ({"interests": interests} if interests else {})
    shown: dict[str, Any] = {"address": _bench(drafts.typed_in(moved, current) | whose), "whose": whose}
    try:
        shown["draft"] = draft = drafts.draft_in(moved, current)
        shown["preview"] = previews.preview(user, interests, draft)
    except TrendweaveError as fault:
        shown["fault"] = str(fault)
    return shown
