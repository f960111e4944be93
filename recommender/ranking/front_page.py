"""A front page: one card for each story, varied, and without what the reader has seen or muted."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from profiles.arrays import Bools, Floats, Ints, incidence, row, scale_columns
from recommender.ranking.headlines import headline
from recommender.ranking.phrases import words_of
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.ranker import Ranker, Ranking
from recommender.ranking.readers import EVERYONE, Reader
from recommender.ranking.reasons import Explanation
from recommender.ranking.signals.requests import LessLikeThis
from recommender.ranking.tastes import Tastes
from recommender.records import Article
from recommender.settings import Settings
from recommender.snapshots import Snapshot
from recommender.urls import host_of

SCREEN = 10  # cards
REMEMBERED_SOURCES = 1_000
DISLIKED = 0.005  # a squared cosine
DISCOVERY = "Something different from your usual"


@dataclass(frozen=True)
class Card:
    article: Article
    headline: str
    """The title or, if that came from a slug, the title with its names' capitals put back."""
    score: float
    why: Explanation
    versions: list[Article]
    """The same story at other addresses, best first."""


class Choice(NamedTuple):
    place: int
    for_discovery: bool


def is_from(article: Article, source: str) -> bool:
    """A source is given by its name, or by a host, which stands for its subdomains too."""
    name = (host_of(source) if "://" in source else source).casefold()
    return article.outlet.casefold() == name or f".{host_of(article.url)}".endswith(f".{name.removeprefix('www.')}")


