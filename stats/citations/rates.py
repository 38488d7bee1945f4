"""From tallies to estimates: a rate, a rate weighted by cluster, and a change between two periods."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stats import bootstrap, cells
from stats.citations.tallies import Tally
from study.estimates import Estimate
from study.settings.citations import cluster_key

WEIGHTED = "(weighted)"
"""The `group` of a rate that blends the clusters by the study's weights."""


@dataclass(frozen=True)
class Estimator:
    """Makes one surface's estimates. Every interval resamples prompts, so a prompt's runs stay together."""

    surface: str
    answers: pd.DataFrame
    seed: int
    draws: int
    minimum: int
    """A cell of fewer answers than this keeps its counts and loses its rate."""

    def rates(self, tally: Tally, group: str) -> Iterator[Estimate]:
        """Each subject's rate in one cluster, or in all for an empty `group`."""
        rows = self._within(group) & (tally.totals > 0)
        counts, totals = tally.counts[rows], tally.totals[rows]
        intervals: list[bootstrap.Interval | None] = [None] * counts.shape[1]
        if len(totals) >= self.minimum and counts.shape[1]:
            intervals = bootstrap.ratios(counts, totals, self._prompts(rows), seed=self.seed, draws=self.draws)
        for (subject, count), interval in zip(counts.sum().items(), intervals, strict=True):
            estimate = self._estimate(tally.measure, interval, len(totals), group, str(subject))
            yield replace(estimate, count=int(count), n=int(totals.sum()))

    def weighted(self, tally: Tally, weights: Mapping[str, float]) -> Iterator[Estimate]:
        """The mean of the clusters' rates under their weights. None is given while a weighted cluster has no rate."""
        wanted = {cluster_key(name): weight for name, weight in weights.items() if weight}
        clusters = self.answers["sector"].map(cluster_key)
        rows = clusters.isin(wanted) & (tally.totals > 0)
        codes = np.asarray(pd.Index(list(wanted)).get_indexer(pd.Index(clusters[rows])), np.int64)
        present = set(clusters[rows])
        absent = [name for name, weight in weights.items() if weight and cluster_key(name) not in present]
        for subject in tally.headline:
            if absent:
                note = f"Nothing to measure in the cluster {absent[0]}, which has a weight."
                yield Estimate(tally.measure, self.surface, None, 0, group=WEIGHTED, subject=subject, note=note)
                continue
            blend = _Blend(codes, np.asarray(tally.counts[subject][rows]), np.asarray(tally.totals[rows]), wanted)
            interval = bootstrap.statistic(blend, self._prompts(rows), seed=self.seed, draws=self.draws)
            estimate = self._estimate(tally.measure, interval, len(codes), WEIGHTED, subject)
            yield replace(estimate, n=int(tally.totals[rows].sum()))

    def changes(self, tally: Tally, group: str, before: "pd.Series[bool]", after: "pd.Series[bool]") -> list[Estimate]:
        """The second period's rate less the first's, on the prompts that were answered in both. `n` counts those."""
        prompts = self.answers["question_position"]
        common = prompts.isin(prompts[before]) & prompts.isin(prompts[after])
        rows = self._within(group) & common & (before | after)
        estimates = []
        for subject in tally.headline:
            old, new = (((tally.counts[subject] * side)[rows], (tally.totals * side)[rows]) for side in (before, after))
            interval = bootstrap.ratio_difference(new, old, prompts[rows], seed=self.seed, draws=self.draws)
            smaller = min(int((totals > 0).sum()) for _, totals in (old, new))
            estimate = self._estimate(f"{tally.measure}_change", interval, smaller, group, subject)
            counts = f"From {old[0].sum()} of {old[1].sum()} to {new[0].sum()} of {new[1].sum()}."
            note = (
                f"{counts} {estimate.note or ''}".strip() if rows.any() else "No prompt was answered in both periods."
            )
            estimates.append(replace(estimate, n=prompts[rows & (tally.totals > 0)].nunique(), note=note))
        return estimates

    def _estimate(
        self, measure: str, interval: bootstrap.Interval | None, answers: int, group: str, subject: str
    ) -> Estimate:
        if interval is None or answers < self.minimum:
            return cells.withheld(measure, self.surface, answers, self.minimum, group=group, subject=subject)
        return cells.bounded(measure, self.surface, interval, answers, group=group, subject=subject)

    def _within(self, group: str) -> "pd.Series[bool]":
        return (self.answers["sector"] == group) | (group == "")

    def _prompts(self, rows: "pd.Series[bool]") -> bootstrap.Whole:
        return self.answers["question_position"][rows].to_numpy(np.int64)


@dataclass(frozen=True)
class _Blend:
    clusters: bootstrap.Whole
    counts: bootstrap.Whole
    totals: bootstrap.Whole
    weights: Mapping[str, float]

    def __call__(self, rows: bootstrap.Whole) -> float:
        weights = list(self.weights.values())
        counts, totals = (
            np.bincount(self.clusters[rows], side[rows], len(weights)) for side in (self.counts, self.totals)
        )
        return float(np.average(counts / totals, weights=weights)) if totals.all() else np.nan
