import pytest

from recommender.harvest import Harvest
from recommender.records import Article, Feedback
from recommender.store import open_store
from recommender.times import DAY
from tests.harness import NOW, ago, feedback


def test_feedback_survives_export_and_import(trendweave):
    given = [feedback("Ann", "save", "https://news.example/a", 3), feedback("Ann", "mute", "=cricket", 2, until=NOW)]
    trendweave.load(given)
    exported = trendweave.run("export", "feedback").stdout
    assert "2 unchanged" in trendweave.run("import", trendweave.file(exported)).output
    assert trendweave.ask("feedback", "ann", "--at", ago(1)) == given


def test_a_click_log_is_read(trendweave):
    log = "User ID;Timestamp;Event;URL\n7;2026-06-09 10:00;Click;https://news.example/a\n"
    trendweave.run("import", trendweave.file(log, ".csv"))
    assert trendweave.ask("feedback", "7", "--at", NOW) == [feedback("7", "open", "https://news.example/a", 6)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["save", "javascript:x"], "target"),
        (["mute", "ok", "?!"], "no letter"),
        (["mute"], "needs a target"),
        (["--undo"], "Name an action"),
        (["mute", "x", "--for", "99999999999d"], "ten years"),
    ],
)
def test_bad_feedback_is_refused_whole(trendweave, words, cause):
    assert cause in trendweave.refusal("feedback", "me", *words)
    assert trendweave.run("export", "feedback").stdout == ""


def test_a_saved_article_outlives_retention(tmp_path):
    with open_store(tmp_path / "db") as store:
        articles = [Article(url=f"https://news.example/{name}", title=name, published_at=DAY) for name in "ab"]
        store.save(
            Harvest(feed_items=articles, feedback=[Feedback("me", DAY, "save", articles[0].url)]), DAY, collected=True
        )
        store.expire(1000 * DAY)
        assert [article.title for article in store.articles] == ["a"]
