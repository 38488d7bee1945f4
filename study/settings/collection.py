"""`[questions]`, `[[engines]]` and `[collection]`: what is asked, of whom, and at what pace (§3, §4, §10)."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Self

from pydantic import Field, JsonValue, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from study.settings.section import Section

Country = Annotated[str, Field(pattern=r"^[A-Z]{2}$")]


class QuestionSettings(Section):
    """The frame and the draw. Without quotas every question that is not excluded is asked."""

    file: str = "questions.tsv"
    source: str = ""
    exclude: tuple[str, ...] = ()
    quotas: dict[str, NonNegativeInt] = Field(default_factory=dict)
    shuffle: bool = True


class EngineSettings(Section):
    """One engine to ask. Each of its markets is a surface of its own."""

    name: str
    model: str | None = None
    markets: tuple[Country, ...] = ()
    selectors: dict[str, str] = Field(default_factory=dict)
    options: dict[str, JsonValue] = Field(default_factory=dict)
    price: Annotated[Decimal, Field(ge=0)] | None = None


class CollectionSettings(Section):
    """The protocol. The defaults are the method's."""

    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")] = "en"
    country: Country = "US"
    first_day: date | None = None
    last_day: date | None = None
    block_size: PositiveInt = 8
    pause_seconds: tuple[NonNegativeFloat, NonNegativeFloat] = (60, 120)
    attempts: PositiveInt = 3
    openings: PositiveInt = 6
    check_page_seconds: PositiveFloat = 20
    operator_wait_seconds: NonNegativeFloat = 300
    answer_seconds: PositiveFloat = 180
    settle_seconds: PositiveFloat = 3
    repeat_questions: NonNegativeInt = 10
    unattended: bool = False

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.pause_seconds[0] > self.pause_seconds[1]:
            raise ValueError("pause_seconds gives the shortest pause first")
        if self.openings < self.attempts:
            raise ValueError("openings cannot be fewer than attempts")
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValueError("last_day is before first_day")
        return self
