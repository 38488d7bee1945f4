"""`[instrument]`: what lists and reads the figures (§6 to §8)."""

import re
from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt, field_validator

from study.settings.section import Section


class InstrumentSettings(Section):
    """The rule-based instrument, or a model on Ollama."""

    kind: Literal["rules", "model"] = "rules"
    """`rules` needs no model. With `model`, jobs wait while it is absent: there is no fallback."""
    model: str = Field(default="gemma4:12b", min_length=1)
    """The model's name on Ollama."""
    digest: str | None = None
    """The model's digest, or its first 12 digits as `ollama list` shows them."""
    context_tokens: int = Field(default=8192, ge=256)
    """The context size. A longer prompt fails; it is never cut."""
    timeout_seconds: PositiveFloat = 300
    """The longest that one model call may take."""
    think: bool = False
    """Whether a model that can think is asked to."""
    range_characters: PositiveInt = 300
    """How far apart the parts of a range may stand on a page."""
    sample_size: PositiveInt = 40
    """Figures in the validation sample."""

    @field_validator("digest")
    @classmethod
    def _hexadecimal(cls, digest: str | None) -> str | None:
        if digest is None:
            return None
        digits = digest.strip().lower().removeprefix("sha256:")
        if not re.fullmatch("[0-9a-f]{12,64}", digits):
            raise ValueError("give 12 to 64 hexadecimal digits, such as the ID that `ollama list` shows")
        return digits
