"""The text of a PDF. Run it in a child process: a damaged or hostile file can keep pypdf busy without end."""

import io
import logging

from fetch.markup import Markup

# What pypdf gives for the typographic ligatures of many fonts. NFKC would also turn "49²" into "492".
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read_pdf(body: bytes) -> Markup | None:
    """The text of every page, or None if any of it cannot be read: half a document must not say "not found"."""
    from pypdf import PdfReader  # Only the child pays for this import.

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(body))
        text = "\n".join(page.extract_text() for page in reader.pages)
    except Exception:  # On damaged files pypdf raises nearly every built-in exception.
        return None
    return Markup(text.translate(_LIGATURES))
