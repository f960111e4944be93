"""Simulated readers check the machinery. They say nothing of any setting's quality."""

from random import Random
from types import SimpleNamespace

import pytest

from recommender import times
from recommender.evaluation.live import standing
from tests.harness import NOW_SECONDS, article
from tests.web.visitors import Paper

EXPERIMENTS = "/admin/experiments"
SCREEN = 6


class Town:
    """Its readers have all named comets as their interest. With d = 0 they get newer stories on other things."""

    def __init__(self, trendweave, monkeypatch):
        self.now, self.draws = NOW_SECONDS, Random(0)
        monkeypatch.setattr(times, "time", SimpleNamespace(time=lambda: self.now))
        monkeypatch.setattr("recommender.store.experiments.secrets", SimpleNamespace(token_hex=lambda _: "seed"))
        trendweave.run("settings", "most_alike", 10)
        self.paper = Paper(trendweave, live=True)
        self.paper.publish(
            [
                article("", f"{word} a{n}x{age} b{n}x{age} c{n}x{age}", age, url=f"https://{n}-{age}.example/")
                for n in range(40)
                for word, age in (("comets", 30), (f"other{n}", 1))
            ]
        )
        self.root = self.paper.reader("root", administrator=True)

    def settle(self, count):
        self.readers = [self.paper.reader(f"reader{n}") for n in range(count)]
        for reader in self.readers:
            reader.api("POST", "/feedback", {"action": "interest", "target": "comets"})

    def start(self, current, draft, design):
        self.paper.trendweave.run("settings", "d", current)
        self.root.open("/admin/tuning").press("Try on readers…", d=draft).press("Start", design=design)

    def read(self, visits, comets, others):
        """Those are the chances of opening the first story. Lower ones get less attention."""
        for _ in range(visits):
            self.now += times.HOUR
            pages = [reader.api("GET", "/feed", limit=SCREEN).json["stories"] for reader in self.readers]
            self.now += times.MINUTE
            for reader, stories in zip(self.readers, pages, strict=True):
                for place, story in enumerate(stories):
                    if self.draws.random() < (comets if "comets" in story["title"] else others) * 0.85**place:
                        for action in ("open", "save"):
                            reader.api("POST", "/feedback", {"action": action, "target": story["url"]})
        return self.root.open(EXPERIMENTS).text

    def standing(self):
        with self.paper.store() as store:
            return standing(store, store.experiments.running())


@pytest.fixture
def town(trendweave, monkeypatch):
    return Town(trendweave, monkeypatch)


@pytest.mark.parametrize(("design", "readers", "visits"), [("interleave", 5, 5), ("split", 24, 3)])
@pytest.mark.parametrize(("current", "draft", "winner"), [(0, 1, "the draft wins"), (1, 0, "the current settings win")])
def test_the_arm_that_readers_prefer_wins(town, design, readers, visits, current, draft, winner):
    town.settle(readers)
    town.start(current, draft, design)
    assert town.root.text.count("too early to tell") == 2
    report = town.read(visits, comets=0.6, others=0.03)
    assert f"Opens: {winner}" in report
    assert f"Saves: {winner}" in report
    assert f"{readers * visits} visits by {readers} readers" in report


@pytest.mark.parametrize(("design", "readers", "visits"), [("interleave", 5, 5), ("split", 24, 3)])
def test_two_identical_arms_have_no_winner(town, design, readers, visits):
    town.settle(readers)
    with town.paper.store() as store:
        store.experiments.start(design, 0.5 if design == "split" else 1, [], "a test", town.now)
    for _ in range(visits):
        assert town.read(1, comets=0.6, others=0.03).count("too early to tell") == 2
    opens = town.standing().comparisons[0]
    assert (opens.interval[0] < 0 < opens.interval[1]) if design == "split" else opens.interval is None


def test_readers_who_only_mind_the_position_favour_neither_arm(town):
    town.settle(10)
    town.start(0, 1, "interleave")
    for _ in range(6):
        assert town.read(1, comets=0.4, others=0.4).count("too early to tell") == 2
    opens = town.standing().comparisons[0]
    assert min(opens.current, opens.draft) > 10


def test_an_interleaved_page_is_stable_and_its_next_repeats_nothing(town):
    town.settle(1)
    town.start(0, 1, "interleave")
    (reader,) = town.readers
    first = reader.open("/").headlines
    assert reader.open("/").headlines == first
    assert sum("comets" in headline.lower() for headline in first) == 10
    assert not set(first) & set(reader.follow("More stories").headlines)
    impressions = reader.open("/account/export").response.json["impressions"][:20]
    assert [one["arm"] == "draft" for one in impressions] == ["comets" in headline.lower() for headline in first]


def test_only_what_was_last_seen_on_the_front_page_counts(town):
    town.settle(1)
    town.start(0, 1, "interleave")
    (reader,) = town.readers
    stories = [story for story in reader.api("GET", "/feed").json["stories"] if "comets" in story["title"]]
    town.now += 5
    reader.api("GET", "/search", q=stories[0]["title"])
    town.now += 5
    reader.api("POST", "/feedback", {"action": "open", "target": stories[0]["url"]})
    reader.api("POST", "/feedback", {"action": "save", "target": stories[1]["url"]})
    assert [(one.outcome, one.draft) for one in town.standing().comparisons] == [("open", 0), ("save", 1)]


def test_a_split_that_could_never_tell_is_refused(town):
    town.settle(8)
    town.start(0, 1, "split")
    assert "needs 5 readers on each side, and this site has 9" in town.root.text


def test_the_settings_hold_still_and_the_result_outlives_its_showings(town):
    town.settle(5)
    town.start(0, 1, "interleave")
    trendweave = town.paper.trendweave
    assert "Stop it first" in trendweave.refusal("settings", "k", 5)
    trendweave.run("settings", "poll_minutes", 5)
    assert town.root.post(EXPERIMENTS, d="0.5", **{"interleave-percent": 100}).status_code == 303
    assert "Another experiment is running" in town.read(5, comets=0.6, others=0.03)
    town.root.press("Stop, and save the draft")
    assert trendweave.ask("history")[0]["occasion"] == "From experiment 1"
    assert trendweave.ask("settings", "d")[0]["value"] == 1
    with town.paper.store() as store:
        store.expire(town.now + 365 * times.DAY)
    assert "Opens: the draft wins" in town.root.open(EXPERIMENTS).text
