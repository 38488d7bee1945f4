"""The signature on AnswerLine's webhook deliveries."""

import hashlib
import hmac
import re

SIGNATURE_HEADER = "Webhook-Signature"
SECRET_VARIABLE = "ANSWERLINE_WEBHOOK_SECRET"
TOLERANCE_SECONDS = 300


def digest(body: bytes, secret: str, timestamp: str) -> str:
    """HMAC-SHA256 of the timestamp, a dot and the raw body."""
    return hmac.new(secret.encode(), timestamp.encode() + b"." + body, hashlib.sha256).hexdigest()


def is_signed(body: bytes, header: str, secret: str, now: float) -> bool:
    """Whether the header signs this body, and recently. While a secret is rotated it holds several signatures."""
    pairs = [part.strip().partition("=") for part in header.split(",")]
    times = [value for name, _, value in pairs if name == "t"]
    if len(times) != 1 or not re.fullmatch(r"[0-9]{1,12}", times[0]) or abs(now - int(times[0])) > TOLERANCE_SECONDS:
        return False
    wanted = digest(body, secret, times[0]).encode()
    return any(hmac.compare_digest(wanted, value.encode(errors="replace")) for name, _, value in pairs if name == "v1")
