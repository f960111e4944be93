"""Reads the files that readers upload. Posts become the reader's own, and feeds the sources that they follow."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from recommender import times
from recommender.accounts import Account, Upload
from recommender.errors import is_bug
from recommender.harvest import Harvest, Item, Skipped
from recommender.home import Home
from recommender.logs import log
from recommender.prose import counted
from recommender.records import Feedback, Post
from recommender.sources.documents import Fault, Reading, read_script
from recommender.sources.files import read_path
from recommender.sources.formats.x_archive import XArchive
from recommender.store import Store
from recommender.store.own_posts import KEPT, UPLOADED
from recommender.subscriptions import Source
from recommender.urls import host_of

LARGEST_UPLOAD = 256_000_000  # bytes
MOST_UNPACKED = 500_000_000  # bytes, not counting pictures and videos
MOST_ITEMS = 500_000
MOST_FEEDS = 1_000
MOST_ATTEMPTS = 3
WHAT_TO_UPLOAD = "Upload an X or Mastodon archive, the file data/tweets.js from an X archive, or an OPML file."
_UNREADABLE = f"It could not be read. {WHAT_TO_UPLOAD}"
_FEED_HOST = re.compile(r"^(feeds?\d*|rss)\.(?=.+\.)")


class _TooMuchError(Exception):
    pass


@dataclass
class _Contents:
    posts: int = 0
    newest: list[tuple[int, int, Post]] = field(default_factory=list)
    """A heap."""
    feeds: list[Source] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    faults: int = 0
    first_fault: str = ""
    bytes_read: int = 0

    def add(self, item: Item | Fault) -> None:
        match item:
            case Post() if item.text or item.all_links:
                self.posts += 1
                keep = heapq.heappush if len(self.newest) < KEPT else heapq.heappushpop
                keep(self.newest, (item.created_at, self.posts, item))
            case Source():
                self.feeds.append(item)
            case Fault(line=line, cause=cause):
                self.faults += 1
                # What follows a semicolon is advice for the command line.
                self.first_fault = self.first_fault or (f"line {line}: " if line else "") + cause.partition(";")[0]
            case Skipped(cause):
                self.skipped[cause] += 1
        if len(self.feeds) > MOST_FEEDS:
            raise _TooMuchError(f"It lists more than {MOST_FEEDS:,} feeds.")

    def count_bytes(self, count: int) -> None:
        self.bytes_read += count
        if self.bytes_read > MOST_UNPACKED:
            raise _TooMuchError(f"It unpacks to more than {MOST_UNPACKED // 10**6} MB of text.")


def read_uploads(home: Home, store: Store, now: int) -> None:
    """Read those that wait. No file is kept afterwards."""
    for upload in store.uploads.waiting():
        if upload.attempts < MOST_ATTEMPTS:
            store.uploads.note_attempt(upload)
            _read(store, upload, home.uploads / str(upload.number), now)
        else:
            store.uploads.finish(upload, _UNREADABLE, failed=True)
    if files := [file for file in home.uploads.glob("*") if file.name.isdigit() or _is_abandoned(file)]:
        with store.writing():  # as when a file is put there
            waiting = {str(upload.number) for upload in store.uploads.waiting()}
            for file in files:
                if file.name not in waiting:
                    file.unlink(missing_ok=True)


def _is_abandoned(copy: Path) -> bool:
    """A server that stopped while it received a file leaves it with no number."""
    with suppress(FileNotFoundError):
        return copy.stat().st_mtime < times.now() - times.HOUR
    return False


def _read(store: Store, upload: Upload, path: Path, now: int) -> None:
    contents = _Contents()
    try:
        for number, item in enumerate(_items(path, upload.name, Reading(now, count_bytes=contents.count_bytes))):
            if number == MOST_ITEMS:
                raise _TooMuchError(f"It has more than {MOST_ITEMS:,} entries.")
            contents.add(item)
    except _TooMuchError as error:
        return store.uploads.finish(upload, str(error), failed=True)
    except Exception as error:
        if not is_bug(error):
            raise
        log.exception("Upload %d could not be read", upload.number)
        return store.uploads.finish(upload, _UNREADABLE, failed=True)
    if not (contents.posts or contents.feeds):
        cause = f" ({contents.first_fault})" if contents.faults else ""
        return store.uploads.finish(upload, f"It has no posts or feeds{cause}. {WHAT_TO_UPLOAD}", failed=True)
    with store.writing():
        if (account := store.accounts.numbered(upload.account)) and store.uploads.of(account):
            _store(store, account, contents, upload.subscribes, now)
            store.uploads.finish(upload, _outcome(contents, upload.subscribes))
    return None


def _items(path: Path, name: str, reading: Reading) -> Iterator[Item | Fault]:
    if not name.lower().endswith(".js"):
        yield from read_path(path, reading)
        return
    # A whole archive can be too large to upload, and a reader's own posts need no account.js to name their author.
    try:
        with path.open("rb") as stream:
            yield from read_script(name, stream, XArchive("me").read_post)
    except (ValueError, FileNotFoundError):
        yield Fault(name, None, "it is not the tweets.js of an X archive")


def _store(store: Store, account: Account, contents: _Contents, subscribes: bool, now: int) -> None:
    store.own_posts.save(account.number, UPLOADED, [post for *_, post in contents.newest], now)
    sites = dict.fromkeys(_FEED_HOST.sub("", host_of(feed.site or feed.address)) for feed in contents.feeds)
    followed = [Feedback(account.user, now, "follow-source", site) for site in sites]
    store.save(Harvest(feedback=followed, subscriptions=contents.feeds if subscribes else []), now)


def _outcome(contents: _Contents, subscribes: bool) -> str:
    kept = f", and kept the newest {KEPT:,}" if contents.posts > KEPT else ""
    subscribed = ", and added them to this site’s sources" if subscribes else ""
    sentences = [
        contents.posts and f"Read {counted(contents.posts, 'post')}{kept}.",
        contents.feeds and f"Read {counted(len(contents.feeds), 'feed')}{subscribed}.",
        *(f"Left out {count:,}: {cause}." for cause, count in contents.skipped.most_common(3)),
        contents.faults and f"{counted(contents.faults, 'part')} could not be read ({contents.first_fault}).",
    ]
    return " ".join(str(sentence) for sentence in sentences if sentence)
