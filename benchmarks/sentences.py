"""Sentences a second on NewsQuant: the rule-based extractor beside quantulum3. Exits 1 under 30 times as fast."""

import sys
import time
import warnings
from collections.abc import Callable, Sequence

from benchmarks import rows, skip_without_data
from nlp.extract import extract_figures
from study.answers import Segment

BAR = 30
ROUNDS = 4


def rate(read: Callable[[str], object], sentences: Sequence[str]) -> float:
    """Sentences a second of processor time, over as many whole passes as fill a second."""
    start, done = time.process_time(), 0
    while (spent := time.process_time() - start) < 1:
        for sentence in sentences:
            read(sentence)
        done += len(sentences)
    return done / spent


def main() -> int:
    """Print the best rate of each in alternating rounds, and their ratio."""
    skip_without_data()
    warnings.simplefilter("ignore")
    from quantulum3 import classifier, parser

    # Its optional unit classifier does not load with a current scikit-learn. Without it, it does less work.
    classifier.USE_CLF = False

    sentences = [row["answer"] for row in rows("extraction.jsonl")]
    readers = (lambda sentence: extract_figures([Segment(sentence)]), parser.parse)
    rounds = [[rate(read, sentences) for read in readers] for _ in range(ROUNDS)]
    ours, theirs = map(max, zip(*rounds, strict=True))
    print(f"{ours:,.0f} sentences a second, quantulum3 {theirs:,.0f}: {ours / theirs:.0f} times as fast (bar {BAR})")
    return 0 if ours >= BAR * theirs else 1


if __name__ == "__main__":
    sys.exit(main())
