"""My interests."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from recommender.ranking.interests import Activity, Portrait
from recommender.records import target_key
from recommender.store.own_posts import UPLOADED
from recommender.web.visit import visit

LISTED = 15  # names, and as many words

routes = Blueprint("interests", __name__)


@routes.get("/interests")
def show() -> ResponseReturnValue:
    reader, account, store = visit.reader, visit.account, visit.store
    with visit.editing() as editor:
        candidates = editor.stories.candidates
        activity = Activity(reader, account.number, candidates.snapshot)
        names, words = Portrait(reader, candidates).leading(LISTED, activity)
        recent = candidates.pool
        chosen = [(one, int(recent.phrases.having(one.target).sum())) for one in reader.given("interest").values()]
    sources = [(one, len(recent.outlets.articles_from(one.target))) for one in reader.given("follow-source").values()]
    handles = [(one.number, one.name, one.failures and one.last_error) for one in store.sources.all(account.number)]
    posts = store.own_posts.by_origin(account)
    return render_template(
        "interests.html",
        activity=activity,
        names=names,
        words=words,
        chosen=chosen,
        sources=sorted(sources, key=lambda source: -source[1]),
        is_weakened=lambda name: target_key("weaken", name) in reader.given("weaken"),
        origins=handles + [(UPLOADED, "Uploaded archives", None)] * (UPLOADED in posts),
        posts=posts,
    )
