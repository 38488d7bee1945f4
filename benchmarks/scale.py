"""How the analysis grows: `evidence import` of 1,000 and of 10,000 answers, each with 8 pages of its own.

`python -m benchmarks.scale [SMALL LARGE]`. The time is that of the whole command, from the file to the report.
A shared machine's speed drifts over minutes, so the small study is run again and again beside the large one.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from db.database import DATABASE_FILE

EVIDENCE = str(Path(sys.executable).with_name("evidence"))
PAGES = 8
MOST_GROWTH = 1.2
"""Ten times the answers may take twelve times as long."""
MOST_BYTES = 2**30
THINGS = ("storage", "support", "setup", "delivery", "repair", "hosting", "training", "backup")
PROSE = "The plan is described here at the length of a short product page, with its terms and what it includes. "


@dataclass(frozen=True)
class Run:
    """What one import cost."""

    answers: int
    seconds: float
    processor_seconds: float
    peak_bytes: int
    database_bytes: int


def invented_answer(number: int, generator: random.Random) -> dict[str, object]:
    """Eight prices, of which about two in three stand on the page that is cited for them."""
    sentences, pages = [], {}
    for place, thing in enumerate(THINGS[:PAGES], 1):
        price, url = generator.randrange(5, 900), f"https://shop{generator.randrange(500)}.example/{number}/{thing}"
        listed = price if generator.random() < 0.67 else price + generator.randrange(1, 200)
        sentences.append(f"- The {thing} plan costs ${price} a month. [{place}]")
        pages[url] = f"{PROSE * 8}\nThe {thing} plan costs ${listed} a month, for order {number}.\n{PROSE * 8}"
    question = f"what does service {number // 3} cost"
    line = {"id": str(number), "engine": f"engine-{number % 3}", "question": question, "answer": "\n".join(sentences)}
    return line | {"sources": list(pages), "pages": pages}


def analyse(answers: int) -> Run:
    """Import so many answers into a new embedded study."""
    generator = random.Random(1)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("EVIDENCE_")}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "study.toml").write_text('title = "Scale"\n')
        with (folder / "answers.jsonl").open("w") as file:
            file.writelines(json.dumps(invented_answer(number, generator)) + "\n" for number in range(answers))
        started = time.monotonic()
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [EVIDENCE, "import", "answers.jsonl", "--offline"], cwd=folder, env=environment, stderr=log
            )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit((folder / "log").read_text())
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        size = sum(file.stat().st_size for file in folder.glob(f"{DATABASE_FILE}*"))
        return Run(answers, time.monotonic() - started, usage.ru_utime + usage.ru_stime, peak, size)


def side_by_side(small: int, large: int) -> list[Run]:
    """The mean of the small runs that began while the large one ran, and the large one."""
    with ThreadPoolExecutor() as pool:
        long, runs = pool.submit(analyse, large), [analyse(small)]
        while not long.done():
            runs.append(analyse(small))
    print(f"{len(runs)} small runs, of {', '.join(f'{run.seconds:.0f}' for run in runs)} s")
    seconds, processor_seconds = fmean(run.seconds for run in runs), fmean(run.processor_seconds for run in runs)
    return [replace(runs[0], seconds=seconds, processor_seconds=processor_seconds), long.result()]


def main(small: int = 1_000, large: int = 10_000) -> None:
    """Print both runs and their ratio. Exit 1 if a bar is missed."""
    runs = side_by_side(small, large)
    for run in runs:
        print(
            f"{run.answers:>7,} answers: {run.seconds:6.1f} s ({run.processor_seconds:.1f} s of processor time),"
            f" peak {run.peak_bytes / 1e6:.0f} MB, database {run.database_bytes / 1e6:.0f} MB"
        )
    ratio, bar = runs[1].seconds / runs[0].seconds, MOST_GROWTH * large / small
    print(
        f"{large / small:g} times the answers took {ratio:.1f} times as long, and"
        f" {runs[1].processor_seconds / runs[0].processor_seconds:.1f} times the processor time (bar: {bar:g})."
    )
    sys.exit(ratio > bar or max(run.peak_bytes for run in runs) > MOST_BYTES)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
