"""An answer in the form of each of the four APIs that answer in one call."""

from collections.abc import Callable

from answer_evidence.demo.apis.script import Answer, site
from engines.api.fields import Json


def linked(answer: Answer) -> tuple[str, list[Json]]:
    """The text with a link after each claim, and annotations that cover the links, counted in characters."""
    text, annotations = "", []
    for piece, urls in answer.pieces():
        text += piece
        for url in urls:
            link = f"([{site(url)}]({url}))"
            text += " " + link
            span = {"start_index": len(text) - len(link), "end_index": len(text)}
            annotations.append({"type": "url_citation", "url": url, "title": site(url), **span})
    return text, annotations


def openai(answer: Answer, model: str) -> Json:
    """A body of the Responses API."""
    text, annotations = linked(answer)
    action = {"type": "search", "sources": [{"type": "url", "url": url} for url in answer.sources]}
    search = [{"type": "web_search_call", "status": "completed", "action": action}] if answer.sources else []
    return _response(answer, model, [*search, _message(text, annotations)])


def perplexity(answer: Answer, model: str) -> Json:
    """A body of the Agent API, whose markers name the ids of its search results."""
    results = [{"id": number, "url": url, "title": site(url)} for number, url in enumerate(answer.sources, 1)]
    return _response(answer, model, [{"type": "search_results", "results": results}, _message(answer.text, [])])


def _message(text: str, annotations: list[Json]) -> Json:
    content = [{"type": "output_text", "text": text, "annotations": annotations}]
    return {"type": "message", "role": "assistant", "content": content}


def _response(answer: Answer, model: str, output: list[Json]) -> Json:
    return {
        "object": "response",
        "status": "incomplete" if answer.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if answer.cut_off else None,
        "model": answer.model or model,
        "output": output,
    }


def gemini(answer: Answer, model: str, wrap: Callable[[str], str]) -> Json:
    """A body of generateContent: wrapped addresses, and supports that cover the claims, counted in bytes."""
    text, supports = "", []
    cited = list(dict.fromkeys(url for _, urls in answer.pieces() for url in urls))
    for piece, urls in answer.pieces():
        start = len(text.encode())
        text += piece
        if urls:
            segment = {"text": piece, "endIndex": len(text.encode()), **({"startIndex": start} if start else {})}
            supports.append({"segment": segment, "groundingChunkIndices": [cited.index(url) for url in urls]})
    chunks = [{"web": {"uri": wrap(url), "title": site(url)}} for url in cited]
    candidate = {
        "content": {"role": "model", "parts": [{"text": text}]},
        "finishReason": "MAX_TOKENS" if answer.cut_off else "STOP",
        "groundingMetadata": {"groundingChunks": chunks, "groundingSupports": supports} if cited else {},
    }
    return {"candidates": [candidate], "modelVersion": answer.model or model}


def anthropic(answer: Answer, model: str) -> Json:
    """A body of the Messages API: narration, a search, then a text block for each claim."""
    results = [{"type": "web_search_result", "url": url, "title": site(url)} for url in answer.sources]
    search: list[Json] = [
        {"type": "text", "text": "I will search for that."},
        {"type": "server_tool_use", "id": "search-1", "name": "web_search", "input": {}},
        {"type": "web_search_tool_result", "tool_use_id": "search-1", "content": results},
    ]
    blocks = search if results else []
    for piece, urls in answer.pieces():
        citations = [{"type": "web_search_result_location", "url": url, "title": site(url)} for url in urls]
        blocks.append({"type": "text", "text": piece, "citations": citations or None})
    stop_reason = "max_tokens" if answer.cut_off else "end_turn"
    return {"type": "message", "model": answer.model or model, "content": blocks, "stop_reason": stop_reason}
