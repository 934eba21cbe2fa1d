"""Where a PostgreSQL server is, how we connect to it, and how its failures are named."""

import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from leaderboard.storage.database import TIMEOUT_S
from leaderboard.storage.errors import DatabaseAway, DiskFull, UnusableDatabase

OLDEST_VERSION = 14
OWN_ROOTS = "~/.postgresql/root.crt"
DEFAULTS = {"application_name": "leaderboard", "connect_timeout": "5"}
# A process that hangs in a transaction must not keep its locks.
TIME_LIMITS = ("statement_timeout", "idle_in_transaction_session_timeout")
SESSION_SETTINGS = "SET jit = off;" + "".join(f"SET {name} = '{TIMEOUT_S}s';" for name in TIME_LIMITS)

_ENDED_BY_THE_SERVER = (psycopg.errors.IdleInTransactionSessionTimeout, psycopg.errors.ReadOnlySqlTransaction)


class Server:
    def __init__(self, url: str, password: str | None) -> None:
        parts = _parse(url.strip())
        if password and "password" in parts:
            raise UnusableDatabase("The database's password is both in its URL and apart. Keep one.")
        parts |= _trusted_roots(parts) | ({"password": password} if password else {})
        self.conninfo = make_conninfo("", **DEFAULTS | parts | {"client_encoding": "UTF8"})
        self.name = f"PostgreSQL's database {parts.get('dbname', '')} on {parts.get('host', 'this machine')}"
        self._keeps_sessions = False

    def connect(self) -> psycopg.Connection:
        if not self._keeps_sessions:
            self._require_sessions()
        connection = psycopg.connect(self.conninfo)
        if connection.info.server_version < OLDEST_VERSION * 10_000:
            connection.close()
            raise UnusableDatabase(f"{self.name} is too old. Use PostgreSQL {OLDEST_VERSION} or later.")
        connection.execute(SESSION_SETTINGS.encode())
        connection.commit()
        return connection

    def _require_sessions(self) -> None:
        """A pooler in transaction mode drops messages and mixes up locks, and gives no error for either."""
        with psycopg.connect(self.conninfo, autocommit=True) as one:
            # A pooler tells each client a process id of its own making.
            if _backend_of(one) != one.info.backend_pid:
                with psycopg.connect(self.conninfo, autocommit=True) as other:
                    # Whether it hands out the backend used last or takes them in turn, this order shows it.
                    seen = {(each, _backend_of(each)) for each in (one, one, other, one, other, other) * 3}
                if len(seen) != 2 or len({backend for _, backend in seen}) != 2:
                    raise UnusableDatabase(
                        f"{self.name} is behind a pooler in transaction mode, such as PgBouncer, which "
                        "would lose the moves of live matches. Use the database's direct address (on Neon, "
                        "the one without -pooler; on Supabase, port 5432), or pool_mode = session."
                    )
        self._keeps_sessions = True

    @contextmanager
    def named_failures(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, psycopg.Error) as error:
            cause = cause_of(error)
            if isinstance(cause, psycopg.errors.DiskFull):
                raise DiskFull(f"The disk of {self.name} is full. Free some space.") from cause
            if isinstance(cause, (psycopg.OperationalError, *_ENDED_BY_THE_SERVER)):
                advice = " Check LEADERBOARD_DATABASE_PASSWORD." if "password" in str(cause) else ""
                raise DatabaseAway(f"{self.name} failed: {explain(cause)}{advice}") from cause
            raise


def cause_of(error: BaseException) -> BaseException:
    return error.orig if isinstance(error, sa.exc.DBAPIError) and error.orig else error


def explain(error: BaseException) -> str:
    """On one line, with libpq's advice. The server's details are left out, as they can quote rows."""
    if isinstance(error, psycopg.Error) and error.diag.message_primary:
        lines = [error.diag.message_primary, error.diag.message_hint or ""]
    else:
        lines = str(error).splitlines()
    sentences = (line.strip() for line in lines if line.strip())
    return " ".join(each if each.endswith((".", "?", ":")) else f"{each}." for each in sentences)


def cut(descriptor: int) -> None:
    """End any wait on a connection. A server that hangs would otherwise be waited on for ever."""
    with suppress(OSError), socket.socket(fileno=os.dup(descriptor)) as duplicate:
        duplicate.shutdown(socket.SHUT_RDWR)


def _backend_of(connection: psycopg.Connection) -> int:
    [(process_id,)] = connection.execute("SELECT pg_backend_pid()", prepare=False)
    return int(process_id)


def _trusted_roots(parts: dict[str, str]) -> dict[str, str]:
    """Check `verify-full` against the system's roots, unless others are given.

    libpq would look only in ~/.postgresql, and the driver's own OpenSSL does not know where `system` is.
    """
    variables = psycopg.pq.Conninfo.get_defaults()
    chosen = {each.keyword.decode(): os.fsdecode(each.val) for each in variables if each.val} | parts
    roots, mode = chosen.get("sslrootcert"), chosen.get("sslmode")
    if roots == "system":
        wanted = parts.get("sslmode", "verify-full") == "verify-full"
    else:
        # Unlike `Path`, these do not raise for a user who has no home, or cannot read it.
        has_own = roots or "service" in parts or os.path.exists(os.path.expanduser(OWN_ROOTS))  # noqa: PTH110, PTH111
        wanted = mode == "verify-full" and not has_own
    file = ssl.get_default_verify_paths().cafile
    return {"sslmode": "verify-full", "sslrootcert": file} if wanted and file else {}


def _parse(url: str) -> dict[str, str]:
    """No message quotes the URL, or a part that a misplaced sign may have cut from its password."""
    with suppress(psycopg.Error, UnicodeError):
        if url.startswith(("postgresql://", "postgres://")):
            parts = {name: str(value) for name, value in conninfo_to_dict(url).items()}
            if not any("@" in parts.get(name, "") for name in ("host", "port", "dbname")):
                return parts
    raise UnusableDatabase(
        "The database's URL must look like postgresql://USER@HOST:5432/NAME. "
        "Give its password in LEADERBOARD_DATABASE_PASSWORD, where no sign needs escaping."
    )
