"""`[instrument]`: what lists and reads the figures (§6 to §8)."""

import re
from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt, field_validator

from study.settings.section import Section


class InstrumentSettings(Section):
    """The rule-based instrument, or a model on Ollama."""

    kind: Literal["rules", "model"] = "rules"
    model: str = Field(default="gemma4:12b", min_length=1)
    digest: str | None = None
    """The model's digest, or its first 12 digits as `ollama list` shows them."""
    context_tokens: int = Field(default=8192, ge=256)
    timeout_seconds: PositiveFloat = 300
    think: bool = False
    range_characters: PositiveInt = 300
    sample_size: PositiveInt = 40

    @field_validator("digest")
    @classmethod
    def _hexadecimal(cls, digest: str | None) -> str | None:
        if digest is None:
            return None
        digits = digest.strip().lower().removeprefix("sha256:")
        if not re.fullmatch("[0-9a-f]{12,64}", digits):
            raise ValueError("give 12 to 64 hexadecimal digits, such as the ID that `ollama list` shows")
        return digits
