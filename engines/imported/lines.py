"""Checks one JSON object of an answers file, and loads the snapshots that it names."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from engines.imported.files import FILE_LIMIT, too_large
from engines.imported.parser import source_text
from engines.links import read_source
from study.errors import BadInput
from study.pages import Fetched, FetchMode
from study.text import storable

ANSWER_LIMIT = 1_000_000
"""Characters of one answer in Markdown."""
SOURCE_LIMIT = 5_000


def check_answer(line: Mapping[str, object], place: str) -> None:
    """Refuse an object whose `answer` or `sources` the parser could not read."""
    if "answer" not in line:
        keys = ", ".join(list(line)[:8])[:200] or "none"
        raise BadInput(f'{place} has no "answer", and is no API reply that is known here. Its keys: {keys}.')
    answer, sources = line["answer"], line.get("sources") or []
    if not isinstance(answer, str):
        raise BadInput(f'{place}: "answer" must be text.')
    if len(answer) > ANSWER_LIMIT:
        raise BadInput(f"{place}: the answer is longer than {ANSWER_LIMIT:,} characters.")
    if not isinstance(sources, list):
        raise BadInput(f'{place}: "sources" must be a list, such as ["https://a.example/"].')
    if len(sources) > SOURCE_LIMIT:
        raise BadInput(f"{place}: the answer has more than {SOURCE_LIMIT:,} sources.")
    try:
        for source in sources:
            source_text(source)
    except TypeError as error:
        raise BadInput(f"{place}: {error}.") from None


def read_text(line: Mapping[str, object], key: str, place: str) -> str | None:
    """An optional key that holds text or a number. Blank is as good as absent."""
    value = line.get(key)
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadInput(f'{place}: "{key}" must be text.')
    return storable(str(value)) if str(value).strip() else None


def read_date(text: str | None, place: str) -> datetime | None:
    """An ISO 8601 year, month, day or time, or another date that is clear. Without a zone it is in UTC."""
    if text is None:
        return None
    text = text.strip()
    iso = f"{text}-01-01"[:10] if re.fullmatch(r"\d{4}(-\d\d)?", text) else re.sub(r"^(\d{4})/(\d\d)/", r"\1-\2-", text)
    try:
        date = _in_words(text) or _year_last(text) or datetime.fromisoformat(iso.removesuffix(" UTC"))
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadInput(
            f'{place}: the date "{text[:40]}" is unclear. Write it as 2026-03-31 or 2026-03-31T14:00:00Z.'
        ) from None


def _year_last(text: str) -> datetime | None:
    """`31.03.2026`; with slashes, only a date that can be read one way."""
    match = re.fullmatch(r"(\d\d?)([./])(\d\d?)\2(\d{4})", text)
    if match is None:
        return None
    day, month, year = int(match[1]), int(match[3]), int(match[4])
    if match[2] == "/":
        if day != month and max(day, month) <= 12:
            return None
        day, month = max(day, month), min(day, month)
    return datetime(year, month, day, tzinfo=UTC)


def _in_words(text: str) -> datetime | None:
    for form in ("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y") if re.search("[a-z]{2}", text) else ():
        try:
            return datetime.strptime(text, form).replace(tzinfo=UTC)
        except ValueError:
            continue
    return None


def read_pages(pages: object, folder: Path, place: str) -> dict[str, Fetched]:
    """The snapshots by address: text, a file's bytes as they are, or a failure for null."""
    if not pages:
        return {}
    if not isinstance(pages, dict):
        raise BadInput(f'{place}: "pages" must be an object that gives each address its text, file or null.')
    return {
        storable(read_source(address).url or address): _snapshot(page, folder, f"{place}: the page {address[:200]}")
        for address, page in pages.items()
    }


def _snapshot(page: object, folder: Path, place: str) -> Fetched:
    if page is None:
        return Fetched(FetchMode.SUPPLIED, failure="supplied as unreadable")
    if isinstance(page, str):
        return Fetched(FetchMode.SUPPLIED, storable(page).encode(), "text/plain; charset=utf-8")
    if not isinstance(page, dict) or not isinstance(page.get("file"), str):
        raise BadInput(f'{place} must be text, null or {{"file": "its path"}}.')
    path = folder / storable(page["file"])
    try:
        if not path.exists():
            path = folder / storable(page["file"]).replace("\\", "/")
        if not path.is_file():
            raise BadInput(f"{place} is given as {path}, and there is no such file.")
        if path.stat().st_size > FILE_LIMIT:
            raise BadInput(too_large(f"{place}, {path},"))
        return Fetched(FetchMode.SUPPLIED, path.read_bytes())
    except OSError as error:
        raise BadInput(f"{place} is given as {path}, which cannot be read: {error.strerror}.") from None
