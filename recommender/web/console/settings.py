"""The settings that are not on the bench, and the history of all."""

from collections.abc import Sequence

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from recommender.errors import TrendweaveError
from recommender.pipeline.language import check_loadable
from recommender.ranking.wording import worded
from recommender.setting_changes import RANKING_SETTINGS, Difference, differences, with_differences
from recommender.settings import SETTINGS, Settings
from recommender.web.security import local_path
from recommender.web.visit import visit

# One runs code and the other opens the server's own network. A web password must not be worth a shell.
FOR_THE_COMMAND_LINE = ("spacy_pipeline", "allowed_hosts")
CHANGES_ON_A_PAGE = 50
ANNOUNCED = 3

routes = Blueprint("settings", __name__)


@routes.app_template_test("locked")
def is_locked(setting: str) -> bool:
    return setting in FOR_THE_COMMAND_LINE


@routes.get("/settings")
def show() -> str:
    return render_template(
        "admin/settings.html",
        settings=[setting for name, setting in SETTINGS.items() if name not in RANKING_SETTINGS],
        current=visit.store.settings.read(),
        defaults=Settings(),
    )


@routes.post("/settings")
def change() -> ResponseReturnValue:
    stored, values = visit.store.settings, {request.form.get("name", ""): request.form.get("value", "").strip()}
    if question := _checked(stored.read(), stored.read().changed(values)):
        return question
    announce("Saved", stored.change(values, visit.account.name))
    return redirect(url_for(".show"), 303)


@routes.get("/history")
def history() -> str:
    skip = min(max(request.args.get("skip", 0, type=int), 0), visit.store.settings.version())
    changes = visit.store.settings.history(CHANGES_ON_A_PAGE, skip)
    older = skip + CHANGES_ON_A_PAGE if changes and changes[-1].number > 1 else None
    current = visit.store.settings.read()
    overtaken = {change.number for change in changes if not all(one.holds_in(current) for one in change.differences)}
    return render_template("admin/history.html", changes=changes, older=older, overtaken=overtaken)


@routes.post("/history/<int:number>/roll-back")
def roll_back(number: int) -> ResponseReturnValue:
    stored = visit.store.settings
    change = stored.numbered(number)
    if question := _checked(stored.read(), with_differences(stored.read(), change.undoing)):
        return question
    announce("Rolled back", stored.roll_back(change, visit.account.name))
    return redirect(local_path(request.form.get("next")), 303)


def announce(done: str, made: Sequence[Difference]) -> None:
    more = [f"and {len(made) - ANNOUNCED} more"] if len(made) > ANNOUNCED else []
    flash(f"{done}. {'; '.join([*map(worded, made[:ANNOUNCED]), *more])}" if made else "Nothing changed.")


def _checked(current: Settings, wanted: Settings) -> str | None:
    """Refuses what cannot be done from here. Gives a page that asks first, if it would delete something."""
    for difference in differences(current, wanted):
        if is_locked(difference.setting):
            raise TrendweaveError(f"For safety, {difference.setting} is changed only on the command line.")
    check_loadable(current, wanted)
    if wanted.retention_days >= current.retention_days or "confirmed" in request.form:
        return None
    fields = {name: request.form[name] for name in ("name", "value", "next") if name in request.form}
    return render_template("admin/keep_less.html", days=wanted.retention_days, fields=fields)
