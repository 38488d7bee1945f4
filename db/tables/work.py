"""Jobs, the changes that make new ones due, and what the operator is told."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import Base, Key, unique_where


class JobState(StrEnum):
    """`sent` means that a queue was given the job's id."""

    READY = "ready"
    SENT = "sent"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED = (JobState.READY, JobState.SENT, JobState.RUNNING)


class Job(Base):
    """One piece of work. Its times are real, also in a study on a simulated clock."""

    __tablename__ = "job"
    __table_args__ = (
        UniqueConstraint("kind", "subject_id", "analysis_id"),
        Index("job_by_state", "state", "queue", "id"),
        Index("job_by_lane", "state", "queue", "lane", "id"),
        # One job at a time in a lane: the browser profile is a lane, and so is each fetched host.
        unique_where("job_one_in_lane", "lane", where="state IN ('sent', 'running')"),
    )

    id: Mapped[Key]
    kind: Mapped[str]
    subject_id: Mapped[int]
    analysis_id: Mapped[int] = mapped_column(default=0)
    """0 for work on raw data, which belongs to no analysis."""
    queue: Mapped[str]
    lane: Mapped[str | None]
    state: Mapped[JobState] = mapped_column(default=JobState.READY)
    errors: Mapped[int] = mapped_column(default=0)
    lapses: Mapped[int] = mapped_column(default=0)
    """How often its worker vanished or lost the database."""
    token: Mapped[str | None]
    holder: Mapped[str | None]
    lease_until: Mapped[datetime | None]
    not_before: Mapped[datetime | None]
    sent_at: Mapped[datetime | None]
    note: Mapped[str | None]
    """Why it waits or failed."""
    blocked: Mapped[bool] = mapped_column(default=False)
    """It waits for something of ours that is down, so waiting alone may not end it."""


class Change(Base):
    """A row that changed, written in the same transaction. The planner looks at these and nothing else."""

    __tablename__ = "change"

    id: Mapped[Key]
    table: Mapped[str]
    row_id: Mapped[int]


class Alert(Base):
    """Something that the operator should hear of at once."""

    __tablename__ = "alert"

    id: Mapped[Key]
    key: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    raised_at: Mapped[datetime]
    message: Mapped[str]
