"""Onboarding by handle and by file, and that neither reaches anyone else."""

import gzip
import io
import shutil
from pathlib import Path

import pytest

from recommender import times
from recommender.sources import uploads
from tests.harness import NOW, article, post
from tests.live.servers import Bluesky, Mastodon
from tests.web.conftest import FINAL, HEADLINES, VACCINE, WHEAT
from tests.web.visitors import Paper

ARCHIVE = Path(__file__).parent.parent / "sources/samples/x-archive"
OPML = b"""<opml><body><outline text="Sport">
    <outline text="Four" xmlUrl="https://feeds.outlet4.example/rss"/>
    <outline text="Three" xmlUrl="https://relay.example/3" htmlUrl="https://www.outlet3.example/"/>
    <outline text="Elsewhere" xmlUrl="https://elsewhere.example/rss"/>
</outline></body></opml>"""


def upload(paper, reader, content, name="posts.jsonl", **more):
    content = paper.trendweave.file(content).read_bytes()
    reader.open("/welcome").press("Build my front page", file=(io.BytesIO(content), name), **more)
    assert ("Reading it" in reader.text, reader.response.headers["Refresh"]) == (True, "2")
    paper.publish()
    reader.open("/welcome/progress")
    assert "Refresh" not in reader.response.headers
    assert list(paper.trendweave.home.uploads.iterdir()) == []
    return reader.text


def test_picked_interests_make_the_first_page_personal(ada):
    assert "any one will do" in ada.open("/welcome").press("Build my front page").text
    assert "Port Alder" in ada.text
    ada.press("Build my front page", picked=["malaria"], interests="cup final, ")
    assert (ada.path, set(ada.headlines[:2])) == ("/", {VACCINE, FINAL})


def test_an_old_archive_makes_it_personal_and_can_be_deleted(paper, ada):
    diary = [post("me", "Another malaria vaccine, another trial", 24 * 900), post("me", "Hello again", 24 * 300)]
    assert "Learned from 2 posts" in upload(paper, ada, diary)
    assert ada.follow("Read my front page").headlines[0] == VACCINE
    assert "You post about" in ada.card(VACCINE).text()
    ada.open("/interests").press("Delete posts: Uploaded archives")
    paper.publish()
    assert ada.open("/").headlines == HEADLINES


def test_what_a_reader_has_shared_is_not_shown_to_them(paper, ada):
    upload(paper, ada, [post("me", "Look https://outlet2.example/story")])
    assert set(HEADLINES) - set(ada.open("/").headlines) == {WHEAT}


def test_an_upload_changes_nothing_for_anyone_else(town):
    ada, bob = town.reader("ada"), town.reader("bob", administrator=True)
    town.trendweave.run("readers", "link", "bob", "stargazer")
    lead = bob.api("GET", "/feed", section="latest").json["stories"][0]["url"]

    def what_others_get():
        town.publish()
        answers = [bob.api("GET", path).json for path in ("/feed", "/trends", "/trends/profile", "/profile")]
        commands = [["export", "posts"], ["export", "articles"], ["feed", "two_wheels", "--at", NOW]]
        return [answer | {"next": None} for answer in answers], [town.trendweave.ask(*words) for words in commands]

    before = what_others_get()
    noise = [
        post(name, f"Zanzibar Times #zanzibar {lead} https://z.example/a-b-long-slug-of-words")
        for name in ("stargazer", "x", "y")
    ]
    assert "Read 3 posts" in upload(town, ada, [*noise, article("planted")])
    assert what_others_get() == before


def test_an_x_archive_and_its_posts_alone_are_the_same_posts(paper, ada, tmp_path):
    assert "Learned from 5 posts" in upload(paper, ada, (ARCHIVE / "data/tweets.js").read_bytes(), "tweets (1).js")
    whole = Path(shutil.make_archive(tmp_path / "twitter", "zip", ARCHIVE))
    assert "Learned from 6 posts" in upload(paper, ada, whole.read_bytes(), "twitter.zip")


