"""When two cited addresses are the same page (§5)."""

import re
from urllib.parse import urlsplit

DEFAULT_PORTS = {"http": 80, "https": 443}

# Only names that never choose content. `ref`, `source` and `tag` often do, so they are not here.
TRACKING_PREFIXES = ("utm_", "mtm_")
TRACKING_PARAMETERS = frozenset(
    {"gclid", "gclsrc", "gbraid", "wbraid", "dclid", "gad_source", "gad_campaignid", "srsltid", "_ga", "_gl"}
    | {"fbclid", "igshid", "msclkid", "msockid", "twclid", "ttclid", "yclid", "li_fat_id"}
    | {"mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi"}
)

_PARTS = re.compile(r"(https?)://([^/?#]*)([^?#]*)(?:\?([^#]*))?", re.IGNORECASE)


def normalise(url: str) -> str:
    """The address without fragment, default port and tracking parameters, its scheme and host in lower case.

    Path and query keep their case, order and escapes. What is not an http(s) address comes back as it is.
    """
    url = url.strip()
    parts = _PARTS.match(url)
    if not parts:
        return url
    scheme = parts[1].lower()
    user, at, host = parts[2].rpartition("@")
    host = host.lower().removesuffix(f":{DEFAULT_PORTS[scheme]}").removesuffix(":")
    query = "&".join(pair for pair in (parts[4] or "").split("&") if pair and not _tracks(pair))
    return f"{scheme}://{user}{at}{host}{parts[3] or '/'}{'?' if query else ''}{query}"


def host_of(url: str) -> str:
    """The host in lower case and less `www.`, or "" if the address has none."""
    try:
        host = urlsplit(url.strip()).hostname or ""
    except ValueError:
        return ""
    return host.rstrip(".").removeprefix("www.")


def site_of(url: str) -> str:
    """The server that an address is on, for politeness: its host less `www.`, and its port if that is unusual."""
    parts = _PARTS.match(normalise(url))
    return parts[2].rpartition("@")[2].removeprefix("www.")[:300] if parts else ""


def _tracks(pair: str) -> bool:
    name = pair.partition("=")[0].lower()
    return name in TRACKING_PARAMETERS or name.startswith(TRACKING_PREFIXES)
