"""The definitions: each measure as a numerator and a denominator for every answer of one surface."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from stats.citations.domains import on_domain, registered, type_of, type_table
from stats.citations.observations import Observations
from study.settings.citations import CitationsSettings, Target


@dataclass(frozen=True)
class Tally:
    """One measure. Both members have the answers' index, and `counts` has a column for each subject."""

    measure: str
    counts: pd.DataFrame
    totals: "pd.Series[int]"
    headline: tuple[str, ...] = ()
    """The subjects that also get a weighted rate and a change between periods."""


def tallies(seen: Observations, settings: CitationsSettings, *, overviews: bool) -> Iterator[Tally]:
    """Every measure of one surface. `overviews` says that it is Google's results page, which may show no answer."""
    answers, sites = seen.answers, seen.sources["site"]
    answered = (answers["state"] == "answered").astype(int)
    sources = seen.sources.groupby("answer_id").size().reindex(answers.index, fill_value=0)
    sourced = (sources > 0).astype(int)
    triggered = answered if overviews else sourced
    yield Tally("trigger_rate", triggered.to_frame(""), pd.Series(1, index=answers.index), ("",))

    targets = [target for target in settings.targets if target.domains]
    names = tuple(target.name for target in targets)
    hits = pd.concat([_on_targets(seen, targets), _on_top_domains(seen, settings.top_domains, names)], axis=1)
    yield Tally("citation_rate", (hits > 0).astype(int), sourced, names)
    yield Tally("citation_share", hits, sources, names)

    table = type_table(settings)
    kinds = _by_answer(seen, sites.map({site: type_of(site, table) for site in sites.unique()}))
    yield Tally("source_mix", kinds[_ranked(kinds.sum())], sources)

    for target in settings.targets:
        mentions = seen.mentions(target)
        named = (mentions["matched"] != "").astype(int)
        parts = {
            "": answered,
            "_unbranded": answered * ~mentions["branded"],
            "_branded": answered * mentions["branded"],
        }
        for suffix, totals in parts.items():
            yield Tally(f"mention_rate{suffix}", (named * totals).to_frame(target.name), totals, (target.name,))


def _on_targets(seen: Observations, targets: list[Target]) -> pd.DataFrame:
    sites = seen.sources["site"]
    distinct = sites.unique()
    hits = {t.name: sites.isin([site for site in distinct if on_domain(site, t.domains)]) for t in targets}
    by_answer = pd.DataFrame(hits, index=sites.index).groupby(seen.sources["answer_id"]).sum()
    return by_answer.reindex(seen.answers.index, fill_value=0).astype(int)


def _on_top_domains(seen: Observations, top: int, taken: tuple[str, ...]) -> pd.DataFrame:
    """The domains that the most answers cite. A source that is only a name stands as the engine first showed it."""
    sites = seen.sources["site"]
    shown = seen.sources.drop_duplicates("site").set_index("site")["shown"]
    labels = {site: registered(site) if "." in site and " " not in site else shown[site] for site in sites.unique()}
    domains = sites.map(labels)
    domains = domains[(domains != "") & ~domains.isin(taken)]
    leading = _ranked(seen.sources["answer_id"].groupby(domains).nunique())[:top]
    return _by_answer(seen, domains[domains.isin(leading)])[leading]


def _by_answer(seen: Observations, labels: "pd.Series[str]") -> pd.DataFrame:
    """How many of each answer's sources have each label."""
    counts = labels.groupby([seen.sources["answer_id"], labels]).size().unstack(fill_value=0)
    return counts.reindex(seen.answers.index, fill_value=0)


def _ranked(counts: "pd.Series[int]") -> list[str]:
    return [str(label) for label, _ in sorted(counts.items(), key=lambda item: (-item[1], str(item[0])))]
