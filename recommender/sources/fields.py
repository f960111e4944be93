"""From a row's fields to a record. Every fault is a ValueError that names its cause."""

import ast
import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from profiles.text.markup import fold_hashtag
from recommender.records import ACTIONS, ARTICLE_ACTIONS, Action, Article, Count, Feedback, Placing, Post
from recommender.sources.columns import RecordKind
from recommender.sources.dates import DateOrder, read_time
from recommender.urls import is_web_url

T = TypeVar("T")

LONGEST_TEXT = 100_000
LONGEST_NAME = 300
LONGEST_LIST = 200

_NO_VALUE = frozenset({"", "-", "n/a", "#n/a", "na", "nan", "none", "null"})
_YES_OR_NO = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0"], False)
_COUNT = re.compile(r"\+?(\d{1,15}|\d{1,3}(?:[,.'’\s]\d{3}){1,4})(?:[.,]00?)?")
_WITH_EXPONENT = re.compile(r"\d([.,]\d+)?E\+(0?\d|1[0-8])", re.IGNORECASE)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def read_record(
    kind: RecordKind, values: dict[str, Any], dates: DateOrder | None = None
) -> Post | Article | Placing | Feedback:
    return _READERS[kind](_Fields(values, dates))


def read_post(**values: Any) -> Post:
    """For the readers of other formats: their posts get the same checks."""
    return _post(_Fields(values, None))


def read_feedback(**values: Any) -> Feedback:
    return _feedback(_Fields(values, None))


def whole_characters(text: str) -> str:
    """Services that cut a post short leave half an emoji behind, which UTF-8 cannot hold."""
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)


class _Fields:
    def __init__(self, values: dict[str, Any], dates: DateOrder | None) -> None:
        self.values = values
        self.given = {name for name, value in values.items() if value is not None}
        self._dates = dates

    def optional(self, name: str, read: Callable[[Any], T | None]) -> T | None:
        if name not in self.given:
            return None
        try:
            return read(self.values[name])
        except ValueError as fault:
            raise ValueError(f"{name} {str(self.values[name])[:60]!r} {fault}") from None

    def required(self, name: str, read: Callable[[Any], T | None]) -> T:
        if (value := self.optional(name, read)) is None:
            raise ValueError(f"{name} is missing")
        return value

    def time(self, value: Any) -> int | None:
        text = _plain(value)
        return None if text is None else read_time(text, self._dates)


def _post(fields: _Fields) -> Post:
    links = fields.optional("links", _links)
    # A post that is only a link has an empty cell in a table.
    only_link = links and fields.values.get("text", "") is None
    return Post(
        id=fields.optional("id", _id),
        author=fields.required("author", _name),
        created_at=fields.required("created_at", fields.time),
        text="" if only_link else fields.required("text", _text),
        links=links,
        hashtags=fields.optional("hashtags", _hashtags),
        repost=fields.optional("repost", _yes_or_no),
        author_handle=fields.optional("author_handle", _name),
        original_author=fields.optional("original_author", _name),
        repost_of=fields.optional("repost_of", _name),
        quote_of=fields.optional("quote_of", _name),
        quoted_links=fields.optional("quoted_links", _links),
    )


def _article(fields: _Fields) -> Article:
    return Article(
        url=fields.required("url", _url),
        title=fields.required("title", _trimmed),
        published_at=fields.optional("published_at", fields.time),
        summary=fields.optional("summary", _trimmed),
        source=fields.optional("source", _name),
        topic=fields.optional("topic", _name),
        shares=fields.optional("shares", _shares),
        image=fields.optional("image", _picture),
        from_link=fields.optional("from_link", _yes_or_no) or None,
    )


def _placing(fields: _Fields) -> Placing:
    if (position := fields.required("position", read_count)) < 1:
        raise ValueError("position is 0, but positions count from 1")
    return Placing(
        url=fields.required("url", _url),
        at=fields.required("at", fields.time),
        position=position,
        topic=fields.optional("topic", _name),
        source=fields.optional("source", _name),
    )


def _feedback(fields: _Fields) -> Feedback:
    action = fields.required("action", _action)
    feedback = Feedback(
        user=fields.required("user", _name),
        at=fields.required("at", fields.time),
        action=action,
        target=fields.required("target", _url if action in ARTICLE_ACTIONS else _subject),
        until=fields.optional("until", fields.time),
    )
    if feedback.until is not None and feedback.until <= feedback.at:
        raise ValueError("until is not later than at")
    return feedback


