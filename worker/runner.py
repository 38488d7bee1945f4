"""Runs one job by its id: claim, work under a renewed lease, and record how it ended. Both pools call this."""

import importlib
import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from db import deposits, jobs, studies
from db.database import is_outage
from db.tables.derived import Analysis
from db.tables.work import Job
from study.errors import EvidenceError, Unavailable
from worker.station import Station
from worker.work import LeaseLost, Wait, Work

log = logging.getLogger(__name__)
UNAVAILABLE_SECONDS = 15
SIMULATED_WAIT_SECONDS = 0.5


def run_job(station: Station, job_id: int) -> None:
    """Do a job, unless another worker has. If the database is away, its lease runs out and the sweep takes it back."""
    with station.database.writing() as session:
        claim = jobs.claim(session, job_id, f"{socket.gethostname()}:{os.getpid()}", station.machine.lease_seconds)
        if claim is None:
            return
        analysis = session.get_one(Analysis, claim.analysis_id) if claim.analysis_id else None
        work = Work(station, claim, studies.the_study(session), analysis)
        if claim.kind != "alert" and (changes := deposits.changed_code(session)):
            jobs.postpone(session, claim, UNAVAILABLE_SECONDS, deposits.refusal(changes), blocked=True)
            return
    with _heartbeat(work):
        ending = _attempt(work)
    with station.database.writing() as session:
        ending(session)


def _attempt(work: Work) -> Callable[[Session], None]:
    """Run the job's function, and give the write that records its ending."""
    claim = work.claim
    try:
        importlib.import_module(f"worker.jobs.{claim.kind}").run(work)
    except LeaseLost:
        return lambda _: None
    except (Wait, Unavailable) as wait:
        seconds, reason = (wait.seconds, wait.reason) if isinstance(wait, Wait) else (UNAVAILABLE_SECONDS, str(wait))
        if work.study.clock_offset is not None:
            seconds = min(seconds, SIMULATED_WAIT_SECONDS)
        blocked = isinstance(wait, Unavailable)
        return lambda session: jobs.postpone(session, claim, seconds, reason, blocked=blocked)
    except Exception as error:
        if is_outage(error):
            return lambda session: jobs.lapse(session, Job.id == claim.id, Job.token == claim.token)
        final = isinstance(error, EvidenceError)
        note = str(error) if final else f"{type(error).__name__}: {error}"
        log.error("The %s job %d failed: %s", claim.kind, claim.id, note, exc_info=not final)
        return lambda session: jobs.fail(session, claim, note, final=final)
    return lambda session: jobs.finish(session, claim)


@contextmanager
def _heartbeat(work: Work) -> Iterator[None]:
    """Renew the lease from another thread, and pass a stop on to the job."""
    done, lease = threading.Event(), work.machine.lease_seconds

    def beat() -> None:
        renewed = time.monotonic()
        while not done.wait(0.1):
            if work.station.stop.is_set():
                work.stop.set()
            if time.monotonic() - renewed > lease / 4:
                try:
                    with suppress(DBAPIError), work.writing():
                        renewed = time.monotonic()
                except LeaseLost:
                    work.stop.set()
                    return

    threading.Thread(target=beat, name=f"lease-{work.claim.id}", daemon=True).start()
    try:
        yield
    finally:
        done.set()
