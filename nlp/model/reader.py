"""A model as the second reader of a blind packet."""

from typing import Literal

from pydantic import create_model

from nlp.model.client import Model
from nlp.model.prompt import load_prompt, numbered
from study.readings import Item, Reading


def read_item(model: Model, item: Item) -> Reading:
    """The model's reading, or ModelFailed. It picks a passage as its quote, so no quote can be its own invention."""
    quoteless = {choice.name for choice in item.choices if not choice.needs_quote}
    if not item.passages:
        return Reading(item.name, min(quoteless), note="No passage was cut, so the model was not asked.")
    shape = create_model(
        "Reading",
        passage=(Literal[tuple(range(1, len(item.passages) + 1))], ...),
        reading=(Literal[tuple(choice.name for choice in item.choices)], ...),
    )
    task = {
        "question": item.question,
        "above": item.context,
        "statement": item.statement,
        "focus": item.focus,
        "readings": {choice.name: choice.meaning for choice in item.choices},
        "passages": numbered(item.passages),
    }
    reply = model.ask(load_prompt("reader").messages(task), shape).model_dump()
    if reply["reading"] in quoteless:
        return Reading(item.name, reply["reading"])
    passage = item.passages[reply["passage"] - 1]
    return Reading(item.name, reply["reading"], passage.citation, passage.text)
