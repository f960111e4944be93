"""The forecaster that is in use, and how well it does."""

from typing import NamedTuple

import numpy as np
from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from recommender import times
from recommender.evaluation.forecast_record import RecordedDay, overall
from recommender.evaluation.studies import findings_of
from recommender.popularity.forecaster import FEWEST_EXAMPLES, Trial
from recommender.web.console import charts
from recommender.web.visit import visit

RECORDED_DAYS = 14
GROUPS = 10
MOST_DOTS = 1_500

routes = Blueprint("forecasts", __name__, url_prefix="/forecasts")


class Group(NamedTuple):
    """Articles with similar forecasts. Means are geometric, as the model's are."""

    articles: int
    forecast: float
    outcome: float


@routes.get("")
def show() -> str:
    outlook = visit.edition.snapshot.outlook
    trial, jobs = outlook.forecaster.trial, [job for job in visit.store.jobs.all() if job.kind == "forecast-record"]
    findings = next(filter(None, map(findings_of, jobs)), None)
    record = findings.record if findings else []
    return render_template(
        "admin/forecasts.html",
        outlook=outlook,
        fewest=FEWEST_EXAMPLES,
        groups=trial and _groups(trial),
        outcomes=trial and _outcomes(trial),
        findings=findings,
        under_way=next((job for job in jobs if job.is_open), None),
        days=RECORDED_DAYS,
        overall=record and overall(record),
        errors=record and _errors(record),
    )


@routes.post("/record")
def replay() -> ResponseReturnValue:
    store = visit.store
    number = store.jobs.add(
        "forecast-record", store.settings.read(), [], RECORDED_DAYS, visit.account.name, times.now()
    )
    return redirect(url_for("admin.jobs.show", number=number), 303)


def _groups(trial: Trial) -> list[Group]:
    order, outcomes = np.argsort(trial.forecasts, kind="stable"), np.log1p(trial.shares)
    return [
        Group(len(some), *(float(np.expm1(logs[some].mean()).clip(min=0)) for logs in (trial.forecasts, outcomes)))
        for some in np.array_split(order, min(GROUPS, max(len(order) // GROUPS, 1)))
    ]


def _outcomes(trial: Trial) -> charts.Figure:
    some = slice(None, None, -(-len(trial.shares) // MOST_DOTS))
    _, forecasts, outcomes = np.array(_groups(trial)).T + 1
    dots = (np.exp(trial.forecasts[some].clip(min=0)), trial.shares[some] + 1)
    ends = [1, float(dots[0].max())]
    return {
        "data": [
            charts.trace("Articles of like forecast", forecasts, outcomes, mode="lines+markers", zorder=1),
            charts.trace("One article", *dots, mode="markers", marker={"size": 4, "opacity": 0.3}),
            charts.trace("A perfect forecast", ends, ends, mode="lines", line={"dash": "dot"}),
        ],
        "layout": {
            "xaxis": _shares_axis("Forecast shares", ends[1]),
            "yaxis": _shares_axis("Real shares", dots[1].max()),
        },
    }


def _shares_axis(title: str, most: float) -> charts.Figure:
    """Values are plotted as 1 + shares, since many articles have none."""
    ticks = [0, 1, 2, 3, 5, 10, 20, 50] if most < 50 else [0, *(10**power for power in range(9))]
    return {
        "title": {"text": title},
        "type": "log",
        "tickvals": [1 + n for n in ticks],
        "ticktext": [f"{n:,}" for n in ticks],
    }


def _errors(record: list[RecordedDay]) -> charts.Figure:
    series = {
        "The model": [day.error for day in record],
        "The source’s mean": [day.source_mean_error for day in record],
    }
    return charts.over_time([day.at for day in record], series, "Error; lower is better")
