"""The strategies of Gao et al. Each is a case of cos(m, a) · (1 + β · popularity(a)), with m = d·p + (1 − d)·t."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats, Ints, ratio, scale_rows
from profiles.community import NOBODY, Community
from profiles.concepts import KINDS, Concept, Kind, Mentions
from profiles.mixing import cosine, length, mix
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import Explanation, named
from recommender.settings import Settings

WORTH_SAYING = 0.1  # of the score
DECIMALS = 10  # beyond these, equal scores differ by the order in which they were summed


class Terms(NamedTuple):
    """What each concept adds to one cosine: through the user's profile, and through the trends."""

    interests: dict[Concept, float]
    trends: dict[Concept, float]


class Match:
    """cos(m, a) on some kinds of concept."""

    def __init__(self, community: Community, articles: Mentions, kinds: Collection[Kind], settings: Settings) -> None:
        self._community, self._kinds, self._settings = community, kinds, settings
        self._t = community.trend_profile(kinds, settings.trend_weighting, settings.k)
        self._a = community.article_vectors(articles, kinds)
        self._a_by_concept = self._a.tocsc()

    def cosines(self, readers: Sequence[Reader]) -> Floats:
        """readers × articles."""
        return cosine(mix(self._p(readers), self._t, self._d(readers)), self._a_by_concept)

    def terms(self, reader: Reader, articles: Ints) -> list[Terms]:
        """For each article, terms that add up to its cosine."""
        p, t, d = self._p([reader]), self._t, self._d([reader])
        per_length = ratio(1, length(mix(p, t, d)))
        sides = [scale_rows(p, d * per_length), scale_rows(t, (1 - d) * per_length)]
        interests, trends = (self._community.by_concept(self._a[articles].multiply(side).tocsr()) for side in sides)
        return [Terms(*both) for both in zip(interests, trends, strict=True)]

    def _p(self, readers: Sequence[Reader]) -> csr_array:
        users = np.array([reader.user for reader in readers])
        return self._community.user_profiles(users, self._kinds, self._settings.user_weighting)

    def _d(self, readers: Sequence[Reader]) -> Floats:
        """An unknown user gets the public order, whatever the strategy."""
        fixed, settings = {"user": 1.0, "trend": 0.0}, self._settings
        return np.array([fixed.get(settings.strategy, r.dial(settings.d)) * (r.user != NOBODY) for r in readers])


class Mix:
    """As in the paper, it knows of a user's posts and of no feedback."""

    def __init__(self, prepared: PreparedPool, settings: Settings) -> None:
        community = prepared.snapshot.community_for(settings)
        articles, kinds = prepared.pool.mentions, settings.matched_kinds
        # Many articles share no name with a profile, and some scripts have no capitals to find names by.
        other_kinds = [kind for kind in KINDS if kind not in kinds and not settings.kinds]
        self._matches = [Match(community, articles, some, settings) for some in (kinds, other_kinds)]
        self._prepared = prepared
        self._boost = prepared.popularity * (settings.beta if settings.strategy == "boosted" else 0)

    def scores(self, readers: Sequence[Reader]) -> list[Floats]:
        boosted = (np.multiply(match.cosines(readers), 1 + self._boost, order="C") for match in self._matches)
        return [scores.round(DECIMALS, out=scores) for scores in boosted]

    def explain(self, reader: Reader, places: Ints) -> list[Explanation]:
        terms = (match.terms(reader, places) for match in self._matches)
        return [self._explain(*parts) for parts in zip(places.tolist(), *terms, strict=True)]

    def _explain(self, place: int, match: Terms, tie_break: Terms) -> Explanation:
        interests, trends = sum(match.interests.values()), sum(match.trends.values())
        terms = {
            "interests": interests,
            "trends": trends,
            "popularity": float((interests + trends) * self._boost[place]),
        }
        # With a score of 0, it is the tie-break that placed the article.
        placed_by = match if interests + trends else tie_break
        sides = {"You post about": placed_by.interests, "Trending:": placed_by.trends}
        weights = {opening: sum(concepts.values()) for opening, concepts in sides.items()}
        reasons = [
            f"{opening} {named(sides[opening])}"
            for opening in sorted(weights, key=lambda opening: -weights[opening])
            if weights[opening] > WORTH_SAYING * sum(weights.values())
        ]
        if self._boost[place] or not reasons:
            reasons += self._prepared.popularity_reasons(place)
        return Explanation(terms, reasons or ["Recent news"])
