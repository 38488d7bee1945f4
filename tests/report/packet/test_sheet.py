import csv

import openpyxl
import pytest

from report.packet.sheet import read_sheet, write_sheet
from study.errors import BadInput
from study.readings import Reader, ReaderKind, Reading
from tests.report.packet.items import ITEMS

GOOD = [
    ["Item", "Reading", "Quote", "Reader", "Reader kind"],
    ["A3", "Absent", "", "", ""],
    ["a1", "It holds", " The club’s fee  is $60.", "R. Ünal", "Person"],
    ["A2", "holds", "'-20% for", "r. ünal", ""],
]
READ = (
    Reader("R. Ünal", ReaderKind.PERSON),
    [
        Reading("A1", "holds", 1, "The club’s fee is $60."),
        Reading("A2", "holds", 1, "-20% for"),
        Reading("A3", "absent"),
    ],
)


def save(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def test_no_cell_of_the_blank_sheet_is_a_formula(tmp_path):
    write_sheet(tmp_path / "sheet.csv", ITEMS)
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'=HYPERLINK(1)" in cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, encoding, delimiter):
    assert read_sheet(save(tmp_path / "filled.csv", GOOD, encoding, delimiter), ITEMS) == READ


def test_a_workbook_reads_the_same(tmp_path):
    book = openpyxl.Workbook()
    for row in GOOD:
        book.active.append(row)
    book.save(tmp_path / "filled.xlsx")
    assert read_sheet(tmp_path / "filled.xlsx", ITEMS) == READ


def test_every_fault_is_reported_at_once(tmp_path):
    rows = [GOOD[0], ["A1", "holds", "The club’s fee is $66."], ["A1", "absent"], ["B9", "absent"], ["A2", "maybe"]]
    with pytest.raises(BadInput, match="7 faults") as refusal:
        read_sheet(save(tmp_path / "filled.csv", rows), ITEMS)
    causes = ["line 2 (A1): the quote", "line 3: A1 is already", "line 4: 'B9'", "line 5 (A2): the reading is 'maybe'"]
    assert all(cause in str(refusal.value) for cause in (*causes, "A3 has no row", "no reader", "reader_kind"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["A3", "holds"], "needs a quote"),
        (["A3", ""], "empty"),
        (["A3", "absent", "not on the page"], "none of the item's saved pages"),
        (["A3", "holds", "x" * 201], "201 characters"),
        (["A3", "absent", "", "Another"], "one reader"),
        (["A3", "absent", "", "", "model"], "either `person` or `model`"),
    ],
)
def test_one_fault_refuses_the_sheet(tmp_path, row, cause):
    with pytest.raises(BadInput, match=f"(?s)1 fault.*{cause}"):
        read_sheet(save(tmp_path / "filled.csv", [GOOD[0], row, *GOOD[2:]]), ITEMS)
