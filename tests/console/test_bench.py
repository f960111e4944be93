import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.datastructures import MultiDict

from profiles.concepts import KINDS
from recommender.ranking.signals import SIGNALS
from recommender.setting_changes import differences, with_differences
from recommender.settings import Settings
from recommender.web.console.drafts import draft_in, fields_for
from tests.evaluation.test_tune import loyal_community
from tests.harness import NOW, ago, feedback, post
from tests.web.conftest import FINAL, TELESCOPE, VACCINE
from tests.web.visitors import Paper

BENCH = "/admin/tuning"


def column(visitor, name):
    return [title.text() for title in visitor.page.css(f".pages .{name} .title")]


def feed(trendweave, user, *options):
    return [card["headline"] for card in trendweave.ask("feed", user, "--at", NOW, "--top", 15, *options)]


def value(trendweave, name):
    return trendweave.ask("settings", name)[0]["value"]


@pytest.mark.parametrize(
    "draft",
    [
        {"d": "0.05"},
        {"beta": "50"},
        {"k": "1", "d": "0.1"},
        {"weighting": "tf", "d": "0.1"},
        {"interval_hours": "3", "d": "0.1"},
        {"kinds": ["topic"]},
        {"strategy": "mix"},
        {"unshared.freshness": "100", "circulating.freshness": "100"},
    ],
    ids=lambda draft: next(iter(draft)),
)
def test_the_preview_is_the_page_that_saving_gives(town, mayor, draft):
    before = feed(town.trendweave, "stargazer")
    mayor.open(BENCH, user="stargazer", **draft)
    previewed = column(mayor, "draft")
    assert column(mayor, "current") == before == feed(town.trendweave, "stargazer") != previewed
    assert "Saved." in mayor.press("Save").text
    assert feed(town.trendweave, "stargazer") == previewed


def test_what_moved_is_marked(mayor):
    mayor.open(BENCH, user="stargazer", d="0.1")
    current, draft = column(mayor, "current"), column(mayor, "draft")
    marks = [(tag := row.css_first(".tag")) and tag.text() for row in mayor.page.css(".pages .draft li")]
    rises = [current.index(title) - place if title in current else None for place, title in enumerate(draft)]
    assert marks == ["new" if n is None else f"up {n}" if n > 0 else f"down {-n}" if n else None for n in rises]
    assert mayor.text.count("drops off") == marks.count("new") > 0


def test_a_preview_betrays_nothing_private(paper, root):
    paper.publish([post("ada", "What a goal in the cup final"), post("bob", "Wheat")])
    ada, bob = paper.reader("ada"), paper.reader("bob")
    with paper.store() as store:
        store.accounts.set_author(ada.account, "ada")
    paper.publish()

    def previews():
        return [root.open(f"{BENCH}/preview", user=name, d="1").response.text for name in ("ada", "@ada", "bob")]

    before = previews()
    for reader in (ada, bob):
        diary = paper.trendweave.file([post("me", "My malaria vaccine trial")])
        reader.open("/welcome").press("Build my front page", interests="dockers", file=(diary, "diary.jsonl"))
        reader.api("POST", "/feedback", {"action": "open", "target": "https://outlet0.example/story"})
        reader.api("POST", "/feedback", {"action": "mute", "target": "harvest"})
        reader.api("PUT", "/dial", {"d": 0.1})
    paper.publish([feedback("@ada", "less", "https://outlet1.example/story")])
    assert TELESCOPE not in ada.open("/").headlines
    assert previews() == before
    assert column(root.open(BENCH, user="ada", d="1"), "draft")[0] == FINAL


def test_a_site_with_no_authors_can_preview_interests(root):
    assert "Neither d nor a personal signal acts" in root.open(BENCH, d="1").text
    assert column(root.open(BENCH, interests="malaria", d="1"), "draft")[0] == VACCINE
    root.api("POST", "/feedback", {"action": "interest", "target": "cup final"})
    assert column(root.open(BENCH, d="1"), "draft")[0] == FINAL
    assert "Your own page" in root.text


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        ({"d": "7"}, "d must be a number from 0 to 1"),
        ({"k": "2.5"}, "a whole number"),
        ({"kinds": ""}, "at least one kind"),
        ({"unshared.trends": "-1"}, "from 0 to 100"),
        ({"unshared.trends": "nan"}, "from 0 to 100"),
        ({"interval_hours": "8000"}, "longer than the history"),
    ],
)
def test_a_bad_draft_is_refused_and_stays_on_the_bench(paper, root, draft, reason):
    assert reason in root.open(BENCH).press("Save", beta="3", **draft).text
    assert root.page.css_first("#beta").attrs["value"] == "3"
    assert paper.trendweave.ask("history") == []


