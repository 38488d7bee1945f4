"""Real databases, a real broker and real workers, as fixtures."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from scripts import local_servers

EVIDENCE = str(Path(sys.executable).with_name("evidence"))


def require(found, what):
    """Skip where something is missing, except in CI, where that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed; `make test` installs it")


@pytest.fixture(scope="session")
def postgres():
    require(local_servers.find_program("initdb"), "Postgres")
    with local_servers.postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    return local_servers.new_database(postgres)


@pytest.fixture
def redis_server():
    require(local_servers.find_program("redis-server"), "Redis")
    with local_servers.redis_server() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request, monkeypatch):
    """Runs a test twice: with nothing set, and with the study in a new Postgres database."""
    if request.param == "postgres":
        monkeypatch.setenv("EVIDENCE_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return request.param


@contextmanager
def workers(folder, *queues):
    """One `evidence worker` for each string of queues, with this process's environment. Logs go to the folder."""
    processes = []
    try:
        for names in queues:
            with (folder / f"worker-{names.replace(' ', '+')}.log").open("ab") as log:
                command = [EVIDENCE, "worker", *names.split(), "--study", str(folder)]
                processes.append(subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True))
        yield processes
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, 9)
