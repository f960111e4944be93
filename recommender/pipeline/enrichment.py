"""Gives the concepts of stored texts, and does only the work that it has not done before."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Protocol

import numpy as np

from profiles.arrays import Ints, distinct, positions
from profiles.burst import WEEK
from profiles.concepts import Mentions
from profiles.text.model import TextModel
from profiles.text.tokens import Text, Tokens
from recommender.digests import content_name
from recommender.home import Home
from recommender.pipeline import steps
from recommender.pipeline.language import Language
from recommender.pipeline.learning import ModelCache, learning_point
from recommender.pipeline.quarantine import Quarantine
from recommender.pipeline.runner import Runner
from recommender.pipeline.text_cache import Batch, Rows, TextCache
from recommender.progress import Progress
from recommender.store import Store
from recommender.store.history import History

TOKENIZE_BATCH = 4_000
CONCEPTS_BATCH = 20_000
MOST_TEXTS_TO_LEARN_FROM = 150_000
KEPT_CONCEPTS = 4  # by earlier models, for replays


class TextSource(Protocol):
    def batches(self, digests: Ints) -> Iterator[tuple[Ints, list[Text]]]:
        """The texts that have these digests, in any order, each batch with its digests."""


@dataclass(frozen=True)
class StoredTexts:
    """The texts of a history, fetched by digest."""

    store: Store
    history: History

    def batches(self, digests: Ints) -> Iterator[tuple[Ints, list[Text]]]:
        posts, articles = self.history.posts, self.history.articles
        holders = np.concatenate([posts.texts, articles.texts])
        holder_of = np.empty(len(digests) + 1, dtype=int)
        holder_of[positions(digests, holders)] = np.arange(len(holders))
        # In the store's own order, reading is faster and each batch is of one time.
        wanted = np.sort(holder_of[:-1])
        for start in range(0, len(wanted), TOKENIZE_BATCH):
            batch = wanted[start : start + TOKENIZE_BATCH]
            is_post = batch < len(posts.texts)
            numbers, keys = posts.numbers[batch[is_post]], articles.keys[batch[~is_post] - len(posts.texts)]
            texts = self.store.posts.texts(numbers.tolist())
            texts += [Text(article.text) for article in self.store.articles.as_of(self.history.at, keys.tolist())]
            yield holders[batch], texts


class Enricher:
    def __init__(self, home: Home, runner: Runner, language: Language) -> None:
        self.language, self.quarantine = language, Quarantine()
        self._home, self._runner, self._folder = home, runner, content_name(repr(language).encode())
        self._tokens = TextCache(home.derived(f"tokens/{self._folder}"), Tokens)
        self._models = ModelCache(home.derived(f"text-models/{self._folder}"), TextModel)
        self._start_anew(TextModel())

    def text_model(self, texts: StoredTexts) -> tuple[TextModel, int]:
        """The model for that history, and the time before which it learned. `mentions` uses it from now on."""
        posts, articles = texts.history.posts, texts.history.articles
        times = np.concatenate([posts.times, articles.times[~articles.from_link]])
        digests = np.concatenate([posts.texts, articles.texts[~articles.from_link]])
        point = learning_point(times, texts.history.at, every=WEEK)
        oldest_first = np.argsort(times, kind="stable")[: np.count_nonzero(times < point)]
        lessons = distinct(digests[oldest_first[-MOST_TEXTS_TO_LEARN_FROM:]])
        if not self._models.has([lessons]):
            self._tokenize(texts, lessons)
            lessons = self.quarantine.without(lessons)
        if (model := self._models.get([lessons], lambda: self._learn(texts, lessons))) is not self._model:
            self._start_anew(model)
            self._home.derived("concepts").keep_newest_folders(KEPT_CONCEPTS)
        return model, point

    def mentions(self, texts: TextSource, digests: Ints) -> Mentions:
        """One row for each digest. A text that is set aside mentions nothing."""
        wanted = distinct(digests)
        if len(new := wanted[positions(self._digests, wanted) < 0]):
            self.quarantine.work_off(new, self._concepts.missing, partial(self._find_concepts, texts), self._probe)
            self._remember(list(self._concepts.read(new)))
        # Position -1 finds the appended 0, which is the empty row.
        return self._mentions.take(np.append(self._rows, 0)[positions(self._digests, digests)])

    def keep_only(self, digests: Ints) -> list[Path]:
        """Drop the tokens and concepts of other texts. Gives the files and folders that are still in use."""
        self._tokens.keep_only(digests)
        self._concepts.keep_only(digests)
        return [self._tokens.folder.path, self._concepts.folder.path, self._models.in_use()]

    def _start_anew(self, model: TextModel) -> None:
        self._model = model
        self._concepts = TextCache(self._home.derived(f"concepts/{self._folder}-{self._models.name}"), Mentions)
        self._mentions = Mentions.of([[]])
        self._digests: Ints = np.zeros(0, dtype=np.int64)  # sorted
        self._rows: Ints = np.zeros(0, dtype=np.int64)  # each digest's row in the mentions

    def _remember(self, batches: list[Batch[Mentions]]) -> None:
        digests = np.concatenate([self._digests, *(batch.digests for batch in batches)])
        rows = np.concatenate([self._rows, np.arange(len(self._rows), len(digests)) + 1])
        order = np.argsort(digests, kind="stable")
        self._mentions = Mentions.stack([self._mentions, *(batch.rows for batch in batches)])
        self._digests, self._rows = digests[order], rows[order]

    def _learn(self, texts: StoredTexts, digests: Ints) -> TextModel:
        self._tokenize(texts, digests)
        for lessons in self._tokens.read(digests, size=len(digests)):
            return next(self._runner.map(steps.learn_text_model, [lessons.rows.take(np.argsort(lessons.digests))]))
        return TextModel()

    def _find_concepts(self, texts: TextSource, digests: Ints) -> None:
        self._tokenize(texts, digests)
        size = max(len(digests) // 25, CONCEPTS_BATCH)  # a large batch has fewer distinct words for each text
        batches = ((batch.digests, batch.rows) for batch in self._tokens.read(digests, size))
        progress = Progress("Finding concepts", "texts", len(digests))
        self._fill(self._concepts, steps.find_concepts, batches, progress, model=self._model)

    def _tokenize(self, texts: TextSource, digests: Ints) -> None:
        def tokenize(some: Ints) -> None:
            batches = ((own, steps.Texts(self.language, batch)) for own, batch in texts.batches(some))
            self._fill(self._tokens, steps.tokenize, batches, Progress("Reading", "texts", len(some)))

        if len(digests):
            self.quarantine.work_off(digests, self._tokens.missing, tokenize, self._probe)

    def _fill(
        self,
        cache: TextCache[Rows],
        step: Callable[..., Rows],
        batches: Iterator[tuple[Ints, object]],
        progress: Progress,
        **shared: object,
    ) -> None:
        """Each result is kept as it comes, so that work that is cut short goes on where it stopped."""
        sent, awaited = tee(batches)
        results = self._runner.map(step, (step_input for _, step_input in sent), **shared)
        for rows, (digests, _) in zip(results, awaited, strict=True):
            cache.add(Batch(digests, rows))
            progress.advance(len(digests))

    def _probe(self) -> None:
        tokens = list(self._runner.map(steps.tokenize, [steps.Texts(self.language, [Text("A plain text.")])]))
        list(self._runner.map(steps.find_concepts, tokens, model=self._model))
