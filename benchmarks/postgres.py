"""A throwaway PostgreSQL server for tests and benchmarks, on a socket in a private folder."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Self


def find_programs() -> Path | None:
    """The folder of initdb and pg_ctl, which Debian keeps off the PATH."""
    if os.name == "nt":
        return None
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return Path(found).resolve().parent if found else None


class Postgres:
    """Runs inside a `with` block, and leaves nothing behind."""

    def __init__(self, *, durable: bool = True) -> None:
        """Unless `durable`, it does not wait for the disk, which only a power cut could show."""
        self._programs = find_programs()
        if not self._programs:
            raise SystemExit("PostgreSQL is not installed (on Debian: apt-get install postgresql).")
        self._durable = durable
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="glm-pg-"))
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync", "-Uglm")
        with (self.folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = ''\nunix_socket_directories = '{self.folder}'\n")
            settings.write(f"fsync = {self._durable}\n")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        self._run("pg_ctl", "start", "--wait", "--log=log")

    def stop(self) -> None:
        """As in a crash: connections are cut, and the next start recovers from the log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def restart(self) -> None:
        self.stop()
        self.start()

    def url(self, name: str) -> str:
        return f"postgresql://glm@/{name}?host={self.folder}&port=5432"

    def create_database(self, name: str, template: str = "template0") -> str:
        """Its URL."""
        self.execute(f'CREATE DATABASE "{name}" TEMPLATE "{template}"')
        return self.url(name)

    def drop_database(self, name: str) -> None:
        self.execute(f'DROP DATABASE "{name}" WITH (FORCE)')

    def execute(self, statement: str) -> None:
        import psycopg  # an extra, which those who skip PostgreSQL need not have

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [self._programs / program, "--pgdata=data", *arguments],
            cwd=self.folder,
            env={"PATH": os.defpath},  # not the caller's PGPORT and the like
            user=self._user,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")
