import json
import random
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recommender import times
from tests.harness import NOW, article, post
from tests.web.conftest import FINAL, HEADLINES, STRIKE, TELESCOPE, VACCINE, WHEAT
from tests.web.visitors import Paper

SECTIONS = ["/", "/trending", "/rising", "/latest", "/saved", "/search", "/search?q=x", "/hidden", "/interests"]


def test_pages_wait_for_the_first_snapshot_and_then_explain_their_emptiness(trendweave):
    paper = Paper(trendweave)
    root = paper.reader("root", administrator=True)
    assert [root.open(path).status for path in ("/healthz", "/", "/welcome", "/account")] == [503, 503, 200, 200]
    assert root.api("GET", "/feed").json["code"] == 503
    paper.publish()
    assert [root.open(path).status for path in ["/healthz", *SECTIONS]] == [200] * 10
    assert "No news yet" in root.open("/").text
    assert root.follow("Choose some sources").status == 200


@pytest.mark.parametrize("strategy", ["blend", "user", "trend", "mix", "boosted"])
def test_every_section_under_every_strategy(town, strategy):
    town.trendweave.run("settings", "strategy", strategy)
    ada = town.reader("ada")
    town.trendweave.run("readers", "link", "ada", "stargazer")
    for path in ["/", "/trending", "/rising", "/latest", "/search?q=storm", "/search?q=storm&by=popular"]:
        assert ada.open(path).headlines, path


def test_a_card_says_who_shared_it_and_its_terms_add_up(town):
    ada = town.reader("ada")
    ada.api("POST", "/feedback", {"action": "interest", "target": "Project Heron"})
    card = ada.open("/").page.css_first(".card")
    assert re.search(r"\d+ h ago\s+· shared by \w+, \w+ and \d+ others", card.text())
    assert "You asked for “Project Heron”" in card.css_first(".why").text()
    assert "Also at" in ada.text
    *terms, score = (float(cell.text().replace("−", "-")) for cell in card.css(".why td"))
    assert sum(terms) == pytest.approx(score, abs=0.005 * (len(terms) + 1))


def test_trending_has_curves_and_each_story_once(town):
    ada = town.reader("ada").open("/trending")
    trends = {trend.css_first("h2").text(): trend for trend in ada.page.css(".trend")}
    *earlier, today = json.loads(f"[{trends['Storm Ondine'].css_first('svg').attrs['aria-label'].partition(':')[2]}]")
    assert (len(earlier), max(earlier), today > 20) == (13, 0, True)
    assert all("Ondine" in card.text() for card in trends["Storm Ondine"].css(".card"))
    assert len(set(ada.headlines)) == len(ada.headlines)
    ada.open("/hidden").press("Mute", words="ondine")
    assert "Ondine" not in ada.open("/trending").text


def test_rising_is_fresh_and_in_the_order_of_its_forecasts(town):
    stories = town.reader("ada").api("GET", "/feed", section="rising").json["stories"]
    assert min(story["published_at"] for story in stories) >= "2026-06-09T04:00:00Z"
    articles = [
        {name: story[name] for name in ("url", "title", "summary", "source", "published_at")} for story in stories
    ]
    forecasts = town.trendweave.ask("predict", town.trendweave.file(articles), "--at", NOW)
    assert forecasts[0]["predicted_shares"] == max(one["predicted_shares"] for one in forecasts)
    assert stories[0]["reasons"] == [f"Heading for about {round(forecasts[0]['predicted_shares'])} shares"]


def test_rising_admits_that_it_has_no_counts(ada):
    assert "goes by coverage" in ada.open("/rising").text
    assert "Heading for" not in ada.text


def test_search_reaches_old_stories_and_ranks_them_either_way(paper, ada):
    old, shared = "Rail strike ends after a year", "Teachers strike in the north"
    sharers = [post(name, "https://news.example/teachers") for name in ("eve", "fay", "gus")]
    paper.publish([article("rail", old, hours_ago=24 * 400), article("teachers", shared, hours_ago=5), *sharers])
    ada.api("POST", "/feedback", {"action": "interest", "target": "dockers"})
    assert ada.open("/search", q="Strikes").headlines == [STRIKE, shared, old]
    assert ada.follow("by popularity").headlines[0] == shared


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.text('"*:()^-+ ANDORNEAR'))
def test_no_query_is_syntax(ada, query):
    assert ada.open("/search", q=query).status == 200


