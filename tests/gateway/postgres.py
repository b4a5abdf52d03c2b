"""A real PostgreSQL with pgvector, from `scripts/install-postgres`, on a Unix socket of its own."""

import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest


class Postgres:
    def __init__(self, *settings):
        programs = Path(os.environ.get("POSTGRES_TOOLS", os.devnull), "bin")
        if not (programs / "initdb").exists():
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop('PostgreSQL is not installed: eval "$(scripts/install-postgres)"')
        # Not under pytest's folder: a socket's path must be short, and another user must be able to enter.
        self._programs, self._folder = programs, tempfile.mkdtemp(prefix="whereat-postgres-", dir="/tmp")
        self._user = {}
        if os.getuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        settings = ("listen_addresses=", f"unix_socket_directories={self._folder}", *settings)
        options = [f"--set={setting}" for setting in settings]
        self._run(
            "initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-A", "trust", "-U", "whereat", *options
        )
        self.url = self._url("postgres")

    def new_database(self, name):
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def copy(self, source, target):
        """By `pg_dump` and `pg_restore`, as the manual says."""
        dump = subprocess.check_output([self._programs / "pg_dump", "--format=custom", source])
        subprocess.run([self._programs / "pg_restore", "--dbname", target], input=dump, check=True)

    def start(self):
        self._run("pg_ctl", "start", "-l", "log")

    def crash(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def _url(self, database):
        return f"postgresql://whereat@/{database}?host={self._folder}"

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "data", *arguments]
        done = subprocess.run(command, cwd=self._folder, env={}, capture_output=True, **self._user)
        assert done.returncode == 0, done.stderr

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        try:
            self.crash()
        finally:
            shutil.rmtree(self._folder)
