"""Every measure of a study, as a function of its views. `evidence verify` calls this on a bundle's tables."""

from collections.abc import Callable, Mapping

import pandas as pd

from stats.chance import measure_chance
from stats.citations.measures import measure_citations
from stats.evidence.measures import measure_evidence
from stats.ledger.scorecard import measure_ledger
from stats.monitor.measures import measure_monitor
from stats.sample import measure_sample
from study.estimates import Estimate
from study.settings.study_file import Settings

Family = Callable[[Mapping[str, pd.DataFrame], Settings, int], list[Estimate]]

# Each family gives nothing for a study that it does not concern.
FAMILIES: tuple[Family, ...] = (
    measure_evidence,
    measure_citations,
    measure_chance,
    measure_sample,
    measure_monitor,
    measure_ledger,
)


def measure_all(views: Mapping[str, pd.DataFrame], settings: Settings, seed: int) -> list[Estimate]:
    """The rows of the `results` view."""
    return [estimate for family in FAMILIES for estimate in family(views, settings, seed)]
