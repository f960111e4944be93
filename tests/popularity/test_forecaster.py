import numpy as np
import pytest

from recommender.popularity.early import CHECKPOINTS, Glimpses, Sharpener
from recommender.popularity.estimates import Errors
from recommender.popularity.forecaster import Examples, Forecaster
from recommender.times import DAY, HOUR, SETTLES_AFTER
from tests.harness import NOW, ago, article, post
from tests.popularity.newsroom import APPEAL, as_records, newsroom


def predict(trendweave, articles, at=NOW):
    return trendweave.ask("predict", trendweave.file(articles), "--at", at)


@pytest.mark.parametrize("level", [0.7, 5], ids=["a quarter have no shares", "thousands of shares"])
def test_intervals_and_chances_hold_on_new_articles(trendweave, level):
    known, known_shares = newsroom(3_000, level=level, noise=1)
    trendweave.load(as_records(known, known_shares))
    new, shares = newsroom(1_000, seed=1, level=level, noise=1)
    rows = predict(
        trendweave, [{"url": one.url, "title": one.title, "published_at": ago(n / 20)} for n, one in enumerate(new)]
    )
    low, high, chance, expected = (
        np.array([row[name] for row in rows]) for name in ("low", "high", "top_chance", "predicted_shares")
    )
    assert 0.75 <= np.mean((low <= shares) & (shares <= high)) <= 0.85
    assert chance.mean() == pytest.approx(np.mean(shares > np.quantile(known_shares, 0.9)), abs=0.03)
    assert expected.mean() == pytest.approx(shares.mean(), rel=0.3)


def test_one_viral_article_does_not_lift_every_forecast():
    logs, shares = np.full(200, np.log1p(20)), np.array([20] * 199 + [1_000_000])
    assert Errors.measure(logs, shares).estimates(logs, 50).expected == pytest.approx(20)


def test_a_forecast_knows_nothing_of_later_articles(trendweave):
    trendweave.load(as_records(*newsroom(300)))
    first = article("first", "puppies word1 word2", hours_ago=5)
    later = [article(f"later-{n}", first["title"], hours_ago=2, source=f"Outlet {n}") for n in range(5)]
    assert predict(trendweave, [*later, first])[-1] == predict(trendweave, [first])[0]


def test_the_prior_favours_a_story_that_many_outlets_carry_and_says_so(trendweave):
    others = [article(f"other-{n}", f"Subject{n} matter{n} report{n}", 3) for n in range(30)]
    carried = [article(f"dam-{n}", "Great dam bursts in the north", 2, source=f"Outlet {n}") for n in range(4)]
    trendweave.load([*others, *carried])
    asked = [article("big", "Great dam bursts, towns flee"), article("small", "Subject1 matter2 revisited")]
    big, small = predict(trendweave, asked)
    assert big["predicted_shares"] > small["predicted_shares"]
    assert big["basis"] == "prior"
    assert "low" not in big


def test_a_model_replaces_the_incumbent_only_if_it_does_no_worse():
    articles, shares = newsroom(2_000, days=20, noise=0.3)
    times = np.array([one.published_at for one in articles])
    steady = Forecaster.train(Examples(articles, shares))
    assert steady.trial.replaced_incumbent
    assert steady.span[1] == times[-1]

    # For one week the counts were wrong. The newest quarter, which is held back, is sound.
    spoiled = (times > times[1_500] - 7 * DAY) & (times < times[1_500])
    misled = Forecaster.train(Examples(articles, np.where(spoiled, shares * 1_000, shares)))
    assert not misled.trial.replaced_incumbent
    assert misled.span[1] < times[spoiled][0]


def test_a_change_of_taste_is_learned(trendweave):
    def prefers_puppies():
        puppies, drains = predict(trendweave, [article("puppies"), article("drains")])
        return puppies["predicted_shares"] > drains["predicted_shares"]

    trendweave.load(as_records(*newsroom(100)))
    assert prefers_puppies()
    trendweave.load(as_records(*newsroom(600, seed=1, appeal={word: -value for word, value in APPEAL.items()})))
    assert not prefers_puppies()


def test_the_interval_holds_for_the_few_articles_that_take_off():
    chance = np.random.default_rng(0)
    so_far = np.where(np.arange(2_000) < 200, chance.integers(4, 8, 2_000), 1)
    shares = np.where(so_far > 1, so_far + chance.integers(0, 30, 2_000), 1)
    seen = Glimpses(np.full(2_000, CHECKPOINTS[0]), so_far, so_far * 0.0, so_far * 0.0)
    _, low, high, _ = Sharpener.train([seen], np.zeros(2_000), shares).estimates(seen, np.zeros(2_000), Errors(), 5)
    assert ((low <= shares) & (shares <= high))[:200].mean() == pytest.approx(0.8, abs=0.05)


def test_early_shares_narrow_the_forecast_until_the_count_replaces_it():
    chance = np.random.default_rng(0)
    shares = np.exp(chance.normal(4, 1.5, 2_000)).astype(int)
    arrivals = [np.sort(chance.exponential(8 * HOUR, count).clip(max=SETTLES_AFTER - 1)) for count in shares]

    def after(age):
        return Glimpses.at(
            np.full(len(shares), age),
            lambda ages: np.array([np.searchsorted(times, age) for times, age in zip(arrivals, ages, strict=True)]),
        )

    blind = np.full(len(shares), 4.0)
    sharpener = Sharpener.train([after(age) for age in CHECKPOINTS], blind, shares)
    glimpses = [after(int(hours * HOUR)) for hours in (0, 1.5, 4, 18, 48)]
    stages = [sharpener.estimates(seen, blind, Errors.measure(blind, shares), 400) for seen in glimpses]
    errors = [np.std(np.log1p(stage.expected) - np.log1p(shares)) for stage in stages]
    assert errors == sorted(errors, reverse=True)
    assert all(np.all(stage.low >= seen.shares) for stage, seen in zip(stages, glimpses, strict=True))
    assert stages[-1].expected.tolist() == stages[-1].high.tolist() == shares.tolist()


def test_a_young_articles_shares_raise_its_forecast(trendweave):
    taken_up, ignored = article("one", "Same words", 2), article("two", "Same words", 2)
    sharing = [post(f"user{n}", taken_up["url"], 1) for n in range(9)]
    trendweave.load([taken_up, ignored, post("a", "Hello", 3), *sharing])
    rising, still = predict(trendweave, [taken_up, ignored])
    assert rising["basis"] == "early shares"
    assert rising["predicted_shares"] >= 9 > still["predicted_shares"]
