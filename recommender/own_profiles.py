"""What each account's own posts say. Only that reader's requests read it, and no other figure rests on it."""

from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from profiles.arrays import Ints, distinct, incidence, positions, row, scale_columns, summed
from profiles.audience import Audience
from profiles.concepts import Kind
from profiles.timeline import Timeline, count_rows, fading
from recommender.catalogue import Catalogue
from recommender.store.own_posts import OwnPostIndex
from recommender.times import DAY

HALF_LIFE = 100  # posts, and not days: an archive may be old, or have years between its posts
TRACKED_KINDS: tuple[tuple[Kind, ...], ...] = (("entity", "hashtag"), ("word",))
TRACKED = 60  # concepts of each group of kinds


@dataclass(frozen=True)
class OwnProfiles:
    """Rows follow `accounts`. Matrices have an empty last row, for a reader who has no own posts."""

    accounts: Ints
    posts: Ints
    """How many each has."""
    counts: csr_array
    """accounts × concepts, as in the audience."""
    shared: csr_array
    """accounts × the catalogue's articles."""
    reposts: csr_array
    """accounts × users."""

    @classmethod
    def of(cls, index: OwnPostIndex, concepts: csr_array, catalogue: Catalogue, user_keys: Ints) -> Self:
        """The concepts have a row for each post."""
        accounts, first, owners, posts = np.unique(
            index.accounts, return_index=True, return_inverse=True, return_counts=True
        )
        each = np.arange(len(owners))
        weights = fading(each - first[owners], HALF_LIFE).astype(np.float32)
        wrote = summed(owners, each, weights, (len(accounts) + 1, len(each)))

        def pointing(posts: Ints, targets: Ints, width: int) -> csr_array:
            return wrote @ incidence(posts[targets >= 0], targets[targets >= 0], (len(each), width))

        linking = np.repeat(each, [len(pages) for pages in index.pages])
        shared = pointing(linking, catalogue.places(list(chain(*index.pages))), len(catalogue.keys) + 1)
        reposts = pointing(each, positions(user_keys, index.reposted), len(user_keys) + 1)
        return cls(accounts, np.append(posts, 0), wrote @ concepts, shared, reposts)

    def place(self, account: int) -> int:
        return int(positions(self.accounts, np.array([account]))[0])


@dataclass(frozen=True)
class Diaries:
    """Day by day, how many of each account's posts mention its leading concepts."""

    accounts: Ints
    days: Ints
    """The time at which each begins."""
    counts: csr_array

    @classmethod
    def of(cls, timelines: list[Timeline], audience: Audience) -> Self:
        """The authors of the timelines are accounts."""
        accounts = np.concatenate([timeline.authors for timeline in timelines])
        days = np.concatenate([timeline.times for timeline in timelines]) // DAY
        entries, entry_of = np.unique(np.stack([accounts, days * DAY]), axis=1, return_inverse=True)
        mentions = vstack([timeline.mentions for timeline in timelines], format="csr")
        counts = count_rows(mentions, entry_of.ravel(), entries.shape[1])
        diaries = [_leading(counts[entries[0] == account], audience) for account in distinct(accounts)]
        return cls(entries[0], entries[1], vstack(diaries, format="csr") if diaries else counts)

    def of_account(self, account: int) -> tuple[Ints, csr_array]:
        own = slice(*np.searchsorted(self.accounts, [account, account + 1]))
        return self.days[own], self.counts[own]


def _leading(diary: csr_array, audience: Audience) -> csr_array:
    """The leaders of all days, and those of the latest: a profile favours what is recent."""
    kept = np.zeros(diary.shape[1], dtype=bool)
    lately = fading(np.arange(diary.shape[0])[::-1], half_life=7)
    totals = csr_array(np.stack([np.ones(len(lately)), lately])) @ diary
    for kinds in TRACKED_KINDS:
        profiles = audience.profiles(totals, kinds)
        for columns, weights in (row(profiles, 0), row(profiles, 1)):
            kept[columns[np.argsort(-weights, kind="stable")[:TRACKED]]] = True
    return scale_columns(diary, kept)
