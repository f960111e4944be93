"""The trends of the moment, each with its course and its stories."""

from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import row, with_values
from profiles.burst import FEWEST_VOICES
from profiles.concepts import Concept, Kind
from recommender.phrases import Phrases
from recommender.ranking.cards import Card
from recommender.ranking.front_page import Editor
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import without_echoes

CONSIDERED = 200  # concepts
STORIES_OF_A_TREND = 3
MOST_RELATED = 3
_KINDS_TO_TRY: tuple[list[Kind], ...] = (["entity", "hashtag"], ["word"])


@dataclass(frozen=True)
class Trend:
    concept: Concept
    weight: float
    voices: list[int]
    """The accounts and outlets that mentioned it in each of the last intervals, up to the current one."""
    usual_voices: float
    cards: list[Card]
    related: list[Concept] = field(default_factory=list)
    """Lesser trends whose stories are mostly this one's."""


class Trending:
    def __init__(self, editor: Editor) -> None:
        self._stories, self._order = editor.stories, editor.public_order
        candidates, settings = editor.stories.candidates, editor.ranker.settings
        self._community = community = candidates.snapshot.community_for(settings)
        # The posts that share an article say what it is about too, and they are what made the trend.
        said = candidates.catalogue.said[candidates.places]
        said = with_values(said, said.data * (said.data >= FEWEST_VOICES))
        self._about: csr_array = (candidates.pool.mentions.over(community.vocabulary) + said).T.tocsr()
        self._trends: list[tuple[Concept, float, int]] = []
        for kinds in _KINDS_TO_TRY:
            (weights,) = community.by_concept(community.trend_profile(kinds, settings.trend_weighting), CONSIDERED)
            for concept in without_echoes(list(weights)):
                (column,) = community.vocabulary.find(concept.kind, [concept.name])
                if len(row(self._about, column)[0]):
                    self._trends.append((concept, weights[concept], column))
            if self._trends:
                break
        columns = [column for *_, column in self._trends]
        self._voices = dict(zip(columns, community.burst.course[:, columns].toarray()[::-1].T.tolist(), strict=True))
        self._names = Phrases.of([[concept.name] for concept, *_ in self._trends])

    def trends(self, reader: Reader, size: int, with_cards: bool = True) -> list[Trend]:
        """Those that have a story for this reader. A story is listed under one trend only."""
        stories, burst = self._stories, self._community.burst
        wanted = ~stories.unwanted(reader)
        muted = np.zeros(len(self._trends), dtype=bool)
        for mute in reader.given("mute").values():
            muted |= self._names.having(mute.target)
        order = self._order[wanted[self._order]]
        owners = np.full(len(wanted), -1)
        trends: list[Trend] = []
        for concept, weight, column in compress(self._trends, ~muted):
            articles, evidence = row(self._about, column)
            articles, evidence = articles[wanted[articles]], evidence[wanted[articles]]
            if not len(articles):
                continue
            owner = int(np.bincount(owners[articles] + 1, evidence).argmax()) - 1
            if owner >= 0:
                named = [trends[owner].concept, *(related := trends[owner].related)]
                if len(related) < MOST_RELATED and not any(concept.name in other.name for other in named):
                    related.append(concept)
                continue
            if len(trends) == size:
                break
            own = articles[owners[articles] < 0]
            owners[stories.whole(own) & (owners < 0)] = len(trends)
            cards = []
            if with_cards:
                cards = stories.cards(stories.leads(order[np.isin(order, own)])[:STORIES_OF_A_TREND], order)
            trends.append(Trend(concept, weight, self._voices[column], float(burst.expected[column]), cards))
        return trends
