from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotations.actions import jobs, locks
from annotations.models import Job


def echo(actor, **arguments):
    return {"ran": True}


def orphan(attempts=1, **arguments):
    """A job as a killed process leaves it."""
    job = jobs.start("Echo", echo, actor="ann", **arguments)
    Job.objects.filter(pk=job.pk).update(state="running", attempts=attempts)
    return job


@pytest.mark.parametrize(
    ("left", "state"),
    [({}, "done"), ({"agreed": "1.20"}, "failed"), ({"attempts": jobs.ATTEMPTS}, "failed")],
)
def test_a_killed_job_runs_again_unless_it_spends_money_or_keeps_dying(db, left, state):
    job = orphan(**left)
    jobs.run_queued()
    job.refresh_from_db()
    assert (job.state, bool(job.result)) == (state, state == "done")


def test_a_job_is_left_to_its_living_process_and_the_next_is_run(transactional_db):
    def elsewhere():
        jobs.run_queued()
        connection.close()

    busy = orphan()
    jobs.start("Next", echo, actor="ann")
    with locks.held(f"job-{busy.pk % jobs.LOCKS}"), ThreadPoolExecutor(1) as pool:
        pool.submit(elsewhere).result()
    assert [job.state for job in Job.objects.order_by("pk")] == ["running", "done"]
