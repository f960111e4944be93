from recommender.setting_changes import RANKING_SETTINGS
from recommender.settings import SETTINGS


def values(trendweave):
    return {row["name"]: row["value"] for row in trendweave.ask("settings")}


def test_the_console_and_the_command_line_share_one_history(paper, root, monkeypatch):
    trendweave = paper.trendweave
    monkeypatch.setenv("LOGNAME", "operator")
    assert "Nothing has been changed" in root.open("/admin/history").text
    root.open("/admin/tuning").press("Save", d="0.3", k="50")
    trendweave.run("settings", "beta", 2)
    trendweave.run("settings", "beta", 2)
    root.open("/admin/settings").press("Save discovery", value="0")

    assert [(one["number"], one["author"]) for one in trendweave.ask("history")] == [
        (3, "root"),
        (2, "operator on the command line"),
        (1, "root"),
    ]
    assert "d: 0.6 → 0.3 k: 800 → 50 Change 1 · root" in root.open("/admin/history").text
    root.press("Roll back change 1")
    assert values(trendweave).items() >= {"d": 0.6, "k": 800, "beta": 2, "discovery": 0}.items()
    assert root.text.count("changed since") == 1
    assert "as they were before change 1 already" in root.press("Roll back change 1").text
    assert trendweave.run("rollback", 4).stdout == "d: 0.6 → 0.3\nk: 800 → 50\n"
    assert "no change 9" in trendweave.refusal("rollback", 9)


def test_rolling_back_one_weight_leaves_the_others(trendweave):
    trendweave.run("weights", "trends", "--unshared", 9)
    trendweave.run("weights", "freshness", "--unshared", 8)
    assert trendweave.run("rollback", 1).stdout == "trends weights: 9 / 1 → 1 / 1\n"
    assert values(trendweave)["weights"] == {"freshness": [8, 5]}


def test_every_setting_has_a_place_in_the_console(root):
    assert set(RANKING_SETTINGS) - {"weights"} <= {
        one.attrs["name"] for one in root.open("/admin/tuning").page.css("[name]")
    }
    assert {one.text() for one in root.open("/admin/settings").page.css("code")} == set(SETTINGS) - set(
        RANKING_SETTINGS
    )


def test_a_bad_value_is_refused_with_the_reason(paper, root):
    assert "a whole number from 7 to 36500" in root.open("/admin/settings").press("Save retention_days", value="1").text
    assert "cannot load the language" in root.press("Save language", value="zz").text
    assert paper.trendweave.ask("history") == []


def test_keeping_less_asks_first_even_as_a_rollback(paper, root):
    root.open("/admin/settings").press("Save retention_days", value="365")
    assert "Keep only 90 days?" in root.open("/admin/history").press("Roll back change 1").text
    assert "Keep only 7 days?" in root.open("/admin/settings").press("Save retention_days", value="7").text
    assert values(paper.trendweave)["retention_days"] == 365
    root.press("Delete what is older")
    assert values(paper.trendweave)["retention_days"] == 7


def test_the_web_cannot_load_code_or_open_the_servers_network(paper, root):
    for hosts in ("intranet.example", ""):
        paper.trendweave.run("settings", "allowed_hosts", hosts)
    root.post("/admin/history/2/roll-back")
    assert "only on the command line" in root.open("/admin/history").text
    for name in ("allowed_hosts", "spacy_pipeline"):
        assert (
            "only on the command line" in root.open("/admin/settings").press("Save language", name=name, value="x").text
        )
    assert len(paper.trendweave.ask("history")) == 2


def test_a_deleted_administrator_is_not_named(paper, root):
    paper.reader("other", administrator=True)
    root.open("/admin/tuning").press("Save", d="0.3")
    paper.trendweave.run("readers", "remove", "root", "--yes")
    assert [one["author"] for one in paper.trendweave.ask("history")] == ["a deleted account"]
