"""What a reader does with a story, and takes back."""

from contextlib import suppress

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from recommender.errors import TrendweaveError
from recommender.prose import counted
from recommender.ranking import sections
from recommender.records import ACTIONS, ARTICLE_ACTIONS, Action, Article
from recommender.times import DAY, iso
from recommender.urls import is_web_url
from recommender.web import feedback
from recommender.web.listings import shown_up_to
from recommender.web.security import local_path
from recommender.web.visit import visit

MUTE_DAYS = {"1": "For a day", "7": "For a week", "30": "For a month", "": "For good"}
_DONE: dict[Action, str] = {
    "open": "Marked as read.",
    "save": "Saved.",
    "more": "You will see more like this.",
    "less": "Hidden. You will see less like it.",
    "interest": "Added “{}” to your interests.",
    "weaken": "“{}” now counts for less.",
    "drop": "Removed “{}” from your interests.",
    "follow": "You follow {}.",
    "follow-source": "You follow {}.",
    "mute": "Muted “{}”.",
    "mute-source": "Muted {}.",
}
_REMOVED: dict[Action, str] = {
    "interest": _DONE["drop"],
    "follow": "You no longer follow {}.",
    "follow-source": "You no longer follow {}.",
}

routes = Blueprint("reactions", __name__)


@routes.get("/stories/<key:key>/open")
def open_story(key: int) -> ResponseReturnValue:
    """Only a link from the reader's own page counts as an open, so no other site can forge one."""
    article, showing = _article(key), request.args.get("from")
    is_click = request.method == "GET" and "prefetch" not in request.headers.get("Sec-Purpose", "")
    if is_click and showing and key in (shown_up_to(showing) or ()):
        with suppress(OSError):  # a full disk must not keep a reader from the story
            feedback.give("open", article.url)
    if visit.site.invented:
        return render_template("reading/invented.html", article=article)
    return redirect(article.url if is_web_url(article.url) else abort(404))


@routes.post("/stories/<key:key>")
def react(key: int) -> ResponseReturnValue:
    article, (action, undoing) = _article(key), _asked(*ARTICLE_ACTIONS)
    if undoing:
        feedback.undo(action, article.url)
    else:
        feedback.give(action, article.url)
    if request.accept_mimetypes.best == "application/json":
        return {action: key in visit.reader.given(action) for action in ARTICLE_ACTIONS}
    return _back(action, undoing, url_for(".react", key=key), "")


@routes.get("/stories/<key:key>/mute")
def mute_form(key: int) -> ResponseReturnValue:
    article, snapshot = _article(key), visit.edition.snapshot
    with visit.editing():
        card, names = sections.card_alone(article, snapshot), sections.names_in(article, snapshot)
    back = local_path(request.args.get("next"))
    return render_template("reading/mute.html", card=card, names=names, lengths=MUTE_DAYS, back=back)


@routes.post("/mutes")
def mute() -> ResponseReturnValue:
    """What was typed wins over what was picked."""
    typed, days = request.form.get("words", "").strip(), request.form.get("days", "")
    kind, _, target = request.form.get("picked", "").partition(":")
    if typed:
        kind, target = "words" if target else request.form.get("kind") or _kind_of(typed), typed
    if not target:
        raise TrendweaveError("Nothing was muted: pick something, or type a word.")
    action: Action = "mute-source" if kind == "source" else "mute"
    until = iso(visit.now + int(days) * DAY) if days and days in MUTE_DAYS else None
    return _back(action, False, url_for(".wish"), feedback.give(action, target, until).target)


@routes.post("/wishes")
def wish() -> ResponseReturnValue:
    """Feedback on words, sources and accounts."""
    action, undoing = _asked(*(action for action in ACTIONS if action not in ARTICLE_ACTIONS))
    target = request.form.get("target", "")
    if undoing:
        feedback.undo(action, target)
    elif action == "interest" and len(several := feedback.separately(target)) > 1:
        with visit.store.writing():
            for interest in several:
                feedback.give(action, interest)
        flash(f"Added {counted(len(several), 'interest')}.")
        return redirect(local_path(request.form.get("next")), 303)
    else:
        target = feedback.give(action, target).target
    return _back(action, undoing, url_for(".wish"), target)


@routes.post("/dial")
def dial() -> ResponseReturnValue:
    percent = request.form.get("percent", type=int)
    if "reset" not in request.form and (percent is None or not 0 <= percent <= 100):
        raise TrendweaveError("The dial goes from 0 to 100.")
    visit.store.accounts.set_dial(visit.account, None if percent is None or "reset" in request.form else percent / 100)
    return redirect(url_for("reading.for_you"), 303)


def _article(key: int) -> Article:
    if article := visit.store.articles.known([key]).get(key):
        return article
    for action in ARTICLE_ACTIONS:
        if given := visit.reader.given(action).get(key):
            return sections.from_address(given.target)
    raise NotFound("That story is no longer stored.")


def _asked(*allowed: Action) -> tuple[Action, bool]:
    """A button is named `do` or `undo`."""
    action = request.form.get("undo") or request.form.get("do")
    if action not in allowed:
        abort(400, f"The action must be one of {', '.join(allowed)}.")
    return action, "undo" in request.form


def _kind_of(typed: str) -> str:
    return "source" if visit.edition.snapshot.recent.outlets.articles_from(typed) else "words"


def _back(action: Action, undone: bool, undo_at: str, target: str) -> ResponseReturnValue:
    if sentence := (_REMOVED if undone else _DONE).get(action):
        flash(sentence.format(target), "undoable")
        session["undo"] = {"at": undo_at, "verb": "do" if undone else "undo", "action": action, "target": target}
    else:
        flash("Undone.")
    return redirect(local_path(request.form.get("next")), 303)
