import re

import feedparser
import pytest

from recommender import times
from tests.harness import article, feedback, post
from tests.web.conftest import HEADLINES, STRIKE, TELESCOPE, WHEAT
from tests.web.visitors import PASSWORD, Paper


def sign_in(paper, name, password=PASSWORD, at="/sign-in"):
    return paper.stranger().open(at).press("Sign in", name=name, password=password)


def test_an_invitation_works_once_and_survives_a_bad_form(paper, ada):
    link = paper.reader("root", administrator=True).open("/admin/readers").press("Make a link").secret
    guest = paper.stranger().open(link)
    assert "is taken" in guest.press("Create my account", name="ADA", password=PASSWORD).text
    assert "from 10 to 200" in guest.press("Create my account", name="bob", password="short").text
    assert "letters, digits" in guest.press("Create my account", name="reader:ada", password=PASSWORD).text
    assert guest.press("Create my account", name="Zoë", password=PASSWORD).path == "/welcome"
    assert guest.open("/admin/readers").status == 403
    assert "has been used" in paper.stranger().open(link).text
    assert sign_in(paper, "zoË").path == "/"


def test_an_invitation_can_be_revoked_and_expires(paper, monkeypatch):
    root = paper.reader("root", administrator=True).open("/admin/readers")
    revoked, forgotten = (root.press("Make a link", label=label).secret for label in ("one", "two"))
    root.press("Revoke: one")
    assert [paper.stranger().open(link).status for link in (revoked, forgotten)] == [404, 200]
    in_a_week = times.now() + 7 * times.DAY
    monkeypatch.setattr(times, "now", lambda: in_a_week)
    assert paper.stranger().open(forgotten).status == 404


def test_the_first_run_link_ends_with_a_newer_one_or_with_an_administrator(paper):
    with paper.store() as store:
        older, newer = (store.credentials.issue_first_run(times.now()) for _ in range(2))
    assert [paper.stranger().open(f"/join/{token}").status for token in (older, newer)] == [404, 200]
    paper.trendweave.run("readers", "add", "root", "--administrator", typing=PASSWORD)
    assert paper.stranger().open(f"/join/{newer}").status == 404


def test_signing_in_returns_to_the_page_and_signing_out_ends_the_session(paper, ada):
    visitor = sign_in(paper, "ada", at="/search?q=wheat+harvest")
    assert visitor.headlines == [WHEAT]
    name = paper.app.config["SESSION_COOKIE_NAME"]
    cookie = visitor.client.get_cookie(name).value
    assert visitor.open("/account").press("Sign out").path == "/sign-in"
    visitor.client.set_cookie(name, cookie)
    assert visitor.open("/").path == "/sign-in"


def test_guesses_are_limited_and_do_not_tell_who_exists(paper, ada):
    assert sign_in(paper, "ada", "wrong").text == sign_in(paper, "nobody", "wrong").text
    for _ in range(9):
        assert "not your current password" in ada.open("/account").press("Delete everything", password="wrong").text
    refused = sign_in(paper, "ADA")
    assert (refused.status, "Try again in 15 min" in refused.text) == (429, True)
    assert ada.open("/").path == "/"


@pytest.mark.parametrize("on_the_web", [True, False])
def test_a_new_password_ends_all_other_access(paper, ada, on_the_web):
    elsewhere, feed = sign_in(paper, "ada"), ada.open("/account").press("Make a feed").secret
    if on_the_web:
        assert "Nothing was changed" in ada.press("Change password", password="wrong", new_password="x" * 10).text
        assert ada.press("Change password", password=PASSWORD, new_password="battery staple").path == "/account"
    else:
        paper.trendweave.run("readers", "password", "ada", typing="battery staple\n")
    assert elsewhere.open("/").path == "/sign-in"
    assert (ada.api("GET", "/feed").status_code, paper.stranger().open(feed).status) == (401, 404)
    assert (sign_in(paper, "ada").status, sign_in(paper, "ada", "battery staple").path) == (400, "/")