def test_a_stale_form_cannot_take_back_a_change(paper, root):
    root.open(BENCH)
    paper.trendweave.run("settings", "k", 5)
    root.press("Save", d="0.2")
    assert (value(paper.trendweave, "k"), value(paper.trendweave, "d")) == (5, 0.2)


some_settings = st.fixed_dictionaries(
    {},
    optional={
        "strategy": st.sampled_from(["blend", "mix"]),
        "d": st.floats(0, 1),
        "k": st.integers(1, 100_000),
        "kinds": st.lists(st.sampled_from(KINDS), unique=True),
        "weights": st.dictionaries(st.sampled_from(list(SIGNALS)), st.tuples(st.floats(50, 100), st.floats(0, 100))),
    },
).map(Settings().changed)


@given(some_settings, some_settings)
def test_a_draft_survives_its_address(current, wanted):
    fields = fields_for(differences(current, wanted), current)
    again = with_differences(current, draft_in(MultiDict(fields), current))
    assert set(again.matched_kinds) == set(wanted.matched_kinds)
    assert [one for one in differences(wanted, again) if one.setting != "kinds"] == []


@pytest.fixture
def loyal(trendweave):
    paper = Paper(trendweave)
    paper.publish([*loyal_community(), post("u0", "The end", 1 / 3600)])
    return paper, paper.reader("root", administrator=True)


def test_evaluate_agrees_with_the_command(loyal):
    paper, root = loyal
    job = root.open(BENCH).press("Evaluate", d="0", interval_hours="6").path
    assert root.page.css("progress")
    assert root.open(BENCH).press("Evaluate", d="0", interval_hours="6").path == job
    paper.do_jobs()
    assert "The draft is worse" in root.open(job).text
    asked = ["evaluate", "--strategy", "blend", "--pool", "fresh", "--from", ago(7 * 24), "--to", NOW]
    for trials in ([], ["--set", "d=0", "--set", "interval_hours=6"]):
        result = paper.trendweave.ask(*asked, *trials)[0]
        for metric in ("MRR", "S@5"):
            assert "{:.3f} {:.3f} to {:.3f}".format(result[metric], *result["intervals"][metric]) in root.text
    paper.trendweave.run("settings", "k", 9)
    assert "have changed since" in root.open(job).text
    assert not root.page.css("button[value=save]")


def test_a_cell_of_the_heat_map_leads_to_its_draft(loyal):
    paper, root = loyal
    job = root.open(BENCH).press("Heat map", beta="2").path
    paper.do_jobs()
    cell = root.open(job).page.css_first(".heat a")
    assert "▼" in cell.text()
    root.open(cell.attrs["href"])
    assert [one.text() for one in root.page.css(".draft-line li")] == ["d: 0.6 → 0", "k: 800 → 10", "beta: 1 → 2"]


def current_mrr(visitor):
    return float(visitor.text.partition("Difference MRR ")[2][:5])


def test_fit_for_me_is_judged_against_the_current_settings(loyal):
    paper, root = loyal
    blind = {"unshared.source-habit": "0", "unshared.source-subjects": "0"}
    job = root.open(BENCH).press("Fit for me", **blind).path
    paper.do_jobs()
    unblinded = current_mrr(root.open(job))
    root.open(BENCH).press("Save", **blind)
    job = root.press("Fit for me").path
    paper.do_jobs()
    assert "The fit is better" in root.open(job).text
    assert current_mrr(root) < unblinded
    root.press("Save")
    assert paper.trendweave.ask("weights", "source-habit")[0]["unshared"] > 0
    assert "one side of the blend" in root.press("Fit for me", d="1").text


@pytest.mark.parametrize("button", ["Evaluate", "Heat map", "Fit for me"])
def test_with_nothing_to_replay_a_job_says_what_it_needs(paper, root, button):
    job = root.open(BENCH).press(button, d="0.2").path
    paper.do_jobs()
    assert "Too little happened" in root.open(job).text
