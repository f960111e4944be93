"""A pool as stories, and a story as a card."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from profiles.arrays import Bools, Ints, incidence, positions, row
from recommender.ranking.candidates import Candidates
from recommender.ranking.entries import Entries
from recommender.ranking.headlines import headline
from recommender.ranking.ranker import Ranking
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import Explanation
from recommender.records import Article, Feedback, exported

NAMED_SHARERS = 3

_exported = lru_cache(maxsize=16_384)(exported)  # many readers get the same articles


class Forecast(NamedTuple):
    """Of the shares in the first 48 hours."""

    expected: float
    low: int
    high: int
    top_chance: float
    so_far: int


@dataclass(frozen=True)
class Card:
    article: Article
    headline: str
    """The title or, if that came from a slug, the title with its names' capitals put back."""
    versions: list[Article] = field(default_factory=list)
    """The same story at other addresses, best first."""
    sharers: int = 0
    first_sharers: list[str] = field(default_factory=list)
    score: float | None = None
    why: Explanation = field(default_factory=lambda: Explanation({}, []))
    forecast: Forecast | None = None

    @property
    def story(self) -> int:
        """The same, whichever version leads."""
        return min(article.key for article in [self.article, *self.versions])

    def exported(self) -> dict[str, Any]:
        return _exported(self.article) | {
            "headline": self.headline,
            "score": self.score,
            "reasons": self.why.reasons,
            "terms": self.why.terms,
            "versions": list(map(_exported, self.versions)),
            "sharers": self.sharers,
            "first_sharers": self.first_sharers,
        }


class Stories:
    """Masks and places are those of the pool's articles."""

    def __init__(self, candidates: Candidates, numbers: Ints) -> None:
        self.candidates, self._pool, self._numbers = candidates, candidates.pool, numbers
        self._by_key = np.argsort(self._pool.keys)
        self._keys = self._pool.keys[self._by_key]
        self._versions = incidence(numbers, np.arange(len(numbers)), (len(numbers), len(numbers)))
        self._heads: dict[int, tuple[str, int, list[str]]] = {}

    def with_any(self, keys: Collection[int] | Ints) -> Bools:
        """Every version of the stories that have one of these articles."""
        found = positions(self._keys, np.fromiter(keys, dtype=np.int64))
        return self.whole(self._by_key[found[found >= 0]])

    def whole(self, articles: Bools | Ints) -> Bools:
        chosen = np.zeros(len(self._numbers), dtype=bool)
        chosen[(Entries.picking(self._numbers[articles]) @ self._versions).columns] = True
        return chosen

    def versions(self, place: int) -> Ints:
        """With the article itself."""
        return row(self._versions, self._numbers[place])[0]

    def leads(self, order: Ints) -> Ints:
        """The first version of each story."""
        leads: Ints = order[np.sort(np.unique(self._numbers[order], return_index=True)[1])]
        return leads

    def muted_by(self, mute: Feedback) -> Bools:
        if mute.action == "mute":
            return self.candidates.pool.phrases.having(mute.target)
        muted = np.zeros(len(self._numbers), dtype=bool)
        muted[self.candidates.pool.outlets.articles_from(mute.target)] = True
        return muted

    def unwanted(self, reader: Reader) -> Bools:
        """To turn down one version is to turn down the story."""
        unwanted = self.with_any(reader.given("less"))
        for mute in reader.mutes:
            unwanted |= self.muted_by(mute)
        return unwanted

    def shared(self, reader: Reader) -> Bools:
        catalogue, own = self.candidates.catalogue, self.candidates.snapshot.own
        places = np.concatenate([row(catalogue.shared, reader.user)[0], row(own.shared, reader.own)[0]])
        return self.with_any(catalogue.keys[places])

    def cards(self, leads: Ints, order: Ints) -> list[Card]:
        """Their versions are taken from the `order`."""
        order = order[self.whole(leads)[order]]
        return self._cards(leads, order, [None] * len(leads), [Explanation({}, [])] * len(leads))

    def ranked_cards(self, leads: Ints, wanted: Bools, ranking: Ranking, whys: Sequence[Explanation]) -> list[Card]:
        """Their versions are the `wanted` ones."""
        order = ranking.best(among=self.whole(leads) & wanted)
        return self._cards(leads, order, ranking.scores[leads].tolist(), whys)

    def _cards(
        self, leads: Ints, order: Ints, scores: Sequence[float | None], whys: Sequence[Explanation]
    ) -> list[Card]:
        articles, versions, cards = self._pool.articles, defaultdict(list), []
        for place, story in zip(order.tolist(), self._numbers[order].tolist(), strict=True):
            versions[story].append(place)
        for place, story, score, why in zip(leads.tolist(), self._numbers[leads].tolist(), scores, whys, strict=True):
            title, sharers, first_sharers = self._head(place)
            others = [articles[other] for other in versions[story] if other != place]
            cards.append(Card(articles[place], title, others, sharers, first_sharers, score, why))
        return cards

    def _head(self, place: int) -> tuple[str, int, list[str]]:
        """What is the same on every reader's card: the headline, the number of sharers, and the first of them."""
        if place not in self._heads:
            sharers, ages = row(self.candidates.share_ages, place)
            first = sharers[np.argsort(-ages, kind="stable")[:NAMED_SHARERS]].tolist()
            title = headline(self._pool.articles[place].title, self._pool.mentions.concepts(place))
            self._heads[place] = title, len(sharers), [self.candidates.snapshot.user_names[user] for user in first]
        return self._heads[place]
