"""After each fault the database is sound, acknowledged writes are there once, work resumes, and no page was missed."""

import os
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import redis

from tests.harness import COMMAND, Trendweave, eventually, free_port, mounting, program, redis_server
from tests.services.traffic import Traffic, chatter, news, prepared, query, two_workers
from tests.web.visitors import Paper


def stored_posts(trendweave):
    return query(trendweave.home.database, "select count(*) from posts")[0]


def waiting_in(client, command):
    """The home waits for replies with BLPOP, and workers for tasks with BRPOP."""
    return sum(one["cmd"] == command and "b" in one["flags"] for one in client.client_list())


@contextmanager
def paused_children(process):
    listing = subprocess.run([program("pgrep"), "--parent", str(process.pid)], capture_output=True, check=True)
    children = list(map(int, listing.stdout.split()))
    try:
        for child in children:
            os.kill(child, signal.SIGSTOP)
        yield
    finally:
        for child in children:
            os.kill(child, signal.SIGCONT)


def test_a_killed_import(trendweave):
    token, file = prepared(trendweave), trendweave.file([news("top-of-the-file"), *chatter("a", 20_000)])
    with trendweave.serving("serve") as address, Traffic(address, token) as traffic:
        with trendweave.process("import", file) as importing:
            eventually(lambda: stored_posts(trendweave))
            importing.kill()
        assert 0 < (kept := stored_posts(trendweave)) < 20_000
        eventually(lambda: traffic.shows("Top of the file"))
        assert trendweave.ask("import", file)[0]["posts"] == {"new": 20_000 - kept, "updated": 0, "unchanged": kept}
    traffic.assert_nothing_lost(trendweave.home.database)


def test_two_imports_and_a_refresh_at_once(trendweave):
    token, both = prepared(trendweave), chatter("both", 6_000)
    files = [trendweave.file([*both, *chatter(name, 6_000), news(f"from-the-{name}")]) for name in ("left", "right")]
    with trendweave.serving("serve") as address, Traffic(address, token) as traffic, ExitStack() as running:
        commands = [("import", files[0]), ("import", files[1]), ("refresh",)]
        processes = [running.enter_context(trendweave.process(*words)) for words in commands]
        assert [process.wait(120) for process in processes] == [0, 0, 0]
        eventually(lambda: traffic.shows("From the left") and traffic.shows("From the right"))
    assert (stored_posts(trendweave), traffic.refused) == (18_000, {})
    traffic.assert_nothing_lost(trendweave.home.database)


def test_a_killed_refresh(trendweave, gate):
    token = prepared(trendweave)
    with trendweave.serving("serve") as address, Traffic(address, token) as traffic:
        with gate.holding(trendweave, "second-wind") as refresher:
            os.kill(refresher, signal.SIGKILL)
        eventually(lambda: traffic.shows("Second wind"))
        trendweave.load([news("third-time")])
        eventually(lambda: traffic.shows("Third time"))
    traffic.assert_nothing_lost(trendweave.home.database)


def test_a_server_that_is_killed_in_a_refresh(trendweave, gate):
    token = prepared(trendweave)
    with ExitStack() as held:
        with trendweave.serving("serve") as address:
            with Traffic(address, token) as traffic:
                held.enter_context(gate.holding(trendweave, "second-wind"))
            os.killpg(trendweave.server.pid, signal.SIGKILL)
        with trendweave.serving("serve") as address:
            again = Traffic(address, token)
            assert (again.shows("First light"), again.shows("Second wind")) == (True, False)
            held.close()
            eventually(lambda: again.shows("Second wind"))
    traffic.assert_nothing_lost(trendweave.home.database)


def test_workers_that_are_killed_in_a_task(trendweave, gate, redis_url):
    token = prepared(trendweave)
    with (
        two_workers(trendweave, redis_url),
        trendweave.serving("--redis", redis_url, "serve") as address,
        Traffic(address, token) as traffic,
    ):
        with gate.holding(trendweave, "its-process") as process:
            os.kill(process, signal.SIGKILL)
        eventually(lambda: traffic.shows("Its process"))
        with gate.holding(trendweave, "the-whole-worker") as process:
            os.killpg(os.getpgid(process), signal.SIGKILL)
        eventually(lambda: traffic.shows("The whole worker"))
    assert "sent again" in trendweave.output.read_text()
    assert "set aside" not in trendweave.output.read_text()
    traffic.assert_nothing_lost(trendweave.home.database)