def test_only_the_newest_posts_of_a_long_archive_are_kept(paper, ada):
    assert "Read 1,200 posts, and kept the newest 1,000" in upload(
        paper, ada, [post("me", f"No. {n}", n + 1) for n in range(1200)]
    )
    assert {one["text"] for one in ada.open("/account/export").response.json["posts"]} == {
        f"No. {n}" for n in range(1000)
    }


def test_opml_gives_followed_sources_and_only_an_administrator_subscribes(paper, ada):
    assert "Read 3 feeds." in upload(paper, ada, OPML, "feeds.opml", subscribe="on")
    assert set(ada.open("/").headlines[:2]) == {VACCINE, FINAL}
    assert "You follow outlet4.example" in ada.card(FINAL).text()
    assert "elsewhere.example No recent article on this site" in ada.open("/interests").text
    assert paper.trendweave.ask("sources") == []
    upload(paper, paper.reader("root", administrator=True), OPML.decode().encode("utf-16"), "feeds.opml")
    assert len(paper.trendweave.ask("sources")) == 3


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"\x89PNG\0\0", "me.png", "not UTF-8"),
        (b"PK\x03\x04 cut short", "twitter.zip", "damaged or cut short"),
        (b"<opml><a", "feeds.opml", "not valid XML"),
        (b"alert(1)", "tweets.js", "no posts or feeds"),
        (gzip.compress(b" " * 3_000_000), "bomb.gz", "unpacks to more than 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_why(paper, ada, monkeypatch, content, name, cause):
    monkeypatch.setattr(uploads, "MOST_UNPACKED", 2_000_000)
    outcome = upload(paper, ada, content, name)
    assert cause in outcome
    assert str(paper.trendweave.home.path) not in outcome
    assert ada.open("/welcome").follow("Skip").path == "/"
    assert ada.open("/welcome").press("Build my front page", interests="wheat").path == "/"


@pytest.fixture
def live(trendweave, web):
    trendweave.run("settings", "allowed_hosts", web.host)
    trendweave.run("settings", "bluesky_api", web.url)
    paper, now = Paper(trendweave, live=True), times.now()
    paper.publish(
        [article(f"s{n}", title, published_at=times.iso(now - 3600 * (n + 1))) for n, title in enumerate(HEADLINES)]
    )
    return paper


@pytest.mark.parametrize("service", ["bluesky", "mastodon"])
def test_a_handle_shapes_only_its_readers_page(live, web, service):
    text, at = "The malaria vaccine trial is all I think of", times.now() - 600
    if service == "bluesky":
        Bluesky(web).post("ada", text, at)
    else:
        Mastodon(web).post(text, at)
    ada = live.reader("ada")
    ada.open("/welcome").press(
        "Build my front page", handle="@ada.bsky.social" if service == "bluesky" else f"{web.url}/@ada"
    )
    assert "Fetching its public posts" in ada.text
    live.trendweave.run("sources", "poll")
    assert "Finding names and subjects" in ada.open("/welcome/progress").text
    live.publish()
    assert ada.open("/welcome/progress").follow("Read my front page").headlines[0] == VACCINE
    assert (live.trendweave.ask("export", "posts"), live.trendweave.ask("sources")) == ([], [])

    assert live.reader("bob").post("/welcome/origins/1/remove").status_code == 404
    ada.open("/interests").press("Delete posts")
    with live.store() as store:
        assert (store.sources.due(2**40), store.own_posts.of(ada.account)) == ([], [])


def test_a_wrong_handle_is_explained_and_not_asked_for_again(live, web):
    Bluesky(web)
    ada = live.reader("ada").open("/welcome")
    assert "That is no handle" in ada.press("Build my front page", handle="just ada", interests="wheat").text
    assert ada.page.css_first("#interests").attrs["value"] == "wheat"
    ada.press("Build my front page", handle="nobody.bsky.social")
    live.trendweave.attempt("sources", "poll")
    assert "no such account" in ada.open("/welcome/progress").text
    with live.store() as store:
        assert store.sources.due(2**40) == []
