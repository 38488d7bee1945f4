from sqlalchemy import insert

from answer_evidence.opening import open_study
from db import jobs
from db.tables.work import Job
from producer import dispatch, planner
from tests.studies import imported_study, priced_answers


def steps_of_a_round(folder, old_jobs):
    """The steps of SQLite's machine in one round of planning, which count work and not time."""
    steps = []
    with open_study(folder) as opened, opened.database.planning() as session:
        old = [{"kind": "old", "subject_id": at, "queue": "default", "state": "done"} for at in range(old_jobs)]
        backlog = [{"kind": "due", "subject_id": at, "queue": "gpu", "state": "ready"} for at in range(old_jobs)]
        session.execute(insert(Job), old + backlog)
        for table in ("attempt", "answer", "page"):
            jobs.changed(session, table, 1)
        session.connection().connection.set_progress_handler(lambda: steps.append(1), 1)
        assert planner.advance(session)
        planner.add_statistics(session, eager=True)
        dispatch.recover(session, list(dispatch.QUEUES), 5)
        assert dispatch.take_due(session)
    return len(steps)


def test_finding_due_jobs_costs_the_same_in_a_large_study_as_in_a_small_one(tmp_path):
    small = steps_of_a_round(imported_study(tmp_path / "small", priced_answers(2)), dispatch.LOOK_AHEAD + 1)
    large = steps_of_a_round(imported_study(tmp_path / "large", priced_answers(40)), 20_000)
    assert large <= small * 1.05
