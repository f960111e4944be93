"""A snapshot is all that ranking needs, as of one moment. A refresh publishes it whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Ints, positions
from profiles.audience import Audience
from profiles.community import NOBODY, Community
from profiles.corrections import Corrections
from profiles.text.model import TextModel
from profiles.timeline import Timeline
from recommender import times
from recommender.catalogue import Catalogue
from recommender.digests import digest
from recommender.home import DerivedFolder, Home
from recommender.own_profiles import Diaries, OwnProfiles
from recommender.pools import Pool
from recommender.popularity.outlook import Outlook
from recommender.prose import did_you_mean
from recommender.records import user_key
from recommender.settings import SnapshotSettings
from recommender.store import Store
from recommender.times import MINUTE, Moment

LIVE_FOR = 5 * MINUTE  # even with no new facts, intervals move on and articles age
KEPT_PAST_SNAPSHOTS = 8
KEPT_INTERVALS = 12


@dataclass(frozen=True)
class SetAside:
    """A record whose text always makes a step fail. It counts as one with no words."""

    record: str
    cause: str


def find_users(keys: Sequence[int], user_keys: Ints, handles: dict[int, int]) -> Ints:
    """By the key of an author, or else by that of a handle."""
    users = positions(user_keys, np.array(keys, dtype=np.int64))
    return np.where(users == NOBODY, [handles.get(key, NOBODY) for key in keys], users).astype(int)


@dataclass(frozen=True)
class Snapshot:
    at: int
    revision: int
    settings: SnapshotSettings
    user_keys: Ints
    user_names: list[str]
    words_in_names: csr_array
    """users × concepts: the words in each handle, as far as its first dot or @."""
    handles: dict[int, int]
    """From the key of a handle to its user, where the author is an identifier."""
    marks: tuple[int, int]
    """How far the store's posts and articles went."""
    posts: Timeline
    headlines: Timeline
    """Like `posts`, those of the history window."""
    community: Community
    audience: Audience
    catalogue: Catalogue
    own: OwnProfiles
    diaries: Diaries
    recent: Pool
    """The candidates for front pages."""
    stories: Ints
    """The story of each recent article."""
    text_model: TextModel
    learned_before: int
    """The text model knows nothing dated from this time on."""
    corrections: Corrections
    outlook: Outlook
    set_aside: list[SetAside]

    def community_for(self, settings: SnapshotSettings) -> Community:
        """Counted with their length of interval, so that a draft can try one with no refresh."""
        return self.community if settings.interval == self.settings.interval else self._recounted(settings.interval)

    @cached_property
    def _recounted(self) -> Callable[[int], Community]:
        community, posts, headlines, window = self.community, self.posts, self.headlines, self.settings.window(self.at)
        return lru_cache(KEPT_INTERVALS)(
            lambda interval: community.recounted(posts, replace(window, interval=interval), headlines)
        )

    def users(self, names: Sequence[str]) -> Ints:
        """Each user's number in the community; `NOBODY` for an unknown name."""
        return self.users_by_key([user_key(name) for name in names])

    def users_by_key(self, keys: Sequence[int]) -> Ints:
        return find_users(keys, self.user_keys, self.handles)

    def no_such_user(self, name: str) -> str:
        """A message that suggests similar names."""
        spelled = {known.casefold(): known for known in self.user_names}
        suggestion = did_you_mean(name[:100].casefold(), spelled, cutoff=0.75)
        return f"There are no posts by {name!r} before {times.iso(self.at)}.{suggestion}"

    def has_all_of(self, store: Store, settings: SnapshotSettings) -> bool:
        return (self.revision, self.settings) == (store.revision(), settings)

    def is_current(self, store: Store, moment: Moment, settings: SnapshotSettings) -> bool:
        if not self.has_all_of(store, settings):
            return False
        if moment == "now":
            return 0 <= times.now() - self.at < LIVE_FOR
        return moment == "latest" or self.at == moment


@dataclass(frozen=True)
class Slot:
    """Where the snapshot for one moment is published."""

    folder: DerivedFolder
    name: str

    @classmethod
    def of(cls, home: Home, moment: Moment, trying: SnapshotSettings | None = None) -> "Slot":
        """A fixed time, or settings that a command is only trying, never take the live snapshot's place."""
        if trying:
            return cls(home.derived("past-snapshots"), f"{moment}-{abs(digest(repr(trying))):x}")
        return cls(home.derived("past-snapshots" if isinstance(moment, int) else "snapshots"), str(moment))

    def read(self) -> Snapshot | None:
        return self.folder.read(self.name, Snapshot)

    def published_at(self) -> int | None:
        return self.folder.written_at(self.name)

    def publish(self, snapshot: Snapshot) -> None:
        self.folder.write(self.name, snapshot)
        self.folder.keep_newest(KEPT_PAST_SNAPSHOTS)
