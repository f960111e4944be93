from recommender import codec
from recommender.snapshots import Slot
from tests.harness import NOW, NOW_SECONDS, Trendweave, demo_records, eventually, free_port, post


def test_a_worker_builds_the_same_profiles(trendweave, community, redis_url, tmp_path):
    trendweave.load(demo_records())
    elsewhere = Trendweave(tmp_path / "elsewhere")
    with elsewhere.process("--redis", redis_url, "worker", "--concurrency", 1) as worker:
        eventually(lambda: "ready" in worker.log.read_text())
        trendweave.run("--redis", redis_url, "refresh", "--at", NOW)
        eventually(lambda: "Done: trendweave.count_posts" in worker.log.read_text())
    assert not elsewhere.home.path.exists()
    assert "Kestrel" not in worker.log.read_text()

    community.run("refresh", "--at", NOW)
    by_worker, embedded = (Slot.of(one.home, NOW_SECONDS).read() for one in (trendweave, community))
    assert codec.to_bytes(by_worker.community) == codec.to_bytes(embedded.community)
    assert trendweave.ask("feed", "stargazer", "--at", NOW) == community.ask("feed", "stargazer", "--at", NOW)


def test_a_refresh_with_no_worker_says_so(trendweave, redis_url, monkeypatch):
    monkeypatch.setattr("tasks.runners.PATIENCE", 0.4)
    trendweave.load([post("a", "Hello")])
    assert "No worker" in trendweave.refusal("--redis", redis_url, "refresh")


def test_a_missing_redis_is_named(trendweave):
    assert "needs Redis" in trendweave.refusal("worker")
    assert "Cannot use Redis" in trendweave.refusal("--redis", f"redis://127.0.0.1:{free_port()}", "worker")
