"""A reader: a user's place in the community, with all the feedback that counts at one moment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from profiles.community import NOBODY
from recommender.records import ARTICLE_ACTIONS, Action, Feedback, user_key
from recommender.snapshots import Snapshot
from recommender.store import Store
from recommender.times import Moment, now


@dataclass(frozen=True, eq=False)
class Reader:
    user: int = NOBODY
    """`NOBODY` for one who has no posts."""
    feedback: dict[Action, dict[int, Feedback]] = field(default_factory=dict)
    """By action, and then by the key of its target; oldest first."""
    follows: Sequence[int] = ()
    """Users."""

    @property
    def is_known(self) -> bool:
        return self.user != NOBODY or bool(self.feedback)

    @property
    def has_tastes(self) -> bool:
        """To mute something says nothing of what one likes."""
        return self.user != NOBODY or any(
            action in self.feedback for action in (*ARTICLE_ACTIONS, "interest", "follow")
        )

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


def load_readers(store: Store, snapshot: Snapshot, user_keys: Sequence[int], at: int) -> list[Reader]:
    users = snapshot.users_by_key(user_keys).tolist()
    keys = [keys_of(snapshot, key) for key in user_keys]
    all_keys = set[int]().union(*keys)
    given, followed = store.feedback.of(all_keys, at), store.follows.of(all_keys, at)
    readers = []
    for user, own_keys in zip(users, keys, strict=True):
        feedback = _in_force((piece for key in sorted(own_keys) for piece in given.get(key, ())), at)
        accounts = [*feedback.get("follow", ()), *(account for key in own_keys for account in followed.get(key, ()))]
        follows = set(snapshot.users_by_key(accounts).tolist()) - {NOBODY, user} if accounts else ()
        readers.append(Reader(user, feedback, sorted(follows)))
    return readers


def _in_force(given: Iterable[tuple[int, Feedback]], at: int) -> dict[Action, dict[int, Feedback]]:
    """The latest word on each target stands, so "more" takes back "less"."""
    latest: dict[tuple[Action, int], Feedback] = {}
    for key, piece in sorted(given, key=lambda keyed: keyed[1].at):
        question = ("more" if piece.action == "less" else piece.action, key)
        latest.pop(question, None)
        latest[question] = piece
    in_force: dict[Action, dict[int, Feedback]] = {}
    for (_, key), piece in latest.items():
        if piece.until is None or at < piece.until:
            in_force.setdefault(piece.action, {})[key] = piece
    return in_force
