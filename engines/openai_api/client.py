"""Asks OpenAI's Responses API."""

from engines.api.asking import DirectClient, PlaceOptions, Post, read_options
from engines.api.connection import ErrorReply, Trouble
from engines.api.fields import string
from engines.openai_api import parser
from study.answers import ParsedAnswer
from study.settings.collection import EngineSettings


class OpenAIClient(DirectClient):
    """The engine `openai-api`."""

    name = "openai-api"
    address = "https://api.openai.com"
    key_variable = "OPENAI_API_KEY"
    options: PlaceOptions

    def __init__(self, engine: EngineSettings) -> None:
        super().__init__(engine)
        self.options = read_options(PlaceOptions, engine)

    def exchange(self, post: Post, question: str, market: str) -> bytes:
        search = {"type": "web_search", "user_location": {"type": "approximate", **self.options.place(market)}}
        request = {
            "model": self.model,
            "input": question,
            "tools": [search],
            "include": ["web_search_call.action.sources"],
        }
        return post("/v1/responses", request)

    def trouble(self, error: ErrorReply) -> Trouble:
        # Both a rate limit and an empty account are 429; only the type tells them apart.
        if "insufficient_quota" in (string(error.value, "error", "type"), string(error.value, "error", "code")):
            return Trouble.QUOTA
        return super().trouble(error)

    def parse(self, body: bytes) -> ParsedAnswer:
        return parser.parse(body)
