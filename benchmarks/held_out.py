"""Scores extraction and support apart on the rows that the rules were written from, and on the third set aside.

Every third row of each file (the 3rd, 6th, …) is set aside. Do not read those rows when you change a rule.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import SHARED, rows, skip_without_data

FILES = ("extraction.jsonl", "support.jsonl", "decoys.jsonl")
SUITES = ("extraction", "support", "coincidence")
PARTS = {"read while tuning": (0, 1), "set aside": (2,), "all rows": (0, 1, 2)}


def main() -> int:
    """Print each part's scores. The bars are set for the whole of the data, so only that part can fail."""
    skip_without_data()
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ.get("PATH", "")))
    status = 0
    for part, thirds in PARTS.items():
        print(f"{part}:", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            for name in FILES:
                lines = (json.dumps(row) for number, row in enumerate(rows(name)) if number % 3 in thirds)
                Path(folder, name).write_text("\n".join(lines), encoding="utf-8")
            command = [sys.executable, str(SHARED / "tools" / "score"), "--data", folder, *SUITES]
            status = subprocess.run(command, env=os.environ | {"PATH": path}, check=False).returncode
    return status


if __name__ == "__main__":
    sys.exit(main())