def test_the_private_feed(paper, ada):
    paper.publish([article("odd", "Tags <b> & a bell \x07 stay text")])
    ada.api("POST", "/feedback", {"action": "interest", "target": "wheat"})
    address = ada.open("/account").press("Make a feed").secret
    assert (ada.path, ada.open("/account").page.css("#secret")) == ("/account", [])
    feed = feedparser.parse(paper.stranger().open(address).response.data)
    assert (feed.bozo, feed.version, len(feed.entries)) == (False, "atom10", 6)
    assert (feed.entries[0].title, feed.entries[0].link) == (WHEAT, "https://outlet2.example/story")
    assert "You asked for “wheat”" in feed.entries[0].summary
    assert "Tags <b> & a bell  stay text" in [entry.title for entry in feed.entries]

    replaced = ada.press("Replace its address").secret
    assert [paper.stranger().open(one).status for one in (address, replaced)] == [404, 200]
    ada.press("Revoke: Your feed")
    assert paper.stranger().open(replaced).status == 404


def test_the_export_has_everything_and_deletion_leaves_nothing(paper, ada):
    archive = paper.trendweave.file([post("me", "Dreaming of zanzibar, and a comet")])
    ada.open("/welcome").press("Build my front page", interests="quokkas", file=(archive, "mine.jsonl"))
    paper.publish()
    ada.open("/").press("Save", ada.card(STRIKE))
    exported = ada.open("/account/export").response.json
    assert [piece["target"] for piece in exported["feedback"]] == ["quokkas", "https://outlet1.example/story"]
    assert [one["text"] for one in exported["posts"]] == ["Dreaming of zanzibar, and a comet"]
    assert len({one["url"] for one in exported["impressions"]}) == len(HEADLINES)

    def traces():
        files = [file for file in paper.trendweave.home.path.rglob("*") if file.is_file()]
        return [file.name for file in files if re.search(b"zanzibar|quokkas|reader:ada", file.read_bytes())]

    assert len(traces()) > 1
    assert "are deleted" in ada.open("/account").press("Delete everything", password=PASSWORD).text
    namesake = paper.reader("ada")
    assert namesake.api("GET", "/profile", kind="word").json["concepts"] == []
    paper.publish()
    assert traces() == []
    assert paper.trendweave.run("export", "impressions").stdout == ""


def test_the_only_administrator_cannot_leave_readers_behind(paper, ada):
    root = paper.reader("root", administrator=True)
    assert "only administrator" in root.open("/account").press("Delete everything", password=PASSWORD).text
    paper.trendweave.run("readers", "remove", "ada", "--yes")
    assert ada.open("/").path == "/sign-in"
    assert "are deleted" in root.press("Delete everything", password=PASSWORD).text


def test_to_take_an_authors_name_gives_nothing_of_theirs(paper):
    paper.publish(
        [
            post("dana", "The wheat harvest worries every farmer", 30),
            feedback("dana", "save", "https://outlet0.example/story"),
        ]
    )
    dana = paper.reader("dana")
    assert dana.api("GET", "/profile", kind="word").json["concepts"] == []
    assert dana.open("/saved").headlines == []

    paper.trendweave.run("readers", "link", "dana", "dana")
    paper.publish()
    assert dana.open("/").headlines[0] == WHEAT
    assert dana.open("/saved").headlines == []


def test_commands_know_a_reader_by_name(paper, ada):
    run, ask, at = paper.trendweave.run, paper.trendweave.ask, ("--at", times.iso(paper.site.moment))
    run("feedback", "ada", "interest", "wheat", *at)
    assert [card["title"] for card in ask("feed", "ada", *at)] == ada.open("/").headlines
    assert [one["concept"] for one in ask("profile", "ada", "--kind", "word", *at)] == ["wheat"]
    ada.press("Set", percent="0")
    assert [ask("feed", "ada", *at, *d)[0]["title"] for d in ((), ("--d", 1))] == [TELESCOPE, WHEAT]
    assert [one["name"] for one in ask("readers")] == ["ada"]
    assert "no account 'bob'" in paper.trendweave.refusal("readers", "token", "bob")


def test_starter_sources_are_offered_with_their_costs(trendweave):
    root = Paper(trendweave).reader("root", administrator=True).open("/admin/starter-sources")
    assert "96 requests a day" in root.text
    assert "5 GB" in root.text
    root.press("Save", on=["science", "stream"])
    assert {(one["kind"], one["subject"]) for one in trendweave.ask("sources")} == {
        ("feed", "science"),
        ("bluesky-stream", None),
    }
    root.press("Save", on=["stream"])
    assert [one["kind"] for one in trendweave.ask("sources")] == ["bluesky-stream"]
