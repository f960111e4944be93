import random

import pytest

from tests.harness import NOW, ago, article, post

PERIOD = ["--from", ago(6 * 24), "--to", NOW]


def loyal_community(loyal_until=0):
    """Users share from one source each, but post about a subject that has nothing to do with what they share."""
    draws, records = random.Random(0), []
    for day in range(1, 9):
        records += [
            article(
                f"{day}-{source}", f"Report on subject{(source + day) % 30}x", day * 24 - 2, source=f"source{source}"
            )
            for source in range(30)
        ]
        for user in range(40):
            source = user % 30 if day > loyal_until else (user + 7 - day) % 30
            records += [post(f"u{user}", f"subject{(user + 7) % 30}x", day * 24 - 3 - n) for n in range(3)]
            records += [post(f"u{user}", f"https://news.example/{day}-{source}", day * 24 - 8 - draws.random())]
    return records


def weights(trendweave):
    return {row["signal"]: row["unshared"] for row in trendweave.ask("weights")}


@pytest.fixture
def mistuned(trendweave):
    trendweave.run("weights", "source-habit", "--unshared", 0)
    trendweave.run("weights", "source-subjects", "--unshared", 0)
    return trendweave


def test_tune_finds_what_matters_and_saves_only_when_told(mistuned):
    mistuned.load(loyal_community())
    before = weights(mistuned)
    current, fitted = mistuned.ask("tune", *PERIOD)
    assert fitted["MRR"] > current["MRR"] + 0.3
    assert fitted["paired"]["interval"][0] > 0
    assert weights(mistuned) == before

    assert "better" in mistuned.run("tune", *PERIOD, "--save").stdout
    after = weights(mistuned)
    assert after == {name: own[0] for name, own in fitted["weights"].items()}
    assert after["source-habit"] > 1
    assert after["typed-interests"] == before["typed-interests"]


def test_weights_that_fail_on_later_days_are_not_saved(mistuned):
    mistuned.load(loyal_community(loyal_until=2))
    before = weights(mistuned)
    assert "do no better" in mistuned.run("tune", *PERIOD, "--save").stderr
    assert weights(mistuned) == before


def test_too_little_data_keeps_the_defaults(trendweave):
    trendweave.load([record for record in loyal_community() if record.get("author", "u1") == "u1"])
    before = weights(trendweave)
    assert "Too little data" in trendweave.run("tune", "--save").stderr
    assert weights(trendweave) == before
