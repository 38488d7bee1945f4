"""AnswerLine's asynchronous tasks: batches, idempotency, credits and results."""

import json
from dataclasses import dataclass, field

from answer_evidence.demo.apis.answers import linked
from answer_evidence.demo.apis.script import Answer, Ask, Fault, HttpReply, site
from engines.answerline.signature import SIGNATURE_HEADER, digest
from engines.api.fields import Json, string

_LIVE = {"CHATGPT", "GEMINI", "COPILOT", "AIMODE", "GOOGLE"}


def error(status: int, code: str) -> HttpReply:
    """An error in AnswerLine's form."""
    return HttpReply(status, {"success": False, "error": {"code": code}})


_BATCH_ERRORS = {
    Fault.RATE_LIMIT: error(429, "QUEUE_LIMIT_EXCEEDED"),
    Fault.QUOTA: error(403, "INSUFFICIENT_CREDITS"),
    Fault.SERVER_ERROR: error(502, "UPSTREAM_ERROR"),
    Fault.BAD_REQUEST: error(400, "VALIDATION_ERROR"),
}


@dataclass(slots=True)
class StoredTask:
    """A task that was created, and how it will end."""

    request: Json
    result: Answer | Fault
    polls: int = 0


@dataclass
class AnswerLine:
    """The script is called as a task is created. `QUOTA` refuses the task, and any other fault makes it fail."""

    ask: Ask
    credits: int = 1_000_000
    """A task that does not fail costs one."""
    queued_polls: int = 0
    """How many polls find a task still queued."""
    batch_faults: list[Fault] = field(default_factory=list)
    """Each is used up by one batch. With `DROP` the tasks are created and the reply is lost."""
    tasks: dict[str, StoredTask] = field(default_factory=dict)
    _keys: set[str] = field(default_factory=set)
    _replies: dict[str, HttpReply] = field(default_factory=dict)

    def batch(self, tasks: object, idempotency_key: str | None) -> HttpReply | None:
        """`POST /v1/async/task/batch`. None drops the connection."""
        if not isinstance(tasks, list) or not 1 <= len(tasks) <= 500:
            return _BATCH_ERRORS[Fault.BAD_REQUEST]
        fault = self.batch_faults.pop(0) if self.batch_faults else None
        if fault and fault is not Fault.DROP:
            return _BATCH_ERRORS[fault]
        reply = self._replies.get(idempotency_key or "")
        if reply is None:
            results = [{"index": index, **self._create(task)} for index, task in enumerate(tasks)]
            reply = HttpReply(200, {"success": True, "results": results})
        if idempotency_key:
            self._replies[idempotency_key] = reply
        return None if fault else reply

    def poll(self, task_id: str) -> HttpReply:
        """`GET /v1/async/task/{id}`."""
        task = self.tasks.get(task_id)
        if task is None:
            return error(404, "RESOURCE_NOT_FOUND")
        task.polls += 1
        if task.polls <= self.queued_polls:
            return HttpReply(200, {"task": {"id": task_id, "status": "QUEUED"}})
        return HttpReply(200, self._ended(task_id))

    def delivery(self, task_id: str, secret: str, timestamp: int) -> tuple[bytes, dict[str, str]]:
        """The body and headers of a task's webhook, for the caller to send as often and as late as it likes."""
        body = json.dumps(self._ended(task_id)).encode()
        return body, {SIGNATURE_HEADER: f"t={timestamp},v1={digest(body, secret, str(timestamp))}"}

    def _create(self, task: Json) -> Json:
        kind, key = string(task, "taskType"), string(task, "idempotencyKey")
        question = string(task, "payload", "query" if kind == "GOOGLE" else "prompt")
        country = string(task, "payload", "country")
        if kind not in _LIVE or not question or not country:
            return _refused("VALIDATION_ERROR")
        if key in self._keys:
            return _refused("RESOURCE_ALREADY_EXISTS")
        result = self.ask("answerline", kind.lower(), question, country) if self.credits else Fault.QUOTA
        if result is Fault.QUOTA:
            return _refused("INSUFFICIENT_CREDITS")
        if key:
            self._keys.add(key)
        self.credits -= isinstance(result, Answer) and not result.cut_off
        task_id = f"task-{len(self.tasks) + 1}"
        self.tasks[task_id] = StoredTask(task, result)
        return {"success": True, "task": {"id": task_id, "status": "QUEUED"}}

    def _ended(self, task_id: str) -> Json:
        task = self.tasks[task_id]
        about = {"id": task_id, "taskType": task.request["taskType"]}
        if not isinstance(task.result, Answer) or task.result.cut_off:
            return {"task": {**about, "status": "FAILED"}, "response": {"error": {"code": "UPSTREAM_ERROR"}}}
        result = _result(task.result)
        if about["taskType"] == "GOOGLE":
            # An answer without text stands for a results page without an overview.
            result = {"organicResults": [], "aioverview": result if task.result.text else None}
        return {"task": {**about, "status": "COMPLETED"}, "response": {"success": True, "result": result}}


def _refused(code: str) -> Json:
    return {"success": False, "error": {"code": code}}


def _result(answer: Answer) -> Json:
    markdown, links = linked(answer)
    return {
        "text": "".join(piece for piece, _ in answer.pieces()),
        "markdown": markdown,
        "sources": [{"position": n, "url": url, "label": site(url)} for n, url in enumerate(answer.sources, 1)],
        "citationPills": [{"citationPillId": n, "url": link["url"]} for n, link in enumerate(links, 1)],
        **({"model": answer.model} if answer.model else {}),
    }
