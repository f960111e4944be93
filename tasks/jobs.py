"""Does the jobs that the console has asked for, one at a time."""

import os
import time

from filelock import FileLock

from recommender.errors import describe, is_bug
from recommender.home import Home
from recommender.jobs import Job
from recommender.logs import log
from recommender.store import Store, open_store
from recommender.times import Moment
from tasks.background import SECONDS_AFTER_FAILURE

SECONDS_BETWEEN_LOOKS = 0.5
NICENESS = 5  # more than a refresh has


class _CancelledError(Exception):
    pass


def do_next_job(home: Home, moment: Moment, redis_url: str | None) -> None:
    """Waits for one. It returns afterwards, since only a process that ends gives a replay's memory back."""
    os.nice(NICENESS)
    with FileLock(home.jobs_lock), open_store(home.database) as store:
        while not (job := store.jobs.take_next()):
            time.sleep(SECONDS_BETWEEN_LOOKS)
        do_job(job, home, store, moment, redis_url)


def do_job(job: Job, home: Home, store: Store, moment: Moment, redis_url: str | None) -> None:
    from recommender.evaluation.studies import Study
    from recommender.pipeline.refresher import Refresher
    from tasks.mailroom import UnavailableError
    from tasks.runners import runner_for

    began, facts = time.monotonic(), {"job": job.number, "kind": job.kind}

    def report(steps_done: int, steps: int) -> None:
        if not store.jobs.note_progress(job, steps_done, steps):
            raise _CancelledError

    try:
        findings = Study(job, store, Refresher(home, runner_for(redis_url)), moment, report).carry_out()
    except _CancelledError:
        log.info("Job %d was cancelled", job.number, extra={"event": "job-cancelled", **facts})
    except UnavailableError as error:
        store.jobs.put_back(job)
        log.warning("Job %d waits: %s", job.number, error)
        time.sleep(SECONDS_AFTER_FAILURE)
    except Exception as error:
        store.jobs.fail(job, cause := describe(error))
        log.error(
            "Job %d failed: %s", job.number, cause, exc_info=is_bug(error), extra={"event": "job-failed", **facts}
        )
    else:
        store.jobs.finish(job, findings)
        seconds = round(time.monotonic() - began, 1)
        log.info("Job %d took %s s", job.number, seconds, extra={"event": "job-done", "seconds": seconds, **facts})
