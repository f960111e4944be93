"""Tables whose columns are a record's fields."""

from collections.abc import Collection
from typing import Any, Generic, TypeVar

import msgspec

from recommender.store.database import Database

Record = TypeVar("Record", bound=msgspec.Struct)


class RecordTable(Generic[Record]):
    def __init__(self, database: Database, name: str, kind: type[Record], as_json: Collection[str] = ()) -> None:
        self._database, self._name, self._kind, self._as_json = database, name, kind, as_json

    def select(self, clauses: str = "", *parameters: Any) -> list[Record]:
        fields = self._kind.__struct_fields__
        rows = self._database.execute(f"select {', '.join(fields)} from {self._name} {clauses}", parameters)
        decoded = ({name: self._decoded(name, value) for name, value in zip(fields, row, strict=True)} for row in rows)
        return [msgspec.convert(row, self._kind, strict=False) for row in decoded]

    def first(self, clauses: str = "", *parameters: Any) -> Record | None:
        return next(iter(self.select(f"{clauses} limit 1", *parameters)), None)

    def insert(self, **fields: Any) -> int:
        """Gives its number."""
        inserting = f"insert into {self._name} ({', '.join(fields)}) values ({', '.join('?' * len(fields))})"
        with self._database.writing():
            return self._database.execute(inserting, self._encoded(fields)).lastrowid or 0

    def update(self, condition: str, /, *parameters: Any, **fields: Any) -> bool:
        """Whether any row met the condition."""
        updating = f"update {self._name} set {', '.join(f'{name} = ?' for name in fields)} where {condition}"
        with self._database.writing():
            return self._database.execute(updating, [*self._encoded(fields), *parameters]).rowcount > 0

    def _encoded(self, fields: dict[str, Any]) -> list[Any]:
        return [
            msgspec.json.encode(value).decode() if name in self._as_json and value is not None else value
            for name, value in fields.items()
        ]

    def _decoded(self, name: str, value: Any) -> Any:
        return msgspec.json.decode(value) if name in self._as_json and value is not None else value
