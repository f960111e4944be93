import sqlite3
from contextlib import closing

import pytest

from recommender.store.database import FORMAT_VERSION
from tests.harness import NOW, Trendweave, ago, article, demo_records, post

LINK = "https://news.example/senate-passes-rocket-bill"


def test_importing_twice_changes_nothing(trendweave):
    file = trendweave.file(demo_records())
    trendweave.run("import", file)
    before = trendweave.ask("export", "posts"), trendweave.ask("export", "articles")
    (second,) = trendweave.ask("import", file)
    assert [second[records][change] for records in ("posts", "articles") for change in ("new", "updated")] == [0] * 4
    assert (trendweave.ask("export", "posts"), trendweave.ask("export", "articles")) == before


def test_an_export_reads_back(trendweave, tmp_path):
    trendweave.load(
        [
            post("Ana", f"Line one\u2028two 🚀 #Space {LINK}", id="1", repost=False),
            post("bo", "", links=["https://news.example/told"], hashtags=[]),
            article("told", summary="S", source="Wire", topic="space", shares=0),
        ]
    )
    copy = Trendweave(tmp_path / "copy")
    for records in ("posts", "articles"):
        copy.run("import", copy.file(trendweave.run("export", records).stdout))
    for records in ("posts", "articles"):
        assert len(copy.ask("export", records)) == 2
        assert copy.ask("export", records) == trendweave.ask("export", records)


def test_a_later_record_keeps_the_fields_that_it_leaves_out(trendweave):
    trendweave.load([article("x", "Old", summary="Kept"), post("a", "Old", id="1", repost=True)])
    trendweave.load([{"url": "https://www.news.example/x/", "title": "New"}, post("a", "New #tag", id="1")])
    (stored,) = trendweave.ask("export", "articles")
    assert (stored["title"], stored["summary"], stored["published_at"]) == ("New", "Kept", ago(1))
    (stored,) = trendweave.ask("export", "posts")
    assert (stored["text"], stored["hashtags"], stored["repost"]) == ("New #tag", ["tag"], True)


def test_two_authors_may_use_one_id(trendweave):
    trendweave.load([post("a", "One", id="1"), post("b", "Two", id="1")])
    assert len(trendweave.ask("export", "posts")) == 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_post_gains_its_articles_concepts_whichever_came_first(trendweave, order):
    records = [
        article("7", "A launch by Kestrel Aerospace", 3),
        post("a", "Look http://www.news.example/7/amp?utm_id=1"),
    ]
    trendweave.load(records[::order][:1])
    trendweave.run("refresh", "--at", NOW)
    assert "1 matched an article" in trendweave.load(records[::order][1:]).stdout
    assert [row["concept"] for row in trendweave.ask("profile", "a", "--at", NOW)] == ["Kestrel Aerospace"]


def test_posts_alone_give_news_to_rank(trendweave):
    picture = "https://pbs.twimg.com/media/a-nice-big-picture.jpg"
    report = trendweave.load([post("a", f"{LINK}?utm_source=x {picture}"), post("b", "I like a rocket")])
    assert "1 became 1 article" in report.stdout
    (card,) = trendweave.ask("feed", "b", "--at", NOW)
    assert (card["url"], card["title"]) == (LINK, "Senate passes rocket bill")

    trendweave.load([{"url": LINK, "title": "The real title"}])
    assert [row["title"] for row in trendweave.ask("export", "articles")] == ["The real title"]


def test_a_database_from_a_newer_version_is_refused_untouched(trendweave):
    trendweave.load([article("x")])
    with closing(sqlite3.connect(trendweave.home.database)) as connection:
        assert connection.execute("pragma user_version").fetchone() == (FORMAT_VERSION,)
        connection.execute(f"pragma user_version = {FORMAT_VERSION + 1}")
    before = trendweave.home.database.read_bytes()
    assert "newer Trendweave" in trendweave.refusal("import", trendweave.file([article("y")]))
    assert trendweave.home.database.read_bytes() == before


def test_a_damaged_database_gets_one_message(trendweave):
    trendweave.home.path.mkdir()
    trendweave.home.database.write_text("not a database, but long enough to have a header" * 9)
    assert "Cannot use the database" in trendweave.refusal("trends")
