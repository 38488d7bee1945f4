"""The rules of §4 as constraints: each refuses an opening before a browser could act on it."""

from datetime import UTC

import pytest
from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError

from db import attempts, blobs
from db.tables.plan import Asking, Block, Turn
from db.tables.raw import Attempt, Blob
from study.collection import AttemptStatus, Capture
from study.settings.collection import CollectionSettings


def opened(database, asking_id=1, turn_id=None):
    """Open an asking, by default in a new block. Gives the ids of the attempt and of its turn."""
    with database.writing() as session:
        asking = session.get(Asking, asking_id)
        turn = session.get(Turn, turn_id) if turn_id else None
        if turn is None:
            number = len(session.scalars(select(Block.id)).all()) + 1
            block = Block(wave=asking.wave, number=number, running=False, started_at=attempts.clock.now(session))
            turn = Turn(block=block, surface=asking.surface, asking_ids=[asking_id])
            session.add(turn)
            session.flush()
        return attempts.open_attempt(session, turn, asking, CollectionSettings()).id, turn.id


def ended(database, status, **parts):
    attempt_id, turn_id = opened(database)
    with database.writing() as session:
        assert attempts.close_attempt(session, attempt_id, Capture(AttemptStatus(status), **parts))
    return attempt_id, turn_id


@pytest.mark.parametrize(
    "history",
    [
        ["answered"],
        ["incomplete", "no_overview"],
        ["incomplete", "lost", "incomplete"],
        ["challenged", "limited", "incomplete", "challenged", "lost", "limited"],
    ],
)
def test_no_opening_follows_a_complete_attempt_three_tries_or_six_openings(database, history):
    for status in history:
        ended(database, status)
    with pytest.raises(IntegrityError):
        opened(database)


def test_a_turn_that_is_delivered_again_cannot_ask_again(database):
    _, turn_id = ended(database, "incomplete")
    with pytest.raises(IntegrityError):
        opened(database, turn_id=turn_id)


def test_two_browser_questions_are_never_open_at_once(database):
    opened(database, asking_id=1)
    with pytest.raises(IntegrityError):
        opened(database, asking_id=3)


def test_a_closed_attempt_and_its_bytes_cannot_be_changed(database):
    attempt_id, _ = ended(database, "answered", body=b"<p>$5</p>")
    for change in (update(Attempt).values(note="edited"), delete(Attempt), update(Blob).values(size=0)):
        with pytest.raises(IntegrityError, match="never changed"), database.writing() as session:
            session.execute(change)
    with database.writing() as session:
        assert not attempts.close_attempt(session, attempt_id, Capture(AttemptStatus.LOST))


def test_any_text_and_bytes_come_back_alike_from_both_databases(database):
    attempt_id, _ = ended(database, "answered", body=b"\x00\xff", note="a\x00b\ud800")
    with database.reading() as session:
        attempt = session.get(Attempt, attempt_id)
        assert (attempt.note, attempt.ended_at.tzinfo) == ("a\ufffdb\ufffd", UTC)
        assert blobs.get(session, attempt.body_sha256) == b"\x00\xff"