class Editor:
    def __init__(self, ranker: Ranker, stories: Ints) -> None:
        self._ranker, self._stories, self._settings = ranker, stories, ranker.settings
        self._pool, self._candidates = ranker.prepared.pool, ranker.prepared.candidates(ranker.settings)
        self._from_source = lru_cache(REMEMBERED_SOURCES)(
            lambda source: np.array([is_from(article, source) for article in self._pool.articles], dtype=bool)
        )

    @classmethod
    def of(cls, snapshot: Snapshot, settings: Settings) -> "Editor":
        """For the snapshot's recent articles."""
        return cls(Ranker(PreparedPool(snapshot, snapshot.recent), settings), snapshot.stories)

    def front_page(self, reader: Reader, size: int) -> list[Card]:
        (ranking,) = self._ranker.rank([reader])
        choices, wanted = self.choose(reader, ranking, size), self._wanted(reader, ranking)
        explanations = self._ranker.strategy.explain(reader, np.array([place for place, _ in choices], dtype=int))
        public_reasons = self._public_reasons([place for place, for_discovery in choices if for_discovery])
        scores, articles, cards = ranking.scores[np.argsort(ranking.articles)], self._pool.articles, []
        for (place, for_discovery), why in zip(choices, explanations, strict=True):
            versions = wanted[(self._stories[wanted] == self._stories[place]) & (wanted != place)]
            cards.append(
                Card(
                    articles[place],
                    headline(articles[place].title, self._pool.mentions.concepts(place)),
                    float(scores[place]),
                    Explanation(why.terms, [DISCOVERY, public_reasons[place]]) if for_discovery else why,
                    [articles[other] for other in versions],
                )
            )
        return cards

    def choose(self, reader: Reader, ranking: Ranking, size: int) -> list[Choice]:
        """The next card is always the best story that the last nine cards leave room for."""
        wanted = self._wanted(reader, ranking)
        leads = wanted[np.sort(np.unique(self._stories[wanted], return_index=True)[1])]
        discoveries = self._discoveries(reader, leads)
        crowd = _Crowd(self._traits, self._by_trait, self._settings.most_alike)
        choices: list[Choice] = []
        for number in range(min(size, len(leads))):
            due = (number + 1) * self._settings.discovery // SCREEN > number * self._settings.discovery // SCREEN
            for_discovery = due and bool((crowd.objections[discoveries] == 0).any())
            queue = discoveries if for_discovery else leads
            choices.append(Choice(int(queue[crowd.objections[queue].argmin()]), for_discovery))
            crowd.enter(choices[-1].place)
            if len(choices) >= SCREEN:
                crowd.leave(choices[-SCREEN].place)
        return choices

    def _wanted(self, reader: Reader, ranking: Ranking) -> Ints:
        """To have shared, opened or turned down one version is to be done with the story."""
        done = np.isin(self._pool.keys, [*reader.given("open"), *reader.given("less")])
        done[row(self._shared, reader.user)[0]] = True
        hidden = np.isin(self._stories, self._stories[done]) | self._muted(reader)
        wanted: Ints = ranking.articles[~hidden[ranking.articles]]
        return wanted

    def _muted(self, reader: Reader) -> Bools:
        muted = np.zeros(len(self._stories), dtype=bool)
        for mute in reader.given("mute").values():
            muted |= self._candidates.phrases.having(mute.target)
        for mute in reader.given("mute-source").values():
            muted |= self._from_source(mute.target)
        return muted

    def _discoveries(self, reader: Reader, leads: Ints) -> Ints:
        """The half of the stories that fit the reader's profile least, in everyone's order."""
        mixes = self._settings.strategy not in ("user", "trend") and 0 < self._settings.d < 1
        if not (mixes and reader.has_tastes and len(leads) > SCREEN):
            return leads[:0]
        candidates, tastes = self._candidates, Tastes([reader], self._candidates)
        (fit,) = candidates.vectors.dot(tastes.profiles)
        rest = leads[SCREEN:]
        if reader.given("less"):
            rest = rest[LessLikeThis(candidates, self._settings).amounts(tastes)[0, rest] < DISLIKED]
        discoveries: Ints = self._public_order[np.isin(self._public_order, rest[fit[rest] <= np.median(fit)])]
        return discoveries

    def _public_reasons(self, places: list[int]) -> dict[int, str]:
        explanations = self._ranker.strategy.explain(EVERYONE, np.array(places)) if places else []
        return {place: why.reasons[0] for place, why in zip(places, explanations, strict=True)}

    @cached_property
    def _public_order(self) -> Ints:
        return next(self._ranker.rank([EVERYONE])).articles

    @cached_property
    def _shared(self) -> csr_array:
        return self._candidates.share_ages.T.tocsr()

    @cached_property
    def _traits(self) -> csr_array:
        """articles × what can crowd a page: sources, names, hashtags and the words of headlines."""
        articles, mentions = self._pool.articles, self._pool.mentions
        subjects = scale_columns(mentions.matrix, mentions.vocabulary.mask(["entity", "hashtag"]))
        subjects += mentions.vocabulary.mentioning("word", [words_of(article.title) for article in articles])
        _, outlets = np.unique([article.outlet.casefold() for article in articles], return_inverse=True)
        return hstack(
            [incidence(np.arange(len(articles)), outlets, (len(articles), len(articles))), subjects], format="csr"
        )

    @cached_property
    def _by_trait(self) -> csr_array:
        return self._traits.T.tocsr()


class _Crowd:
    """Counts the traits of the latest cards. Each trait that is at its limit objects to the articles that have it."""

    def __init__(self, traits: csr_array, by_trait: csr_array, limit: int) -> None:
        self._traits, self._by_trait, self._limit = traits, by_trait, limit
        self._counts = np.zeros(traits.shape[1], dtype=int)
        self.objections: Floats = np.zeros(traits.shape[0])

    def enter(self, place: int) -> None:
        traits, _ = row(self._traits, place)
        self._counts[traits] += 1
        self._object(traits, 1)
        self.objections[place] = np.inf

    def leave(self, place: int) -> None:
        traits, _ = row(self._traits, place)
        self._object(traits, -1)
        self._counts[traits] -= 1

    def _object(self, traits: Ints, change: int) -> None:
        for trait in traits[self._counts[traits] == self._limit]:
            self.objections[row(self._by_trait, trait)[0]] += change
