import json
import re
from base64 import b64decode

import redis

from recommender import codec, times
from recommender.snapshots import Slot
from recommender.store import open_store
from tasks.jobs import do_job
from tasks.mailroom import PREFIX
from tests.harness import NOW, NOW_SECONDS, ago, demo_records, eventually, free_port, post
from tests.services.traffic import Traffic, prepared, two_workers


def test_workers_that_cannot_see_the_home_give_the_same_answers(trendweave, community, redis_url, monkeypatch):
    monkeypatch.setattr("recommender.pipeline.enrichment.TOKENIZE_BATCH", 300)
    monkeypatch.setattr("tasks.mailroom.LARGEST_PIECE", 10_000)
    trendweave.load(demo_records())
    replay = ["evaluate", "--from", ago(48), "--to", NOW, "--page"]
    tune = ["tune", "--from", ago(96), "--to", NOW, "--step", "48h"]
    tables = ["evaluate", "popularity", "--at", NOW, "--model", "lm", "--repetitions", 2]
    with two_workers(trendweave, redis_url) as workers:
        trendweave.run("--redis", redis_url, "refresh", "--at", NOW)
        for words in (replay, tune, tables):
            assert trendweave.ask("--redis", redis_url, *words) == community.ask(*words)
        assert redis.Redis.from_url(redis_url).keys("*shelf*") == []
    logs = [worker.log.read_text() for worker in workers]
    assert all("Done: trendweave.tokenize" in log and "Kestrel" not in log for log in logs)
    assert set(re.findall(r"Done: trendweave\.(\w+)", "".join(logs))) == {
        *("tokenize", "learn_text_model", "find_concepts", "count_posts", "train_forecaster"),
        *("answer", "draw_cases", "repeat_experiment"),
    }

    community.run("refresh", "--at", NOW)
    by_workers, embedded = (Slot.of(one.home, NOW_SECONDS).read() for one in (trendweave, community))
    assert codec.to_bytes(by_workers.audience) == codec.to_bytes(embedded.audience)
    for user in ("stargazer", "back_row"):
        assert trendweave.ask("feed", user, "--at", NOW) == community.ask("feed", user, "--at", NOW)


def test_workers_fetch_feeds_in_batches(trendweave, redis_url, web):
    trendweave.run("settings", "allowed_hosts", "127.0.0.1")
    for name in ("a", "b"):
        item = {"id": name, "url": f"https://news.example/{name}", "title": f"From feed {name}"}
        web.serve(f"/{name}", json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [item]}))
    outlines = "".join(f'<outline xmlUrl="{web.url}/{name}"/>' for name in ("a", "b", "gone"))
    trendweave.run("import", trendweave.file(f"<opml><body>{outlines}</body></opml>", ".opml"))
    with two_workers(trendweave, redis_url) as workers:
        assert "1 source failed" in trendweave.refusal("--redis", redis_url, "sources", "poll")
    assert "".join(worker.log.read_text() for worker in workers).count("Done: trendweave.poll_together") == 1
    assert {row["title"] for row in trendweave.ask("export", "articles")} == {"From feed a", "From feed b"}
    assert [source["failures"] for source in trendweave.ask("sources")] == [0, 0, 1]


def test_messages_are_json(trendweave, redis_url):
    trendweave.load([post("a", "Hello")])
    with redis.Redis.from_url(redis_url) as client:
        client.set(f"{PREFIX}:alive:worker", "")
        with trendweave.process("--redis", redis_url, "refresh"):
            message = json.loads(eventually(lambda: client.lindex(f"{PREFIX}:pipeline", 0)))
    (step_input, _), *_ = json.loads(b64decode(message["body"]))
    assert (message["content-type"], json.loads(step_input)["texts"]) == ("application/json", [["Hello", None]])
    assert "Hello" not in str(message["headers"])


def test_with_no_worker_a_refresh_says_so_and_a_job_waits(trendweave, redis_url, monkeypatch):
    monkeypatch.setattr("tasks.runners.PATIENCE", 0.2)
    monkeypatch.setattr("tasks.jobs.SECONDS_AFTER_FAILURE", 0)
    trendweave.load(demo_records())
    assert "No worker" in trendweave.refusal("--redis", redis_url, "refresh")
    with open_store(trendweave.home.database) as store:
        number = store.jobs.add("evaluation", store.settings.read(), [], 7, "ada", times.now())
        for _ in range(5):
            do_job(store.jobs.take_next(), trendweave.home, store, NOW_SECONDS, redis_url)
        assert store.jobs.numbered(number).state == "waiting"


def test_a_missing_redis_is_named(trendweave):
    assert "needs Redis" in trendweave.refusal("worker")
    for url in ("localhost:6379", "redis://localhost/x", "redis://localhost?a=1", "redis://:a/b@localhost"):
        assert "A Redis URL looks like" in trendweave.refusal("--redis", url, "serve")
    assert "Cannot use Redis" in trendweave.refusal("--redis", f"redis://127.0.0.1:{free_port()}", "worker")


def test_readers_are_served_while_redis_is_away_and_health_says_so(trendweave):
    token = prepared(trendweave)
    trendweave.run("refresh")
    with trendweave.serving("--redis", f"redis://127.0.0.1:{free_port()}", "serve") as address:
        eventually(lambda: "Cannot use Redis" in trendweave.attempt("doctor").stdout)
        assert Traffic(address, token).shows("First light")
