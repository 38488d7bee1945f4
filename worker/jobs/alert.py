"""Delivers an alert to the operator's webhook."""

import logging

import httpx

from db.tables.work import Alert
from worker.work import Work

log = logging.getLogger(__name__)


def run(work: Work) -> None:
    """The subject is an alert. `text` is the key that chat services read."""
    with work.reading() as session:
        alert = session.get_one(Alert, work.subject_id)
    log.info("ALERT: %s", alert.message)
    if not work.machine.webhook_url:
        return
    body = {"study": work.settings.title, "kind": alert.kind, "at": alert.raised_at.isoformat(), "text": alert.message}
    try:
        status = httpx.post(work.machine.webhook_url, json=body, timeout=10).status_code
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        # A webhook's address is a secret, and httpx's messages can hold it.
        raise ConnectionError(f"the webhook could not be reached ({type(error).__name__})") from None
    if status >= 300:
        raise ConnectionError(f"the webhook answered with status {status}")
