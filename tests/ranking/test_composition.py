from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.phrases import Phrases
from tests.harness import NOW, ago, article, feedback, post

VERSIONS = [
    article("a", "Ferry Marigold runs aground near Selwyn harbour", 3, source="Courier"),
    article("b", "Passengers rescued after ferry Marigold runs aground", 2, source="Wire"),
    article("c", "Marigold ferry aground: passengers safe in Selwyn", 1, source="Ledger"),
]
OTHER = article("d", "Selwyn library extends its opening hours", 1, source="Courier")


def page(trendweave, *words):
    return trendweave.ask("feed", *words, "--at", NOW, "--top", 30)


def filler(count, title="", **fields):
    return [
        article(
            f"{title}{fields}{n}".replace(" ", ""),
            f"{title} q{n}a{len(title)} q{n}b{len(title)} q{n}c{len(title)}",
            **{"source": f"s{n}"} | fields,
        )
        for n in range(count)
    ]


def test_one_card_for_each_story_with_its_versions(trendweave):
    trendweave.load([*VERSIONS, OTHER])
    cards = [{card["url"], *(version["url"] for version in card["versions"])} for card in page(trendweave)]
    assert sorted(cards, key=len) == [{OTHER["url"]}, {version["url"] for version in VERSIONS}]


@pytest.mark.parametrize(
    "done", [post("me", VERSIONS[0]["url"]), *(feedback("me", a, VERSIONS[0]["url"]) for a in ("open", "less"))]
)
def test_a_story_that_was_shared_or_read_is_gone_in_every_version(trendweave, done):
    trendweave.load([*VERSIONS, OTHER, done])
    assert [card["url"] for card in page(trendweave, "me")] == [OTHER["url"]]


@pytest.mark.parametrize(
    ("action", "target", "left"),
    [
        ("mute", "FERRIES", "d"),
        ("mute", "passenger", "ad"),
        ("mute", "fer", "abcd"),
        ("mute-source", "courier", "bc"),
        ("mute-source", "www.news.example", ""),
        ("mute-source", "ews.example", "abcd"),
    ],
)
def test_mutes_hide_cards_and_versions(trendweave, action, target, left):
    trendweave.load([*VERSIONS, OTHER, feedback("me", action, target)])
    shown = [one["url"][-1] for card in page(trendweave, "me") for one in (card, *card["versions"])]
    assert "".join(sorted(shown)) == left


def test_a_mute_can_end_or_be_undone(trendweave):
    trendweave.load([article("rain", hours_ago=9), post("me", "Hello", 9)])
    trendweave.run("feedback", "me", "mute", "rain", "--for", "2h", "--at", ago(3))
    assert [len(trendweave.ask("feed", "me", "--at", ago(hours))) for hours in (4, 3, 2, 0)] == [1, 0, 0, 1]
    trendweave.run("feedback", "ME", "mute", "Rain", "--undo")
    assert len(trendweave.ask("feed", "me", "--at", ago(2))) == 1
    assert "has no mute" in trendweave.refusal("feedback", "me", "mute", "rain", "--undo")


def test_no_source_or_subject_crowds_out_the_rest(trendweave):
    crowd = filler(150, "Volcano") + filler(150, "", source="Flood", topic="volcano")
    trendweave.load(
        [
            *crowd,
            *filler(1, "x"),
            *[article(f"quiet{n}", hours_ago=40, source=f"q{n}") for n in range(30)],
            feedback("me", "interest", "volcano"),
        ]
    )
    cards = page(trendweave, "me")
    for start in range(21):
        screen = Counter((card["source"] == "Flood", "Volcano" in card["title"]) for card in cards[start : start + 10])
        assert 2 <= screen[True, False] <= 3
        assert 2 <= screen[False, True] <= 3


def test_a_single_source_still_fills_the_page(trendweave):
    trendweave.load(filler(40, source="Only"))
    assert len(page(trendweave)) == 30


def test_a_little_is_kept_for_discovery_unless_the_dial_says_only_me(community):
    def discoveries(*options):
        return [
            n for n, card in enumerate(page(community, "stargazer", *options), 1) if "different" in card["reasons"][0]
        ]

    assert discoveries()[:2] == [10, 20]
    assert discoveries("--d", 1) == []


def test_a_longer_page_begins_with_the_shorter(community):
    assert page(community, "stargazer")[:12] == community.ask("feed", "stargazer", "--at", NOW, "--top", 12)


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("électric car", "Electric cars, at last", True),
        ("C++", "C is old", False),
        ("C++", "Why C++?", True),
        ("US", "Users", False),
        ("news", "A new day", False),
        ("taxes", "A tax", True),
        ("地震", "大阪でも地震が", True),
        ("movies", "The movie", True),
        (".*", "Anything", False),
    ],
)
def test_phrases(phrase, text, found):
    assert Phrases.of([["Before"], [text], ["After"]]).having(phrase).tolist() == [False, found, False]


@given(
    st.text(st.characters(categories=["Lu", "Ll", "Lo", "Nd", "Zs", "Po"])).filter(
        lambda text: any(c.isascii() and c.isalnum() for c in text)
    )
)
def test_any_text_finds_itself(text):
    assert Phrases.of([[text]]).having(text).all()
