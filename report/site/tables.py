"""Results as table cells, each with its denominator."""

from collections.abc import Mapping

from report.site import wording
from report.site.data import ReportData
from report.site.parts import Cell, Inline, Row, Table
from study.estimates import Estimate


def share_cell(estimate: Estimate | None, unit: str = "answer") -> Cell | None:
    """A percentage over its interval and denominator. A small cell shows the denominator alone."""
    if estimate is None:
        return None
    size = wording.counted(estimate.n, unit) if estimate.count is None else f"{estimate.count:,} of {estimate.n:,}"
    if estimate.value is None:
        return Cell("withheld" if estimate.n else "–", size)
    if estimate.low is not None and estimate.high is not None:
        size = f"{wording.interval(estimate.low, estimate.high)} · {size}"
    return Cell(wording.percent(estimate.value), size)


def count_cell(estimate: Estimate | None) -> Cell | None:
    """A count over its percentage, which a small cell and a zero do not have."""
    if estimate is None or estimate.count is None:
        return None
    return Cell(f"{estimate.count:,}", wording.percent(estimate.value) if estimate.value else "")


def measure_table(data: ReportData, title: str, measures: Mapping[str, str], note: Inline = "") -> Table:
    """A row for each surface and a column for each measure, under the heading that `measures` gives it."""
    rows: list[Row] = [
        [data.name(surface), *(share_cell(data.one(measure, surface)) for measure in measures)]
        for surface in data.surfaces(next(iter(measures)))
    ]
    return Table(title, ["Engine", *measures.values()], rows, note)


def tally_table(
    data: ReportData, title: str, measure: str, total: str, subjects: Mapping[str, str], note: Inline = ""
) -> Table:
    """A row for each surface: the denominator under the heading `total`, then the count of each subject."""
    rows: list[Row] = []
    for surface in data.surfaces(measure):
        counts = [data.one(measure, surface, subject=subject) for subject in subjects]
        rows.append([data.name(surface), counts[0].n if counts[0] else None, *map(count_cell, counts)])
    return Table(title, ["Engine", total, *subjects.values()], rows, note)
