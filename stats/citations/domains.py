"""Which domain a source is on, and of what type."""

from collections.abc import Iterable
from functools import cache
from importlib import resources
from tomllib import loads

from publicsuffixlist import PublicSuffixList

from study.settings.citations import CitationsSettings, source_key

UNCLASSIFIED = "unclassified"
UNIDENTIFIED = "unidentified"
"""The type of a source with neither address nor name, such as a link that could not be resolved."""


def on_domain(site: str, domains: Iterable[str]) -> bool:
    """Whether a host is one of the domains or under one. `notacme.example` is not on `acme.example`."""
    return not set(_endings(source_key(site))).isdisjoint(map(source_key, domains))


def registered(site: str) -> str:
    """The domain that a host is registered under: `docs.acme.co.uk` gives `acme.co.uk`. A name stays as it is."""
    is_address = site.rpartition(".")[2].isdigit()
    return site if " " in site or is_address else _suffixes().privatesuffix(site) or site


def type_table(settings: CitationsSettings) -> dict[str, str]:
    """Each listed domain's type. A domain that the study lists takes its built-in subdomains with it."""
    own = {source_key(entry): kind for kind, entries in settings.types.items() for entry in entries}
    builtin = _builtin() if settings.builtin_types else {}
    return own | {entry: kind for entry, kind in builtin.items() if own.keys().isdisjoint(_endings(entry))}


def type_of(site: str, table: dict[str, str]) -> str:
    """A source's type by the longest entry of the table that it is on."""
    return next((table[ending] for ending in _endings(site) if ending in table), UNCLASSIFIED if site else UNIDENTIFIED)


def _endings(site: str) -> list[str]:
    labels = [site] if " " in site else site.split(".")
    return [".".join(labels[at:]) for at in range(len(labels))]


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()


@cache
def _builtin() -> dict[str, str]:
    table = loads(resources.files(__package__).joinpath("domain_types.toml").read_text(encoding="utf-8"))
    return {entry: kind for kind, entries in table.items() for entry in entries}
