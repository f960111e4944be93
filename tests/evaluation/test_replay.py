import json
import re

import ir_measures
import numpy as np
import pytest
from ir_measures import AP, RR, Success, nDCG
from pytest import approx

from recommender.evaluation.bootstrap import Bootstrap
from tests.harness import NOW, ago, article, browser_page, dated, demo_records, feedback, post

DAYS = ["--from", ago(48), "--to", NOW]


def by_name(rows, pool):
    return {row["strategy"]: row for row in rows if row["pool"] == pool and "sweep" not in row}


def test_the_metrics_are_those_of_ir_measures_on_the_trec_files(community, tmp_path):
    rows = community.ask("evaluate", *DAYS, "--strategy", "blend", "--k", 3, "--trec", tmp_path)
    assert [row["strategy"] for row in rows] == ["blend", "random", "newest", "most-shared"] * 2
    measures = {"MRR": RR, "S@3": Success @ 3, "NDCG@10": nDCG @ 10, "MAP": AP}
    for row in rows:
        qrels = list(ir_measures.read_trec_qrels(str(tmp_path / row["pool"] / "qrels")))
        run = ir_measures.read_trec_run(str(tmp_path / row["pool"] / f"{row['strategy']}.run"))
        theirs = ir_measures.calc_aggregate(measures.values(), qrels, run)
        assert {name: row[name] for name in measures} == approx({name: theirs[m] for name, m in measures.items()})
        assert len({qrel.query_id for qrel in qrels}) == row["questions"]
        assert sum(group["questions"] for group in row["by_history"].values()) == row["questions"]


def test_a_replay_gives_what_rank_gives_with_only_the_past(community, trendweave, tmp_path):
    start, records = ago(24), demo_records()
    community.ask(
        "evaluate", "--from", start, "--to", NOW, "--pool", "circulating", "--strategy", "blend", "--trec", tmp_path
    )
    replayed = {}
    for line in (tmp_path / "circulating/blend.run").read_text().splitlines():
        replayed.setdefault(line.split()[0], []).append(line.split()[2])
    trendweave.load([record for record in records if dated(record) < start])
    pool = [record for record in records if any(record.get("url") in urls for urls in replayed.values())]
    ranked = trendweave.rank(pool, sorted({record["author"] for record in records if "author" in record}), at=start)
    assert len(replayed) > 20
    for urls in replayed.values():
        assert urls in [[url for url in scores if url in urls] for scores in ranked.values()]


def test_a_first_share_gives_nothing_away(trendweave):
    """Each user shares an article that nothing but that share connects to them."""
    slugs = [
        f"https://{a}{b}.example/news/{a}{b}ka-{a}{b}lo-{a}{b}mu-{a}{b}ne-{a}{b}pi" for a in "bcdfghjk" for b in "aeiou"
    ]
    trendweave.load(
        [post(f"u{n}", "Hello", 30) for n in range(40)]
        + [post(f"u{n}", slug, 1 + n / 2) for n, slug in enumerate(slugs)]
    )
    rows = by_name(trendweave.ask("evaluate", "--from", ago(24), "--to", NOW), "fresh")
    assert rows["blend"]["questions"] == 40
    assert rows["blend"]["MRR"] == approx(np.mean(1 / np.arange(1, 41)))


def test_saves_and_likes_are_relevant_and_what_was_seen_is_not(trendweave):
    acts = [("open", "bees-one", 30), ("save", "bees-one", 5), ("save", "bees-two", 5), ("open", "trams", 5)]
    trendweave.load(
        [article("bees-one", hours_ago=40), article("bees-two", hours_ago=40), article("trams", hours_ago=30)]
        + [feedback("me", action, f"https://news.example/{slug}", hours) for action, slug, hours in acts]
    )
    blend = by_name(trendweave.ask("evaluate", "--strategy", "blend"), "fresh")["blend"]
    assert (blend["questions"], blend["MRR"], blend["MAP"]) == (1, 1, 1)


def test_the_paper_s_protocol_says_what_it_lets_through(community):
    result = community.run("evaluate", "--protocol", "paper", "--from", ago(96), "--to", NOW, "--json")
    rows = by_name(map(json.loads, result.stdout.splitlines()), "period")
    assert "lets the test period through" in result.stderr
    assert rows["mix"]["MRR"] > rows["random"]["MRR"]
    assert rows["mix"]["questions"] < len({record.get("author") for record in demo_records()})


def test_sweeps_and_the_report(community, tmp_path):
    sweeps = [word for sweep in ("weighting", "profile", "d-k", "signals") for word in ("--sweep", sweep)]
    report = tmp_path / "report.html"
    rows = community.ask(
        "evaluate", "--from", ago(24), "--to", NOW, "--pool", "fresh", "--page", *sweeps, "--html", report
    )
    grid = {(row["d"], row["k"]): row["MRR"] for row in rows if row.get("sweep") == "d-k"}
    plain = {row["strategy"]: row["MRR"] for row in rows if "sweep" not in row and "page" not in row}
    assert len(grid) == 11 * 8
    assert [grid[0, 800], grid[0.6, 800], grid[1, 800]] == [plain["trend"], plain["mix"], plain["user"]]
    without = {row["without"]: row["paired"]["MRR"] for row in rows if "without" in row}
    assert without["recent-shares"] == 0 != without["source-subjects"]

    assert not re.search(r"(src|href)=\"(?!data:)", report.read_text())
    with browser_page() as page:
        page.set_content(report.read_text())
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5


def test_nothing_to_evaluate_names_the_dates(trendweave):
    trendweave.load([post("a", "Hello", 5)])
    result = trendweave.run("evaluate", "--json")
    assert (result.stdout, f"covers {ago(5)}" in result.stderr) == ("", True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--from", NOW, "--to", ago(1)], "is empty"),
        (["--step", "1m"], "steps"),
        (["--set", "d=2"], "from 0 to 1"),
        (["--seed", 1, "early"], "after its name"),
    ],
)
def test_refusals(trendweave, words, cause):
    assert cause in trendweave.refusal("evaluate", *words)


def test_intervals_hold_the_mean_although_questions_share_days_and_users():
    draws, held = np.random.default_rng(0), []
    days, users = np.repeat(np.arange(14), 40), np.tile(np.arange(40), 14)
    bootstrap = Bootstrap(days, users, seed=0)
    for _ in range(200):
        low, high = bootstrap.interval(
            draws.normal(size=14)[days] + draws.normal(size=40)[users] + draws.normal(size=560)
        )
        held.append(low < 0 < high)
    assert 0.9 <= np.mean(held) < 1


def test_one_question_has_no_interval_and_later_feedback_does_not_move_the_period(trendweave):
    saved = article("bees", hours_ago=900)
    trendweave.load([saved, *(feedback("me", "save", saved["url"], hours) for hours in (899, 1))])
    blend = trendweave.ask("evaluate", "--pool", "fresh")[0]
    assert (blend["questions"], blend["intervals"]["MRR"]) == (1, None)
