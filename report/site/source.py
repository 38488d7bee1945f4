"""Reads what a report is made from out of a study's database."""

from dataclasses import replace

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from db import studies
from db.frames import Frames
from db.tables.derived import Analysis
from db.tables.plan import Study
from db.tables.work import Job, JobState
from report.site.data import ReportData


def read_report(session: Session) -> ReportData:
    """The headline analysis and its corrections. Views are read on demand, so keep the session open."""
    study = session.get_one(Study, 1)
    corrected = studies.corrected_analyses(session)
    headline = _analysis(session, study, session.get_one(Analysis, study.analysis_id))
    # A statistics job may still be queued for results that are already up to date; `stale` tells when they are not.
    jobs = select(func.count()).select_from(Job).where(Job.state != JobState.DONE, Job.kind != "statistics")
    return replace(
        headline,
        jobs_waiting=session.scalar(jobs.where(Job.state != JobState.FAILED)) or 0,
        jobs_failed=session.scalar(jobs.where(Job.state == JobState.FAILED)) or 0,
        corrections=[_analysis(session, study, analysis) for analysis in corrected],
    )


def _analysis(session: Session, study: Study, analysis: Analysis) -> ReportData:
    return ReportData(
        analysis.manifest.settings,
        study.seed,
        Frames(session, analysis.id),
        analysis=analysis.kind.value,
        derived_at=analysis.created_at,
        stale=analysis.measured_revision < analysis.revision,
    )
