import json

import pytest
import spacy

from recommender.snapshots import Slot
from recommender.web.console.charts import trace
from tests.harness import NOW, NOW_SECONDS, article, post
from tests.popularity.newsroom import as_records, newsroom
from tests.web.conftest import STRIKE, TELESCOPE
from tests.web.visitors import Paper

BLOCKS = "/admin/blocks"


def figures(visitor):
    return [json.loads(chart.attrs["data-figure"]) for chart in visitor.page.css(".chart")]


def trends(paper, kind="entity"):
    return [row["concept"] for row in paper.trendweave.ask("trends", "--at", NOW, "--kind", kind, "--weighting", "tf")]


@pytest.fixture
def talk(paper):
    """Port Alder is talked of every day, and Mount Ilvane only today."""
    daily = [post(f"u{n}", "News from Port Alder", day * 24 + 2) for day in range(10) for n in range(4)]
    paper.publish([*daily, *(post(f"u{n}", "We all look up at Mount Ilvane, again #MountIlvane") for n in range(3))])


def test_each_weighting_has_its_own_concepts_with_their_counts(talk, root):
    root.open("/admin/trends")
    titles = [heading.text(deep=False).strip() for heading in root.page.css(".panels h2")]
    panels = {
        title: {one["name"]: one["y"] for one in f["data"]} for title, f in zip(titles, figures(root), strict=True)
    }
    assert titles[0] == "Burst"
    assert panels["TF"] == {"Port Alder": [4] * 9 + [5], "Mount Ilvane": [0] * 9 + [3]}
    assert panels["Time-sensitive TF×IDF"].keys() == {"Mount Ilvane"}
    assert "Mount Ilvane" not in root.open("/admin/trends", interval_hours=0.5).text


def test_life_spans_by_kind_and_by_type(talk, paper, root, tmp_path):
    assert "No types are known" in root.open("/admin/trends/life-spans").text
    nlp = spacy.blank("en")
    labels = {"Port Alder": "PLACE", "Mount Ilvane": "PEAK"}
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": name} for name, label in labels.items()])
    nlp.to_disk(tmp_path / "pipeline")
    paper.trendweave.run("settings", "spacy_pipeline", tmp_path / "pipeline")
    paper.publish([post("u9", "Look at Mount Ilvane", 300), post("u8", "Look at Mount Ilvane", 300)])
    by_type = {one["name"]: one["y"][50] for one in figures(root.open("/admin/trends/life-spans"))[1]["data"]}
    assert by_type == pytest.approx({"PLACE": 2.96, "PEAK": 6.82}, abs=0.05)


def test_a_blocked_concept_is_no_trend_of_any_kind_until_that_is_undone(talk, paper, root):
    root.open("/admin/trends").follow("Mount Ilvane").press("Block this concept: Mount Ilvane")
    assert "Mount Ilvane" not in trends(paper)
    assert trends(paper, "hashtag") == []
    assert "blocked already" in root.press("Block a concept", name="#mountilvane").text
    root.press("Undo: Mount Ilvane")
    assert "Mount Ilvane" in trends(paper)


def test_a_blocked_account_counts_for_nothing(paper, root):
    spam = [
        post(
            "did:plc:1",
            f"Buy Wonder Tonic {n} https://tonic.example/buy-our-wonder-tonic-today",
            author_handle="spam.example",
        )
        for n in range(5)
    ]
    paper.publish([*spam, post("u1", "Ships at Port Alder"), post("u1", "Ha", original_author="did:plc:1")])
    assert "Did you mean spam.example" in root.open(BLOCKS).press("Block an account", name="spam.exampl").text
    root.open("/admin/trends/concept", name="tonic").press("Block account: spam.example")
    paper.publish()
    assert "tonic" not in trends(paper, "word")
    assert Slot.of(paper.trendweave.home, NOW_SECONDS).read().user_names == ["u1"]
    assert len(paper.trendweave.ask("export", "posts")) == 7


