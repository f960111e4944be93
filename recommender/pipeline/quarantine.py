"""Finds the texts on which a step always fails, and sets them aside so that all others get done."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from profiles.arrays import Ints, positions
from recommender.logs import log
from recommender.pipeline.runner import StepFailedError
from recommender.snapshots import SetAside
from recommender.store import Store
from recommender.store.history import History
from recommender.times import HOUR, iso

TRIED_AGAIN_AFTER = HOUR


class _Failure(NamedTuple):
    cause: str
    at: float


class Quarantine:
    """Nothing is stored: a new process, which may be a mended one, tries every text again."""

    def __init__(self) -> None:
        self._failures: dict[int, _Failure] = {}

    def work_off(
        self, digests: Ints, undone: Callable[[Ints], Ints], work: Callable[[Ints], None], probe: Callable[[], object]
    ) -> None:
        """`work` must keep what it has done when it fails. If `probe` fails too, no text is to blame."""
        since = time.monotonic() - TRIED_AGAIN_AFTER
        self._failures = {digest: failure for digest, failure in self._failures.items() if failure.at > since}
        try:
            work(wanted := undone(self.without(digests)))
            return
        except StepFailedError:
            probe()
        suspects = [undone(wanted)]
        while suspects:
            try:
                work(some := suspects.pop())
            except StepFailedError as error:
                if len(some) > 1:
                    suspects += np.array_split(undone(some), 2)
                else:
                    self._failures[int(some[0])] = _Failure(str(error), time.monotonic())
                    log.error("A text was set aside: %s", error, extra={"event": "set-aside"})

    def without(self, digests: Ints) -> Ints:
        return digests[~np.isin(digests, self._digests())]

    def report(self, store: Store, history: History, own_texts: Ints) -> list[SetAside]:
        """The records of that history whose texts are set aside."""
        if not len(digests := self._digests()):
            return []
        posts, articles, own = (
            np.flatnonzero(positions(digests, texts) >= 0)
            for texts in (history.posts.texts, history.articles.texts, own_texts)
        )
        records = [
            *(
                f"The post by {post.author_handle or post.author} at {iso(post.created_at)}"
                for post in store.posts.numbered(history.posts.numbers[posts].tolist())
            ),
            *(
                f"The article {article.url}"
                for article in store.articles.as_of(history.at, history.articles.keys[articles].tolist())
            ),
            *["A reader’s own post"] * len(own),
        ]
        texts = np.concatenate([history.posts.texts[posts], history.articles.texts[articles], own_texts[own]])
        return [SetAside(one, self._failures[text].cause) for one, text in zip(records, texts.tolist(), strict=True)]

    def _digests(self) -> Ints:
        return np.array(sorted(self._failures), dtype=np.int64)
