"""What templates can use."""

from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any

from flask import Flask, current_app, request
from markupsafe import Markup
from werkzeug.routing import BaseConverter, IntegerConverter
from werkzeug.urls import iri_to_uri

from recommender import times
from recommender.digests import content_name
from recommender.prose import counted, file_size
from recommender.ranking.reasons import listed, shown
from recommender.ranking.signals import TERM_LABELS
from recommender.ranking.wording import spelled, worded
from recommender.web.visit import visit

SLIGHT_TERM = 0.05


class _KeyConverter(BaseConverter):
    """An article's key, in an address."""

    regex = "[0-9a-f]{16}"

    def to_python(self, value: str) -> int:
        return int.from_bytes(bytes.fromhex(value), signed=True)

    def to_url(self, value: int) -> str:
        return spelled_key(value)


class _NumberConverter(IntegerConverter):
    """One that SQLite can hold."""

    regex = "[0-9]{1,18}"


def spelled_key(key: int) -> str:
    return key.to_bytes(8, signed=True).hex()


def equip(app: Flask) -> None:
    app.url_map.converters |= {"key": _KeyConverter, "int": _NumberConverter}
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 365 * times.DAY
    app.url_defaults(_version_static_file)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(visit=visit, here=here, clock=times.now)
    app.jinja_env.filters.update(
        age=times.age,
        ahead=times.ahead,
        counted=counted,
        dateline=times.dateline,
        day=times.day,
        file_size=file_size,
        iso=times.iso,
        labelled=_labelled,
        listed=listed,
        shown=shown,
        spelled_key=spelled_key,
        spelled=spelled,
        subject=_subject,
        with_code=_with_code,
        worded=worded,
    )


def here() -> str:
    """The address of this page, for a form to come back to."""
    return iri_to_uri(request.url.removeprefix(request.host_url.rstrip("/")))


def _subject(name: str) -> str:
    """Packs and topics are named in lower case."""
    return name.upper() if len(name) == 2 else name[:1].upper() + name[1:]


def _with_code(text: str) -> Markup:
    """What stands between backticks becomes code."""
    return Markup().join(
        Markup("<code>%s</code>") % part if odd else part for part, odd in zip(text.split("`"), cycle([0, 1]))
    )


def _labelled(terms: dict[str, float]) -> list[tuple[str, float]]:
    """Largest first, and the slight ones as one."""
    least = SLIGHT_TERM * max(map(abs, terms.values()), default=0)
    rows = [(TERM_LABELS[name], terms[name]) for name in sorted(terms, key=lambda name: -terms[name])]
    slight = [term for _, term in rows if abs(term) < least]
    return [row for row in rows if abs(row[1]) >= least] + ([("Everything else", sum(slight))] if slight else [])


def _version_static_file(endpoint: str, values: dict[str, Any]) -> None:
    """So that browsers may keep it for good."""
    if endpoint == "static":
        values["v"] = _version(Path(current_app.static_folder or "", values["filename"]))


@cache
def _version(file: Path) -> str:
    return content_name(file.read_bytes())[:8]
