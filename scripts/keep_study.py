"""Keeps a finished study as a test for later releases: `python -m scripts.keep_study FOLDER NAME`."""

import hashlib
import json
import lzma
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from answer_evidence import open_study
from db.database import DATABASE_FILE
from db.migrate import revisions
from report.exports import plain_rows

KEPT = Path(__file__).resolve().parent.parent / "tests" / "kept"


def fingerprints(folder: Path) -> dict[str, dict[str, str]]:
    """For each table that has rows, a hash of each column's values."""
    found = {}
    for name, frame in open_study(folder).items():
        if rows := list(plain_rows(frame)):
            texts = {column: json.dumps([row[column] for row in rows]) for column in rows[0]}
            found[name] = {column: hashlib.sha256(text.encode()).hexdigest()[:8] for column, text in texts.items()}
    return found


def main(folder: Path, name: str) -> None:
    """Write the database, packed, and what its tables hold."""
    stem, expected = f"{revisions()[-1]}-{name}", fingerprints(folder)
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as connection:
        connection.executescript("UPDATE job SET holder = NULL; VACUUM;")  # A holder names the machine.
    (KEPT / f"{stem}.db.xz").write_bytes(lzma.compress((folder / DATABASE_FILE).read_bytes()))
    lines = ",\n".join(f"{json.dumps(table)}: {json.dumps(columns)}" for table, columns in expected.items())
    (KEPT / f"{stem}.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
