"""The views as data frames."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
from sqlalchemy import Boolean, Date, DateTime, Float, Integer, TypeDecorator
from sqlalchemy.orm import Session
from sqlalchemy.types import TypeEngine

from db.schema import views
from db.views.view import Field, View

CHUNK = 20_000
DTYPES = {
    "boolean": "boolean",
    "integer": "Int64",
    "number": "float64",
    "datetime": "datetime64[us, UTC]",
    "date": "datetime64[s]",
    "string": "str",
}
_KINDS: dict[type[TypeEngine[Any]], str] = {
    Boolean: "boolean",
    Integer: "integer",
    Float: "number",
    DateTime: "datetime",
    Date: "date",
}


def kind_of(field: Field) -> str:
    """The field's type, by its name in a Frictionless table schema."""
    sql_type: TypeEngine[Any] = field.expression.label(field.name).type
    sql_type = sql_type.impl_instance if isinstance(sql_type, TypeDecorator) else sql_type
    return next((kind for base, kind in _KINDS.items() if isinstance(sql_type, base)), "string")


def read_frame(session: Session, view: View, analysis_id: int | None = None) -> pd.DataFrame:
    """One view, with the same types from either database and however few rows it has."""
    dtypes = {field.name: DTYPES[kind_of(field)] for field in view.fields}
    result = session.connection().execute(view.query(analysis_id).execution_options(yield_per=CHUNK))
    chunks = [_chunk(list(zip(*rows, strict=True)), dtypes) for rows in result.partitions()]
    return pd.concat(chunks, ignore_index=True) if chunks else _chunk([()] * len(dtypes), dtypes)


def _chunk(columns: list[tuple[Any, ...]], dtypes: dict[str, str]) -> pd.DataFrame:
    pairs = zip(dtypes.items(), columns, strict=True)
    return pd.DataFrame({name: pd.Series(list(values), dtype=dtype) for (name, dtype), values in pairs})


class Frames(Mapping[str, pd.DataFrame]):
    """Every view of one analysis, each read when it is first asked for, all from one session's snapshot."""

    def __init__(self, session: Session, analysis_id: int | None = None) -> None:
        self._session, self._analysis_id = session, analysis_id
        self._read: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._read:
            self._read[name] = read_frame(self._session, views()[name], self._analysis_id)
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(views())

    def __len__(self) -> int:
        return len(views())
