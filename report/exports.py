"""Writes a table as CSV, JSON, JSON Lines, Parquet or xlsx. The same frame always gives the same text."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa

from study.errors import BadInput
from study.text import inert

ROWS_AT_ONCE = 5000
SHEET_ROWS = 1_048_575
CELL_CHARACTERS = 32_767


def plain_rows(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Rows of JSON's types. Times are ISO 8601 in UTC, and what is missing is None."""
    for batch in pa.Table.from_pandas(frame, preserve_index=False).to_batches(ROWS_AT_ONCE):
        for row in batch.to_pylist():
            yield {name: _iso(value) if isinstance(value, datetime) else value for name, value in row.items()}


def csv_cell(value: object) -> str:
    """A value as a CSV file holds it. Text that a spreadsheet would run gets an apostrophe."""
    if isinstance(value, str):
        return inert(value)
    return "" if value is None else json.dumps(value)


def write_csv(frame: pd.DataFrame, out: BinaryIO) -> None:
    """UTF-8, with a header."""
    text = io.TextIOWrapper(out, encoding="utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(frame.columns)
    writer.writerows(map(csv_cell, row.values()) for row in plain_rows(frame))
    text.detach()


def write_json_lines(frame: pd.DataFrame, out: BinaryIO) -> None:
    """An object a line, with every text unchanged."""
    out.writelines(f"{json.dumps(row)}\n".encode() for row in plain_rows(frame))


def write_json(frame: pd.DataFrame, out: BinaryIO) -> None:
    """A list of objects, laid out one a line."""
    out.write(b"[")
    out.writelines(f"{',' * bool(at)}\n{json.dumps(row)}".encode() for at, row in enumerate(plain_rows(frame)))
    out.write(b"\n]\n")


def write_parquet(frame: pd.DataFrame, out: BinaryIO) -> None:
    """With the columns' types."""
    out.write(frame.to_parquet(index=False))


def write_xlsx(frame: pd.DataFrame, out: BinaryIO) -> None:
    """One sheet. Every text is a cell of type text, so none is run and none needs an apostrophe."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    _refuse_oversize(frame)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("table")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(
            sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value).translate({0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD})
        )
        text.data_type = "s"
        return text

    sheet.append(list(frame.columns))
    for row in plain_rows(frame):
        sheet.append([cell(value) for value in row.values()])
    book.save(out)


WRITERS: dict[str, Callable[[pd.DataFrame, BinaryIO], None]] = {
    "csv": write_csv,
    "json": write_json,
    "jsonl": write_json_lines,
    "parquet": write_parquet,
    "xlsx": write_xlsx,
}


def _iso(moment: datetime) -> str:
    """A frame holds a day as a time without a zone."""
    return moment.isoformat(timespec="microseconds") if moment.tzinfo else moment.date().isoformat()


def _refuse_oversize(frame: pd.DataFrame) -> None:
    if len(frame) > SHEET_ROWS:
        raise BadInput(f"The table has {len(frame):,} rows, and a sheet holds {SHEET_ROWS:,}. Use CSV or Parquet.")
    texts: pd.DataFrame = frame.select_dtypes("str")
    for name in texts.columns:
        if (long := frame[name].str.len() > CELL_CHARACTERS).any():
            place = f"Row {long.argmax() + 1}, column {name},"
            raise BadInput(f"{place} is over the {CELL_CHARACTERS:,} characters that a cell holds. Use CSV or Parquet.")
