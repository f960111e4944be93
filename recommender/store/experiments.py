"""Live experiments. One runs at a time."""

import secrets

from recommender.errors import TrendweaveError
from recommender.experiments import Design, Experiment, Standing
from recommender.setting_changes import Difference
from recommender.store.database import Database
from recommender.store.tables import RecordTable


class Experiments:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._table = RecordTable(database, "experiments", Experiment, as_json=["differences", "standing"])

    def start(self, design: Design, share: float, draft: list[Difference], author: str, now: int) -> int:
        with self._database.writing():
            if self.running():
                raise TrendweaveError("Another experiment is running. Stop it first.")
            return self._table.insert(
                design=design, share=share, differences=draft, seed=secrets.token_hex(8), author=author, started_at=now
            )

    def stop(self, experiment: Experiment, standing: Standing, now: int) -> bool:
        """Whether it was running."""
        return self._table.update(
            "number = ? and stopped_at is null", experiment.number, stopped_at=now, standing=standing
        )

    def running(self) -> Experiment | None:
        return self._table.first("where stopped_at is null")

    def stopped(self, most: int) -> list[Experiment]:
        """Newest first."""
        return self._table.select("where stopped_at is not null order by number desc limit ?", most)

    def numbered(self, number: int) -> Experiment | None:
        return self._table.first("where number = ?", number)
