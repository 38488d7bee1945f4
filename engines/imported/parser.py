"""Reads one imported answer: a JSON object with `answer` and, if it has any, `sources`."""

import json

from engines.imported.markdown import parse_markdown
from study.answers import ParsedAnswer


def parse(body: bytes) -> ParsedAnswer:
    """Read a line as `engines.imported.records` stores it."""
    line = json.loads(body)
    return parse_markdown(line["answer"], [source_text(source) for source in line.get("sources") or ()])


def source_text(source: object) -> str:
    """An entry of `sources` as an address or a name; empty if it has neither. Raises TypeError on anything else."""
    if isinstance(source, dict):
        source = next(filter(None, map(source.get, ("url", "link", "href", "uri", "site", "name", "title"))), None)
    if source is None or isinstance(source, str):
        return source or ""
    raise TypeError("each source must be an address or a name")
