"""In Chromium, against a real `serve`."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from recommender import times
from tests.harness import Trendweave, browser_page, eventually, get
from tests.live.servers import Bluesky, rss
from tests.web.conftest import HEADLINES, STRIKE, VACCINE, WHEAT
from tests.web.visitors import PASSWORD

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}


def assert_usable(page):
    violations = Axe().run(page).response["violations"]
    assert [(page.url, one["id"], one["nodes"][0]["html"]) for one in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    assert page.evaluate("[...document.querySelectorAll('nav')].every(nav => nav.scrollWidth <= nav.clientWidth)")


def join(page, link, name):
    page.goto(link)
    assert_usable(page)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create my account").click()


def card(page, headline):
    return page.locator(".card", has_text=headline)


def test_from_the_first_run_to_a_second_readers_page(trendweave, web, page):
    now = times.now()
    web.serve("/rss", rss(*((title, f"{web.url}/{n}", now - 3600 * (n + 1)) for n, title in enumerate(HEADLINES))))
    web.serve("/1", "<title>At the publisher</title>")
    Bluesky(web).post("bob", "The malaria vaccine trial is all I think of", now - 600)
    trendweave.run("settings", "allowed_hosts", web.host)
    trendweave.run("settings", "bluesky_api", web.url)
    opml = trendweave.file(f'<opml><body><outline text="Local" xmlUrl="{web.url}/rss"/></body></opml>', ".opml")

    with trendweave.serving("serve") as address:
        page.goto(address)
        expect(page.get_by_text("no administrator yet")).to_be_visible()
        first_run = re.search(r"http\S+/join/\S+", trendweave.output.read_text())[0]
        join(page, first_run, "ada")
        assert get(first_run)[0] == 404
        expect(page.get_by_text("5 GB of download a day")).to_be_visible()
        page.get_by_role("button", name="Continue").click()

        page.get_by_label("Subjects and names").fill("wheat")
        page.get_by_label("OPML", exact=False).first.set_input_files(opml)
        page.get_by_role("button", name="Build my front page").click()
        page.get_by_role("link", name="Read my front page").click(timeout=60_000)
        expect(page.locator(".headline").first).to_have_text(WHEAT)

        card(page, STRIKE).get_by_role("link", name=STRIKE).click()
        expect(page).to_have_title("At the publisher")
        eventually(lambda: '"open"' in trendweave.run("export", "feedback").stdout)
        page.goto(address)
        expect(card(page, STRIKE)).to_have_count(0)

        page.get_by_role("link", name="Admin").click()
        page.get_by_role("link", name="Readers").click()
        page.get_by_role("button", name="Make a link").click()
        assert_usable(page)
        invitation = page.get_by_label("Send them this link").input_value()
        page.get_by_role("link", name="Account").click()
        assert_usable(page)
        page.get_by_role("button", name="Sign out").click()
        assert_usable(page)

        join(page, invitation, "bob")
        page.get_by_label("handle").fill("bob.bsky.social")
        page.get_by_role("button", name="Build my front page").click()
        expect(page.get_by_text("Learned from 1 post")).to_be_visible(timeout=60_000)
        assert_usable(page)
        page.get_by_role("link", name="Read my front page").click()
        expect(page.locator(".headline").first).to_have_text(VACCINE)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    trendweave = Trendweave(tmp_path_factory.mktemp("demo"))
    with trendweave.serving("demo") as address:
        yield address
    assert not trendweave.home.path.exists()


def step_in(page, demo, name):
    page.goto(f"{demo}/demo")
    page.get_by_role("button", name=name).click()
    page.wait_for_load_state()


def test_reading_and_feedback_by_keyboard(demo, page):
    requests, faults = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    step_in(page, demo, "stargazer")
    first, second = (page.locator(".card").nth(n) for n in range(2))
    saved, turned_down = (one.locator(".headline").inner_text() for one in (first, second))

    page.keyboard.type("jws")
    expect(first.get_by_role("row", name="Score")).to_be_visible()
    expect(first.get_by_role("button", name="Save")).to_have_attribute("aria-pressed", "true")
    page.keyboard.type("jl")
    expect(second.get_by_role("status")).to_contain_text("Hidden")
    page.keyboard.type("l")
    expect(second.get_by_role("status")).to_have_text("Undone.")
    page.keyboard.type("l")
    expect(second.get_by_role("status")).to_contain_text("Hidden")

    page.reload()
    expect(card(page, turned_down)).to_have_count(0)
    page.get_by_role("link", name="Saved").click()
    expect(page.locator(".headline")).to_have_text([saved])
    assert ([url for url in requests if not url.startswith(demo)], faults) == ([], [])


def test_back_from_a_story_shows_the_page_as_it_was(demo, page):
    step_in(page, demo, "back_row")
    headlines = page.locator(".headline").all_inner_texts()
    page.locator(".headline a").nth(8).click()
    expect(page.get_by_text("On a real site")).to_be_visible()
    page.go_back()
    expect(page.locator(".headline")).to_have_text(headlines)


def test_reading_and_feedback_with_no_javascript(demo):
    with browser_page(java_script_enabled=False) as page:
        step_in(page, demo, "gridwatcher")
        lead = page.locator(".headline").first.inner_text()
        card(page, lead).get_by_role("button", name="Less").click()
        expect(card(page, lead)).to_have_count(0)
        assert page.url.endswith("#at-1")
        page.get_by_role("button", name="Undo").click()
        card(page, lead).get_by_role("link", name=lead).click()
        expect(page.get_by_text("On a real site")).to_be_visible()
        page.get_by_role("link", name="Back to the front page").click()
        expect(card(page, lead)).to_have_count(0)
        page.get_by_role("link", name="More stories").click()
        expect(page.get_by_role("heading", name="For you, continued")).to_be_visible()


@pytest.mark.parametrize(
    ("viewport", "scheme", "name"), [(PHONE, "dark", "two_wheels"), (DESKTOP, "light", "night_shift")]
)
def test_axe_finds_no_violation(demo, viewport, scheme, name):
    with browser_page(viewport=viewport, color_scheme=scheme) as page:
        page.goto(demo)
        assert_usable(page)
        step_in(page, demo, name)
        for action in ("Save", "Less"):
            page.get_by_role("button", name=action).nth(int(action == "Less")).click()
        page.locator("summary").first.click()
        assert_usable(page)
        page.get_by_role("link", name="Mute…").nth(2).click()
        assert_usable(page)
        page.get_by_role("button", name="Mute").click()
        for path in ["trending", "rising", "latest", "saved", "search?q=storm", "hidden", "interests", "nothing"]:
            page.goto(f"{demo}/{path}")
            assert_usable(page)
        step_in(page, demo, "editor")
        for path in ["welcome", "account", "admin/starter-sources"]:
            page.goto(f"{demo}/{path}")
            assert_usable(page)
