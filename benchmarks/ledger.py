"""The ledger's grades without a model, against people's support labels. Exits 1 if a bar is missed on all rows.

Each statement is imported with its cited passage as its page, by the commands that a user runs. Every third row (the
3rd, 6th, …) is set aside: do not read those rows when you change a rule.
"""

import csv
import io
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Any

from benchmarks import rows, skip_without_data
from nlp.extract import extract_figures
from study.answers import Segment

FACTOR = Decimal("1.7")
PADDING = "\n" + "This line only makes the passage long enough to count as a page.\n" * 9
PARTS = {"read while tuning": (0, 1), "set aside": (2,), "all rows": (0, 1, 2)}
BARS = (
    ("supported", "verified", 0.5, 1.0),
    ("supported", "wrong", 0.0, 0.03),
    ("unsupported", "verified", 0.0, 0.15),
    ("changed", "wrong", 0.5, 1.0),
)
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def changed(sentence: str) -> str | None:
    """The sentence with each number of its first figure in digits multiplied by `FACTOR`, in the same form."""

    def multiplied(number: re.Match[str]) -> str:
        old = Decimal(number[0].replace(",", ""))
        return format(max(old + 1 if old < 2 else 0, (old * FACTOR).quantize(old)), ",f" if "," in number[0] else "f")

    for figure in extract_figures([Segment(sentence)]):
        if figure.start is not None and _NUMBER.search(figure.text):
            rest = sentence[figure.start + len(figure.text) :]
            return sentence[: figure.start] + _NUMBER.sub(multiplied, figure.text) + rest
    return None


def grades(statements: dict[int, tuple[str, dict[str, Any]]]) -> dict[int, str]:
    """Each statement's grade: wrong if any of its claims is, and verified if all are."""
    with tempfile.TemporaryDirectory() as folder:
        lines = []
        for number, (sentence, row) in statements.items():
            url = f"https://source-{number}.example/"
            # The number keeps the rows apart, so that no statement is graded on another's passage.
            line = {"engine": "any", "question": f"{row['question']} #{number}", "answer": f"{sentence} [1]"}
            lines.append(json.dumps(line | {"sources": [url], "pages": {url: row["evidence"] + PADDING}}))
        Path(folder, "answers.jsonl").write_text("\n".join(lines), encoding="utf-8")
        for command in ("init --template ledger", "import answers.jsonl --offline", "export claims"):
            evidence = [str(Path(sys.executable).with_name("evidence")), *command.split()]
            printed = subprocess.run(evidence, cwd=folder, check=True, capture_output=True).stdout
    found = defaultdict(set)
    for claim in csv.DictReader(io.StringIO(printed.decode("utf-8-sig"))):
        found[int(claim["question"].rpartition("#")[2])].add(claim["grade"])
    return {
        number: "wrong" if "wrong" in found[number] else "verified" if found[number] == {"verified"} else "other"
        for number in statements
    }


def main() -> int:
    """Print the four rates for each part of the rows."""
    skip_without_data()
    data = list(enumerate(rows("support.jsonl")))
    as_written = grades({number: (row["sentence"], row) for number, row in data})
    altered = {n: (text, row) for n, row in data if row["supported"] and (text := changed(row["sentence"]))}
    graded = {
        "supported": {number: as_written[number] for number, row in data if row["supported"]},
        "unsupported": {number: as_written[number] for number, row in data if not row["supported"]},
        "changed": grades(altered),
    }
    missed = False
    for part, thirds in PARTS.items():
        print(f"{part}:")
        for statements, grade, low, high in BARS:
            got = [value for number, value in graded[statements].items() if number % 3 in thirds]
            share, bar = got.count(grade) / len(got), f"at least {low:.0%}" if low else f"under {high:.0%}"
            print(f"  {statements} graded {grade}: {got.count(grade)} of {len(got)}, {share:.1%} (bar: {bar})")
            missed |= len(thirds) == 3 and (share < low if low else share >= high)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
