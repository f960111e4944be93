"""Who may use which route. A route that is not listed here fails the walk."""

import io
import re

import pytest

from recommender.records import page_key
from recommender.web.security import local_path
from tests.harness import article, post
from tests.web.conftest import TELESCOPE
from tests.web.visitors import PASSWORD, Paper

ANYONE, READERS, ADMINISTRATORS = range(3)
ROUTES = {
    "GET /static/<path:filename>": ANYONE,
    "GET /healthz": ANYONE,
    "GET /sign-in": ANYONE,
    "POST /sign-in": ANYONE,
    "GET /join/<token>": ANYONE,
    "POST /join/<token>": ANYONE,
    "GET /feeds/<token>.atom": ANYONE,
    "GET /api/v1/openapi.json": ANYONE,
    "GET /": READERS,
    "GET /trending": READERS,
    "GET /rising": READERS,
    "GET /latest": READERS,
    "GET /saved": READERS,
    "GET /search": READERS,
    "GET /hidden": READERS,
    "GET /interests": READERS,
    "GET /stories/<key:key>/open": READERS,
    "GET /stories/<key:key>/mute": READERS,
    "POST /stories/<key:key>": READERS,
    "POST /mutes": READERS,
    "POST /wishes": READERS,
    "POST /dial": READERS,
    "GET /welcome": READERS,
    "POST /welcome": READERS,
    "GET /welcome/progress": READERS,
    "POST /welcome/origins/<int:origin>/remove": READERS,
    "GET /account": READERS,
    "GET /account/export": READERS,
    "POST /account/password": READERS,
    "POST /account/tokens": READERS,
    "POST /account/feed": READERS,
    "POST /account/tokens/<int:number>/revoke": READERS,
    "POST /account/delete": READERS,
    "GET /api/v1/feed": READERS,
    "GET /api/v1/search": READERS,
    "GET /api/v1/feedback": READERS,
    "POST /api/v1/feedback": READERS,
    "DELETE /api/v1/feedback": READERS,
    "GET /api/v1/dial": READERS,
    "PUT /api/v1/dial": READERS,
    "GET /api/v1/profile": READERS,
    "GET /api/v1/trends": READERS,
    "GET /api/v1/trends/profile": READERS,
    "POST /api/v1/rankings": READERS,
    "POST /api/v1/forecasts": READERS,
    "GET /api/v1/authors/profile": ADMINISTRATORS,
    "POST /api/v1/posts": ADMINISTRATORS,
    "POST /api/v1/articles": ADMINISTRATORS,
    "GET /metrics": ADMINISTRATORS,
    "GET /admin/": ADMINISTRATORS,
    "POST /admin/refresh": ADMINISTRATORS,
    "POST /admin/metrics-token": ADMINISTRATORS,
    "GET /admin/plotly.js": ADMINISTRATORS,
    "GET /admin/tuning": ADMINISTRATORS,
    "POST /admin/tuning": ADMINISTRATORS,
    "GET /admin/tuning/preview": ADMINISTRATORS,
    "GET /admin/jobs/<int:number>": ADMINISTRATORS,
    "POST /admin/jobs/<int:number>/cancel": ADMINISTRATORS,
    "POST /admin/jobs/<int:number>/retry": ADMINISTRATORS,
    "GET /admin/experiments": ADMINISTRATORS,
    "POST /admin/experiments": ADMINISTRATORS,
    "POST /admin/experiments/<int:number>/stop": ADMINISTRATORS,
    "GET /admin/settings": ADMINISTRATORS,
    "POST /admin/settings": ADMINISTRATORS,
    "GET /admin/history": ADMINISTRATORS,
    "POST /admin/history/<int:number>/roll-back": ADMINISTRATORS,
    "GET /admin/trends": ADMINISTRATORS,
    "GET /admin/trends/concept": ADMINISTRATORS,
    "GET /admin/trends/life-spans": ADMINISTRATORS,
    "GET /admin/blocks": ADMINISTRATORS,
    "POST /admin/blocks": ADMINISTRATORS,
    "POST /admin/blocks/<int:number>/lift": ADMINISTRATORS,
    "GET /admin/forecasts": ADMINISTRATORS,
    "POST /admin/forecasts/record": ADMINISTRATORS,
    "GET /admin/sources": ADMINISTRATORS,
    "POST /admin/sources": ADMINISTRATORS,
    "POST /admin/sources/new": ADMINISTRATORS,
    "GET /admin/sources.opml": ADMINISTRATORS,
    "POST /admin/sources.opml": ADMINISTRATORS,
    "GET /admin/starter-sources": ADMINISTRATORS,
    "POST /admin/starter-sources": ADMINISTRATORS,
    "GET /admin/readers": ADMINISTRATORS,
    "POST /admin/readers": ADMINISTRATORS,
    "GET /admin/readers/<int:number>/delete": ADMINISTRATORS,
    "POST /admin/readers/<int:number>/delete": ADMINISTRATORS,
    "POST /admin/invitations": ADMINISTRATORS,
    "POST /admin/invitations/<int:number>/revoke": ADMINISTRATORS,
    "POST /sign-out": READERS,
}
SECRET = "zymurgy"


