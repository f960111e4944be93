"""Pages of stories, for browsers and for the API. Each is logged, and the next goes on from that log."""

import secrets
from dataclasses import dataclass

from flask import abort

from recommender.accounts import Section, Showing
from recommender.ranking import sections
from recommender.ranking.cards import Card
from recommender.ranking.sections import SearchOrder
from recommender.web.visit import visit

LONGEST_QUERY = 200


@dataclass(frozen=True)
class Listing:
    cards: list[Card]
    showing: str
    next: str | None
    """The cursor of the following page, if this one is full."""


def listing(section: Section, size: int, after: str | None, query: str = "", by: SearchOrder = "personal") -> Listing:
    seen = shown_up_to(after) if after else []
    if seen is None:
        abort(404, "That page has expired. Start again from the first.")
    store, reader = visit.store, visit.reader
    with visit.editing() as editor:
        match section:
            case "latest":
                cards = sections.latest(editor, reader, size, seen)
            case "rising":
                cards = sections.rising(editor, reader, size, seen)
            case "saved":
                cards = sections.saved(store, visit.edition.snapshot, reader, size, seen)
            case "search":
                cards = sections.search(store, editor, reader, query, by, size, seen)
            case _:
                cards = editor.front_page(reader, size, seen)
    showing = log_showing(section, cards, after)
    return Listing(cards, showing, showing if len(cards) == size else None)


def log_showing(section: Section, cards: list[Card], after: str | None = None) -> str:
    """Gives its id, which nobody else can guess."""
    leads, versions = [card.article.key for card in cards], [other.key for card in cards for other in card.versions]
    showing = Showing(secrets.token_urlsafe(12), visit.account.number, visit.now, section, after, leads, versions)
    if cards:
        visit.site.ledger.record(showing)
    return showing.id


def shown_up_to(showing: str) -> list[int] | None:
    if (shown := visit.store.showings.shown_up_to(visit.account, showing)) is None:
        visit.site.ledger.settle()
        return visit.store.showings.shown_up_to(visit.account, showing)
    return shown
