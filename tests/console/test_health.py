import json
import re
import shutil
from types import SimpleNamespace

from prometheus_client.parser import text_string_to_metric_families

from recommender import times
from recommender.store import open_store
from tests.harness import article, eventually, free_port, get, post
from tests.web.visitors import PASSWORD, Paper


def scrape(paper, token):
    response = paper.stranger().client.get("/metrics", headers={"Authorization": f"Bearer {token}"})
    samples = (sample for family in text_string_to_metric_families(response.text) for sample in family.samples)
    return {(sample.name.removeprefix("trendweave_"), *sample.labels.values()): sample.value for sample in samples}


def diagnosis(trendweave, *options):
    result = trendweave.attempt(*options, "doctor", "--json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == any(one["level"] == "fault" for one in found)
    return {one["subject"]: f"{one['level']}: {one['problem']} {one['remedy']}" for one in found}


def test_the_backlog_is_on_the_page_and_in_the_metrics(paper, root):
    assert "All is well" in root.open("/admin").text
    token = root.press("Make a token").secret
    paper.trendweave.load([post("ada", "One"), post("ada", "Two"), article("three")])
    assert "3 waiting 2 posts, 1 article." in root.open("/admin").text
    root.open("/feeds/secret.atom")
    metrics = scrape(paper, token)
    assert (metrics["backlog", "post"], metrics["candidates",]) == (2, 5)
    assert metrics["database_bytes",] >= paper.trendweave.home.database.stat().st_size
    assert metrics["request_duration_seconds_count", "GET", "/feeds/<token>.atom", "404"] == 1
    paper.publish()
    assert scrape(paper, token)["backlog", "post"] == 0
    root.token = token
    assert root.api("GET", "/feed").status_code == 401


def test_a_stale_snapshot_and_a_full_disk_are_named(trendweave, monkeypatch):
    paper = Paper(trendweave, live=True)
    paper.publish([article("news", published_at=times.iso(times.now() - 5))])
    root, later = paper.reader("root", administrator=True), times.now() + times.HOUR
    monkeypatch.setattr(times, "time", SimpleNamespace(time=lambda: later))
    assert "published 1 h ago, and no refresh is running" in root.open("/admin").text
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    assert diagnosis(trendweave)["disk"].startswith("fault: The disk has only 1.0 MB free")


def test_a_failed_job_is_shown_and_can_be_retried(town, mayor):
    job = mayor.open("/admin/tuning").press("Evaluate", d="0.2").path
    (lock := town.trendweave.home.refresh_lock).unlink(missing_ok=True)
    lock.mkdir()
    town.do_jobs()
    assert re.search("1 job failed.*refresh.lock", mayor.open("/admin").text)
    lock.rmdir()
    assert mayor.press("Retry").path == job
    town.do_jobs()
    assert "MRR" in mayor.open(job).text
    assert "All is well" in mayor.open("/admin").text


def test_a_job_that_keeps_killing_its_process_does_not_block_the_queue(paper, root):
    first, second = (root.open("/admin/tuning").press("Evaluate", d=d).path for d in ("0.1", "0.2"))
    assert "Waiting for 1 other job" in root.text
    with paper.store() as store:
        assert [store.jobs.take_next().number for _ in range(4)] == [1, 1, 1, 2]
        assert "stopped 3 times" in root.open(first).text
        root.open(second).press("Cancel")
        assert not store.jobs.note_progress(store.jobs.numbered(2), 1, 7)


def test_a_failing_refresh_is_explained_and_retried(trendweave):
    trendweave.run("readers", "add", "root", "--administrator", typing=PASSWORD)
    trendweave.load([article("first", published_at=times.iso(times.now() - 5))])
    with trendweave.serving("--log-format", "json", "serve") as address:
        assert diagnosis(trendweave) == {}
        (obstacle := trendweave.home.derived("snapshots").path / "unfinished").mkdir()
        trendweave.load([article("second", published_at=times.iso(times.now() - 5))])
        eventually(lambda: json.loads(get(f"{address}/healthz")[1])["refresh_failures"])
        assert re.match(
            "fault: The refresh has failed.*unfinished.*last good snapshot", diagnosis(trendweave)["refresh"]
        )

        root = Paper(trendweave, live=True).reader("other", administrator=True)
        assert "Something is wrong" in root.open("/admin").text
        obstacle.rmdir()
        root.press("Retry")
        eventually(lambda: "All is well" in root.open("/admin").text)
        eventually(lambda: len(root.open("/").headlines) == 2)
        get(f"{address}/join/a-secret")
        log = trendweave.output.read_text()
    entries = [json.loads(line) for line in log.splitlines() if not line.startswith("Trendweave is at")]
    assert all({"time", "level", "message"} <= entry.keys() for entry in entries)
    assert {"request", "refreshed", "refresh-failed"} <= {entry.get("event") for entry in entries}
    assert "/join/<token>" in log
    assert "a-secret" not in log


def test_doctor_creates_no_home_where_there_is_none(trendweave):
    assert "--home" in diagnosis(trendweave)["home"]
    assert not trendweave.home.path.exists()


def test_doctor_names_each_fault_with_its_remedy(trendweave, redis_url):
    trendweave.load([article("old", hours_ago=24 * 900)])
    trendweave.run("refresh")
    trendweave.home.path.chmod(0o755)
    trendweave.home.database.chmod(0o644)
    with open_store(trendweave.home.database) as store:
        store.settings.change({"spacy_pipeline": "uninstalled"}, "a test")
    found = diagnosis(trendweave, "--redis", redis_url)
    assert "trendweave serve" in found["serve"]
    assert "chmod" in found["privacy"]
    assert "uninstalled" in found["language"]
    assert "trendweave worker" in found["workers"]
    trendweave.run("rollback", 1)
    found = diagnosis(trendweave, "--redis", f"redis://127.0.0.1:{free_port()}")
    assert "Cannot use Redis" in found["workers"]
    assert "--at latest" in found["sources"]


def test_doctor_finds_a_damaged_database(trendweave):
    trendweave.load([post("ada", f"Post number {n}") for n in range(2_000)])
    with trendweave.home.database.open("r+b") as file:
        file.seek(-8192, 2)
        file.write(b"\xff" * 8192)
    assert "restore" in diagnosis(trendweave)["database"]
