"""The evidence demo, run once for the whole suite."""

import fcntl
import os
import shutil
import subprocess

import pytest

from tests.servers import EVIDENCE

# A user's settings, none of which the demo may use. Each is refused, or fails, before any connection is made.
STRAY_SETTINGS = {
    "EVIDENCE_DATABASE_URL": "not a database",
    "EVIDENCE_BROKER_URL": "not a broker",
    "EVIDENCE_WEBHOOK_URL": "not a webhook",
    "EVIDENCE_PROFILE": os.devnull,
    "EVIDENCE_HEADLESS": "0",
}


@pytest.fixture(scope="session")
def demo_study(tmp_path_factory):
    """The folder of a finished `evidence demo`. Only read it: `demo_copy` is for a test that writes."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder, log = base / "demo", base / "demo.log"
    with (base / "demo.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not log.exists():
            environment = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
            ran = subprocess.run(
                [EVIDENCE, "demo", folder], env=environment | STRAY_SETTINGS, capture_output=True, text=True
            )
            log.write_text(f"{ran.stderr}exit {ran.returncode}")
    assert log.read_text().endswith("exit 0"), log.read_text()
    return folder


@pytest.fixture
def demo_copy(demo_study, tmp_path):
    """A copy of the finished demo study, without its report."""
    return shutil.copytree(demo_study, tmp_path / "demo", ignore=shutil.ignore_patterns("profile", "report"))