@pytest.mark.parametrize("name", ["outlet0.example", "https://www.OUTLET0.example/story", "The Sky Times"])
def test_a_blocked_source_leaves_every_page_but_saved(paper, root, name):
    paper.publish([article("", TELESCOPE, url="https://outlet0.example/story", source="The Sky Times")])
    root.open("/").press("Save", root.card(TELESCOPE))
    root.open(BLOCKS).press("Block a source", name=name)
    paper.publish()
    for path in ("/", "/latest", "/rising", "/search?q=comet"):
        assert TELESCOPE not in root.open(path).headlines
    assert STRIKE in root.open("/").headlines
    assert root.open("/saved").headlines == [TELESCOPE]


def test_merged_names_count_as_one_everywhere(paper, root):
    paper.publish([post("ada", "We met Sky Visitor at last"), post("bob", "We saw Mount Ilvane at last")])
    candidates = [article("a", "They saw Mount Ilvane again"), article("b", "They saw Port Alder again")]
    before = paper.trendweave.rank(candidates, ["ada"], "--strategy", "user")["ada"]
    root.open(BLOCKS).press("Merge", name="sky visitor", into="mount ilvane")
    assert trends(paper) == ["Mount Ilvane"]
    after = paper.trendweave.rank(candidates, ["ada"], "--strategy", "user")["ada"]
    assert before[candidates[0]["url"]] == 0 < after[candidates[0]["url"]]


@pytest.mark.parametrize(
    ("button", "typed", "reason"),
    [
        ("Merge", {"name": "Port Alder", "into": "Mount Ilvan"}, "Did you mean Mount Ilvane?"),
        ("Merge", {"name": "#MountIlvane", "into": "Port Alder"}, "not hashtags"),
        ("Merge", {"name": "Port Alder", "into": "port alder"}, "already"),
        ("Block a concept", {"name": "Port Alder, Ilvane"}, "No concept is called"),
        ("Block a source", {"name": "Outlet1 Example"}, "Did you mean outlet1.example"),
    ],
)
def test_a_ruling_that_would_do_nothing_is_refused(talk, root, button, typed, reason):
    assert reason in root.open(BLOCKS).press(button, **typed).text
    assert "Nothing is blocked or merged" in root.text


def test_merges_cannot_lead_in_a_circle(talk, root):
    root.open(BLOCKS).press("Merge", name="Port Alder", into="Mount Ilvane")
    assert (
        "Port Alder counts as Mount Ilvane already" in root.press("Merge", name="Mount Ilvane", into="Port Alder").text
    )


def test_forecasts_show_the_model_and_its_record(trendweave):
    paper = Paper(trendweave)
    paper.publish(as_records(*newsroom(1_200)))
    root = paper.reader("root", administrator=True).open("/admin/forecasts")
    assert "Ridge regression" in root.text
    assert "An imported count" in root.text
    job = root.press("Replay the last 14 days").path
    paper.do_jobs()
    assert "beat the source’s mean on 14 of 14 days" in root.open(job).text
    model, source_mean = (one["y"] for one in figures(root)[1]["data"])
    assert 0.5 < sum(model) / 14 < 0.9 < sum(source_mean) / 14  # the noise in those counts is 0.7


def test_an_empty_site_says_on_every_page_what_to_do(trendweave):
    paper = Paper(trendweave)
    root = paper.reader("root", administrator=True)
    assert "None yet" in root.open("/admin").text
    paper.publish()
    for path, advice in {
        "": "Go to the sources",
        "tuning": "No stories to preview",
        "experiments": "Make a draft",
        "trends": "Add a source",
        "trends/life-spans": "Add a source",
        "trends/concept?name=x": "No concept has that",
        "blocks": "Nothing is blocked",
        "forecasts": "count shares on Bluesky",
        "sources": "Choose some well-known feeds",
    }.items():
        assert advice in root.open(f"/admin/{path}").text


def test_a_name_in_a_chart_stays_text():
    assert trace('<a href="x">', [], [])["name"] == '&lt;a href="x"&gt;'
