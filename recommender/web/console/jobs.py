"""The progress and the findings of a job."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from recommender.evaluation import tuning
from recommender.evaluation.bootstrap import verdict
from recommender.evaluation.studies import findings_of
from recommender.jobs import Job
from recommender.setting_changes import RANKING_SETTINGS, differences
from recommender.web.console import drafts
from recommender.web.security import local_path
from recommender.web.visit import visit

routes = Blueprint("jobs", __name__, url_prefix="/jobs/<int:number>")


@routes.get("")
def show(number: int) -> ResponseReturnValue:
    job, current = _job(number), visit.store.settings.read()
    if job.kind == "forecast-record" and job.state == "done":
        return redirect(url_for("admin.forecasts.show", _anchor="record"))
    findings = findings_of(job)
    offered = findings.fitted if findings and findings.fitted else job.differences
    return render_template(
        "admin/job.html",
        job=job,
        findings=findings,
        offered=offered,
        fields=drafts.fields_for(offered, current),
        whose=drafts.whose_in(request.args),
        is_outdated=any(one.setting in RANKING_SETTINGS for one in differences(job.settings, current)),
        version=visit.store.settings.version(),
        ahead=sum(other.number < number for other in visit.store.jobs.open()),
        verdict=verdict,
        fewest_questions=(tuning.FEWEST_TO_FIT, tuning.FEWEST_TO_CHECK),
    )


@routes.post("/cancel")
def cancel(number: int) -> ResponseReturnValue:
    visit.store.jobs.cancel(_job(number))
    return redirect(local_path(request.form.get("next")), 303)


@routes.post("/retry")
def retry(number: int) -> ResponseReturnValue:
    visit.store.jobs.retry(_job(number))
    return redirect(url_for(".show", number=number), 303)


def _job(number: int) -> Job:
    return visit.store.jobs.numbered(number) or abort(404, "That job is no longer kept.")
