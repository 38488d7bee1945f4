"""Databases that releases made, with invented data. Never make one again: add one when the format changes."""

import json
import lzma
from pathlib import Path

import pytest

from db.migrate import revisions
from scripts.keep_study import fingerprints
from tests.studies import evidence

KEPT = sorted(Path(__file__).parent.glob("*.db.xz"))


def test_each_format_has_a_kept_study():
    assert {path.name.partition("-")[0] for path in KEPT} == set(revisions())


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.name)
def test_a_kept_study_opens_whole_and_is_reported(path, tmp_path):
    (tmp_path / "study.db").write_bytes(lzma.decompress(path.read_bytes()))
    expected, found = (
        json.loads(path.with_name(path.name.replace(".db.xz", ".json")).read_text()),
        fingerprints(tmp_path),
    )
    assert {
        table: {column: found[table][column] for column in columns} for table, columns in expected.items()
    } == expected
    evidence("report", "--study", tmp_path)
    assert list((tmp_path / "report" / "answers").glob("*.html"))
