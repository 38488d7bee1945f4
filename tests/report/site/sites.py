"""Reports of invented studies, made from data frames alone."""

from dataclasses import asdict

from bs4 import BeautifulSoup

from report.site.build import site_files
from report.site.data import ReportData
from stats.evidence.measures import measure_evidence
from study.settings.study_file import parse_settings
from tests.stats.evidence.views import frame_of, make_views

SEED = 7


def report_data(askings, toml="", results=(), views=None, **state):
    """A study with its evidence measures, any further `results`, and the rows of any further `views`."""
    settings = parse_settings(toml + "\n[statistics]\ndraws = 100")
    frames = make_views(askings, **(views or {}))
    estimates = [*measure_evidence(frames, settings, SEED), *results]
    frames["results"] = frame_of("results", [asdict(estimate) for estimate in estimates])
    return ReportData(settings, SEED, frames, **state)


def page_of(data, name="index.html"):
    """One page, parsed. The files after it are not built."""
    return BeautifulSoup(next(text for path, text in site_files(data) if path == name), "lxml")


def words(element):
    return " ".join(element.get_text(" ").split())


def table(page, caption):
    """The cells of the table under a caption, by the first cell of each row."""
    figure = next(figure for figure in page.select("figure") if caption in words(figure.figcaption or figure))
    return {words(row.th): [words(cell) for cell in row.select("td")] for row in figure.select("tbody tr") if row.th}
