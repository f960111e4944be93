"""In Chromium, against a real `serve`."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.harness import NOW, Trendweave, browser_page
from tests.web.test_browser import DESKTOP, PHONE, assert_usable
from tests.web.visitors import PASSWORD


@pytest.fixture(scope="module")
def site(community, tmp_path_factory):
    trendweave = Trendweave(tmp_path_factory.mktemp("console"))
    shutil.copytree(community.home.path, trendweave.home.path)
    trendweave.run("readers", "add", "root", "--administrator", typing=PASSWORD)
    trendweave.run("readers", "add", "ada", typing=PASSWORD)
    trendweave.run("readers", "link", "ada", "stargazer")
    trendweave.run("sources", "packs", "science")
    with trendweave.serving("serve", "--at", NOW) as address:
        yield address


def sign_in(page, site, name):
    page.goto(site)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_selector(".card")


def front_page(page):
    page.reload()
    return page.locator(".headline").all_inner_texts()[:15]


def test_from_a_change_of_d_to_its_rollback(site, page):
    reader = page.context.browser.new_page()
    sign_in(reader, site, "ada")
    before = front_page(reader)
    sign_in(page, site, "root")
    page.get_by_role("link", name="Admin").click()
    page.get_by_role("link", name="Tuning").click()
    page.get_by_label("Whose page").fill("ada")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The page of ada")).to_be_visible()
    draft = page.locator(".draft .title")
    expect(draft).to_have_text(before)

    page.get_by_label("Slider for d").fill("0.05")
    expect(page.locator(".draft-line")).to_contain_text("d: 0.6 → 0.05")
    previewed = draft.all_inner_texts()
    assert previewed != before == front_page(reader)
    page.reload()
    expect(draft).to_have_text(previewed)

    page.get_by_role("button", name="Evaluate").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("rowheader", name="S@5").first).to_be_visible(timeout=90_000)
    assert_usable(page)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved. d: 0.6 → 0.05")).to_be_visible()
    assert front_page(reader) == previewed

    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("Rolled back.")).to_be_visible()
    assert front_page(reader) == before


def test_the_bench_works_with_no_javascript(site):
    with browser_page(java_script_enabled=False) as page:
        sign_in(page, site, "root")
        page.goto(f"{site}/admin/tuning")
        page.get_by_label("Personal (d)").fill("0.1")
        page.get_by_role("button", name="Preview").click()
        expect(page.locator(".draft .tag").first).to_be_visible()


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_every_page_is_usable_and_draws_its_charts_from_this_server(site, viewport, scheme):
    with browser_page(viewport=viewport, color_scheme=scheme) as page:
        requests, faults, drawn = [], [], 0
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", faults.append)
        sign_in(page, site, "root")
        for path in [
            *("", "tuning?d=0.1&unshared.trends=3", "experiments?d=0.1", "trends", "trends/life-spans", "blocks"),
            *("trends/concept?name=space", "forecasts", "sources", "readers", "settings", "history"),
        ]:
            page.goto(f"{site}/admin/{path}")
            for chart in page.locator(".chart").all():
                expect(chart.locator(".trace").first).to_be_attached()
                drawn += 1
            assert_usable(page)
        assert (drawn, faults, [url for url in requests if not url.startswith(site)]) == (8, [], [])