def test_more_less_and_save_count_at_once_and_can_be_undone(paper, ada):
    again = "Goal line cameras will come to every league ground next season"
    paper.publish([article("replay", again, hours_ago=40)])
    assert ada.open("/").headlines == [*HEADLINES, again]
    assert ada.press("More", ada.card(FINAL)).headlines.index(again) < 2
    assert FINAL not in ada.press("Less", ada.card(FINAL)).headlines
    assert FINAL in ada.open("/hidden").text
    assert ada.press(f"Undo: {FINAL}").open("/").headlines == [*HEADLINES, again]

    ada.press("Save", ada.card(WHEAT))
    assert ada.press("Undo").open("/saved").headlines == []
    ada.open("/").press("Save", ada.card(WHEAT))
    assert ada.open("/saved").headlines == [WHEAT]
    assert ada.press("Save", ada.card(WHEAT)).headlines == []


def test_a_saved_story_outlives_the_post_that_it_came_from(paper, ada):
    url = "https://far.example/2026/06/old-lighthouse-gets-new-keeper"
    ada.api("POST", "/feedback", {"action": "save", "target": url})
    assert ada.open("/saved").headlines == ["Old lighthouse gets new keeper"]
    assert ada.client.get(ada.page.css_first(".headline a").attrs["href"]).location == url


@pytest.mark.parametrize("choice", [{}, {"picked": "words:Port Alder"}, {"words": "DOCKER"}], ids=str)
def test_muting_a_source_a_name_or_a_word(ada, choice):
    ada.open("/latest").follow("Mute…", ada.card(STRIKE))
    assert (ada.press("Mute", **choice).path, STRIKE in ada.headlines) == ("/latest", False)
    for path in ("/", "/rising", "/search?q=strike"):
        assert STRIKE not in ada.open(path).headlines
    assert re.search(f"ends in 7 days · hides 1 article just now {STRIKE}", ada.open("/hidden").text)
    assert STRIKE in ada.press("Unmute").open("/").headlines


def test_a_mute_for_a_while_ends_by_itself(trendweave, monkeypatch):
    paper, began = Paper(trendweave, live=True), times.now()
    paper.publish([article("wheat", WHEAT, published_at=times.iso(began - 60))])
    ada = paper.reader("ada")
    assert ada.open("/hidden").press("Mute", words="wheat", days="1").open("/").headlines == []
    monkeypatch.setattr(times.time, "time", lambda: began + times.DAY + 60)
    assert ada.open("/").headlines == [WHEAT]


def test_what_is_typed_is_muted_as_a_source_if_it_is_one(ada):
    assert ada.open("/hidden").press("Mute", words="outlet0.example").open("/").headlines == HEADLINES[1:]


def test_an_acronym_matches_only_capitals(paper, ada):
    kept, hidden = "The man who tells us the time", ["WHO warns of measles", "U.S. raises tariffs"]
    paper.publish([article(f"a{number}", title) for number, title in enumerate([kept, *hidden])])
    for acronym in ("WHO", "US"):
        ada.open("/hidden").press("Mute", words=acronym)
    assert set(ada.open("/latest").headlines) == {kept, *HEADLINES}


def test_several_interests_at_once_and_removal_can_be_undone(ada):
    assert "Added 2 interests" in ada.open("/interests").press("Add", target="wheat, cup final").text
    ada.press("Weaken: cup final").press("Remove: cup final")
    assert "Weakened" not in ada.text
    assert set(ada.press("Undo").open("/").headlines[:2]) == {WHEAT, FINAL}


def test_a_fault_in_a_form_is_named_on_its_page(ada):
    assert "has no letter or digit" in ada.open("/interests").press("Add", target="!!!").text
    assert ada.path == "/interests"


