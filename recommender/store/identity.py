"""What an installation remembers of itself."""

from recommender.store.database import Database


class Identity:
    def __init__(self, database: Database) -> None:
        self._database = database

    def secret(self) -> bytes:
        """It signs cookies and forms."""
        return bytes(self._database.value("select secret from identity"))

    def address(self) -> str | None:
        """Where it was last served, for the links that commands print."""
        return self._database.value("select address from identity")

    def note_address(self, address: str) -> None:
        with self._database.writing():
            self._database.execute("update identity set address = ?", [address])
