import io

import pytest

from tests.live.servers import rss
from tests.web.visitors import PASSWORD

SOURCES, READERS = "/admin/sources", "/admin/readers"


def upload(root, content):
    return root.open(SOURCES).press("Import", file=(io.BytesIO(content), "feeds.opml")).text


def test_a_source_from_added_to_removed(paper, root, web):
    trendweave, address = paper.trendweave, f"{web.url}/rss"
    trendweave.run("settings", "allowed_hosts", web.host)
    assert "is not the address of a feed" in root.open(SOURCES).press("Add", address="two words").text
    assert root.page.css_first("#address").attrs["value"] == "two words"
    root.press("Add", address=address, token="hush")
    assert "hush" not in root.response.text
    assert "is a source already" in root.press("Add", address=address).text

    trendweave.attempt("sources", "poll")
    assert "404" in root.open(SOURCES).text
    web.serve("/rss", rss())
    assert "Polled 0" in trendweave.run("sources", "poll").stdout
    assert root.open("/admin").press(f"Retry: {address}").path.startswith("/admin")
    assert "Polled 1" in trendweave.run("sources", "poll").stdout
    name = trendweave.ask("sources")[0]["title"] or address
    assert "working" in root.open(SOURCES).text
    root.press(f"Pause: {name}")
    assert trendweave.ask("sources")[0]["paused"]
    root.press(f"Resume: {name}")
    assert not trendweave.ask("sources")[0]["paused"]
    root.press(f"Remove: {name}")
    assert trendweave.ask("sources") == []


def test_opml_goes_out_and_comes_back(paper, root):
    paper.trendweave.run("sources", "packs", "science")
    before, exported = paper.trendweave.ask("sources"), root.open(f"{SOURCES}.opml").response.data
    assert f"Added 0 feeds. Here already: {len(before)}" in upload(root, exported)
    paper.trendweave.run("sources", "packs", "science", "--off")
    upload(root, exported)
    assert [(s["address"], s["subject"]) for s in paper.trendweave.ask("sources")] == [
        (s["address"], s["subject"]) for s in before
    ]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"url,title", "not valid XML"),
        (b"<opml><body/></opml>", "this has 0"),
        (b"<opml>" + b'<outline xmlUrl="https://news.example/"/>' * 1_001 + b"</opml>", "this has 1,001"),
        (b" " * 2_000_001, "2,000,000 bytes"),
    ],
    ids=["csv", "empty", "many", "large"],
)
def test_a_bad_opml_file_is_refused_with_the_reason(paper, root, content, reason):
    assert reason in upload(root, content)
    assert paper.trendweave.ask("sources") == []


def test_a_disabled_account_is_locked_out_and_keeps_its_data(paper, root):
    ada = paper.reader("ada", administrator=True)
    feed, invitation = ada.open("/account").press("Make a feed").secret, ada.open(READERS).press("Make a link").secret
    ada.api("POST", "/feedback", {"action": "interest", "target": "comets"})

    root.open(READERS).press("Disable: ada")
    assert ada.open("/").path == "/sign-in"
    assert "has disabled this account" in ada.press("Sign in", name="ada", password=PASSWORD).text
    assert ada.api("GET", "/feed").status_code == 401
    assert [paper.stranger().open(link).status for link in (feed, invitation)] == [404, 404]
    assert "only administrator" in paper.trendweave.refusal("readers", "disable", "root")

    root.press("Enable: ada")
    assert ada.open("/").press("Sign in", name="ada", password=PASSWORD).path == "/"
    assert ada.api("GET", "/feedback").json["feedback"][0]["target"] == "comets"


def test_deleting_a_reader_takes_their_name_and_never_hits_oneself(paper, root):
    paper.reader("ada")
    assert "Nothing was deleted" in root.open(READERS).follow("Delete…").press("Delete everything", name="bob").text
    root.press("Delete everything", name="Ada")
    root.post(f"{READERS}/{root.account.number}/delete", name="root")
    root.post(READERS, disable=root.account.number)
    assert [(one["name"], one["disabled"]) for one in paper.trendweave.ask("readers")] == [("root", False)]
