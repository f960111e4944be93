"""Gives the concepts of stored texts, and does only the work that it has not done before."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import Protocol

import numpy as np

from profiles.arrays import Ints, distinct, positions
from profiles.burst import WEEK
from profiles.concepts import Mentions
from profiles.text.model import TextModel
from profiles.text.tokens import Text
from recommender.digests import content_name
from recommender.home import Home
from recommender.pipeline import steps
from recommender.pipeline.language import Language
from recommender.pipeline.learning import ModelCache, learning_point
from recommender.pipeline.token_cache import TokenCache, Tokenized
from recommender.progress import Progress
from recommender.store import Store
from recommender.store.history import History

TOKENIZE_BATCH = 4_000
CONCEPTS_BATCH = 20_000
MOST_TEXTS_TO_LEARN_FROM = 150_000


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
            texts = [Text(post.text, post.all_hashtags) for post in self.store.posts.numbered(numbers.tolist())]
            texts += [Text(article.text) for article in self.store.articles.as_of(self.history.at, keys.tolist())]
            yield holders[batch], texts


class Enricher:
    def __init__(self, home: Home, runner: steps.Runner, language: Language) -> None:
        self.language = language
        self._runner = runner
        folder = content_name(repr(language).encode())
        self._tokens = TokenCache(home.derived(f"tokens/{folder}"))
        self._models = ModelCache(home.derived(f"text-models/{folder}"), TextModel)
        self._forget_concepts(TextModel())

    def text_model(self, texts: StoredTexts) -> tuple[TextModel, int]:
        """The model for that history, and the time before which it learned."""
        posts, articles = texts.history.posts, texts.history.articles
        times = np.concatenate([posts.times, articles.times[~articles.from_link]])
        digests = np.concatenate([posts.texts, articles.texts[~articles.from_link]])
        point = learning_point(times, texts.history.at, every=WEEK)
        oldest_first = np.argsort(times, kind="stable")[: np.count_nonzero(times < point)]
        lessons = distinct(digests[oldest_first[-MOST_TEXTS_TO_LEARN_FROM:]])
        return self._models.get([lessons], lambda: self._learn(texts, lessons)), point

    def mentions(self, texts: TextSource, digests: Ints, model: TextModel) -> Mentions:
        """One row for each digest."""
        if model is not self._model:
            self._forget_concepts(model)
        wanted = distinct(digests)
        if len(new := wanted[positions(self._digests, wanted) < 0]):
            self._find_concepts(texts, new)
        return self._mentions.take(self._rows[positions(self._digests, digests)]).compact()

    def keep_only(self, digests: Ints) -> list[Path]:
        """Drop the tokens of other texts. Gives the files and folders that are still in use."""
        self._tokens.keep_only(digests)
        return [self._tokens.folder.path, *self._models.in_use()]

    def _forget_concepts(self, model: TextModel) -> None:
        self._model = model
        self._mentions = Mentions.of([])
        self._digests: Ints = np.zeros(0, dtype=np.int64)  # sorted
        self._rows: Ints = np.zeros(0, dtype=np.int64)  # each digest's row in the mentions

    def _learn(self, texts: StoredTexts, digests: Ints) -> TextModel:
        if not len(digests):
            return TextModel()
        self._tokenize(texts, digests)
        (lessons,) = self._tokens.read(digests, batch=len(digests))
        (model,) = self._runner.map(steps.learn_text_model, [lessons.tokens.take(np.argsort(lessons.digests))])
        return model

    def _find_concepts(self, texts: TextSource, new: Ints) -> None:
        self._tokenize(texts, new)
        progress = Progress("Finding concepts", "texts", len(new))
        batches, again = tee(self._tokens.read(new, CONCEPTS_BATCH))
        results = self._runner.map(steps.find_concepts, (batch.tokens for batch in again), model=self._model)
        digests, parts = [self._digests], [self._mentions]
        for mentions, batch in zip(results, batches, strict=True):
            digests.append(batch.digests)
            parts.append(mentions)
            progress.advance(len(mentions))
        all_digests = np.concatenate(digests)
        rows = np.concatenate([self._rows, np.arange(len(self._rows), len(all_digests))])
        order = np.argsort(all_digests, kind="stable")
        self._mentions, self._digests, self._rows = Mentions.stack(parts), all_digests[order], rows[order]

    def _tokenize(self, texts: TextSource, digests: Ints) -> None:
        missing = self._tokens.missing(digests)
        progress = Progress("Reading", "texts", len(missing))
        batches, again = tee(texts.batches(missing))
        results = self._runner.map(steps.tokenize, (steps.Texts(self.language, batch) for _, batch in again))
        for tokens, (batch_digests, _) in zip(results, batches, strict=True):
            self._tokens.add(Tokenized(batch_digests, tokens))
            progress.advance(len(tokens))
