"""Reads a geolocation service's reply, and says whether the network exit is where the study wants it (§2)."""

import json
from collections.abc import Mapping

from study.pages import ExitReading
from study.settings.fetch import ExitSettings
from study.text import storable

# The keys of ipinfo.io, ip-api.com and their like. The first that a reply holds is the one shown.
ADDRESS_KEYS = ("ip", "query")
PLACE_KEYS = {
    "city": ("city",),
    "region": ("regionName", "region_name", "region", "region_code"),
    "country": ("countryCode", "country_code", "country", "country_name"),
}


def judge_exit(reply: str, wanted: ExitSettings) -> ExitReading:
    """Compare the reply with each part of the place that the study names. "Could not check" fails."""
    try:
        fields = json.loads(reply)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return ExitReading(ok=False, problem="could not check the exit: the service's reply is not a JSON object")
    address = next(iter(_spellings(fields, ADDRESS_KEYS)), None)
    found = {part: _spellings(fields, keys) for part, keys in PLACE_KEYS.items()}
    place = ", ".join(names[0] for names in found.values() if names)
    if not place:
        return ExitReading(ok=False, address=address, problem="could not check the exit: the reply names no place")
    named = {part: name.strip() for part in PLACE_KEYS if (name := getattr(wanted, part))}
    for part, name in named.items():
        if not found[part]:
            return ExitReading(False, address, place, f"could not check the exit: the reply names no {part}")
        if name.casefold() not in map(str.casefold, found[part]):
            return ExitReading(False, address, place, f"the exit is in {place}, not in {', '.join(named.values())}")
    return ExitReading(ok=True, address=address, place=place)


def _spellings(fields: Mapping[str, object], keys: tuple[str, ...]) -> list[str]:
    values = (fields.get(key) for key in keys)
    return [storable(value.strip()[:100]) for value in values if isinstance(value, str) and value.strip()]
