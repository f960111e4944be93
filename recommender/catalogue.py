"""The articles of the history window: what each is about, who shared it, and with which words."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Bools, Ints, incidence, positions, summed, with_empty_row, with_values
from profiles.timeline import fading
from recommender.store.history import History
from recommender.times import DAY

HABIT_HALF_LIFE = 30 * DAY


@dataclass(frozen=True)
class Catalogue:
    """Matrices have an empty last row, and column for users, so that -1 stands for an unknown article or user."""

    keys: Ints
    outlet_keys: Ints
    outlets: csr_array
    """articles × outlets, Boolean."""
    concepts: csr_array
    """articles × concepts, Boolean."""
    said: csr_array
    """articles × concepts: how many sharers mentioned the concept when they shared the article."""
    share_ages: csr_array
    """articles × users: the seconds since the user first shared the article."""
    reposts: csr_array
    """users × the users whom they reposted, fading with age."""

    @classmethod
    def of(cls, history: History, articles: Bools, concepts: csr_array, posts: Bools, post_concepts: csr_array) -> Self:
        """The concepts have a row for each of the chosen articles and posts."""
        size, users = int(articles.sum()), len(history.user_keys) + 1
        outlet_keys, outlets = np.unique(history.articles.outlets[articles], return_inverse=True)

        shares, reposts = history.first_shares, history.reposts
        post, article = shares.posts[articles[shares.articles]], shares.articles[articles[shares.articles]]
        article, ages = np.cumsum(articles)[article] - 1, (history.at - history.posts.times[post]).astype(np.float32)
        known = posts[post]
        sharing = incidence(article[known], np.cumsum(posts)[post[known]] - 1, (size + 1, int(posts.sum())))
        return cls(
            keys=history.articles.keys[articles],
            outlet_keys=outlet_keys,
            outlets=incidence(np.arange(size), outlets, (size + 1, len(outlet_keys) + 1)),
            concepts=with_empty_row(concepts),
            said=sharing.astype(np.float32) @ post_concepts,
            share_ages=summed(article, history.posts.users[post], ages, (size + 1, users)),
            reposts=summed(
                reposts.users, reposts.authors, fading(history.at - reposts.times, HABIT_HALF_LIFE), (users, users)
            ),
        )

    def places(self, keys: list[int] | Ints) -> Ints:
        return positions(self.keys, np.array(keys, dtype=np.int64))

    def sharers(self, keys: list[int] | Ints) -> Ints:
        return np.diff(self.share_ages.indptr)[self.places(keys)]

    @cached_property
    def shared_by(self) -> csr_array:
        """articles × users, Boolean."""
        return self.share_ages > 0

    @cached_property
    def shared(self) -> csr_array:
        """users × articles, fading with age."""
        return with_values(self.share_ages, fading(self.share_ages.data, HABIT_HALF_LIFE)).T.tocsr()

    @cached_property
    def habits(self) -> csr_array:
        """users × outlets."""
        return self.shared @ self.outlets
