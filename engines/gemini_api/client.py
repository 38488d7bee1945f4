"""Asks the Gemini API. Its terms restrict the analysis of grounded results: see docs/reference/apis.md."""

from urllib.parse import quote

from engines.api.asking import ApiOptions, DirectClient, Post, read_options
from engines.api.connection import ErrorReply, Trouble, seconds_in
from engines.api.fields import objects, string
from engines.gemini_api import parser
from study.answers import ParsedAnswer
from study.errors import BadInput
from study.settings.collection import EngineSettings
from study.settings.study_file import STUDY_FILE


class GeminiClient(DirectClient):
    """The engine `gemini-api`."""

    name = "gemini-api"
    address = "https://generativelanguage.googleapis.com"
    key_variable = "GEMINI_API_KEY"

    def __init__(self, engine: EngineSettings) -> None:
        super().__init__(engine)
        self.options = read_options(ApiOptions, engine)
        if engine.markets:
            raise BadInput(f"{STUDY_FILE}: the Gemini API takes no country, so gemini-api cannot have markets.")

    def headers(self, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key}

    def exchange(self, post: Post, question: str, market: str) -> bytes:
        model = quote(self.model.removeprefix("models/"), safe="")
        request = {"contents": [{"parts": [{"text": question}]}], "tools": [{"googleSearch": {}}]}
        return post(f"/v1beta/models/{model}:generateContent", request)

    def trouble(self, error: ErrorReply) -> Trouble:
        details = objects(error.value, "error", "details")
        if any(string(detail, "reason").startswith("API_KEY") for detail in details):
            return Trouble.KEY
        # Every 429 is worded like a billing fault, and a daily one can carry a short delay: only the id tells.
        quotas = [string(violation, "quotaId") for detail in details for violation in objects(detail, "violations")]
        if any("PerDay" in quota for quota in quotas):
            return Trouble.QUOTA
        return super().trouble(error)

    def wait(self, error: ErrorReply) -> float | None:
        delays = (seconds_in(string(detail, "retryDelay")) for detail in objects(error.value, "error", "details"))
        return next(filter(None, delays), error.retry_after)

    def parse(self, body: bytes) -> ParsedAnswer:
        return parser.parse(body)
