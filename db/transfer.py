"""Copies a whole study from one database to another, of either kind."""

from sqlalchemy import Connection, Table, func, insert, select, text
from sqlalchemy.orm import Session

from db.clock import real_now
from db.database import Database
from db.schema import metadata
from db.tables.plan import Study
from db.tables.work import Job, JobState
from study.errors import BadInput, EvidenceError

ROWS_AT_ONCE = 1000
BLOBS_AT_ONCE = 20


def copy_study(source: Database, target: Database) -> int:
    """Copy every row, all or nothing, and say how many. Both databases must be migrated, and the target empty."""
    with source.reading() as old, target.planning() as new:
        if old.get(Study, 1) is None:
            raise BadInput(f"{source.name} holds no study.")
        if new.get(Study, 1) is not None:
            raise BadInput(
                f"{target.name} holds a study already. Nothing was copied; move it away, or give an empty database."
            )
        _refuse_running(old, source)
        return sum(_copy(table, old.connection(), new.connection()) for table in metadata().sorted_tables)


def is_earlier_copy(source: Database, target: Database) -> bool:
    """Whether the target holds the source's study, so that a copy may take its place. Neither may be at work."""
    with source.reading() as old, target.reading() as new:
        _refuse_running(old, source)
        _refuse_running(new, target)
        uid = old.scalar(select(Study.uid))
        return uid is not None and uid == new.scalar(select(Study.uid))


def _refuse_running(session: Session, database: Database) -> None:
    running = select(Job.id).where(Job.state == JobState.RUNNING, Job.lease_until > real_now(session))
    if session.scalar(running.limit(1)):
        raise EvidenceError(f"Jobs are running on {database.name}. Stop the run or the workers first.")


def _copy(table: Table, old: Connection, new: Connection) -> int:
    size = BLOBS_AT_ONCE if table.name == "blob" else ROWS_AT_ONCE
    result = old.execute(select(table).order_by(*table.primary_key).execution_options(yield_per=size))
    for rows in result.mappings().partitions():
        new.execute(insert(table), [dict(row) for row in rows])
    if new.dialect.name == "postgresql" and (key := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(f'"{table.name}"', key.name)
        new.execute(select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, text("false"))))
    return new.execute(select(func.count()).select_from(table)).scalar_one()