def routes_of(app):
    return {f"{method} {rule}" for rule in app.url_map.iter_rules() for method in rule.methods - {"HEAD", "OPTIONS"}}


def address(route):
    """The numbers are those of the first account's token and source."""
    key = page_key("https://outlet0.example/story").to_bytes(8, signed=True).hex()
    values = {"key:key": key, "path:filename": "icon.svg", "token": "unknown"}
    return re.sub("<(.+?)>", lambda part: values.get(part[1], "1"), route.split()[1])


def send(visitor, route, **hints):
    method, path = route.split()[0], address(route)
    if path.startswith("/api/"):
        return visitor.api(method, path.removeprefix("/api/v1"), **hints)
    if path == "/metrics":
        return visitor.client.get(path, headers={"Authorization": f"Bearer {visitor.token}"})
    return visitor.post(path, **hints) if method == "POST" else visitor.client.get(path, query_string=hints)


def is_turned_away(response):
    return response.status_code in (401, 403) or "/sign-in" in response.headers.get("Location", "")


@pytest.fixture
def victim(paper):
    """A reader with something of every kind, all of it marked."""
    victim = paper.reader("victim")
    archive = paper.trendweave.file([post("victim", f"My diary of {SECRET} and the comet")])
    victim.open("/welcome").press("Build my front page", interests=SECRET, file=(archive, f"{SECRET}.jsonl"))
    victim.open("/account").press("Make a token", label=SECRET)
    victim.open("/hidden").press("Mute", words=f"{SECRET} too")
    victim.open("/").press("Save", victim.card(TELESCOPE))
    paper.publish()
    return victim


def test_every_route_is_known(paper):
    assert routes_of(paper.app) == set(ROUTES)


@pytest.mark.parametrize("rank", [ANYONE, READERS, ADMINISTRATORS], ids=["stranger", "reader", "administrator"])
def test_the_walk(paper, victim, rank):
    before = victim.open("/account/export").response.json
    assert SECRET in str(before)
    walker = paper.reader("walker", rank == ADMINISTRATORS) if rank else paper.stranger()
    showing = before["impressions"][0]["page"]
    for route, needed in ROUTES.items():
        if route == "POST /sign-out":
            assert is_turned_away(send(walker, route))  # with success or without
            continue
        for hints in ({}, {"user": "victim", "author": "reader:victim", "account": 1, "after": showing}):
            response = send(walker, route, **hints)
            assert is_turned_away(response) == (rank < needed), route
            assert response.status_code < 500, route
            assert SECRET not in response.text.lower(), route
            response.close()
    assert victim.open("/account/export").response.json == before


def test_only_the_demo_lets_a_visitor_step_in(paper, trendweave):
    paper.reader("ada")
    assert paper.stranger().post("/demo", name="ada").status_code == 404
    demo = Paper(trendweave, invented=True)
    assert routes_of(demo.app) - set(ROUTES) == {"GET /demo", "POST /demo"}


