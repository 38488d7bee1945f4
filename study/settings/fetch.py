"""`[fetch]` and `[exit]`: how cited pages are fetched and judged (§5), and from where (§2)."""

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from study.settings.section import Section


class FetchSettings(Section):
    """Caps and readability."""

    max_bytes: PositiveInt = 25_000_000
    """The largest page, after decompression. A larger one is an access failure."""
    max_redirects: NonNegativeInt = 10
    """The most redirects that one fetch follows."""
    timeout_seconds: PositiveFloat = 45
    """The longest that one fetch may take, and again the reading of a PDF."""
    host_pause_seconds: NonNegativeFloat = 1
    """The pause between two fetches from one site."""
    within_hours: PositiveFloat = 24
    """A page fetched more than this long after an answer that cites it is flagged as late."""
    robots: bool = False
    """Follow robots.txt. A page that it closes is an access failure."""
    stub_characters: NonNegativeInt = 500
    """A text under this length is a stub, and is not searched."""
    check_page_characters: NonNegativeInt = 2000
    """A text under this length that holds a check-page phrase is not searched."""


class ExitSettings(Section):
    """The place that the network exit must be in. With nothing named, the exit is not checked."""

    country: str | None = None
    """As the geolocation service spells it, such as `US`."""
    region: str | None = None
    """A state or province, such as `New York`."""
    city: str | None = None
    """A city, such as `New York City`."""

    @property
    def required(self) -> bool:
        """Whether the study names a place."""
        return bool(self.country or self.region or self.city)
