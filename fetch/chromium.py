"""Finds the browser that collects answers and renders cited pages."""

import os
import shutil
from pathlib import Path

from study.errors import Unavailable
from study.machine import Machine

COMMANDS = ("chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "chrome")
APPLICATIONS = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)


def find_chromium(machine: Machine) -> Path:
    """The browser named by EVIDENCE_CHROMIUM, else the system's Chromium or Chrome, else Playwright's own."""
    if machine.chromium:
        if named := shutil.which(machine.chromium.expanduser()):
            return Path(named)
        raise Unavailable(f"EVIDENCE_CHROMIUM names {machine.chromium}, which is not a program. Mend or unset it.")
    for candidate in (*COMMANDS, *APPLICATIONS):
        if found := shutil.which(candidate):
            return Path(found)
    if downloaded := _downloaded_by_playwright():
        return downloaded
    raise Unavailable(
        "No Chromium or Chrome was found. Install one (`apt install chromium`, or `playwright install chromium`), "
        "or set EVIDENCE_CHROMIUM to its path."
    )


def _downloaded_by_playwright() -> Path | None:
    # Asking Playwright itself would start its driver, which a thread that already runs one cannot do.
    home = Path.home()
    caches = [
        home / ".cache/ms-playwright",
        home / "Library/Caches/ms-playwright",
        home / "AppData/Local/ms-playwright",
    ]
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        caches = [Path(chosen)]
    programs = ("chrome-linux*/chrome", "chrome-mac*/*.app/Contents/MacOS/*", "chrome-win*/chrome.exe")
    found = [path for cache in caches for program in programs for path in cache.glob(f"chromium-*/{program}")]
    return max(found, key=lambda path: path.stat().st_mtime, default=None)
