"""Asks Perplexity's Agent API."""

import re

from engines.api.asking import DirectClient, PlaceOptions, Post, read_options
from engines.api.connection import ErrorReply, Trouble
from engines.api.fields import string
from engines.perplexity_api import parser
from study.answers import ParsedAnswer
from study.settings.collection import EngineSettings

_NO_CREDIT = re.compile(r"insufficient|credit|billing", re.IGNORECASE)


class PerplexityOptions(PlaceOptions):
    """`force_search` makes every answer search, which makes the trigger rate meaningless."""

    force_search: bool = False


class PerplexityClient(DirectClient):
    """The engine `perplexity-api`. It names a model and never a preset, which may run another vendor's."""

    name = "perplexity-api"
    address = "https://api.perplexity.ai"
    key_variable = "PERPLEXITY_API_KEY"
    options: PerplexityOptions

    def __init__(self, engine: EngineSettings) -> None:
        super().__init__(engine)
        self.options = read_options(PerplexityOptions, engine)

    def exchange(self, post: Post, question: str, market: str) -> bytes:
        search = {"type": "web_search", "user_location": self.options.place(market)}
        forced = {"tool_choice": {"type": "web_search"}} if self.options.force_search else {}
        return post("/v1/agent", {"model": self.model, "input": question, "tools": [search], **forced})

    def trouble(self, error: ErrorReply) -> Trouble:
        # No out-of-credit reply has been recorded, so any error whose type speaks of credit counts as one.
        if _NO_CREDIT.search(string(error.value, "error", "type") + string(error.value, "error", "code")):
            return Trouble.QUOTA
        return super().trouble(error)

    def parse(self, body: bytes) -> ParsedAnswer:
        return parser.parse(body)
