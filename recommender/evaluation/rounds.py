"""The questions of an evaluation: at one moment, a pool of articles, and the readers who went on to want some."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from profiles.arrays import Bools, Ints, positions
from profiles.community import NOBODY
from recommender.pipeline.given_articles import pool_of
from recommender.pools import Pool
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.readers import Reader, load_readers
from recommender.records import ARTICLE_ACTIONS, Article, user_key
from recommender.settings import SnapshotSettings
from recommender.snapshots import Snapshot
from recommender.store import Store
from recommender.stories import group_stories
from recommender.times import DAY, HOUR

PoolName = Literal["fresh", "circulating", "mixed"]
POOL_ORDER = ("fresh", "circulating", "mixed", "period")
LookBack = Callable[[Store, int, SnapshotSettings], Snapshot]

FEWEST_RELEVANT_IN_PAPER = 5
PAPER_LEAKS = (
    "The paper's protocol lets the test period through in three ways. The trend profile and the names are learned "
    "from its posts, including those that share the relevant articles. Users are chosen by how much they went on to "
    "share. And all of its articles compete at once, although most did not exist at its start. User profiles end "
    "before it. Use these figures to compare with the paper, and a replay to choose settings."
)


class Period(NamedTuple):
    start: int
    end: int
    step: int = DAY

    @property
    def moments(self) -> range:
        return range(self.start, self.end, self.step)


def end_of_data(store: Store) -> int:
    """Readers go on saving and liking for as long as the last articles are on their pages."""
    latest = store.time_of("latest")
    pages_empty = max([latest, *(store.dates() or ())]) + store.settings.read().front_page_hours * HOUR
    return max(latest, store.feedback.last_liked(before=pages_empty) + 1)


def reporting(rounds: Iterable["Round"], period: Period, report: Callable[[int], None]) -> Iterator["Round"]:
    """After each round has been used, it reports how many of the period's steps are done."""
    for round_ in rounds:
        yield round_
        report(period.moments.index(round_.at) + 1)


@dataclass(frozen=True)
class Round:
    """Each reader is one question."""

    pool_name: str
    snapshot: Snapshot
    pool: Pool
    user_keys: Ints
    readers: list[Reader]
    history_lengths: Ints
    """Earlier posts and feedback."""
    relevant: Bools
    """readers × articles."""
    seen: Bools
    """readers × articles: what they had shared or reacted to before. It is dropped from their answers."""

    @property
    def at(self) -> int:
        return self.snapshot.at

    @cached_property
    def prepared(self) -> PreparedPool:
        return PreparedPool(self.snapshot, self.pool)

    @cached_property
    def sharers(self) -> Ints:
        """Of each article, so far."""
        return self.snapshot.catalogue.sharers(self.pool.keys)

    @cached_property
    def stories(self) -> Ints:
        return group_stories(self.pool.articles, self.pool.mentions)


