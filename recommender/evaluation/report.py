"""Results as sections of tables, for the terminal and for one self-contained HTML file."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from recommender.evaluation.bootstrap import Interval
from recommender.evaluation.contenders import Sweep
from recommender.evaluation.scoreboard import Result
from recommender.setting_changes import RANKING_SETTINGS
from recommender.settings import Settings

Table = list[dict[str, object]]

POOLS = {
    "fresh": "Fresh articles, which nobody had shared yet",
    "circulating": "Circulating articles, which somebody had shared",
    "mixed": "Fresh and circulating articles together",
    "period": "All articles of the period",
}
SWEEPS: dict[Sweep | None, str] = {
    None: "Strategies",
    "weighting": "Weightings of the trend profile (figure 4 of Gao et al.)",
    "profile": "Kinds of profile (figure 5 of Gao et al.)",
    "d-k": "MRR by d and k (figure 6 of Gao et al.)",
    "signals": "Blend without each of its signals",
}


@dataclass(frozen=True)
class Section:
    pool: str
    sweep: Sweep | None
    results: list[Result]

    @property
    def title(self) -> str:
        return SWEEPS[self.sweep]

    @property
    def tables(self) -> list[Table]:
        if self.sweep == "d-k":
            by_cut = groupby(self.results, lambda result: result.contender.varied["k"])
            return [[{"k": k} | {f"d={r.contender.varied['d']:g}": r.means["MRR"] for r in own} for k, own in by_cut]]
        if self.sweep == "signals":
            return [[_compared(result) for result in self.results]]
        means: Table = [{"strategy": result.contender.name, **result.means} for result in self.results]
        return [
            means,
            [_compared(result) | (_by_history(result) if self.sweep is None else {}) for result in self.results],
        ]


def sections(results: Sequence[Result]) -> dict[str, list[Section]]:
    """Under a heading for each pool."""
    by_heading: dict[str, list[Section]] = {}
    for (pool, sweep), group in groupby(results, lambda result: (result.pool, result.contender.sweep)):
        own = list(group)
        heading = f"{POOLS[pool]}: {own[0].questions:,} question{'s' * (own[0].questions != 1)}"
        by_heading.setdefault(heading, []).append(Section(pool, sweep, own))
    return by_heading


def html_report(results: Sequence[Result], notes: Sequence[str], settings: Settings) -> str:
    from jinja2 import Environment, PackageLoader

    from recommender.evaluation.plots import plot

    def image(section: Section) -> str:
        return "data:image/svg+xml;base64," + b64encode(plot(section.sweep, section.results)).decode()

    # Not all settings: a report gets passed on, and some name the installation's hosts.
    stated = {name: getattr(settings, name) for name in (*RANKING_SETTINGS, "history_days") if name != "strategy"}
    template = Environment(loader=PackageLoader("templates", "."), autoescape=True).get_template("report.html")
    return template.render(pools=sections(results), notes=notes, settings=stated, image=image)


def spanning(interval: Interval, sign: str = "") -> str:
    return " to ".join(f"{round(end, 3) + 0:{sign}.3f}" for end in interval) if interval else "too few to tell"


def _compared(result: Result) -> dict[str, object]:
    gain = f"{round(result.gain, 3) + 0:+.3f} ({spanning(result.gain_interval, '+')})"
    return {
        "strategy": result.contender.name,
        "MRR": result.means["MRR"],
        "95% interval": spanning(result.intervals["MRR"]),
        f"against {result.against.name}": "" if result.against is result.contender else gain,
    }


def _by_history(result: Result) -> dict[str, object]:
    return {f"{group} posts ({count:,})": mrr for group, (count, mrr) in result.by_history.items()}
