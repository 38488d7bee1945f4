"""A standing briefing with worked examples, kept as package files so that a freeze hashes them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources

from study.readings import Passage
from study.text import storable

Message = dict[str, str]


@dataclass(frozen=True, slots=True)
class Prompt:
    """A briefing, and pairs of an input and its right reply."""

    briefing: str
    examples: tuple[tuple[Mapping[str, object], Mapping[str, object]], ...] = ()

    def messages(self, task: Mapping[str, object]) -> list[Message]:
        """The conversation for one task. Other people's text reaches the model only inside JSON strings."""
        messages = [{"role": "system", "content": self.briefing}]
        for given, reply in self.examples:
            messages += [_turn("user", given), _turn("assistant", reply)]
        return [*messages, _turn("user", task)]


def _turn(role: str, content: Mapping[str, object]) -> Message:
    # Chat templates mark turns with tokens such as <start_of_turn>. Escaped, a page cannot open a turn of its own.
    text = json.dumps(content, ensure_ascii=False).replace("<", "\\u003c")
    return {"role": role, "content": storable(text)}


def numbered(passages: Sequence[Passage]) -> list[dict[str, object]]:
    """Passages as a task shows them, counted from 1."""
    return [{"n": n, "under": passage.under, "text": passage.text} for n, passage in enumerate(passages, 1)]


@cache
def load_prompt(name: str, package: str = "nlp.model") -> Prompt:
    """Read `prompts/NAME.md`, and the examples in `prompts/NAME.json` if there are any."""
    folder = resources.files(package) / "prompts"
    file = folder / f"{name}.json"
    examples = json.loads(file.read_text(encoding="utf-8")) if file.is_file() else []
    briefing = (folder / f"{name}.md").read_text(encoding="utf-8").strip()
    return Prompt(briefing, tuple((example["input"], example["reply"]) for example in examples))
