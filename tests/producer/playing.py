"""Plays a block without a browser, by a function that says how each attempt ends."""

from sqlalchemy import select

from db import attempts, studies
from db.tables.plan import Turn
from producer.blocks import advance_block
from study.collection import AttemptStatus, Capture


def play(session, block, ending):
    """Play a block's turns. Gives the questions that each engine was asked."""
    asked, limits = {}, studies.the_study(session).settings.collection
    for turn in session.scalars(select(Turn).filter_by(block_id=block.id).order_by(Turn.id)).all():
        stop = None
        for asking in attempts.unopened(session, turn):
            status = AttemptStatus(ending(turn.surface.name, asking.question.text, block.number))
            attempts.close_attempt(session, attempts.open_attempt(session, turn, asking, limits).id, Capture(status))
            asked.setdefault(turn.surface.name, []).append(asking.question.text)
            if stop := status in (AttemptStatus.CHALLENGED, AttemptStatus.LIMITED) and status.value:
                break
        attempts.end_turn(session, turn.id, stop or None)
    assert advance_block(session, block)
    return asked
