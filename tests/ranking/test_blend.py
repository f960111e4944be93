import pytest
from pytest import approx

from recommender.ranking.signals import SIGNALS
from tests.harness import NOW, ago, article, dated, demo_records, feedback, post

RECENT = [record for record in demo_records() if "url" in record and dated(record) >= ago(48)]
SUBJECTS = ["bees", "comets", "trams", "glaciers", "operas", "vaccines", "tariffs", "wolves"]
ANGLES = ["Studying", "Debating", "Photographing", "Revisiting", "Counting"]


def newsstand():
    """Five articles on each subject, which have nothing else in common. The last subjects are the newest."""
    return [
        article(
            f"{subject}-{n}",
            f"{angle} {subject} {'xyzvw'[n]}{subject}a {'xyzvw'[n]}{subject}b",
            20 - s - n / 10,
            source=f"outlet{(s + n) % 5}",
        )
        for s, subject in enumerate(SUBJECTS)
        for n, angle in enumerate(ANGLES)
    ]


def leading(trendweave, user, top=3):
    return [card["title"].split()[1] for card in trendweave.ask("feed", user, "--at", NOW, "--top", top)]


def url(slug):
    return f"https://news.example/{slug}"


def test_three_interests_and_no_posts_on_feeds_alone(trendweave):
    trendweave.load(newsstand())
    trendweave.run("feedback", "me", "interest", "Bee", "comets", "tram", "--at", NOW)
    assert sorted(leading(trendweave, "me", 9)) == ["bees"] * 3 + ["comets"] * 3 + ["trams"] * 3
    assert all(
        any("You asked for" in reason for reason in card["reasons"])
        for card in trendweave.ask("feed", "me", "--at", NOW, "--top", 9)
    )


def test_five_posts_are_enough(trendweave):
    texts = ["My bees swarmed", "Lunch was late", "Feeding the bees", "What a day", "The bees are calm"]
    trendweave.load(newsstand() + [post("me", text, 30 + n) for n, text in enumerate(texts)])
    assert leading(trendweave, "me") == ["bees"] * 3


@pytest.mark.parametrize("action", ["open", "save", "more"])
def test_what_a_reader_does_with_articles_teaches_their_subject(trendweave, action):
    trendweave.load(newsstand() + [feedback("me", action, url(f"comets-{n}")) for n in (0, 1)])
    assert leading(trendweave, "me", 2) == ["comets"] * 2
    assert "comets" not in [card["title"].split()[1] for card in trendweave.ask("feed", "--at", NOW, "--top", 5)]


def test_less_lowers_the_like_and_more_takes_it_back(trendweave):
    def places():
        return [place for place, subject in enumerate(leading(trendweave, "me", 40)) if subject == "wolves"]

    trendweave.load([*newsstand(), feedback("me", "less", url("wolves-0"), 3)])
    assert len(places()) == 4
    assert min(places()) > 20
    trendweave.load([feedback("me", "more", url("wolves-0"), 2)])
    assert places()[0] == 0


@pytest.mark.parametrize("tie", [feedback("me", "follow", "@Pal"), post("me", "RT @pal: Good morning", 30)])
def test_shares_by_followed_and_reposted_accounts_lead(trendweave, tie):
    shares = [post("pal", url("bees-0"), 2), post("stranger", url("operas-0"), 2)]
    trendweave.load([*newsstand(), *shares, tie])
    first = trendweave.ask("feed", "me", "--at", NOW)[0]
    assert first["url"] == url("bees-0")
    assert "Shared by pal, whom you follow or repost" in first["reasons"]


def test_feedback_counts_from_its_time_and_for_its_reader_alone(trendweave):
    articles = newsstand()
    trendweave.load([*articles, post("me", "Hello"), post("you", "Hello")])
    before = trendweave.rank(articles, ["me", "you"])
    trendweave.load([feedback("me", "more", url("bees-0"), 0)])
    assert trendweave.rank(articles, ["me", "you"]) == before
    trendweave.load([feedback("me", "more", url("bees-1"), 1)])
    after = trendweave.rank(articles, ["me", "you"])
    assert (after["me"] == before["me"], after["you"] == before["you"]) == (False, True)


def test_posting_a_link_again_adds_nothing(trendweave):
    trendweave.load([*newsstand(), post("a", url("bees-0"), 9), post("b", url("operas-0"), 9)])
    trendweave.load([post("a", f"{n} {url('bees-0')}", 1) for n in range(100)])
    terms = {card["url"]: card["terms"] for card in trendweave.ask("feed", "--at", NOW)}
    assert terms[url("bees-0")]["recent-shares"] == terms[url("operas-0")]["recent-shares"]


def test_the_ends_of_the_dial(community):
    public = community.rank(RECENT, ["stargazer", "back_row", "nobody"], "--d", 0)
    assert list(public["stargazer"].items()) == list(public["back_row"].items()) == list(public["nobody"].items())
    terms = {name for card in community.ask("feed", "stargazer", "--at", NOW, "--d", 1) for name in card["terms"]}
    assert {SIGNALS[name].side for name in terms - {"popularity", "level"}} == {"personal"}


def test_a_weight_scales_its_term_alone(trendweave):
    def terms():
        return next(c["terms"] for c in trendweave.ask("feed", "me", "--at", NOW) if c["url"] == url("bees-0"))

    trendweave.load([*newsstand(), post("me", "My bees", 30)])
    before = terms()
    trendweave.run("weights", "interests", "--unshared", 2 * SIGNALS["interests"].weights.unshared)
    assert terms() == approx(before | {"interests": 2 * before["interests"]})
    trendweave.run("weights", "--reset")
    assert terms() == before


def test_bad_weights_are_refused(trendweave):
    assert "The signals are interests, " in trendweave.refusal("weights", "intrests")
    assert "from 0 to 100" in trendweave.refusal("weights", "interests", "--unshared", "nan")
    assert "trendweave weights" in trendweave.refusal("settings", "weights", "3")


def test_both_kinds_of_article_reach_a_first_screen(community):
    unshared = [record | {"url": record["url"] + "-copy", "published_at": NOW} for record in RECENT]
    for scores in community.rank(RECENT + unshared, ["stargazer", "back_row", "terrace_talk"]).values():
        assert 0 < sum(url.endswith("-copy") for url in list(scores)[:20]) < 20


@pytest.mark.parametrize(
    "name",
    sorted(
        set(SIGNALS) - {"typed-interests", "followed-sources", "more", "less", "followed-shares", "followed-interests"}
    ),
)
def test_each_signal_from_posts_tells_articles_apart(community, name):
    cards = community.ask("feed", "gridwatcher", "--at", NOW, "--top", 100)
    assert len({card["terms"].get(name) for card in cards}) > 1


def test_a_shared_page_is_no_fresher_at_another_address(trendweave):
    plain = article("bees-swarm", hours_ago=9)
    mirror = plain | {"url": "https://news.example/amp/bees-swarm", "published_at": ago(1)}
    trendweave.load([plain, post("a", plain["url"], 9)])
    scores = trendweave.rank([mirror, plain], ["me"])["me"]
    assert (list(scores), len(set(scores.values()))) == ([plain["url"], mirror["url"]], 1)


def test_no_reason_claims_more_than_a_small_installation_knows(trendweave):
    trendweave.load([*newsstand(), article("able", source="mashable"), feedback("me", "interest", "able")])
    reasons = " ".join(reason for card in trendweave.ask("feed", "me", "--at", NOW) for reason in card["reasons"])
    assert "You asked for" in reasons
    assert "most shared" not in reasons
    assert "This source covers" not in reasons
