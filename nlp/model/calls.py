"""The record of a model call, and the reading of a recorded reply. Neither needs a server."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from ollama import ChatResponse
from pydantic import BaseModel, ValidationError

from study.errors import EvidenceError

Reply = TypeVar("Reply", bound=BaseModel)


class ModelFailed(EvidenceError):
    """The model gave no valid reply. This is a result (extraction failed, unlabelled), not an outage."""


@dataclass(frozen=True, slots=True)
class ModelCall:
    """One request and what came back, both unchanged. Without a `status` nothing came, and `reply` says why."""

    model: str
    digest: str
    request: str
    try_no: int
    status: int | None
    reply: str


class CallLog(Protocol):
    """Where a caller keeps calls, so that none is made twice."""

    def earlier(self, request: str) -> Sequence[ModelCall]:
        """The calls made with this very request, under any digest, oldest first."""

    def record(self, call: ModelCall) -> None:
        """Keep a call. It is recorded before its reply is read."""


def read_reply(call: ModelCall, shape: type[Reply]) -> Reply:
    """The reply as `shape`, or ModelFailed with the cause. A status of 200 proves nothing, so all is validated."""
    if call.status != 200:
        raise ModelFailed(f"HTTP {call.status}: {call.reply[:200]}" if call.status else call.reply)
    try:
        response = ChatResponse.model_validate_json(call.reply)
    except ValidationError:
        raise ModelFailed("the server's reply is not a chat response") from None
    if response.done_reason != "stop":
        raise ModelFailed(f"the reply was cut off (done_reason: {response.done_reason})")
    if not (content := (response.message.content or "").strip()):
        raise ModelFailed("the reply is empty")
    try:
        return shape.model_validate_json(content, strict=True)
    except ValidationError as error:
        raise ModelFailed(f"the reply does not fit the schema: {error.errors()[0]['msg']}") from None