_READERS: dict[RecordKind, Callable[[_Fields], Post | Article | Placing | Feedback]] = {
    "post": _post,
    "article": _article,
    "placing": _placing,
    "feedback": _feedback,
}


def _action(value: Any) -> Action:
    known: dict[str, Action] = {"click": "open", "like": "more", "dislike": "less"}
    if action := (known | {action: action for action in ACTIONS}).get(str(value).strip().lower()):
        return action
    raise ValueError(f"is not one of {', '.join(ACTIONS)}")


def _subject(value: Any) -> str | None:
    if (subject := _name(value)) and not re.search(r"[^\W_]", subject):
        raise ValueError("has no letter or digit")
    return subject


def _text(value: Any, longest: int = LONGEST_TEXT) -> str:
    if isinstance(value, bool | list | dict):
        raise ValueError("is not text")
    if len(text := str(value)) > longest:
        raise ValueError(f"is longer than {longest:,} characters")
    return whole_characters(text)


def _trimmed(value: Any) -> str | None:
    return _text(value).strip() or None


def _name(value: Any) -> str | None:
    return _text(value, LONGEST_NAME).strip() or None


def _plain(value: Any) -> str | None:
    """Text that stands for a number, a time or a flag; None where it says that there is none."""
    text = _text(value).strip()
    return None if text.lower() in _NO_VALUE else text


def _id(value: Any) -> str | None:
    text = _name(value) if _plain(value) else None
    if text and _WITH_EXPONENT.fullmatch(text):
        raise ValueError("was rounded, so it no longer tells posts apart; save the column as text")
    return text.removesuffix(".0") if text and text[:-2].isdigit() else text


def _shares(value: Any) -> int | None:
    return value if value is Count.NOT_COLLECTED else read_count(value)


def read_count(value: Any) -> int | None:
    if (text := _plain(value)) is None:
        return None
    if _WITH_EXPONENT.fullmatch(text):
        return min(round(float(text.replace(",", "."))), 10**15)
    if re.fullmatch(r"\d{1,3}\.000", text):
        raise ValueError(f"could be {text[:-4]} or {text[:-4]}000; write it without the point")
    if (isinstance(value, float) and not value.is_integer()) or not (count := _COUNT.fullmatch(text)):
        raise ValueError("is not a whole number of 0 or more")
    return int(re.sub(r"\D", "", count[1]))


def _yes_or_no(value: Any) -> bool | None:
    if isinstance(value, bool):
        return value
    if (text := _plain(value)) is not None and text.lower() not in _YES_OR_NO:
        raise ValueError("is neither true nor false")
    return None if text is None else _YES_OR_NO[text.lower()]


def _url(value: Any) -> str | None:
    url = _trimmed(value)
    if url and not is_web_url(url := url.replace(" ", "%20")):
        raise ValueError("is not an http or https address")
    return url


def _picture(value: Any) -> str | None:
    """A bad one is not worth the row."""
    return value if isinstance(value, str) and is_web_url(value) else None


def _links(value: Any) -> tuple[str, ...]:
    urls = map(_url, _items(value, r"[,;|]?\s+|[,;|](?=https?://)"))
    return tuple(dict.fromkeys(url for url in urls if url))


def _hashtags(value: Any) -> tuple[str, ...]:
    tags = (fold_hashtag(_text(item, LONGEST_NAME)) for item in _items(value, r"[\s,;|]+"))
    return tuple(dict.fromkeys(tag for tag in tags if tag))


def _items(value: Any, separator: str) -> list[Any]:
    """A list, or a table's cell: "a b", "a, b", or a list as JSON or pandas writes it."""
    if not isinstance(value, list):
        text = _plain(value) or ""
        value = _written_list(text) if text.startswith("[") else re.split(separator, text)
    if len(value) > LONGEST_LIST:
        raise ValueError(f"has more than {LONGEST_LIST} items")
    return [item for item in value if item is not None]


def _written_list(text: str) -> list[Any]:
    try:
        return list(json.loads(text) if '"' in text else ast.literal_eval(text))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise ValueError("is not a list") from None
