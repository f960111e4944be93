"""What an installation remembers of itself."""

from recommender.store.database import Database
from recommender.times import Moment


class Identity:
    def __init__(self, database: Database) -> None:
        self._database = database

    def secret(self) -> bytes:
        """It signs cookies and forms."""
        return bytes(self._database.value("select secret from identity"))

    def address(self) -> str | None:
        """Where it was last served, for the links that commands print."""
        return self._database.value("select address from identity")

    def moment(self) -> Moment:
        """As of when it was last served."""
        return self._database.value("select moment from identity")

    def note_serving(self, address: str, moment: Moment) -> None:
        with self._database.writing():
            self._database.execute("update identity set address = ?, moment = ?", [address, moment])
