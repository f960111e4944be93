"""A pool as stories, and a story as a card."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Bools, Ints, row
from recommender.ranking.candidates import Candidates
from recommender.ranking.headlines import headline
from recommender.ranking.ranker import Ranking
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import Explanation
from recommender.records import Article, Feedback, exported

NAMED_SHARERS = 3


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
        return exported(self.article) | {
            "headline": self.headline,
            "score": self.score,
            "reasons": self.why.reasons,
            "terms": self.why.terms,
            "versions": [exported(version) for version in self.versions],
            "sharers": self.sharers,
            "first_sharers": self.first_sharers,
        }


class Stories:
    """Masks and places are those of the pool's articles."""

    def __init__(self, candidates: Candidates, numbers: Ints) -> None:
        self.candidates, self._pool, self._numbers = candidates, candidates.pool, numbers

    def with_any(self, keys: Collection[int]) -> Bools:
        """Every version of the stories that have one of these articles."""
        return self.whole(np.isin(self._pool.keys, np.array(list(keys), dtype=np.int64)))

    def whole(self, articles: Bools | Ints) -> Bools:
        chosen = np.zeros(len(self._numbers), dtype=bool)
        chosen[self._numbers[articles]] = True
        return chosen[self._numbers]

    def leads(self, order: Ints) -> Ints:
        """The first version of each story."""
        leads: Ints = order[np.sort(np.unique(self._numbers[order], return_index=True)[1])]
        return leads

    def muted_by(self, mute: Feedback) -> Bools:
        if mute.action == "mute":
            return self.candidates.phrases.having(mute.target)
        muted = np.zeros(len(self._numbers), dtype=bool)
        muted[self.candidates.from_source(mute.target)] = True
        return muted

    def unwanted(self, reader: Reader) -> Bools:
        """To turn down one version is to turn down the story."""
        unwanted = self.with_any(reader.given("less"))
        for mute in reader.mutes:
            unwanted |= self.muted_by(mute)
        return unwanted

    def shared(self, reader: Reader) -> Bools:
        own, _ = row(self.candidates.snapshot.own.shared, reader.own)
        return self.whole(row(self._shared, reader.user)[0]) | self.with_any(self.candidates.catalogue.keys[own])

    def cards(self, leads: Sequence[int] | Ints, order: Ints) -> list[Card]:
        """Their versions are taken from the `order`."""
        articles, stories, cards = self._pool.articles, self._numbers[order], []
        for place in leads:
            story = order[stories == self._numbers[place]].tolist()
            sharers, ages = row(self.candidates.share_ages, place)
            first = sharers[np.argsort(-ages, kind="stable")[:NAMED_SHARERS]]
            cards.append(
                Card(
                    articles[place],
                    headline(articles[place].title, self._pool.mentions.concepts(place)),
                    [articles[other] for other in story if other != place],
                    len(sharers),
                    [self.candidates.snapshot.user_names[user] for user in first],
                )
            )
        return cards

    def ranked_cards(self, leads: Ints, order: Ints, ranking: Ranking, whys: Sequence[Explanation]) -> list[Card]:
        cards = zip(self.cards(leads, order), ranking.scores_of(leads), whys, strict=True)
        return [replace(card, score=score, why=why) for card, score, why in cards]

    @cached_property
    def _shared(self) -> csr_array:
        return self.candidates.share_ages.T.tocsr()
