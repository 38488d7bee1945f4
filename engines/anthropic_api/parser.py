"""Reads a reply of Anthropic's Messages API, or a JSON array of the replies of one paused turn.

There are no offsets: a block's citations cover that whole block, and blocks join with nothing between them.
"""

from itertools import groupby

from engines.api.fields import Json, field, listed, load, objects, string
from engines.api.reply import Span, cited, finished, no_answer, read_spans
from study.answers import ParsedAnswer

NARRATION_CHARACTERS = 400
"""Text before a search that is longer than this is part of the answer, even if it cites nothing."""


def parse(body: bytes) -> ParsedAnswer:
    """Read one turn."""
    value = load(body)
    replies = value if isinstance(value, list) else [value]
    if not replies or not all(isinstance(field(reply, "content"), list) for reply in replies):
        return no_answer(value, "Anthropic's API")
    blocks = [block for reply in replies for block in objects(reply, "content")]
    text, spans = _answer(blocks)
    searches = [block for block in blocks if block.get("type") == "web_search_tool_result"]
    seen = [string(result, "url") for search in searches for result in listed(search, "content")]
    problem = _unfinished(string(replies[-1], "stop_reason"), [] if spans else searches)
    return finished(read_spans(text, spans), string(replies[-1], "model"), problem, seen)


def _answer(blocks: list[Json]) -> tuple[str, list[Span]]:
    runs = [list(run) for is_text, run in groupby(blocks, lambda block: block.get("type") == "text") if is_text]
    text, spans = "", []
    for run in runs:
        if run is not runs[-1] and _is_narration(run):
            continue
        text += "\n\n" if text else ""
        for block in run:
            start = len(text)
            text += string(block, "text")
            for citation in objects(block, "citations"):
                url = string(citation, "url") or string(citation, "source")
                title = string(citation, "title") or string(citation, "document_title")
                spans.append(Span(start, len(text), cited(url, title)))
    return text, spans


def _is_narration(run: list[Json]) -> bool:
    """Such as "I will search for that"."""
    short = sum(len(string(block, "text")) for block in run) <= NARRATION_CHARACTERS
    return short and not any(objects(block, "citations") for block in run)


def _unfinished(stop_reason: str, searches: list[Json]) -> str | None:
    if stop_reason not in ("end_turn", "stop_sequence"):
        return f"the reply ended with {stop_reason or 'no reason'}"
    # A failed search is HTTP 200. Counted as an answer, it would pass for one that chose to cite nothing.
    errors = [string(search, "content", "error_code") for search in searches]
    return f"every search failed ({errors[0]})" if errors and all(errors) else None