def test_every_form_needs_its_token_and_the_api_takes_no_cookie(paper):
    administrator = paper.reader("ada", administrator=True)
    token = paper.reader("bob").open("/account").page.css_first("[name=csrf_token]").attrs["value"]
    for route in ROUTES:
        method, path = route.split()[0], address(route)
        if path.startswith(("/api/", "/metrics")) and ROUTES[route] != ANYONE:
            assert administrator.client.open(path, method=method).status_code == 401, route
        elif method == "POST":
            for fields in ({}, {"csrf_token": token}):
                assert "form has expired" in administrator.client.post(path, data=fields).text, route


def test_a_token_serves_only_its_own_purpose(paper, ada):
    feed = ada.open("/account").press("Make a feed").secret
    assert paper.stranger().open(f"/feeds/{ada.token}.atom").status == 404
    assert paper.stranger().open(f"/join/{ada.token}").status == 404
    ada.token = re.search(r"/feeds/(.+)\.atom", feed)[1]
    assert ada.api("GET", "/feed").status_code == 401


def test_no_password_or_token_is_stored_as_it_is(paper, ada):
    feed = re.search(r"/feeds/(.+)\.atom", ada.open("/account").press("Make a feed").secret)[1]
    with ada.client.session_transaction() as session:
        secrets = [PASSWORD, ada.token, feed, session["token"]]
    stored = b"".join(file.read_bytes() for file in paper.trendweave.home.path.glob("trendweave.db*"))
    assert b"scrypt:" in stored
    assert [secret for secret in secrets if secret.encode() in stored] == []


@pytest.mark.parametrize(
    "elsewhere",
    ["https://evil.example", "//evil.example", "/\\evil.example", "/\t/evil.example", "javascript:x", "/\n"],
)
def test_no_redirect_leaves_the_site(paper, ada, elsewhere):
    assert ada.post("/wishes", do="mute", target="x", next=elsewhere).location == "/"
    assert paper.stranger().open("/sign-in", next=elsewhere).press("Sign in", name="ada", password=PASSWORD).path == "/"
    with paper.app.test_request_context():
        assert local_path("/search?q=a%20b") == "/search?q=a%20b"


def test_text_stays_text_and_nothing_comes_from_elsewhere(paper):
    markup = '"><script>alert(1)</script>'
    url = 'https://news.example/x"><script>'
    paper.publish([article("", markup, url=url, summary=markup, source=markup, topic=markup), post(markup, url)])
    ada = paper.reader("ada", administrator=True)
    ada.open("/welcome").press("Build my front page", interests=markup, file=(io.BytesIO(b"x"), markup))
    ada.open("/account").press("Make a token", label=markup)
    ada.open("/admin/readers").press("Make a link", label=markup)
    ada.open("/admin/blocks").press("Block a concept", name=markup)
    ada.open("/admin/sources").press("Add", address=url, subject=markup)
    ada.open("/").press("Save", ada.card(markup))
    mute_page = ada.follow("Mute…", ada.card(markup)).path
    pages = [
        address(route)
        for route, needed in ROUTES.items()
        if re.match("GET /(?!api|stories|account/|metrics|admin/plotly|admin/sources.opml)", route) and needed
    ]
    for path in [*pages, mute_page]:
        ada.open(path, q=markup, name=markup, interests=markup, d=markup)
        assert all(
            re.match("/(static/|admin/plotly)", script.attrs.get("src", "")) for script in ada.page.css("script")
        )
        assert all(
            node.attrs.get("src", node.attrs.get("href")).startswith("/static/") for node in ada.page.css("link")
        )
        assert ada.response.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert markup in ada.open("/interests").text


def test_large_bodies_are_refused(ada):
    assert "100,000 bytes" in ada.post("/wishes", do="mute", target="x" * 100_001).text
    assert ada.api("POST", "/rankings", {"articles": ["x" * 5_000_000]}).status_code == 413
    too_long = ada.client.post(
        "/welcome", content_type="multipart/form-data; boundary=x", environ_overrides={"CONTENT_LENGTH": "256000001"}
    )
    assert too_long.status_code == 413
