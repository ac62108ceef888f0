"""A throwaway PostgreSQL and a real server, on loopback, for benchmarks and tests."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

import psycopg

_READY = re.compile(r"Ready: gRPC on (\S+), JSON and metrics on (\S+)")


class PostgresMissing(Exception):
    pass


class Postgres:
    """A cluster made from the system's binaries, and deleted afterwards."""

    def __init__(self) -> None:
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
        initdb = shutil.which("initdb", path=os.pathsep.join([*debian, *os.get_exec_path()]))
        if not initdb:
            raise PostgresMissing(
                "PostgreSQL's binaries were not found: install them with "
                "`apt-get install postgresql` or `brew install postgresql`"
            )
        self.binaries = Path(initdb).resolve().parent
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]

    def __enter__(self) -> Self:
        self._folder = tempfile.mkdtemp(prefix="askonce-postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb",
            "--auth=trust",
            "--username=askonce",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        )
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder}"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self) -> None:
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def new_database(self) -> str:
        root, name = f"postgresql://askonce@127.0.0.1:{self._port}", f"db_{uuid.uuid4().hex}"
        with psycopg.connect(f"{root}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{root}/{name}"

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self.binaries / program), *arguments, "--pgdata=data"]
        subprocess.run(
            command, check=True, stdout=subprocess.DEVNULL, cwd=self._folder, user=self._user
        )


class Server(NamedTuple):
    process: subprocess.Popen[str]
    grpc: str
    http: str
    greeting: str
    log: Path


@contextmanager
def running_server(database_url: str, *arguments: str) -> Iterator[Server]:
    command = [sys.executable, "-m", "askonce", "serve", "--grpc-port=0", "--http-port=0"]
    command += [f"--database-url={database_url}", *arguments]
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            greeting = ""
            for line in process.stdout or ():
                if ready := _READY.match(line):
                    yield Server(process, ready[1], ready[2], greeting, Path(log.name))
                    return
                greeting += line
            raise RuntimeError(f"the server did not start:\n{Path(log.name).read_text()}")
        finally:
            process.terminate()
