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
    """The frame: a table with a `question` column, or one question a line, in the study's folder."""
    source: str = ""
    """Where the questions come from, in words for the report."""
    exclude: tuple[str, ...] = ()
    """Ids or texts of questions that are not drawn, such as those of a pilot."""
    quotas: dict[str, NonNegativeInt] = Field(default_factory=dict)
    """How many questions to draw from each sector. If any sector has a quota, all need one."""
    shuffle: bool = True
    """Whether the drawn questions are shuffled once, with the frame's seed."""


class EngineSettings(Section):
    """One engine to ask. Each of its markets is a surface of its own."""

    name: str
    """google, chatgpt or gemini in a browser, or one of the APIs."""
    model: str | None = None
    """The model to ask for. APIs only."""
    markets: tuple[Country, ...] = ()
    """Countries to ask from, such as US. APIs only; the default is the study's country."""
    selectors: dict[str, str] = Field(default_factory=dict)
    """CSS selectors, by name, that replace those of a browser engine whose page has changed."""
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """Settings of an API's own."""
    price: Annotated[Decimal, Field(ge=0)] | None = None
    """What one question costs, for `evidence plan` and the spending cap."""


class CollectionSettings(Section):
    """The protocol. The defaults are the method's."""

    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")] = "en"
    """The language of the browser and of the engines' interfaces."""
    country: Country = "US"
    """The country of the browser's locale and of Google's results."""
    first_day: date | None = None
    """The first day of the collection window, in the study's time zone."""
    last_day: Annotated[date, Field(lt=date(9999, 1, 1))] | None = None
    """The last day of the window. No question is opened after it."""
    block_size: PositiveInt = 8
    """How many questions go to every engine before the next ones are asked."""
    pause_seconds: tuple[NonNegativeFloat, NonNegativeFloat] = (60, 120)
    """The shortest and longest pause from the end of one browser attempt to the start of the next."""
    attempts: PositiveInt = 3
    """How often a question is tried. An opening that a verification page or a limit stopped does not count."""
    openings: PositiveInt = 6
    """How often a question, or one of Google's links, is opened at most."""
    check_page_seconds: PositiveFloat = 20
    """A verification page that is gone sooner has moved on by itself. After this the operator is alerted."""
    operator_wait_seconds: NonNegativeFloat = 300
    """How much longer the script then waits for the operator, before it stops the engine for the block."""
    answer_seconds: PositiveFloat = 180
    """How long an answer may take to be shown as finished. Time on verification pages does not count."""
    settle_seconds: PositiveFloat = 3
    """How long a finished answer must stand still before it is saved."""
    repeat_questions: NonNegativeInt = 10
    """How many of the first questions are asked again on a later day. 0 leaves the repeat run out."""
    unattended: bool = False
    """After the first `evidence block` the stack starts the others, and `evidence run` does what is due and ends."""
    spending_cap: Annotated[Decimal, Field(ge=0)] | None = None
    """The most that the study may spend on APIs, counted by each engine's `price`. Reaching it pauses them."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.pause_seconds[0] > self.pause_seconds[1]:
            raise ValueError("pause_seconds gives the shortest pause first")
        if self.openings < self.attempts:
            raise ValueError("openings cannot be fewer than attempts")
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValueError("last_day is before first_day")
        return self
