"""An answer as of one time depends on the facts dated before it, and on nothing else."""

import shutil
import subprocess
import sys

import pytest

from recommender import codec
from recommender.pipeline.refresher import Refresher
from recommender.pipeline.runner import LocalRunner
from recommender.snapshots import Slot
from recommender.store import open_store
from recommender.times import HOUR
from tests.harness import NOW, NOW_SECONDS, Trendweave, ago, article, dated, demo_records, post

THEN = ago(30)
CANDIDATES = [record for record in demo_records() if "url" in record][::9]


def answers(trendweave, at):
    everything = [option for kind in ("entity", "hashtag", "topic", "word") for option in ("--kind", kind)]
    return [
        trendweave.ask("feed", "stargazer", "--at", at),
        trendweave.ask("trends", "--at", at, "--top", 200, *everything),
        trendweave.ask("trends", "--at", at, "--weighting", "t-tfidf"),
        trendweave.ask("profile", "back_row", "--at", at, "--top", 200, *everything),
        trendweave.ask("predict", trendweave.file(CANDIDATES), "--at", at),
        trendweave.rank(CANDIDATES, ["two_wheels", "latecomer"], at=at),
    ]


def test_later_data_changes_nothing_computed_at_an_earlier_time(trendweave):
    trendweave.load([record for record in demo_records() if dated(record) < THEN])
    before = answers(trendweave, THEN)
    assert all(before)

    later = [record for record in demo_records() if dated(record) >= THEN]
    later += [post("latecomer", "We love Street Lights and Lunar Lander", created_at=THEN)]
    later += [article(f"counted-{n}", hours_ago=30 - n / 2, shares=n) for n in range(60)]
    trendweave.load(later)
    trendweave.run("refresh", "--at", NOW)
    assert answers(trendweave, NOW) != before
    assert answers(trendweave, THEN) == before
    shutil.rmtree(trendweave.home.path / "derived")
    assert answers(trendweave, THEN) == before


def test_the_order_of_imports_and_refreshes_does_not_matter(trendweave, community):
    records = demo_records()[::-1]
    for part in range(3):
        trendweave.load(records[part::3])
        trendweave.run("refresh", "--at", NOW)
    assert answers(trendweave, NOW) == answers(community, NOW)


class CountingRunner(LocalRunner):
    def __init__(self):
        super().__init__()
        self.work = []

    def map(self, step, inputs, **shared):
        inputs = list(inputs)
        self.work += [(step.__name__, one) for one in inputs]
        return super().map(step, inputs, **shared)


def test_a_running_refresher_reads_only_what_is_new_and_gives_the_same_snapshot(trendweave, tmp_path):
    trendweave.load(demo_records())
    runner = CountingRunner()
    refresher = Refresher(trendweave.home, runner)
    with open_store(trendweave.home.database) as store:
        refresher.refresh(store, NOW_SECONDS - HOUR)
        runner.work.clear()
        running = refresher.refresh(store, NOW_SECONDS)
        afresh = Refresher(Trendweave(tmp_path / "other").home, LocalRunner()).refresh(store, NOW_SECONDS)

    assert [name for name, _ in runner.work] == ["tokenize", "find_concepts", "count_posts"]
    assert len(runner.work[0][1].texts) <= sum(dated(record) >= ago(1) for record in demo_records())
    assert codec.to_bytes(running) == codec.to_bytes(afresh)


def test_a_past_snapshot_never_replaces_the_live_one(trendweave):
    trendweave.load([post("a", "Hello")])
    trendweave.run("refresh")
    live = Slot.of(trendweave.home, "now").read().at
    trendweave.run("refresh", "--at", NOW)
    assert Slot.of(trendweave.home, "now").read().at == live != NOW_SECONDS


def test_latest_is_just_after_the_newest_post(trendweave):
    trendweave.load([post("a", "Hello", created_at=NOW)])
    assert trendweave.ask("refresh", "--at", "latest")[0]["at"] == "2026-06-09T16:00:01Z"


def test_damaged_derived_files_are_rebuilt(trendweave):
    trendweave.load([post("a", "All about Port Selwyn")])
    before = trendweave.ask("profile", "a", "--at", NOW)
    for file in trendweave.home.path.rglob("*.arrays"):
        file.write_bytes(file.read_bytes()[:20])
    assert trendweave.ask("profile", "a", "--at", NOW) == before != []


@pytest.mark.parametrize("words", [["feed", "stargazer"], ["trends"], ["profile", "stargazer"]])
def test_reading_a_snapshot_imports_nothing_heavy(community, words):
    community.run("refresh", "--at", NOW)
    script = (
        "import sys; from recommender.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "sys.exit(str({'spacy', 'gensim', 'sklearn', 'celery'} & set(sys.modules) or '') or 0)"
    )
    command = [sys.executable, "-c", script, "--home", community.home.path, *words, "--at", NOW]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_new_process_works_on_no_text_again(trendweave):
    trendweave.load([post("a", "All about Port Selwyn")])
    trendweave.run("refresh", "--at", NOW)
    with open_store(trendweave.home.database) as store:
        Refresher(trendweave.home, runner := CountingRunner()).refresh(store, NOW_SECONDS)
    assert [name for name, _ in runner.work] == ["count_posts"]


def test_no_text_is_blamed_for_a_step_that_fails_on_all(trendweave, monkeypatch):
    trendweave.load([post("a", "One"), post("a", "Two")])
    monkeypatch.setattr("recommender.pipeline.language.Language.tokenize", lambda *_: 1 / 0)
    refusal = trendweave.refusal("refresh", "--at", NOW)
    assert ("unexpected ZeroDivisionError" in refusal, "set aside" in refusal) == (True, False)
