"""`[instrument]`: what lists and reads the figures (§6 to §8)."""

from typing import Literal

from pydantic import PositiveInt

from study.settings.section import Section


class InstrumentSettings(Section):
    """The rule-based instrument, or a model on Ollama."""

    kind: Literal["rules", "model"] = "rules"
    model: str = "gemma4:12b"
    digest: str | None = None
    range_characters: PositiveInt = 300
    sample_size: PositiveInt = 40
