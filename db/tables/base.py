"""The base of every table, with column types that behave alike on SQLite and Postgres."""

from datetime import UTC, datetime
from enum import Enum as PythonEnum
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, Double, Enum, Index, MetaData, Text, TypeDecorator, text
from sqlalchemy.orm import DeclarativeBase, mapped_column

from study.text import storable

Key = Annotated[int, mapped_column(primary_key=True, sort_order=-1)]

RAW = {"info": {"closed": "TRUE"}}
"""Table arguments of a raw table: triggers refuse to change or delete its rows."""


def raw_once(condition: str) -> dict[str, Any]:
    """Table arguments of a raw table whose row may change until this SQL condition on `OLD` holds."""
    return {"info": {"closed": condition}}


def unique_where(name: str, *columns: str, where: str) -> Index:
    """A partial unique index."""
    return Index(name, *columns, unique=True, sqlite_where=text(where), postgresql_where=text(where))


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite drops the zone, so it is put back on reading."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError("a stored time needs a zone")
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class AnyText(TypeDecorator[str]):
    """Text from anywhere: what either database would refuse is replaced on both."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class Base(DeclarativeBase):
    """Enums are stored by value as plain text, so a new member needs no migration."""

    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_key",
            "uq": "%(table_name)s_one_%(column_0_N_name)s",
            "ix": "%(table_name)s_by_%(column_0_N_name)s",
            "fk": "%(table_name)s_%(column_0_name)s_exists",
            "ck": "%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: AnyText,
        float: Double,
        datetime: Moment,
        list[int]: JSON,
        list[str]: JSON,
        dict[str, str]: JSON,
        list[dict[str, Any]]: JSON,
        PythonEnum: Enum(
            PythonEnum, native_enum=False, length=40, values_callable=lambda kind: [item.value for item in kind]
        ),
    }
