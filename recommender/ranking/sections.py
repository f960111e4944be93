"""The sections beside the front page. Each leaves out the stories that have an article among those `seen`."""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal

import numpy as np

from profiles.concepts import Mentions
from recommender.news_links import slug_title
from recommender.pools import Pool
from recommender.prose import counted
from recommender.ranking.cards import Card, Forecast, Stories
from recommender.ranking.front_page import Editor
from recommender.ranking.headlines import headline
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.ranker import Ranker
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import Explanation
from recommender.records import Article, Feedback
from recommender.snapshots import Snapshot
from recommender.store import Store
from recommender.stories import group_stories
from recommender.times import HOUR
from recommender.urls import host_of

FRESH_FOR = 12 * HOUR
RISING_PART = 4  # the best of every so many fresh stories is rising
FEWEST_RISING = 10
MOST_FOUND = 300

SearchOrder = Literal["personal", "popular"]


def latest(editor: Editor, reader: Reader, size: int, seen: Collection[int]) -> list[Card]:
    stories = editor.stories
    order = np.argsort(stories.candidates.pool.ages, kind="stable")
    order = order[~(stories.unwanted(reader) | stories.with_any(seen))[order]]
    return stories.cards(stories.leads(order)[:size], order)


def rising(editor: Editor, reader: Reader, size: int, seen: Collection[int]) -> list[Card]:
    """The fresh stories that are forecast to be shared most."""
    stories, order = editor.stories, editor.ranker.prepared.pool.by_shares
    order = order[~stories.unwanted(reader)[order]]
    leads = stories.leads(order[stories.candidates.pool.ages[order] <= FRESH_FOR])
    leads = leads[: max(len(leads) // RISING_PART, FEWEST_RISING)]
    cards = stories.cards(leads[~stories.with_any(seen)[leads]][:size], order)
    return _with_forecasts(cards, stories.candidates.snapshot)


def saved(store: Store, snapshot: Snapshot, reader: Reader, size: int, seen: Collection[int]) -> list[Card]:
    """The last saved first. Nothing saved is ever hidden."""
    saves, skipped = reader.given("save"), set(seen)
    return cards_of(store, snapshot, [saves[key] for key in reversed(saves) if key not in skipped][:size])


def search(
    store: Store, editor: Editor, reader: Reader, query: str, by: SearchOrder, size: int, seen: Collection[int]
) -> list[Card]:
    """Among the newest articles that match, however old. What the reader has read can be found again."""
    recent, settings = editor.ranker.prepared, editor.ranker.settings
    snapshot = recent.snapshot
    if not (found := store.search.articles(query, 0, snapshot.at, MOST_FOUND)):
        return []
    pool = Pool.of(found, _mentions(found, snapshot), snapshot.outlook, snapshot.audience.vocabulary)
    prepared = PreparedPool(snapshot, pool, recent)
    stories = Stories(prepared.candidates(settings), group_stories(found, pool.mentions))
    hidden = stories.unwanted(reader) | stories.with_any(seen)
    if by == "popular":
        order = prepared.pool.by_shares[~hidden[prepared.pool.by_shares]]
        return _with_forecasts(stories.cards(stories.leads(order)[:size], order), snapshot)
    ranker = Ranker(prepared, settings)
    (ranking,) = ranker.rank([reader])
    leads = stories.leads(ranking.best(among=~hidden))[:size]
    return stories.ranked_cards(leads, ~hidden, ranking, ranker.strategy.explain(reader, leads))


def cards_of(store: Store, snapshot: Snapshot, feedback: list[Feedback]) -> list[Card]:
    """For the articles that it was given on."""
    known = store.articles.known(piece.target_key for piece in feedback)
    return [card_alone(known.get(piece.target_key) or from_address(piece.target), snapshot) for piece in feedback]


def card_alone(article: Article, snapshot: Snapshot) -> Card:
    return Card(article, headline(article.title, _mentions([article], snapshot).concepts(0)))


def from_address(url: str) -> Article:
    """For one that is no longer stored."""
    return Article(url=url, title=slug_title(url) or f"A page at {host_of(url)}")


def names_in(article: Article, snapshot: Snapshot) -> list[str]:
    return [concept.name for concept in _mentions([article], snapshot).concepts(0) if concept.kind == "entity"]


def _mentions(articles: list[Article], snapshot: Snapshot) -> Mentions:
    """Those that are older than the catalogue have none."""
    places = snapshot.catalogue.places([article.key for article in articles])
    return Mentions(snapshot.audience.vocabulary, snapshot.catalogue.concepts[places])


def _with_forecasts(cards: list[Card], snapshot: Snapshot) -> list[Card]:
    popularity = snapshot.outlook.popularity([card.article for card in cards])
    rows = zip(*(part.tolist() for part in popularity.estimates), popularity.so_far.tolist(), strict=True)
    explained = []
    for card, basis, (expected, low, high, chance, so_far) in zip(cards, popularity.basis, rows, strict=True):
        forecast = None
        if basis == "count":
            reason = f"{counted(so_far, 'share')} in its first 48 hours"
        elif snapshot.outlook.forecaster.trial:
            forecast = Forecast(expected, int(low), int(high), chance, so_far)
            reason = f"Heading for about {counted(round(expected), 'share')}" if expected >= 1.5 else "Few shares ahead"
        else:
            outlets = len({article.outlet for article in [card.article, *card.versions]})
            reason = f"Carried by {counted(outlets, 'outlet')}" + (
                f", with {counted(so_far, 'share')}" if so_far else ""
            )
        explained.append(replace(card, why=Explanation({}, [reason]), forecast=forecast))
    return explained
