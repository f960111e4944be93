"""The part of a refresh that is private to each account."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from profiles.arrays import Ints
from profiles.text.tokens import Text
from profiles.timeline import Timeline
from recommender.accounts import Account
from recommender.pipeline.enrichment import TOKENIZE_BATCH
from recommender.records import user_key
from recommender.snapshots import find_users
from recommender.store import Store


@dataclass(frozen=True)
class OwnTexts:
    store: Store

    def batches(self, digests: Ints) -> Iterator[tuple[Ints, list[Text]]]:
        for start in range(0, len(digests), TOKENIZE_BATCH):
            batch = digests[start : start + TOKENIZE_BATCH]
            yield batch, self.store.own_posts.texts(batch.tolist())


def posts_by_accounts(
    posts: Timeline, accounts: Sequence[Account], user_keys: Ints, handles: dict[int, int]
) -> Timeline:
    """The community's posts that are some account's, with the accounts as their authors."""
    keys = {account.number: user_key(account.author) for account in accounts if account.author}
    written = [np.flatnonzero(posts.authors == user) for user in find_users(list(keys.values()), user_keys, handles)]
    rows = np.concatenate([np.zeros(0, dtype=int), *written])
    owners = np.repeat(np.array(list(keys), dtype=int), [len(some) for some in written])
    return Timeline(posts.mentions[rows], owners, posts.times[rows])
