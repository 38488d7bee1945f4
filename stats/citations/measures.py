"""Every citation measure of a study, from its published views."""

from collections.abc import Iterator, Mapping

import pandas as pd

from stats import cells
from stats.citations.observations import Observations
from stats.citations.overlap import overlaps, reach
from stats.citations.rates import Estimator
from stats.citations.tallies import tallies
from study.estimates import Estimate
from study.settings.study_file import Settings

MISSING = ("no_answer", "parse_failed", "empty", "pending", "never_opened")
"""The states of an asking that is in no denominator."""


def measure_citations(frames: Mapping[str, pd.DataFrame], settings: Settings, seed: int) -> list[Estimate]:
    """The rates of each surface and cluster, what is missing from them, and the overlap between surfaces."""
    seen = Observations.of(frames)
    surfaces = frames["surfaces"][frames["surfaces"]["surface"].isin(seen.askings["surface"])]
    minimum = settings.statistics.small_cell
    estimates: list[Estimate] = []
    for surface, engine, route, model in surfaces[["surface", "engine", "route", "model"]].fillna("").to_numpy():
        overviews = (engine, route) == ("google", "browser") or (engine, model) == ("answerline", "google")
        estimates += _of_surface(surface, seen.on(surface), settings, seed, overviews=overviews)
    if len(surfaces):
        estimates += overlaps(seen.sources, surfaces, seed, settings.citations.draws, minimum)
        estimates += reach(seen.sources, surfaces, minimum)
    return estimates


def _of_surface(
    surface: str, seen: Observations, settings: Settings, seed: int, *, overviews: bool
) -> Iterator[Estimate]:
    citations, minimum = settings.citations, settings.statistics.small_cell
    estimator = Estimator(surface, seen.answers, seed, citations.draws, minimum)
    counted = list(tallies(seen, citations, overviews=overviews))
    days = _days(seen.answers, settings)
    periods = [days.between(pd.Timestamp(p.first_day), pd.Timestamp(p.last_day)) for p in citations.periods]
    for group in ["", *sorted(set(seen.askings["sector"]) - {""})]:
        yield from _missing(surface, seen.askings, group, minimum)
        for tally in counted:
            yield from estimator.rates(tally, group)
            if periods:
                yield from estimator.changes(tally, group, *periods)
    for tally in counted if citations.weights else ():
        # Branded prompts are often a cluster of their own, so neither part has a rate in every cluster.
        if not tally.measure.endswith("branded"):
            yield from estimator.weighted(tally, citations.weights)


def _days(answers: pd.DataFrame, settings: Settings) -> "pd.Series[pd.Timestamp]":
    """An imported date has no time of day, so moving it to the study's zone would change the day."""
    moments = answers["answered_at"]
    local = moments.dt.tz_convert(settings.zone).dt.tz_localize(None)
    return local.where(answers["route"] != "import", moments.dt.tz_localize(None)).dt.normalize()


def _missing(surface: str, askings: pd.DataFrame, group: str, minimum: int) -> Iterator[Estimate]:
    states = askings["state"][(askings["sector"] == group) | (group == "")]
    missing = states[states.isin(MISSING)]
    yield cells.share("missing", surface, len(missing), len(states), minimum, group=group)
    for state, count in sorted(missing.value_counts().items()):
        yield cells.share("missing", surface, count, len(states), minimum, group=group, subject=str(state))
