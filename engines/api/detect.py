"""Telling which API a saved reply came from."""

from engines.api.fields import field, objects, string

_ANSWERLINE_KEYS = {"sources", "citationPills", "aioverview", "markdown", "text"}


def detect_reply(value: object) -> str | None:
    """The name of the engine whose parser reads this JSON value, or None if it is no API's reply."""
    if isinstance(value, list):
        # The replies of one paused and resumed turn.
        return "anthropic-api" if value and all(_is_message(item) for item in value) else None
    if not isinstance(value, dict):
        return None
    if _is_message(value):
        return "anthropic-api"
    if value.keys() & {"candidates", "promptFeedback"} or value.get("object") == "interaction":
        return "gemini-api"
    if objects(value, "choices"):
        return "perplexity-api" if value.keys() & {"citations", "search_results"} else "openai-api"
    if isinstance(value.get("output"), list):
        # Perplexity copies OpenAI's shape, but lists its search results and names a model with its vendor.
        perplexity = objects(value, "output", kind="search_results") or "/" in string(value, "model")
        return "perplexity-api" if perplexity else "openai-api"
    result = field(value, "result")
    if string(value, "task", "status") or (isinstance(result, dict) and result.keys() & _ANSWERLINE_KEYS):
        return "answerline"
    return None


def _is_message(value: object) -> bool:
    return string(value, "type") == "message" and isinstance(field(value, "content"), list)
