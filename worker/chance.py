"""Draws the chance baseline of an analysis, before its statistics."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from sqlalchemy.orm import Session

from db import chance, pages, studies
from db.database import Database
from db.tables.derived import Analysis
from nlp.chance import share_by_chance
from study.pages import PageText

Writing = Callable[[], AbstractContextManager[Session]]


def draw_baseline(database: Database, analysis_id: int, writing: Writing) -> None:
    """Draw it again for each wave that has new answers. They bring new pages, so every answer's draws change."""
    with database.reading() as session:
        stale = chance.stale_waves(session, analysis_id)
    for wave_id in stale:
        with database.reading() as session:
            wave = chance.load_wave(session, analysis_id, wave_id)
            shares = _shares(session, analysis_id, wave)
        with writing() as session:
            chance.save_wave(session, analysis_id, wave_id, len(wave.answers), shares)


def _shares(session: Session, analysis_id: int, wave: chance.WaveAnswers) -> dict[int, float]:
    def texts_of(url: str) -> tuple[PageText, ...]:
        return pages.readable_texts(session, analysis_id, [wave.page_ids[url]])[wave.page_ids[url]]

    reach = session.get_one(Analysis, analysis_id).manifest.settings.instrument.range_characters
    by_answer = share_by_chance(wave.answers, texts_of, studies.the_study(session).seed, reach)
    return {
        figure_id: share
        for figure_ids, shares in zip(wave.figure_ids, by_answer, strict=True)
        if shares is not None
        for figure_id, share in zip(figure_ids, shares, strict=True)
    }
