"""A study's record of model calls, from which a request that was made before is answered."""

import hashlib
from dataclasses import dataclass

from sqlalchemy import select

from db import blobs, clock
from db.database import Database
from db.tables import readings
from nlp.model.calls import ModelCall


@dataclass(frozen=True)
class StoredCalls:
    """A `CallLog` in the database. Each call is committed as it ends, so a job that is cut off repeats none."""

    database: Database

    def earlier(self, request: str) -> list[ModelCall]:
        """The calls made with this very request, under any digest, oldest first."""
        same = select(readings.ModelCall).filter_by(request_sha256=hashlib.sha256(request.encode()).hexdigest())
        with self.database.reading() as session:
            rows = session.scalars(same.order_by(readings.ModelCall.id))
            return [ModelCall(row.model, row.digest, request, row.try_no, row.status, row.reply) for row in rows]

    def record(self, call: ModelCall) -> None:
        """Keep a call."""
        copied = {name: getattr(call, name) for name in ("model", "digest", "try_no", "status", "reply")}
        with self.database.writing() as session:
            request_sha256 = blobs.put(session, call.request.encode())
            session.add(readings.ModelCall(request_sha256=request_sha256, called_at=clock.now(session), **copied))

    def first_digest(self, model: str) -> str | None:
        """The digest that this model had when the study first called it."""
        first = select(readings.ModelCall.digest).filter_by(model=model).order_by(readings.ModelCall.id).limit(1)
        with self.database.reading() as session:
            return session.scalar(first)
