"""The study's one Chrome profile (§2): who may open it, and what a dead browser leaves in it."""

import secrets
import socket
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from study.errors import Unavailable
from study.machine import Machine

LEASE_FILE = "evidence-lease"
NAME_FILE = "evidence-name"
LEAVING_SECONDS = 3.0
"""A browser outlives a killed worker by a moment."""


class ProfileBusy(Unavailable):
    """Another worker or browser has the profile open."""


def profile_of(machine: Machine, study: Path) -> Path:
    """The profile lies in the study's folder, unless EVIDENCE_PROFILE names another place."""
    return (machine.profile or study / "profile").expanduser()


@contextmanager
def hold_profile(profile: Path) -> Iterator[str]:
    """Take the profile's lease and clear a dead browser's lock, or refuse. No other profile is ever used instead.

    Gives a random name that stays with the profile, by which a report can tell that several were used.
    """
    profile.mkdir(parents=True, exist_ok=True)
    # SQLite's file lock is the lease: it is the same on every system, is seen by all containers that share the
    # volume, and ends with the process that holds it.
    with closing(sqlite3.connect(profile / LEASE_FILE, timeout=0, isolation_level=None)) as lease:
        try:
            lease.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise Unavailable(f"The browser profile {profile} cannot be written: {error}.") from None
            raise ProfileBusy(
                f"The browser profile {profile} is in use by another worker. Wait for its turn to end, or stop it."
            ) from None
        _clear_dead_lock(profile)
        name = profile / NAME_FILE
        if not name.is_file():
            name.write_text(secrets.token_hex(4))
        yield name.read_text()


def _clear_dead_lock(profile: Path) -> None:
    """Chrome refuses a lock that names another host, as a recreated container's does, even when its owner is gone."""
    deadline = time.monotonic() + LEAVING_SECONDS
    while _browser_answers(profile):
        if time.monotonic() > deadline:
            raise ProfileBusy(f"The browser profile {profile} is open in a running browser. Close that window.")
        time.sleep(0.2)
    for leftover in profile.glob("Singleton*"):
        leftover.unlink(missing_ok=True)


def _browser_answers(profile: Path) -> bool:
    """Whether a browser listens on the profile's socket. Its process number proves nothing: numbers are reused."""
    link = profile / "SingletonSocket"
    if not link.is_symlink():
        return False
    with socket.socket(socket.AF_UNIX) as line:
        line.settimeout(1)
        try:
            line.connect(str(link.readlink()))
        except TimeoutError:
            return True
        except OSError:
            return False
    return True
