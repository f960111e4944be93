"""How the forecasts turned out: each day's articles, by the model of the midnight before."""

from collections.abc import Callable, Iterator, Sequence

import msgspec
import numpy as np

from recommender.pipeline.forecasting import Trainer
from recommender.popularity.counts import Counts
from recommender.popularity.estimates import rms_error
from recommender.popularity.outlook import labelled
from recommender.store import Store
from recommender.times import DAY


class RecordedDay(msgspec.Struct, frozen=True):
    """Errors are RMS, in logs."""

    at: int
    articles: int
    error: float
    source_mean_error: float
    within_interval: int

    @property
    def beat_source_mean(self) -> bool:
        return self.error < self.source_mean_error


def walk_forward(
    store: Store, trainer: Trainer, at: int, days: int, report: Callable[[int, int], None]
) -> Iterator[RecordedDay]:
    """Over the last days whose counts had settled at that time, less those that had no model yet."""
    with store.reading():
        counts = Counts(store.history(at), store.stream)
        index, settled, so_far = counts.history.articles, labelled(counts, at), counts.so_far
    midnights = index.times[settled] // DAY * DAY
    chosen = np.unique(midnights)[-days:].tolist()
    for done, midnight in enumerate(chosen):
        report(done, len(chosen))
        places = settled[midnights == midnight]
        outlook = trainer.look_back(store, midnight)
        if outlook.forecaster.trial is None or outlook.scale != counts.scale:
            continue
        articles, shares = store.articles.as_of(at, index.keys[places].tolist()), so_far[places]
        popularity = outlook.popularity(articles, together=True)
        estimates, outcomes = popularity.estimates, np.log1p(shares)
        yield RecordedDay(
            midnight,
            len(articles),
            rms_error(popularity.at_publication, outcomes),
            rms_error(outlook.forecaster.source_means(articles), outcomes),
            int(((estimates.low <= shares) & (shares <= estimates.high)).sum()),
        )


def overall(record: Sequence[RecordedDay]) -> RecordedDay:
    """All the days as one."""
    _, articles, *errors, within_interval = np.array([msgspec.structs.astuple(day) for day in record]).T
    error, source_mean_error = (float(np.sqrt(np.average(own**2, weights=articles))) for own in errors)
    return RecordedDay(record[0].at, int(articles.sum()), error, source_mean_error, int(within_interval.sum()))
