"""A model as the second reader of a blind packet."""

from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from nlp.model.client import Model
from nlp.model.prompt import load_prompt, numbered
from study.readings import Item, Reading


def read_item(model: Model, item: Item) -> Reading:
    """The model's reading, or ModelFailed. It picks a passage as its quote, so no quote can be its own invention."""
    quoteless = {choice.name for choice in item.choices if not choice.needs_quote}
    if not item.passages:
        return Reading(item.name, min(quoteless), note="No passage was cut, so the model was not asked.")
    fields: dict[str, Any] = {
        "passage": Annotated[int, Field(ge=1, le=len(item.passages))],
        "reading": Literal[tuple(str(choice.name) for choice in item.choices)],
    }
    shape = create_model("Reading", **fields)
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
