"""A real PgBouncer on a free loopback port."""

import os
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from scripts.tools import pgbouncer_program
from tests.support.postgres import USER
from tests.support.processes import wait_until
from tests.support.redis_servers import free_port


@contextmanager
def pgbouncer(server, url, **settings):
    """Gives the URL that reaches a database of `server` through it."""
    port = free_port()
    pooled = url.replace(f":{server.port}/", f":{port}/")
    usual = {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "auth_type": "any"}
    lines = ["[databases]", f"* = host=127.0.0.1 port={server.port} user={USER}", "[pgbouncer]"]
    lines += [f"{name} = {value}" for name, value in (usual | settings).items()]

    def answers():
        assert process.poll() is None, process.stderr.read()
        with suppress(psycopg.OperationalError):
            return server.execute("SELECT 1", pooled)

    with tempfile.NamedTemporaryFile("w", suffix=".ini") as file:
        Path(file.name).write_text("\n".join(lines))
        Path(file.name).chmod(0o644)
        user = ["--user", "nobody"] if os.geteuid() == 0 else []  # It refuses to run as root.
        command = [pgbouncer_program(), "--quiet", *user, file.name]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            try:
                wait_until(answers, "PgBouncer to start")
                yield pooled
            finally:
                process.kill()
