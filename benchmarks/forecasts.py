"""The forecaster, on articles with known counts: its speed, and whether its intervals hold."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import COMMAND, Bench, Result, one_core, run, seconds
from recommender.evaluation.forecast_record import overall, walk_forward
from recommender.home import Home
from recommender.pipeline.forecasting import Trainer
from recommender.pipeline.runner import LocalRunner
from recommender.popularity.counts import Counts
from recommender.popularity.forecaster import Forecaster
from recommender.popularity.outlook import examples_of, labelled
from recommender.store import open_store
from recommender.times import now

TRAINING_ARTICLES = 40_000
LAST_DAYS = 14


def forecasts(bench: Bench) -> Iterator[Result]:
    if not bench.counted:
        return
    home = Home(bench.scratch / "counted")
    run(COMMAND, "--home", home.path, "import", bench.counted)
    trainer = Trainer(home, LocalRunner())
    with open_store(home.database) as store:
        counts = Counts(store.history(now()), store.stream)
        examples = examples_of(store, counts, labelled(counts, now())[-TRAINING_ARTICLES:])
        size, days = len(examples.articles), list(walk_forward(store, trainer, now(), LAST_DAYS, lambda *_: None))
        outlook = trainer.look_back(store, days[-1].at)
    record = overall(days)
    with one_core():
        training = seconds(partial(Forecaster.train, examples))
        forecasting = seconds(partial(outlook.popularity, examples.articles, together=True))
    yield Result("Training the forecaster, on one core", f"{training:.1f} s", f"{size:,} articles")
    yield Result("Forecasting, on one core", f"{size / forecasting:,.0f} articles/s", f"{size:,} articles at once")
    yield Result(
        "Outcomes within the 80% interval",
        f"{record.within_interval / record.articles:.1%}",
        f"{record.articles:,} articles of the last {LAST_DAYS} days, each forecast at the midnight before",
    )
