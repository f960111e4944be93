"""Concepts over time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from flask import Blueprint, render_template, request

from profiles.concepts import KINDS, Concept, Kind
from profiles.weighting import TREND_WEIGHTINGS, TrendWeighting
from recommender.ranking.chronicle import Chronicle, Course
from recommender.ranking.reasons import shown
from recommender.times import DAY, HOUR
from recommender.web.console import charts
from recommender.web.listings import LONGEST_QUERY
from recommender.web.visit import visit

PLOTTED = 5
LISTED = 10
_PERCENTS = np.arange(101)

routes = Blueprint("trends", __name__, url_prefix="/trends")


class Panel(NamedTuple):
    weighting: TrendWeighting
    weights: dict[Concept, float]
    figure: charts.Figure


@routes.get("")
def show() -> str:
    snapshot, kind = visit.edition.snapshot, _kind()
    settings = visit.edition.settings.changed({"interval_hours": request.args.get("interval_hours")})
    interval = settings.interval
    with visit.editing():
        community = snapshot.community_for(settings)
        tops = {w: community.by_concept(community.trend_profile([kind], w, PLOTTED))[0] for w in TREND_WEIGHTINGS}
        course = Chronicle(snapshot).course(list({concept for top in tops.values() for concept in top}), interval)
    panels = [Panel(weighting, top, _figure(course, list(top), interval)) for weighting, top in tops.items()]
    panels.sort(key=lambda panel: panel.weighting != settings.trend_weighting)
    return render_template("admin/trends.html", panels=panels, kind=kind, settings=settings)


@routes.get("/concept")
def concept() -> str:
    snapshot, name = visit.edition.snapshot, request.args.get("name", "").strip()[:LONGEST_QUERY]
    chronicle, interval = Chronicle(snapshot), snapshot.settings.interval
    matches = chronicle.look_up(name, LISTED)
    exact = [one for one in matches if one.name.casefold() == name.casefold().removeprefix("#")]
    kind, rulings = "hashtag" if name.startswith("#") else _kind(), visit.store.rulings.about(name)
    if not (chosen := next((one for one in exact if one.kind == kind), next(iter(exact), None))):
        return render_template("admin/concept.html", name=name, rulings=rulings, concept=None, others=matches)
    with visit.editing() as editor:
        places = chronicle.recent_articles(chosen)
        return render_template(
            "admin/concept.html",
            name=name,
            rulings=rulings,
            concept=chosen,
            others=[one for one in matches if one != chosen],
            figure=_figure(chronicle.course([chosen], interval), [chosen], interval),
            authors=chronicle.authors(chosen, LISTED),
            cards=editor.stories.cards(places[:LISTED], places),
        )


@routes.get("/life-spans")
def life_spans() -> str:
    chronicle = Chronicle(visit.edition.snapshot)
    with visit.editing():
        by_kind, by_type = chronicle.life_spans()
    groupings = []
    for title, groups in (("By kind of concept", by_kind), ("Entities, by type", by_type)):
        curves = {name: np.percentile(sigmas, _PERCENTS) / DAY for name, sigmas in groups.items()}
        rows = [
            (name, len(sigmas), np.mean(sigmas == 0), np.median(sigmas[sigmas > 0]) / DAY if sigmas.any() else 0)
            for name, sigmas in groups.items()
        ]
        groupings.append((title, rows, charts.lines(_PERCENTS, curves, "% of concepts, briefest first", "σ in days")))
    return render_template("admin/life_spans.html", groupings=groupings)


def _kind() -> Kind:
    return next((kind for kind in KINDS if kind == request.args.get("kind")), "entity")


def _figure(course: Course, concepts: Sequence[Concept], interval: int) -> charts.Figure:
    series = {shown(concept): course.mentions[concept] for concept in concepts}
    step = "a day" if course.step == DAY else f"in {course.step / HOUR:g} h"
    return charts.over_time(course.ends, series, f"Mentions {step}", max(course.ends[-1] - interval, course.ends[0]))