def test_a_redis_that_is_emptied_and_then_restarted(trendweave, gate, tmp_path):
    token, port = prepared(trendweave), free_port()
    with ExitStack() as first_redis:
        url = first_redis.enter_context(redis_server(tmp_path, port))
        with (
            two_workers(trendweave, url),
            trendweave.serving("--redis", url, "serve") as address,
            Traffic(address, token) as traffic,
        ):
            with redis.Redis.from_url(url) as client, ExitStack() as held:
                held.enter_context(gate.holding(trendweave, "while-emptied"))
                with paused_children(trendweave.server):  # so that the reply is still in Redis when that is emptied
                    eventually(lambda: not waiting_in(client, "blpop"))
                    held.close()
                    eventually(lambda: client.keys("*:reply:*"))
                    client.flushall()
            eventually(lambda: "sent again" in trendweave.output.read_text())
            eventually(lambda: traffic.shows("While emptied"))

            with gate.holding(trendweave, "while-away"):
                first_redis.close()
                eventually(lambda: "Cannot use Redis" in trendweave.output.read_text())
            with redis_server(tmp_path, port), redis.Redis.from_url(url) as client:
                eventually(lambda: waiting_in(client, "brpop") == 2)
                eventually(lambda: traffic.shows("While away"))
    traffic.assert_nothing_lost(trendweave.home.database)


def test_a_full_disk(trendweave, tmp_path):
    token, disk = prepared(trendweave), tmp_path / "disk"
    before, after = tmp_path / "before.db", tmp_path / "after.db"
    trendweave.run("backup", before)
    disk.mkdir()
    with subprocess.Popen([*mounting(disk, 40), "sh", "-c", "echo; read _"], stdin=-1, stdout=-1) as holder:
        holder.stdout.readline()
        small = Trendweave(
            disk, [program("nsenter"), f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        )
        filler, file = (
            Path(f"/proc/{holder.pid}/root{disk}/filler"),
            trendweave.file([*chatter("a", 3_000), news("room-again")]),
        )

        def attempt(*words):
            return subprocess.run(
                [*small.within, COMMAND, "--home", small.home.path, *words], capture_output=True, text=True
            )

        assert attempt("restore", before).returncode == 0
        with small.serving("serve") as address, Traffic(address, token) as traffic:
            assert attempt("import", trendweave.file([news("just-in-time")])).returncode == 0
            with pytest.raises(OSError, match="No space left"):
                filler.write_bytes(bytes(50_000_000))
            assert "disk is full" in attempt("import", file).stderr
            assert "full" in attempt("backup", disk / "backup.db").stderr
            eventually(lambda: traffic.refused[503] and "The refresh failed" in small.output.read_text())
            assert [path.name for path in filler.parent.iterdir() if path.is_file()] == ["filler"]

            filler.unlink()
            eventually(lambda: traffic.shows("Just in time"))
            assert attempt("import", file).returncode == 0
            eventually(lambda: traffic.shows("Room again"))
        assert attempt("backup", after).returncode == 0
    assert "Traceback" not in small.output.read_text()
    assert query(after, "select count(*) from posts") == [3_000]
    traffic.assert_nothing_lost(after)


@pytest.mark.parametrize("on_workers", [False, True])
def test_records_that_always_fail_are_set_aside_and_shown(trendweave, gate, redis_url, on_workers):
    token, options = prepared(trendweave), ["--redis", redis_url] * on_workers
    trendweave.load(
        [news("raises", summary="Poison"), news("harmless"), *(one | {"text": "Venom"} for one in chatter("a", 1))]
    )
    with ExitStack() as running:
        if on_workers:
            running.enter_context(two_workers(trendweave, redis_url))
        traffic = Traffic(running.enter_context(trendweave.serving(*options, "serve")), token)
        assert traffic.shows("Harmless")
        page = Paper(trendweave, live=True).reader("root", administrator=True).open("/admin").text
        assert "2 records cannot be read" in page
        assert "The article https://news.example/raises set aside An unexpected ValueError" in page
        assert "The post by a0 at" in page
        trendweave.load([news("next-in-line")])
        eventually(lambda: traffic.shows("Next in line"))
