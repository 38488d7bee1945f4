"""The one clock that all of a study's processes share."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from db.tables.base import Moment
from db.tables.plan import Study


def real_now(session: Session) -> datetime:
    """The time at the database. Leases use this, whatever the study's clock says."""
    if session.get_bind().dialect.name == "sqlite":
        return datetime.now(UTC)
    return session.execute(select(func.clock_timestamp(type_=Moment))).scalar_one()


def now(session: Session) -> datetime:
    """The study's time."""
    return real_now(session) + timedelta(seconds=session.scalar(select(Study.clock_offset)) or 0)


def skip_to(session: Session, moment: datetime) -> None:
    """Move a simulated clock on to a moment. It never goes back, and the real clock is left alone."""
    offset = (moment - real_now(session)).total_seconds()
    session.execute(update(Study).where(Study.clock_offset < offset).values(clock_offset=offset))
