"""`[fetch]` and `[exit]`: how cited pages are fetched and judged (§5), and from where (§2)."""

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from study.settings.section import Section


class FetchSettings(Section):
    """Caps and readability."""

    max_bytes: PositiveInt = 25_000_000
    max_redirects: NonNegativeInt = 10
    timeout_seconds: PositiveFloat = 45
    host_pause_seconds: NonNegativeFloat = 1
    within_hours: PositiveFloat = 24
    robots: bool = False
    stub_characters: NonNegativeInt = 500
    check_page_characters: NonNegativeInt = 2000


class ExitSettings(Section):
    """The place that the network exit must be in. With nothing named, the exit is not checked."""

    country: str | None = None
    region: str | None = None
    city: str | None = None

    @property
    def required(self) -> bool:
        """Whether the study names a place."""
        return bool(self.country or self.region or self.city)
