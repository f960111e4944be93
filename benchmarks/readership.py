"""A home with 10,000 candidates and 1,000 readers, and what scikit-learn alone would do with them."""

import random
import shutil
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.bench import COMMAND, Bench, run
from profiles.arrays import Ints
from profiles.concepts import TELLING_KINDS
from recommender import times
from recommender.harvest import Harvest
from recommender.home import Home
from recommender.ranking.candidates import Candidates
from recommender.records import Action, Feedback
from recommender.snapshots import Slot, Snapshot
from recommender.store import open_store

CANDIDATES, READERS = 10_000, 1_000
ACTS: dict[Action, int] = {"open": 20, "save": 2}


class Readership(NamedTuple):
    home: Home
    snapshot: Snapshot
    api_tokens: list[str]
    sessions: list[str]


@cache
def readership(bench: Bench) -> Readership:
    """Each reader is linked to an author, and has opened and saved some of the candidates."""
    home, chance = Home(bench.scratch / "readership"), random.Random(0)
    shutil.copytree(bench.filled_home().path, home.path)
    authors = published(home).user_names[:READERS]
    with open_store(home.database) as store, store.writing():
        at = store.time_of("latest")
        articles = [article for article in store.articles if (article.published_at or at) < at][-CANDIDATES:]
        hours = min((at - (articles[0].published_at or at)) // times.HOUR + 1, 720)
        store.settings.change({"front_page_hours": hours}, "a benchmark")
        accounts = [store.accounts.add(f"reader-{number}", None, at) for number in range(len(authors))]
        for account, author in zip(accounts, authors, strict=True):
            store.accounts.set_author(account, author)
            acts = [
                (chance.randrange(at - 10 * times.DAY, at), act, chance.choice(articles).url)
                for act in Counter(ACTS).elements()
            ]
            store.save(Harvest(feedback=[Feedback(account.user, *act) for act in acts]), at)
        api_tokens = [store.credentials.issue("api", account, times.now()) for account in accounts]
        sessions = [store.credentials.issue("session", account, times.now()) for account in accounts]
    run(COMMAND, "--home", home.path, "refresh", "--at", "latest")
    return Readership(home, published(home), api_tokens, sessions)


def published(home: Home) -> Snapshot:
    snapshot = Slot.of(home, "latest").read()
    assert snapshot
    return snapshot


@dataclass(frozen=True)
class Cosines:
    """One cosine and a sort, on the vectors of the signal `interests`."""

    profiles: list[csr_array]
    articles: csr_array

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Cosines":
        profiles = snapshot.audience.profiles(snapshot.audience.counts, TELLING_KINDS)
        articles = Candidates(snapshot, snapshot.recent, TELLING_KINDS).vectors.matrix
        return cls([profiles[[user]] for user in range(len(snapshot.user_names))], articles)

    def best(self, user: int, count: int) -> Ints:
        return np.argsort(-cosine_similarity(self.profiles[user], self.articles)[0])[:count]
