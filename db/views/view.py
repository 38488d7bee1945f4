"""A view: a described query that is both an SQL view and the source of a data frame."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, literal, select

from db.tables.plan import Study

Query = Select[*tuple[Any, ...]]


@dataclass(frozen=True)
class Field:
    """A column with its entry in the data dictionary."""

    name: str
    expression: SQLColumnExpression[Any]
    about: str
    published: bool = True


@dataclass(frozen=True)
class View:
    """`source` adds the joins, filters and order to a query of the fields, for the analysis that it is given."""

    name: str
    about: str
    fields: tuple[Field, ...]
    source: Callable[[Query, ColumnElement[int]], Query]
    published: bool = True

    def query(self, analysis_id: int | None = None) -> Query:
        """The rows of one analysis; by default, of the one that the study's headline shows."""
        headline = select(Study.analysis_id).correlate(None).scalar_subquery()
        columns: Query = select(*(field.expression.label(field.name) for field in self.fields))
        return self.source(columns, headline if analysis_id is None else literal(analysis_id))
