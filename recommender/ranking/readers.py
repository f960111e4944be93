"""A reader: a user's place in the community, with all the feedback that counts at one moment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from profiles.community import NOBODY
from recommender.records import ARTICLE_ACTIONS, RIVALS, Action, Feedback, user_key
from recommender.snapshots import Snapshot
from recommender.store import Store
from recommender.times import DAY, Moment, now

_LIKINGS: tuple[Action, ...] = (*ARTICLE_ACTIONS, "interest", "follow", "follow-source")


@dataclass(frozen=True, eq=False)
class Reader:
    user: int = NOBODY
    """`NOBODY` for one who has no posts."""
    feedback: dict[Action, dict[int, Feedback]] = field(default_factory=dict)
    """By action, and then by the key of its target; oldest first."""
    follows: Sequence[int] = ()
    """Users."""
    own: int = NOBODY
    """The row in the snapshot's own profiles."""
    d: float | None = None
    """The reader's own dial, which stands in for the setting."""

    @property
    def is_known(self) -> bool:
        return self.has_tastes or bool(self.feedback)

    @property
    def has_tastes(self) -> bool:
        """To mute something says nothing of what one likes."""
        return (self.user, self.own) != (NOBODY, NOBODY) or any(action in self.feedback for action in _LIKINGS)

    @property
    def mutes(self) -> list[Feedback]:
        return [*self.given("mute").values(), *self.given("mute-source").values()]

    def dial(self, default: float) -> float:
        return default if self.d is None else self.d

    def given(self, action: Action) -> dict[int, Feedback]:
        return self.feedback.get(action, {})


EVERYONE = Reader()


def keys_of(snapshot: Snapshot, key: int) -> set[int]:
    """An account may go by an identifier and by a handle."""
    (user,) = snapshot.users_by_key([key])
    others = () if user == NOBODY else (int(snapshot.user_keys[user]), user_key(snapshot.user_names[user]))
    return {key, *others}


def feedback_time(snapshot: Snapshot, moment: Moment) -> int:
    """Feedback from before this time counts. The live snapshot may be minutes old, but feedback counts at once."""
    return now() + 1 if moment == "now" else snapshot.at


def load_readers(
    store: Store, snapshot: Snapshot, user_keys: Sequence[int], at: int, own_dials: bool = False
) -> list[Reader]:
    """For the keys of authors or of accounts. An account has the public side of its author, but its own feedback."""
    accounts = store.accounts.by_key(user_keys)
    authors = [user_key(accounts[key].author or "") if key in accounts else key for key in user_keys]
    public_keys = [keys_of(snapshot, author) for author in authors]
    private_keys = [{key} if key in accounts else keys for key, keys in zip(user_keys, public_keys, strict=True)]
    given = store.feedback.of(
        set[int]().union(*private_keys), at, opens_since=at - snapshot.settings.history_days * DAY
    )
    followed = store.follows.of(set[int]().union(*public_keys), at)
    readers = []
    for key, user, public, private in zip(
        user_keys, snapshot.users_by_key(authors).tolist(), public_keys, private_keys, strict=True
    ):
        feedback = in_force((piece for own in sorted(private) for piece in given.get(own, ())), at)
        followees = [*feedback.get("follow", ()), *(followee for own in public for followee in followed.get(own, ()))]
        follows = _users(followees, snapshot, but=user)
        account = accounts.get(key)
        own = snapshot.own.place(account.number) if account else NOBODY
        readers.append(Reader(user, feedback, follows, own, account.d if account and own_dials else None))
    return readers


def public_reader(store: Store, snapshot: Snapshot, author: str) -> Reader:
    """With nothing but what anybody can see: the author's posts, and whom they follow."""
    (user,) = snapshot.users([author]).tolist()
    followed = store.follows.of(keys_of(snapshot, user_key(author)), snapshot.at)
    return Reader(user, follows=_users([key for own in followed.values() for key in own], snapshot, but=user))


def _users(keys: list[int], snapshot: Snapshot, but: int) -> list[int]:
    return sorted(set(snapshot.users_by_key(keys).tolist()) - {NOBODY, but}) if keys else []


def in_force(given: Iterable[tuple[int, Feedback]], at: int) -> dict[Action, dict[int, Feedback]]:
    """The latest word on each target stands, so "more" takes back "less"."""
    latest: dict[tuple[Action, int], Feedback] = {}
    for key, piece in sorted(given, key=lambda keyed: keyed[1].at):
        question = (min(piece.action, RIVALS.get(piece.action, piece.action)), key)
        latest.pop(question, None)
        latest[question] = piece
    standing: dict[Action, dict[int, Feedback]] = {}
    for (_, key), piece in latest.items():
        if piece.until is None or at < piece.until:
            standing.setdefault(piece.action, {})[key] = piece
    return standing
