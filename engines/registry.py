"""The engines by name. Adding one takes a folder under `engines/` and a line in `ENGINES`.

The folder holds `parser.py`, and either `driver.py` with `selectors.py` or, for an API, `client.py`.
Nothing of an engine is imported until it is used.
"""

import dataclasses
import importlib
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType, ModuleType
from typing import Any

from study.answers import AnswerStatus, ParsedAnswer
from study.collection import Route
from study.errors import BadInput
from study.text import storable

IMPORTED = "imported"
"""The format of an answer in Markdown, held in a JSON object."""
OTHER_PAGE = "html"
"""The format of a saved page of no engine that is known here."""

_NO_OVERRIDES: Mapping[str, str] = MappingProxyType({})
_READERS = {IMPORTED: "engines.imported.parser", OTHER_PAGE: "engines.imported.page"}


@dataclass(frozen=True, slots=True)
class Engine:
    """An engine's name in study files, and the way in which it is asked."""

    name: str
    route: Route

    def load(self, module: str) -> ModuleType:
        """Import a module of the engine's folder, such as `driver` or `client`."""
        return importlib.import_module(f"engines.{self.name.replace('-', '_')}.{module}")

    def selectors(self, overrides: Mapping[str, str] = _NO_OVERRIDES) -> Any:
        """The engine's `Selectors` with a study's overrides. An unknown name or bad CSS is bad input."""
        if self.route is not Route.BROWSER:
            raise BadInput(f"{self.name} is an API and has no selectors.")
        from engines.page import css_problem

        defaults = self.load("selectors").Selectors()
        names = [field.name for field in dataclasses.fields(defaults)]
        for name, css in overrides.items():
            if name not in names:
                raise BadInput(f"{self.name} has no selector {name!r}. It has: {', '.join(sorted(names))}.")
            if problem := css_problem(css):
                raise BadInput(f"The selector {name!r} of {self.name} is not plain CSS: {problem}")
        return dataclasses.replace(defaults, **{name: css.strip() for name, css in overrides.items()})


ENGINES: Mapping[str, Engine] = {
    engine.name: engine
    for engine in (
        Engine("google", Route.BROWSER),
        Engine("chatgpt", Route.BROWSER),
        Engine("gemini", Route.BROWSER),
        Engine("openai-api", Route.API),
        Engine("gemini-api", Route.API),
        Engine("anthropic-api", Route.API),
        Engine("perplexity-api", Route.API),
        Engine("answerline", Route.API),
    )
}


def parse_capture(format: str, body: bytes, selectors: Mapping[str, str] = _NO_OVERRIDES) -> ParsedAnswer:  # noqa: A002
    """Read a capture with the parser of an engine, or of `imported` or `html`. No content makes it raise."""
    arguments: tuple[object, ...] = (body,)
    if format in _READERS:
        parser = importlib.import_module(_READERS[format])
    elif format in ENGINES:
        parser = ENGINES[format].load("parser")
        if ENGINES[format].route is Route.BROWSER:
            arguments = (body, ENGINES[format].selectors(selectors))
    else:
        raise BadInput(f"There is no engine {format!r}. There are: {', '.join(ENGINES)}.")
    try:
        answer: ParsedAnswer = parser.parse(*arguments)
    except Exception as error:  # The capture is the record whatever it holds, and must never be asked for again.
        logging.getLogger(__name__).debug("The %s parser failed", format, exc_info=True)
        problem = f"the {format} parser failed: {type(error).__name__}: {error}"
        return ParsedAnswer(AnswerStatus.PARSE_FAILED, problem=storable(problem[:300]))
    return answer