def test_the_dial_is_each_readers_own(paper, ada):
    bob = paper.reader("bob")
    for reader in (ada, bob):
        reader.open("/interests").press("Add", target="malaria")
    assert ada.open("/").press("Set", percent="0").headlines == HEADLINES
    assert bob.open("/").headlines[0] == VACCINE
    assert "from 0 to 100" in ada.press("Set", percent="101").text
    assert ada.press("Reset").headlines[0] == VACCINE


def test_interests_can_be_weakened_removed_and_restored(town):
    ada = town.reader("ada")
    town.trendweave.run("readers", "link", "ada", "stargazer")
    town.publish()

    def weights():
        concepts = ada.api("GET", "/profile", kind=["entity", "word"], limit=1000).json["concepts"]
        return [
            next((one["weight"] for one in concepts if one["concept"] == name), 0) for name in ("Comet Varda", "varda")
        ]

    before = weights()
    row = next(row for row in ada.open("/interests").page.css(".learned li") if "Comet Varda" in row.text())
    assert len(row.css("rect:not(.none)")) > 3
    ada.press("Weaken: Comet Varda")
    assert all(0 < now < was / 2 for now, was in zip(weights(), before, strict=True))
    ada.post("/wishes", do="drop", target="Comet Varda")
    assert weights() == [0, 0]
    assert "Comet Varda" not in ada.open("/interests").page.css_first(".portrait").text()
    ada.press("Restore: Comet Varda")
    assert weights() == before


def test_impressions_and_opens_are_logged(paper, ada):
    link = ada.open("/").card(STRIKE).css_first("a").attrs["href"]
    bob = paper.reader("bob")
    for visitor, href, headers in [
        (bob, link, {}),
        (ada, link.partition("?")[0], {}),
        (ada, link, {"Sec-Purpose": "prefetch"}),
    ]:
        assert visitor.client.get(href, headers=headers).location == "https://outlet1.example/story"
    assert paper.trendweave.run("export", "feedback").stdout == ""

    ada.client.get(link)
    assert [(one["user"], one["action"]) for one in paper.trendweave.ask("export", "feedback")] == [
        ("reader:ada", "open")
    ]
    impressions = paper.trendweave.ask("export", "impressions")
    assert [(one["user"], one["section"], one["position"], one["url"]) for one in impressions] == [
        ("reader:ada", "for-you", number + 1, f"https://outlet{number}.example/story") for number in range(5)
    ]
    assert STRIKE not in ada.open("/").headlines
    assert STRIKE in ada.open("/hidden").press("Mark unread").open("/").headlines


@pytest.mark.parametrize("path", ["/", "/latest", "/search?q=bulletin"])
def test_paging_neither_repeats_nor_skips_across_refreshes(trendweave, path):
    chance, paper, made = random.Random(0), Paper(trendweave), []

    def stories(count):
        titles = [" ".join("".join(chance.choices("bcdfgklmnprst", k=7)) for _ in range(4)) for _ in range(count)]
        made.extend(titles)
        return [article(title.replace(" ", "-"), f"{title} bulletin", chance.uniform(1, 40)) for title in titles]

    paper.publish(stories(50))
    ada = paper.reader("ada").open(path)
    seen = list(ada.headlines)
    while link := ada.page.css_first("[rel=next]"):
        # New stories, a fresher version of one that was shown, and shares and an interest that upset the order.
        version = article(f"version-{len(seen)}", seen[-1], hours_ago=0.1)
        shares = [
            post(f"fan{n}", f"https://news.example/{title.replace(' ', '-')}")
            for n, title in enumerate(chance.sample(made, 9))
        ]
        paper.publish([*stories(4), version, *shares])
        ada.api("POST", "/feedback", {"action": "interest", "target": chance.choice(made)})
        seen += ada.open(link.attrs["href"]).headlines
    assert sorted(title.lower().removesuffix(" bulletin") for title in seen) == sorted(made)
    assert "That is everything" in ada.text
    assert paper.reader("bob").open(ada.response.request.full_path).status == 404


def test_a_page_is_served_while_someone_else_writes(paper, ada):
    with paper.store() as store, store.writing():
        assert ada.open("/").headlines[0] == TELESCOPE
