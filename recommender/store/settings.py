"""The settings that administrators have changed, and the history of those changes."""

import json
from collections.abc import Mapping
from typing import Any

from recommender import times
from recommender.errors import TrendweaveError
from recommender.setting_changes import RANKING_SETTINGS, Change, Difference, differences, with_differences
from recommender.settings import Settings
from recommender.store.database import Database
from recommender.store.experiments import Experiments
from recommender.store.tables import RecordTable


class StoredSettings:
    def __init__(self, database: Database, experiments: Experiments) -> None:
        self._database, self._experiments = database, experiments
        self._changes = RecordTable(database, "setting_changes", Change, as_json=["differences"])

    def read(self) -> Settings:
        rows = self._database.execute("select name, value from settings")
        return Settings().changed({name: json.loads(value) for name, value in rows})

    def change(self, values: Mapping[str, Any], author: str, occasion: str = "") -> list[Difference]:
        """Gives what that changed. A value that is not allowed is refused, with the reason."""
        with self._database.writing():
            return self._replace_with(self.read().changed(values), author, occasion)

    def apply(self, wanted: list[Difference], author: str, occasion: str = "") -> list[Difference]:
        with self._database.writing():
            return self._replace_with(with_differences(self.read(), wanted), author, occasion)

    def roll_back(self, change: Change, author: str) -> list[Difference]:
        """What it changed gets its earlier value, as a new change. Other settings stay as they are now."""
        if not (made := self.apply(change.undoing, author, f"Rolls back change {change.number}")):
            raise TrendweaveError(f"Those settings are as they were before change {change.number} already.")
        return made

    def history(self, most: int = -1, skip: int = 0) -> list[Change]:
        """Newest first."""
        return self._changes.select("order by number desc limit ? offset ?", most, skip)

    def numbered(self, number: int) -> Change:
        if not (change := self._changes.first("where number = ?", number)):
            raise TrendweaveError(f"There is no change {number}.")
        return change

    def as_of(self, version: int) -> Settings:
        """As they were after that change."""
        later = self._changes.select("where number > ? order by number desc", version)
        return with_differences(self.read(), (difference for change in later for difference in change.undoing))

    def version(self) -> int:
        """The number of the last change."""
        return int(self._database.value("select coalesce(max(number), 0) from setting_changes"))

    def _replace_with(self, settings: Settings, author: str, occasion: str) -> list[Difference]:
        made = differences(self.read(), settings)
        names = {difference.setting for difference in made}
        if not names.isdisjoint(RANKING_SETTINGS) and self._experiments.running():
            raise TrendweaveError(
                "An experiment is comparing a draft with these settings. Stop it first, under Admin, Experiments."
            )
        if made:
            rows = [(name, json.dumps(getattr(settings, name))) for name in names]
            self._database.execute_many("replace into settings values (?, ?)", rows)
            self._changes.insert(at=times.now(), author=author, occasion=occasion, differences=made)
        return made
