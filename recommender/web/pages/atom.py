"""A reader's picks, for any feed reader."""

from flask import Blueprint, Response, abort, render_template
from flask.typing import ResponseReturnValue

from recommender import times
from recommender.sources.formats.markup import fit_for_xml
from recommender.web.security import for_anyone
from recommender.web.visit import visit

PICKS = 20

routes = Blueprint("atom", __name__)


@routes.get("/feeds/<token>.atom")
@for_anyone
def picks(token: str) -> ResponseReturnValue:
    """It logs no impressions: a program that fetches it is no sign that anybody looked."""
    visit.credential = visit.store.credentials.find(token, times.now(), "feed") or abort(404, "This feed has ended.")
    reader = visit.reader
    with visit.editing() as editor:
        cards = editor.front_page(reader, PICKS)
    feed = render_template("picks.xml", cards=cards, at=visit.edition.snapshot.at)
    return Response(fit_for_xml(feed), mimetype="application/atom+xml", headers={"X-Robots-Tag": "noindex"})
