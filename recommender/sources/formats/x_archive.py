"""X's account archive. Its posts name no author, and the rest of a long one is in another file."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from recommender.harvest import Item
from recommender.sources.dates import read_time
from recommender.sources.formats.parts import shaped
from recommender.sources.formats.x import Body, Entities, Tweet, Url, User, read_tweet

POSTS = re.compile(r"tweets?(-part\d+)?\.js")
NOTES = re.compile(r"note-tweets?(-part\d+)?\.js")
ACCOUNT = "account.js"
_COMPARED = 20  # characters at the opening of a post and its note
_MENTIONS = re.compile(r"^(@\w+ )+")


class _NoteUrl(Struct, rename="camel"):
    short_url: str | None = None
    expanded_url: str | None = None


class _NoteCore(Struct):
    text: str
    urls: list[_NoteUrl] = []


class _Note(Struct, rename="camel"):
    created_at: str
    core: _NoteCore


class XArchive:
    """Give it the account and the notes, and then the posts."""

    def __init__(self, author: str | None = None) -> None:
        self._user = User(username=author)
        self._notes: dict[int, list[Body]] = {}

    def read_account(self, item: dict[str, Any]) -> list[Item]:
        self._user = shaped(item.get("account", item), User, "an X account")
        return []

    def read_note(self, item: dict[str, Any]) -> list[Item]:
        note = shaped(item.get("noteTweet", item), _Note, "a long X post")
        urls = [Url(url=url.short_url, expanded_url=url.expanded_url) for url in note.core.urls]
        body = Body(text=note.core.text, entities=Entities(urls=urls))
        self._notes.setdefault(read_time(note.created_at), []).append(body)
        return []

    def read_post(self, item: dict[str, Any]) -> Iterator[Item]:
        tweet = shaped(item.get("tweet", item), Tweet, "an X post")
        tweet.user = self._user
        if self._notes and tweet.created_at:
            # A note's id is not its post's, so they are joined by time and opening.
            at, opening = read_time(tweet.created_at), _opening(tweet.full_text or "")
            nearby = (note for second in range(at - 2, at + 3) for note in self._notes.get(second, []))
            tweet.note_tweet = next((note for note in nearby if _opening(note.text or "") == opening), None)
        return read_tweet(tweet, {}, {})


def _opening(text: str) -> str:
    """Without what the two spell differently: a reply's mentions, escapes and links."""
    return re.sub(r"&(amp|lt|gt);|https?://\S+|\W", "", _MENTIONS.sub("", text))[:_COMPARED]
