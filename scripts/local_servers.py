"""Postgres and Redis of one's own, on free loopback ports, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
import redis

TOOLS = Path(__file__).resolve().parent.parent / ".tools" / "servers" / "bin"


def find_program(name: str) -> str | None:
    """A server's program: on the path, where Debian hides Postgres's, or where `make test` installed it."""
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), TOOLS]
    return shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders)))


def free_port() -> int:
    """A loopback port that nothing listens on now."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    """A process that can be stopped and started again on the same port and data."""

    def __init__(
        self, url: str, command: list[str], folder: Path, ping: Callable[[], object], user: str | None
    ) -> None:
        self.url, self._command, self._folder, self._ping, self._user = url, command, folder, ping, user
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Start it, and wait until it answers."""
        log_file = self._folder / "log"
        with log_file.open("ab") as log:
            self._process = subprocess.Popen(self._command, stdout=log, stderr=log, cwd=self._folder, user=self._user)
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self._process.poll() is None:
            try:
                self._ping()
                return
            except (psycopg.OperationalError, redis.RedisError):
                time.sleep(0.05)
        raise RuntimeError(f"{self._command[0]} did not start:\n{log_file.read_text()}")

    def stop(self) -> None:
        """Stop it without waiting for its clients."""
        if self._process:
            self._process.send_signal(2)
            self._process.wait()


@contextmanager
def postgres() -> Iterator[Server]:
    """A Postgres server whose superuser `postgres` needs no password."""
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()  # Postgres refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="evidence-postgres-") as name:
        if user:
            shutil.chown(name, user)
        data, url = f"{name}/data", f"postgresql://postgres@127.0.0.1:{port}/postgres"
        initdb = [find_program("initdb") or "initdb", "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "-N"]
        subprocess.run([*initdb, "--locale=C"], check=True, capture_output=True, cwd=name, user=user)
        command = [
            find_program("postgres") or "postgres",
            "-D",
            data,
            "-h",
            "127.0.0.1",
            "-p",
            str(port),
            "-k",
            "",
            "-F",
        ]
        with _running(Server(url, command, Path(name), lambda: psycopg.connect(url).close(), user)) as server:
            yield server


def new_database(server: Server) -> str:
    """The address of a new, empty database. From Postgres 15 on, it sorts text in English, as users' servers do."""
    name = f"study_{uuid.uuid4().hex[:12]}"
    with psycopg.connect(server.url, autocommit=True) as connection:
        english = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"
        connection.execute(f"CREATE DATABASE {name} {english if connection.info.server_version >= 150000 else ''}")
    return f"{server.url.rpartition('/')[0]}/{name}"


@contextmanager
def redis_server() -> Iterator[Server]:
    """A Redis server that keeps nothing on disk."""
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    command = [find_program("redis-server") or "redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with (
        tempfile.TemporaryDirectory(prefix="evidence-redis-") as name,
        _running(Server(url, command, Path(name), redis.Redis.from_url(url).ping, None)) as server,
    ):
        yield server


@contextmanager
def _running(server: Server) -> Iterator[Server]:
    try:
        server.start()
        yield server
    finally:
        server.stop()
