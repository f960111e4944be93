"""Who follows whom."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from recommender.records import user_key
from recommender.store.database import Database, among, as_list


class Follows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def replace(self, follows: Mapping[str, Sequence[str]], now: int) -> None:
        for author, accounts in follows.items():
            follower, followed = user_key(author), as_list(map(user_key, accounts))
            dropping = f"delete from follows where follower = ? and followed not {among()}"
            adding = "insert or ignore into follows select ?, value, ? from json_each(?)"
            changes = self._database.execute(dropping, [follower, followed]).rowcount
            if changes + self._database.execute(adding, [follower, now, followed]).rowcount:
                self._database.note_change()

    def of(self, users: Collection[int], before: int) -> dict[int, list[int]]:
        """The keys of those whom each of these users followed before that time."""
        followed = defaultdict(list)
        selecting = f"select follower, followed from follows where follower {among()} and since < ?"
        for follower, account in self._database.execute(selecting, [as_list(users), before]):
            followed[follower].append(account)
        return followed

    def remove(self, authors: Sequence[str]) -> None:
        if authors:
            self._database.execute(
                f"delete from follows where follower {among('?1')} or followed {among('?1')}",
                [as_list(map(user_key, authors))],
            )
