import re
import sqlite3
from contextlib import closing

import pytest

from recommender.store.database import FORMAT_VERSION
from tests.harness import Trendweave, article, eventually, post
from tests.services.traffic import Traffic, chatter, prepared, query


def test_a_backup_of_a_busy_server_restores_on_another_host(trendweave, tmp_path):
    (backups := tmp_path / "backups").mkdir()
    token = prepared(trendweave)
    with trendweave.serving("serve") as address, Traffic(address, token) as traffic:
        with trendweave.process("import", trendweave.file(chatter("a", 20_000))):
            eventually(lambda: query(trendweave.home.database, "select * from posts limit 1"))
            acknowledged = set(traffic.acknowledged)
            trendweave.run("backup", backups)
        (file,) = backups.iterdir()
        assert "Stop `trendweave serve`" in trendweave.refusal("restore", file)
    traffic.assert_nothing_lost(trendweave.home.database)
    assert file.stat().st_mode & 0o077 == 0

    (elsewhere := Trendweave(tmp_path / "elsewhere")).run("restore", file)
    assert list(backups.iterdir()) == [file]
    assert {row["target"] for row in elsewhere.ask("export", "feedback")} >= acknowledged
    assert len(elsewhere.ask("export", "posts")) in (5_000, 10_000, 15_000, 20_000)
    assert query(elsewhere.home.database, "pragma journal_mode") == ["wal"]
    with elsewhere.serving("serve") as address:
        assert Traffic(address, token).shows("First light")


@pytest.mark.parametrize("is_damaged", [False, True])
def test_restoring_keeps_what_it_replaces_and_drops_what_was_derived(trendweave, tmp_path, is_damaged):
    trendweave.load([post("a", "Earlier")])
    trendweave.run("backup", file := tmp_path / "a backup?.db")
    trendweave.load([post("a", "Later")])
    trendweave.run("refresh")
    if is_damaged:
        trendweave.home.database.write_bytes(b"rubbish" * 100)
    replaced = trendweave.home.database.read_bytes()
    trendweave.run("restore", file)
    assert [row["text"] for row in trendweave.ask("export", "posts")] == ["Earlier"]
    assert [kept.read_bytes() for kept in trendweave.home.path.glob("replaced-*/*.db")] == [replaced]
    assert not trendweave.home.all_derived.exists()


def altered(sql):
    def alter(file):
        with closing(sqlite3.connect(file)) as connection:
            connection.execute(sql)

    return alter


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (altered(f"pragma user_version = {FORMAT_VERSION + 1}"), "from a newer Trendweave"),
        (altered("drop table identity"), "is not a database of Trendweave"),
        (lambda file: file.write_bytes(b""), "is not a database of Trendweave"),
        (lambda file: file.write_text("url,title\n" * 50), "not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:-20_000]), "malformed"),
        (lambda file: file.write_bytes(file.read_bytes()[:-4096] + bytes(4096)), "damaged|malformed"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(trendweave, tmp_path, spoil, cause):
    trendweave.load([article("x")])
    trendweave.run("backup", file := tmp_path / "backup.db")
    spoil(file)
    before = {path: path.read_bytes() for path in [file, *trendweave.home.path.iterdir()]}
    assert re.search(cause, trendweave.refusal("restore", file))
    assert {path: path.read_bytes() for path in [file, *trendweave.home.path.iterdir()]} == before


def test_a_backup_replaces_no_file_and_invents_no_home(trendweave, tmp_path):
    assert "There is no database" in trendweave.refusal("backup", tmp_path)
    assert not trendweave.home.path.exists()
    trendweave.load([article("x")])
    assert "exists already" in trendweave.refusal("backup", trendweave.home.database)
    assert "There is no folder" in trendweave.refusal("backup", tmp_path / "missing" / "backup.db")
    assert "There is no folder" in trendweave.refusal("backup", f"{tmp_path}/missing/")
    trendweave.run("refresh")
    assert "may be deleted" in trendweave.refusal("backup", trendweave.home.all_derived)


def test_only_the_owner_of_a_home_restores_it(trendweave, tmp_path, monkeypatch):
    trendweave.load([article("x")])
    trendweave.run("backup", file := tmp_path / "backup.db")
    monkeypatch.setattr("os.geteuid", lambda: trendweave.home.path.stat().st_uid + 1)
    assert "another user's" in trendweave.refusal("restore", file)
