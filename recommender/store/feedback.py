"""What readers have done and asked for. No snapshot holds it: each ranking reads its own readers' feedback."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from recommender.records import RIVALS, Action, Feedback, target_key, user_key
from recommender.store.database import Database, among, as_list
from recommender.store.tally import Tally

_FIELDS = "name, at, action, target, until"
_ORDER = "order by at, user, action, target_key"


class StoredFeedback:
    def __init__(self, database: Database) -> None:
        self._database = database

    def __iter__(self) -> Iterator[Feedback]:
        return (Feedback(*row) for row in self._database.execute(f"select {_FIELDS} from feedback {_ORDER}"))

    def save(self, feedback: Sequence[Feedback]) -> Tally:
        tally = Tally()
        for given in feedback:
            key = (user_key(given.user), given.at, given.action, given.target_key)
            stored = self._database.execute(
                "select until from feedback where (user, at, action, target_key) = (?, ?, ?, ?)", key
            ).fetchone()
            if stored and given.until in (None, *stored):
                tally.unchanged += 1
                continue
            row = (*key, given.user, given.target, given.until)
            self._database.execute("replace into feedback values (?, ?, ?, ?, ?, ?, ?)", row)
            tally += Tally(updated=1) if stored else Tally(new=1)
        return tally

    def give(self, given: Feedback) -> None:
        """What a reader does just now. It stands, even if they said otherwise within the same second."""
        with self._database.writing():
            self._database.execute(
                "delete from feedback where (user, at, target_key) = (?, ?, ?) and action in (?, ?)",
                [user_key(given.user), given.at, given.target_key, given.action, RIVALS.get(given.action)],
            )
            self.save([given])

    def undo(self, users: Collection[int], action: Action, target: str, before: int) -> bool:
        """Whether there was anything to undo."""
        with self._database.writing():
            undoing = f"delete from feedback where user {among()} and action = ? and target_key = ? and at < ?"
            return (
                self._database.execute(undoing, [as_list(users), action, target_key(action, target), before]).rowcount
                > 0
            )

    def of(self, users: Collection[int], before: int, opens_since: int = 0) -> dict[int, list[tuple[int, Feedback]]]:
        """By the key of a user: each piece of feedback after the key of its target, oldest first."""
        given = defaultdict(list)
        selecting = f"""
            select user, target_key, {_FIELDS} from feedback
            where user {among()} and at < ? and (at >= ? or action != 'open') {_ORDER}
        """
        for user, target, *row in self._database.execute(selecting, [as_list(users), before, opens_since]):
            given[user].append((target, Feedback(*row)))
        return given

    def last_liked(self, before: int) -> int:
        selecting = "select coalesce(max(at), 0) from feedback where action in ('save', 'more') and at < ?"
        return int(self._database.value(selecting, [before]))

    def between(self, start: int, end: int) -> list[Feedback]:
        selecting = f"select {_FIELDS} from feedback where at >= ? and at < ? {_ORDER}"
        return [Feedback(*row) for row in self._database.execute(selecting, [start, end])]
