"""Measure whether the figures in AI answers can be found on the pages they cite."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["open_study"]


def open_study(folder: str | PathLike[str] = ".", tables: Iterable[str] | None = None) -> dict[str, "pd.DataFrame"]:
    """A study's tables as pandas frames, by the names that `evidence export` takes: all of them, or those given.

    The study is the folder's, or the one at EVIDENCE_DATABASE_URL if that is set.
    """
    from answer_evidence.reading import read_tables  # Every command imports this package, so it stays light.

    return read_tables(Path(folder), tables)