class Hindsight:
    """What happened up to the end of a period. It sets the questions; no ranking sees it."""

    def __init__(self, store: Store, period: Period, look_back: LookBack, linked_articles: bool = True) -> None:
        self._store, self._period, self._look_back = store, period, look_back
        with store.reading():
            self._history = history = store.history(period.end)
            liked = [f for f in store.feedback.between(period.start, period.end) if f.action in ("save", "more")]
        self._eligible = ~history.articles.from_link | linked_articles
        shares = history.first_shares
        wishes = np.array([(user_key(f.user), f.target_key, f.at) for f in liked], dtype=np.int64).reshape(-1, 3).T
        self._users = np.append(history.user_keys[history.posts.users[shares.posts]], wishes[0])
        self._pages = np.append(history.articles.keys[shares.articles], wishes[1])
        self._times = np.append(history.posts.times[shares.posts], wishes[2])

    def replay(self, settings: SnapshotSettings, pools: Collection[PoolName]) -> Iterator[Round]:
        """At each step, the snapshot of that moment ranks for what readers want before the next."""
        for at in self._period.moments:
            until = min(at + self._period.step, self._period.end)
            if not ((at <= self._times) & (self._times < until)).any():
                continue
            snapshot = self._look_back(self._store, at, settings)
            articles = self._articles(at - settings.front_page_hours * HOUR, until)
            is_shared = snapshot.catalogue.sharers([article.key for article in articles]) > 0
            circulating = [
                a for a, shared in zip(articles, is_shared, strict=True) if shared and (a.published_at or 0) < at
            ]
            # An article that was found through a share has that share's date, which would give the answer away.
            fresh = [_dated(a, at) for a, shared in zip(articles, is_shared, strict=True) if not shared]
            by_name = {"fresh": fresh, "circulating": circulating, "mixed": fresh + circulating}
            for name in pools:
                yield from self._round(name, snapshot, by_name[name], until)

    def paper(self, settings: SnapshotSettings) -> Iterator[Round]:
        """The whole period at once, as in section IV of Gao et al. See `PAPER_LEAKS`."""
        start, end, _ = self._period
        before = self._look_back(self._store, start, settings)
        after = self._look_back(
            self._store, end, msgspec.structs.replace(settings, interval_hours=(end - start) / HOUR)
        )
        counts = after.community.vocabulary.align(before.community.user_counts, before.community.vocabulary)
        snapshot = replace(before, community=replace(after.community, user_counts=counts), text_model=after.text_model)
        articles = [_dated(article, start) for article in self._articles(start, end)]
        yield from self._round("period", snapshot, articles, end, FEWEST_RELEVANT_IN_PAPER)

    def _articles(self, start: int, end: int) -> list[Article]:
        articles = self._history.articles
        keys = articles.keys[self._eligible & (start <= articles.times) & (articles.times < end)]
        return [
            msgspec.structs.replace(a, shares=None) for a in self._store.articles.as_of(self._period.end, keys.tolist())
        ]

    def _round(
        self, name: str, snapshot: Snapshot, articles: list[Article], until: int, fewest: int = 1
    ) -> Iterator[Round]:
        """One round, or none if there is no question."""
        places = {article.key: place for place, article in enumerate(articles)}
        wanted = self._wanted(snapshot, places, until)
        if not wanted:
            return
        keys = np.array(sorted(wanted), dtype=np.int64)
        readers = load_readers(self._store, snapshot, keys.tolist(), snapshot.at)
        share_ages = snapshot.catalogue.share_ages[snapshot.catalogue.places(list(places))]
        seen = share_ages.T.tocsr()[[reader.user for reader in readers]].toarray() > 0
        relevant = np.zeros_like(seen)
        for number, (key, reader) in enumerate(zip(keys.tolist(), readers, strict=True)):
            relevant[number, wanted[key]] = True
            earlier = [page for action in ARTICLE_ACTIONS for page in reader.given(action)]
            seen[number, [places[page] for page in earlier if page in places]] = True
        relevant &= ~seen
        if len(asked := np.flatnonzero(relevant.sum(axis=1) >= fewest)):
            readers = [readers[number] for number in asked]
            feedback = np.array([sum(map(len, reader.feedback.values())) for reader in readers], dtype=int)
            lengths = self._posts_before(snapshot.at, keys[asked]) + feedback
            pool = pool_of(articles, snapshot)
            yield Round(name, snapshot, pool, keys[asked], readers, lengths, relevant[asked], seen[asked])

    def _wanted(self, snapshot: Snapshot, places: dict[int, int], until: int) -> dict[int, list[int]]:
        """By the key of a user: the places of what they shared, saved or liked from the snapshot's time on."""
        coming = (snapshot.at <= self._times) & (self._times < until)
        keys, wanted = self._users[coming].tolist(), defaultdict(list)
        for key, user, page in zip(keys, snapshot.users_by_key(keys), self._pages[coming].tolist(), strict=True):
            if page in places:
                wanted[key if user == NOBODY else int(snapshot.user_keys[user])].append(places[page])
        return wanted

    def _posts_before(self, at: int, keys: Ints) -> Ints:
        posts, user_keys = self._history.posts, self._history.user_keys
        return np.bincount(posts.users[posts.times < at], minlength=len(user_keys) + 1)[positions(user_keys, keys)]


def _dated(article: Article, at: int) -> Article:
    return msgspec.structs.replace(article, published_at=at)
