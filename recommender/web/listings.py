"""Pages of stories, for browsers and for the API. Each is logged, and the next goes on from that log."""

import secrets
from dataclasses import dataclass

from flask import abort

from recommender.accounts import Section, Showing
from recommender.ranking import sections
from recommender.ranking.cards import Card
from recommender.ranking.sections import SearchOrder
from recommender.web.front_pages import Picks, front_page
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
    picks = front_page(size, seen) if section == "for-you" else Picks(_cards(section, size, seen, query, by))
    showing = log_showing(section, picks, after)
    return Listing(picks.cards, showing, showing if len(picks.cards) == size else None)


def _cards(section: Section, size: int, seen: list[int], query: str, by: SearchOrder) -> list[Card]:
    store, reader = visit.store, visit.reader
    with visit.editing() as editor:
        match section:
            case "latest":
                return sections.latest(editor, reader, size, seen)
            case "rising":
                return sections.rising(editor, reader, size, seen)
            case "saved":
                return sections.saved(store, visit.edition.snapshot, reader, size, seen)
            case _:
                return sections.search(store, editor, reader, query, by, size, seen)


def log_showing(section: Section, picks: Picks, after: str | None = None) -> str:
    """Gives its id, which nobody else can guess."""
    showing = Showing(
        id=secrets.token_urlsafe(12),
        account=visit.account.number,
        at=visit.now,
        section=section,
        previous=after,
        leads=[card.article.key for card in picks.cards],
        versions=[other.key for card in picks.cards for other in card.versions],
        experiment=picks.experiment,
        arms=list(picks.arms),
    )
    if picks.cards:
        visit.site.ledger.record(showing)
    return showing.id


def shown_up_to(showing: str) -> list[int] | None:
    if (shown := visit.store.showings.shown_up_to(visit.account, showing)) is None:
        visit.site.ledger.settle()
        return visit.store.showings.shown_up_to(visit.account, showing)
    return shown
