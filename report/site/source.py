"""Reads what a report is made from out of a study's database."""

from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from db.frames import Frames
from db.tables.derived import Analysis, AnalysisKind
from db.tables.plan import Study
from report.site.data import ReportData


def read_report(session: Session) -> ReportData:
    """The headline analysis and its corrections. Views are read on demand, so keep the session open."""
    study = session.get_one(Study, 1)
    corrected = session.scalars(select(Analysis).filter_by(kind=AnalysisKind.CORRECTED).order_by(Analysis.id)).all()
    headline = _analysis(session, study, session.get_one(Analysis, study.analysis_id))
    return replace(headline, corrections=[_analysis(session, study, analysis) for analysis in corrected])


def _analysis(session: Session, study: Study, analysis: Analysis) -> ReportData:
    return ReportData(
        analysis.manifest.settings,
        study.seed,
        Frames(session, analysis.id),
        analysis=analysis.kind.value,
        derived_at=analysis.created_at,
        stale=analysis.measured_revision < analysis.revision,
    )
