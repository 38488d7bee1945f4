"""Cited pages: their rows, their snapshots, and the text that an analysis derives from them."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from db import blobs, clock, jobs
from db.database import insert
from db.tables import derived
from db.tables.raw import Fetch, Page
from study.pages import Fetched, FetchMode, PageText
from study.text import storable

OFFLINE = "offline"
"""The scope of pages that are never fetched."""
NOT_SUPPLIED = Fetched(FetchMode.SUPPLIED, failure="not supplied, and not fetched (offline)")


def page_for(session: Session, scope: str, url: str) -> tuple[int, bool]:
    """The id of a normalised address's page in a scope, and whether it is new."""
    row = {"key": blobs.name_hash(scope, url), "scope": scope, "url": url}
    connection = session.connection()
    if page_id := connection.scalar(select(Page.id).where(Page.key == row["key"])):
        return page_id, False
    return connection.execute(insert(session, Page).returning(Page.id), row).scalar_one(), True


def save_snapshots(session: Session, page_id: int, snapshots: Sequence[tuple[datetime, Fetched]]) -> None:
    """Save all of a page's snapshots, each with its time. A page that has them already keeps those."""
    settling = update(Page).where(Page.id == page_id, Page.settled_at.is_(None)).values(settled_at=clock.now(session))
    if not session.connection().execute(settling).rowcount:
        return
    for moment, fetched in snapshots:
        row = {name: getattr(fetched, name) for name in ("mode", "status", "final_url", "content_type", "failure")}
        row |= {"page_id": page_id, "fetched_at": moment, "body_sha256": blobs.put_if_any(session, fetched.body)}
        session.connection().execute(insert(session, Fetch), row)
    jobs.changed(session, "page", page_id)


def unread_snapshots(session: Session, analysis_id: int, page_ids: Iterable[int]) -> list[Fetch]:
    """The snapshots of these pages from which the analysis has no text yet."""
    read = select(derived.PageText).filter_by(fetch_id=Fetch.id, analysis_id=analysis_id).exists()
    return list(session.scalars(select(Fetch).where(Fetch.page_id.in_(list(page_ids)), ~read).order_by(Fetch.id)))


def load_snapshot(session: Session, fetch: Fetch) -> Fetched:
    """A snapshot as it was saved."""
    body = blobs.get(session, fetch.body_sha256) if fetch.body_sha256 else None
    return Fetched(fetch.mode, body, fetch.content_type, fetch.status, fetch.final_url, fetch.failure)


def save_text(session: Session, analysis_id: int, fetch_id: int, page: PageText) -> None:
    """Keep a snapshot's text. Two answers that cite the page may both get here."""
    row = {name: getattr(page, name) for name in ("readable", "reason", "charset", "language", "title", "soft_404")}
    row |= {"analysis_id": analysis_id, "fetch_id": fetch_id, "characters": len(page.text)}
    row["text_sha256"] = blobs.put(session, storable(page.text).encode())
    session.connection().execute(insert(session, derived.PageText).on_conflict_do_nothing(), row)


def readable_texts(session: Session, analysis_id: int, page_ids: Iterable[int]) -> dict[int, tuple[PageText, ...]]:
    """The readable texts of each page that has any, plain before rendered."""
    rows = session.execute(
        select(Fetch.page_id, derived.PageText)
        .join(derived.PageText, derived.PageText.fetch_id == Fetch.id)
        .where(
            Fetch.page_id.in_(list(page_ids)), derived.PageText.analysis_id == analysis_id, derived.PageText.readable
        )
        .order_by(Fetch.mode)
    )
    texts: dict[int, tuple[PageText, ...]] = {}
    for page_id, row in rows.all():
        text = blobs.get(session, row.text_sha256).decode()
        page = PageText(text, True, None, row.charset, row.language, row.title, row.soft_404)
        texts[page_id] = (*texts.get(page_id, ()), page)
    return texts
