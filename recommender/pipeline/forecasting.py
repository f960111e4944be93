"""Trains the forecasters when their training data changes, and keeps them until then."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from filelock import FileLock

from profiles.arrays import Ints
from recommender.errors import TrendweaveError
from recommender.home import Home
from recommender.pipeline import steps
from recommender.pipeline.learning import ModelCache, learning_point
from recommender.pipeline.runner import Runner
from recommender.popularity.counts import Counts
from recommender.popularity.coverage import LOOKS_BACK
from recommender.popularity.forecaster import FEWEST_EXAMPLES, Forecaster
from recommender.popularity.outlook import Outlook, examples_of, labelled
from recommender.records import Article
from recommender.store import Store
from recommender.store.history import History
from recommender.times import SETTLES_AFTER

if TYPE_CHECKING:
    from recommender.popularity.paper.model import PaperModel


class Trainer:
    def __init__(self, home: Home, runner: Runner) -> None:
        self._home, self._runner = home, runner
        self._models = ModelCache(home.derived("forecasters"), Forecaster)

    def outlook(self, store: Store, history: History, since: int) -> Outlook:
        """For articles published from that time on."""
        counts, articles = Counts(history, store.stream), history.articles
        recent = store.articles.as_of(history.at, articles.keys[articles.times >= since - LOOKS_BACK].tolist())
        return Outlook.of(store, counts, self._forecaster(store, counts, recent), recent)

    def look_back(self, store: Store, at: int) -> Outlook:
        """That of a refresh at that time, for articles that are yet to come."""
        with FileLock(self._home.refresh_lock), store.reading():
            return self.outlook(store, store.history(at), since=at)

    def _forecaster(self, store: Store, counts: Counts, recent: Sequence[Article]) -> Forecaster:
        places, content = _training_data(counts)
        if len(places) < FEWEST_EXAMPLES:
            return Forecaster.prior(recent, len(places))
        return self._models.get(
            content,
            lambda: next(self._runner.map(steps.train_forecaster, [examples_of(store, counts, places)])),
        )


def paper_model(home: Home, store: Store, counts: Counts, name: str) -> "PaperModel":
    from recommender.popularity.paper.model import PaperModel

    places, content = _training_data(counts)
    if len(places) < FEWEST_EXAMPLES:
        raise TrendweaveError(f"{name} needs {FEWEST_EXAMPLES} settled share counts, and there are {len(places)}.")

    def train() -> PaperModel:
        examples = examples_of(store, counts, places)
        return PaperModel.train(name, examples.articles, examples.shares)

    with FileLock(home.refresh_lock):
        return ModelCache(home.derived(f"paper-models/{name}"), PaperModel, kept=2).get(content, train)


def _training_data(counts: Counts) -> tuple[Ints, list[Ints]]:
    """The articles to learn from, and all about them that would make a model differ."""
    articles = counts.history.articles
    places = labelled(counts, learning_point(articles.times[counts.settled] + SETTLES_AFTER, counts.history.at))
    columns = (articles.keys, articles.texts, articles.outlets, articles.times, counts.so_far, counts.watched)
    return places, [column[places].astype(np.int64) for column in columns]
