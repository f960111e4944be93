"""Onboarding: a reader names a handle, uploads a file or picks interests, and watches that being learned."""

import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from recommender.errors import TrendweaveError
from recommender.sources.live.addresses import account_at
from recommender.sources.uploads import LARGEST_UPLOAD
from recommender.store.own_posts import UPLOADED
from recommender.web import feedback
from recommender.web.security import taking_up_to
from recommender.web.site import NotReadyError
from recommender.web.visit import visit

MOST_HANDLES = 5
SUGGESTED_SUBJECTS, SUGGESTED_NAMES = 12, 18
LONGEST_FILE_NAME = 100

routes = Blueprint("welcome", __name__, url_prefix="/welcome")


@routes.get("")
def form(fault: str | None = None) -> str:
    return render_template("welcome/form.html", fault=fault, suggestions=_suggestions(), largest=LARGEST_UPLOAD)


@routes.post("")
@taking_up_to(LARGEST_UPLOAD)
def tell() -> ResponseReturnValue:
    handle, file = request.form.get("handle", "").strip(), request.files.get("file")
    interests = [*request.form.getlist("picked"), *feedback.separately(request.form.get("interests", ""))]
    try:
        if not (handle or file or interests):
            raise TrendweaveError("Pick an interest, name a handle or choose a file; any one will do.")
        with visit.store.writing():
            _forget_last_outcome()
            if handle:
                _connect(handle)
            for interest in interests:
                feedback.give("interest", interest)
        if file:
            _keep_for_reading(file)
    except TrendweaveError as fault:
        return form(str(fault)), 400
    return redirect(url_for(".progress"), 303)


@routes.get("/progress")
def progress() -> ResponseReturnValue:
    store, account, snapshot = visit.store, visit.account, visit.edition.snapshot
    with store.reading():
        handles, upload = store.sources.all(account.number), store.uploads.of(account)
        posts, counted = store.own_posts.by_origin(account), store.own_posts.counted(account, visit.now + 1)
    fetching = any(not (handle.last_success or handle.failures) for handle in handles) and visit.site.collects
    reading = upload is not None and upload.outcome is None
    learning = fetching or reading or snapshot.own.posts[snapshot.own.place(account.number)] != counted
    feeds = [source for source in store.sources.all() if source.kind == "feed" and not source.paused]
    untried = sum(not (feed.last_success or feed.failures) for feed in feeds)
    collecting = (
        visit.site.collects and not snapshot.recent.articles and (untried or snapshot.revision != store.revision())
    )
    if not (collecting or ((handles or upload) and "skipped" not in request.args)):
        return redirect(url_for("reading.for_you"), 303)
    page = render_template(
        "welcome/progress.html",
        handles=handles,
        upload=upload,
        posts=posts,
        counted=counted,
        learning=learning,
        collecting=collecting,
        feeds=len(feeds),
        untried=untried,
    )
    return page, {"Refresh": "2"} if learning or collecting else {}


@routes.post("/origins/<int:origin>/remove")
def remove(origin: int) -> ResponseReturnValue:
    store, account = visit.store, visit.account
    with store.writing():
        if origin == UPLOADED:
            store.uploads.forget(account)
        elif any(handle.number == origin for handle in store.sources.all(account.number)):
            store.sources.remove(origin)
        else:
            abort(404, "You have no such handle.")
        store.own_posts.remove(account.number, origin)
    flash("Those posts are deleted, and leave your profile within a minute.")
    return redirect(url_for("interests.show"), 303)


def _forget_last_outcome() -> None:
    """It has been shown, and must not be taken for the outcome of this attempt."""
    store, account = visit.store, visit.account
    if (upload := store.uploads.of(account)) and upload.outcome:
        store.uploads.forget(account)
    for handle in store.sources.all(account.number):
        if handle.failures and not handle.last_success:
            store.sources.remove(handle.number or 0)


def _connect(handle: str) -> None:
    if not visit.site.collects:
        raise TrendweaveError("This site is not collecting, so it cannot fetch a handle’s posts.")
    source, sources = account_at(handle), visit.store.sources
    source.owner = visit.account.number
    if len(sources.all(source.owner)) >= MOST_HANDLES:
        raise TrendweaveError(f"A reader can have {MOST_HANDLES} handles. Remove one first, under My interests.")
    sources.subscribe([source])


def _keep_for_reading(file: FileStorage) -> None:
    """It is copied before the store is locked, and takes its number within the transaction."""
    folder, store = visit.site.home.uploads, visit.store
    folder.mkdir(mode=0o700, exist_ok=True)
    subscribes = visit.account.is_administrator and "subscribe" in request.form
    with NamedTemporaryFile(dir=folder, delete=False) as copy:
        try:
            shutil.copyfileobj(file.stream, copy)
            copy.flush()
            with store.writing():
                number = store.uploads.add(visit.account, (file.filename or "")[-LONGEST_FILE_NAME:], subscribes)
                Path(copy.name).replace(folder / str(number))
        finally:
            Path(copy.name).unlink(missing_ok=True)


def _suggestions() -> list[str]:
    """The subjects of the site's feeds, and then the names in the most headlines."""
    subjects = Counter(source.subject for source in visit.store.sources.all() if source.subject)
    names: list[str] = []
    with suppress(NotReadyError):
        recent = visit.edition.snapshot.recent
        subjects.update(article.topic for article in recent.articles if article.topic)
        known, mentions = recent.mentions.vocabulary, recent.mentions.matrix.indices
        headlines = np.bincount(mentions, minlength=len(known))[known.columns["entity"]]
        most = (-headlines).argsort(kind="stable")[:SUGGESTED_NAMES]
        names = [known.names["entity"][n] for n in most if headlines[n]]
    return list(dict.fromkeys([*(subject for subject, _ in subjects.most_common(SUGGESTED_SUBJECTS)), *names]))
