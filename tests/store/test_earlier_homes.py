"""`homes/` has a small database of each format, with a row in every table, and what it held when it was made."""

import gzip
import json
from pathlib import Path

import msgspec
import pytest

from recommender.personal_data import personal_data
from recommender.store import open_store
from recommender.store.articles import END_OF_TIME
from recommender.store.database import FORMAT_VERSION
from tests.harness import NOW, Trendweave
from tests.services.traffic import query
from tests.web.visitors import PASSWORD, Paper

HOMES = Path(__file__).with_name("homes")


def unpack(version, trendweave):
    trendweave.home.path.mkdir()
    trendweave.home.database.write_bytes(gzip.decompress((HOMES / f"format-{version}.db.gz").read_bytes()))


def contents(trendweave):
    held = {
        kind: trendweave.ask("export", kind) for kind in ("posts", "articles", "placings", "feedback", "impressions")
    }
    held |= {command: trendweave.ask(command) for command in ("history", "readers")}
    with open_store(trendweave.home.database) as store:
        history = store.history(END_OF_TIME)
        held |= {
            "d": store.settings.read().d,
            "sources": [(one, store.sources.rechecks_due(one, END_OF_TIME)) for one in store.sources.all()],
            "accounts": [personal_data(store, account) for account in store.accounts.all()],
            "follows": store.follows.of(history.user_keys.tolist(), END_OF_TIME),
            "listening": store.stream.listening(END_OF_TIME).tolist(),
            "stream": {
                page: at.tolist() for page, at in store.stream.share_times(history.articles.keys.tolist()).items()
            },
            "rulings": store.rulings.all(),
            "experiments": store.experiments.stopped(10),
            "jobs": [(job.kind, job.state, job.differences, job.result) for job in store.jobs.all()],
        }
    return json.loads(msgspec.json.encode(held))


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_home_of_each_format_opens_whole(trendweave, version):
    unpack(version, trendweave)
    assert contents(trendweave) == json.loads((HOMES / f"format-{version}.json").read_text())
    assert (
        "Read 1 post" not in trendweave.load([{"id": "gone", "author": "bo", "created_at": NOW, "text": "Hi"}]).stdout
    )

    (paper := Paper(trendweave)).publish()
    ada = paper.stranger().open("/sign-in").press("Sign in", name="ada", password=PASSWORD)
    assert "Comet seen over the harbour" in ada.open("/search", q="comets").headlines
    assert "Trams return" in ada.open("/saved").headlines
    assert ada.open("/admin/experiments").status == 200


def test_the_newest_of_them_has_todays_schema_and_no_empty_table(trendweave, tmp_path):
    """If this fails, a released migration was edited. Add a new one, and a home of the new format."""
    unpack(FORMAT_VERSION, trendweave)
    (new := Trendweave(tmp_path / "new")).run("settings")
    schema = "select sql from sqlite_master order by name"
    assert query(trendweave.home.database, schema) == query(new.home.database, schema)
    for table in query(new.home.database, "select name from sqlite_master where type = 'table'"):
        assert query(trendweave.home.database, f"select count(*) from {table}") != [0], table
