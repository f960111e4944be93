import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from limits import parse
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from recommender.web import rates
from tests.harness import NOW, article, post
from tests.web.conftest import HEADLINES, VACCINE

CANDIDATES = [article("pie", "A better apple pie"), article("comet", "Comet Varda brightens over Cape Merrow")]


def test_the_feed_is_the_front_page_and_pages_on(ada):
    first = ada.api("GET", "/feed", limit=3).json
    rest = ada.api("GET", "/feed", limit=3, after=first["next"]).json
    assert [story["headline"] for story in first["stories"] + rest["stories"]] == ada.open("/").headlines
    assert (first["at"], rest["next"]) == (NOW, None)
    assert all(sum(story["terms"].values()) == pytest.approx(story["score"]) for story in first["stories"])


def test_feedback_is_given_listed_and_undone(ada):
    wish = {"action": "mute", "target": "malaria"}
    assert ada.api("POST", "/feedback", wish | {"until": "2026-06-10T00:00:00Z"}).status_code == 201
    assert [one["until"] for one in ada.api("GET", "/feedback").json["feedback"]] == ["2026-06-10T00:00:00Z"]
    assert VACCINE not in ada.open("/").headlines
    assert [ada.api("DELETE", "/feedback", **wish).status_code for _ in range(2)] == [204, 404]
    assert ada.open("/").headlines == HEADLINES


def test_the_api_and_the_commands_agree(town):
    root, ask = town.reader("root", administrator=True), town.trendweave.ask
    town.trendweave.run("readers", "link", "root", "stargazer")
    ranked = root.api("POST", "/rankings", {"articles": CANDIDATES}).json["items"]
    assert {item["url"]: item["score"] for item in ranked} == town.trendweave.rank(CANDIDATES, ["stargazer"])[
        "stargazer"
    ]
    assert "Comet Varda" in " ".join(ranked[0]["reasons"])
    forecasts = root.api("POST", "/forecasts", {"articles": CANDIDATES}).json["forecasts"]
    assert forecasts == ask("predict", town.trendweave.file(CANDIDATES), "--at", NOW)
    assert root.api("GET", "/trends/profile", limit=20).json["concepts"] == ask("trends", "--at", NOW)
    profile = root.api("GET", "/authors/profile", author="stargazer", limit=20).json["concepts"]
    assert profile == ask("profile", "stargazer", "--at", NOW)
    assert "apple pie" not in town.trendweave.run("export", "articles").stdout


def test_an_administrator_adds_records_all_or_none(paper):
    root, good = paper.reader("root", administrator=True), article("new", "Bridge reopens")
    refused = root.api("POST", "/articles", {"articles": [good, article("", url="javascript:alert(1)", title="x")]})
    assert refused.json["message"] == "articles.1: url 'javascript:alert(1)' is not an http or https address."
    assert root.api("POST", "/articles", {"articles": [good]}).json == {"new": 1, "updated": 0, "unchanged": 0}
    assert root.api("POST", "/posts", {"posts": [post("eve", good["url"])]}).json["new"] == 1
    paper.publish()
    assert "shared by eve" in root.open("/").card("Bridge reopens").text()


def test_errors_have_one_shape(paper, ada, monkeypatch):
    def raw(body):
        return ada.client.post("/api/v1/rankings", data=body, headers={"Authorization": f"Bearer {ada.token}"})

    replies = [
        (400, "not JSON", raw("{")),
        (400, "not JSON", raw("[" * 100_000)),
        (401, "Bearer", paper.stranger().api("GET", "/feed")),
        (403, "administrators", ada.api("POST", "/posts", {"posts": []})),
        (404, "nothing at this address", ada.api("GET", "/nothing")),
        (405, "not allowed", ada.api("DELETE", "/feed")),
        (422, "query.limit", ada.api("GET", "/feed", limit=0)),
        (422, "query.limt: Unknown field", ada.api("GET", "/feed", limt=1)),
        (422, "json.articles.0.title", ada.api("POST", "/rankings", {"articles": [{"url": "https://a.example"}]})),
        (422, "between 1 and 500", ada.api("POST", "/rankings", {"articles": CANDIDATES * 251})),
        (422, "not an http", ada.api("POST", "/feedback", {"action": "save", "target": "x"})),
    ]
    monkeypatch.setattr(rates, "CHANGES_BY_A_READER", parse("1 per minute"))
    replies.append((429, "Try again in 1 min", [ada.api("PUT", "/dial", {"d": 1}) for _ in range(2)][-1]))
    for code, cause, reply in replies:
        assert (reply.status_code, reply.json["code"], set(reply.json)) == (
            code,
            code,
            {"code", "status", "message", "errors"},
        )
        assert cause in reply.json["message"]


@pytest.mark.parametrize("mode", GenerationMode)
def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_schema(town, mode):
    checks = [not_a_server_error, content_type_conformance, response_schema_conformance]
    web_address = st.from_regex(r"https://[a-z]{1,8}\.example/[ -~]{0,20}", fullmatch=True)
    schemathesis.openapi.format("url", web_address)  # so that requests get past validation
    operations = [
        one.ok() for one in schemathesis.openapi.from_wsgi("/api/v1/openapi.json", town.app).get_all_operations()
    ]
    assert len(operations) == 15
    for number, operation in enumerate(operations):
        # Each has an administrator of its own, so that none uses up another's rate.
        bearer = {"Authorization": f"Bearer {town.reader(f'root{number}', administrator=True).token}"}

        @settings(max_examples=20, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode), st.just(bearer))
        def check(case, headers):
            case.call_and_validate(headers=headers, checks=checks)

        check()
