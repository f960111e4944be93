"""Files that readers have uploaded: the one that waits, or what came of the last."""

from typing import Any

from recommender.accounts import Account, Upload
from recommender.errors import TrendweaveError
from recommender.store.database import Database
from recommender.store.tables import RecordTable


class Uploads:
    def __init__(self, database: Database) -> None:
        self._database, self._table = database, RecordTable(database, "uploads", Upload)

    def add(self, account: Account, name: str, subscribes: bool) -> int:
        """Gives its number."""
        with self._database.writing():
            if (last := self.of(account)) and last.outcome is None:
                raise TrendweaveError(f"{last.name} is still being read. Try again in a moment.")
            adding = "replace into uploads (account, name, subscribes) values (?, ?, ?)"
            return self._database.execute(adding, [account.number, name, subscribes]).lastrowid or 0

    def of(self, account: Account) -> Upload | None:
        return next(iter(self._where("account = ?", account.number)), None)

    def waiting(self) -> list[Upload]:
        return self._where("outcome is null")

    def note_attempt(self, upload: Upload) -> None:
        with self._database.writing():
            self._database.execute("update uploads set attempts = attempts + 1 where number = ?", [upload.number])

    def finish(self, upload: Upload, outcome: str, failed: bool = False) -> None:
        self._table.update("number = ?", upload.number, outcome=outcome, failed=failed)

    def forget(self, account: Account) -> None:
        with self._database.writing():
            self._database.execute("delete from uploads where account = ?", [account.number])

    def _where(self, condition: str, *parameters: Any) -> list[Upload]:
        return self._table.select(f"where {condition} order by number", *parameters)
