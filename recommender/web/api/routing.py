"""How the API reads a request."""

from typing import Any, cast

import msgspec
from flask import Request, abort
from flask_smorest import Blueprint
from marshmallow import RAISE
from webargs import core
from webargs.flaskparser import FlaskParser

from recommender.errors import TrendweaveError
from recommender.records import Post, Record
from recommender.sources.fields import read_record

LARGEST_BODY = 5_000_000  # bytes


class _Parser(FlaskParser):
    def _raw_load_json(self, req: Request) -> Any:
        """Whatever its Content-Type, since curl's default is another."""
        try:
            return msgspec.json.decode(body) if (body := req.get_data()) else core.missing
        except (ValueError, msgspec.DecodeError, RecursionError) as fault:
            abort(400, f"The body is not JSON that can be read: {fault}.")


class Routes(Blueprint):  # type: ignore[misc]
    ARGUMENTS_PARSER = _Parser(unknown=RAISE)


def records_in(rows: list[dict[str, Any]], kind: type[Record]) -> list[Record]:
    """They pass the same checks as the rows of a file. One fault refuses all."""
    records = []
    for number, row in enumerate(rows):
        try:
            records.append(cast(Record, read_record("post" if kind is Post else "article", row)))
        except ValueError as fault:
            raise TrendweaveError(f"{kind.__name__.lower()}s.{number}: {fault}.") from None
    return records
