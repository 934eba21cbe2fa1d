"""`python -m benchmarks.profile`: where one worker's time goes in an accepted Noku round."""

import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from benchmarks.rig import servers
from benchmarks.rig.driver import CONNECTIONS
from benchmarks.rig.report import table
from benchmarks.rig.rounds import honest_requests
from benchmarks.speed.bursts import burst

_SAMPLES_PER_S = 500
_LINES_SHOWN = 40
_REST = "The rest"
_STAGES = {
    "_holds (": "The Ed25519 check",
    "/rules/": "The replay, its outcome and signals",
    "/verifier/packing.py": "Compressing the verdict and its record",
    "/verifier/ledger/": "The ledger: batching, and talking to Redis",
    "/verifier/crypto/signatures.py": "Reading the signature and the wallet",
    "/verifier/crypto/tickets.py": "The ticket and its MAC",
    "/verifier/protocol/parsing.py": "Parsing the body",
    "/verifier/core/claims.py": "Writing the verdict and its record",
    "/verifier/runtime/metrics.py": "Metrics",
    "/verifier/core/judge.py": "The decision, the log's JSON and its two hashes",
    "/verifier/core/rounds.py": "Route, token, limits and handler",
    "/verifier/http/answer.py": "Writing the answer to the socket",
    "/verifier/http/": "Route, token, limits and handler",
    "/aiohttp/http_writer.py": "Writing the answer to the socket",
    "/aiohttp/": "aiohttp: parsing HTTP, request and response objects",
    "/uvloop/": "The event loop, and its system calls",
}
"""A sample goes to the innermost frame whose file or function is named here."""


@click.command()
@click.option("--rounds", default=30_000, type=click.IntRange(1), show_default=True)
@click.option("--lines", is_flag=True, help="Show the busiest lines of source in place of the stages.")
def main(rounds: int, lines: bool) -> None:
    """Sample a worker under full load with py-spy, which needs the right to trace a process."""
    requests = honest_requests(rounds)
    with servers.verifier() as server, tempfile.NamedTemporaryFile("r") as samples:
        options = ["--format=raw", "--nonblocking", "--full-filenames", f"--rate={_SAMPLES_PER_S}"]
        command = [
            _py_spy(),
            "record",
            *options,
            f"--pid={server.workers[0].pid}",
            f"--output={samples.name}",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as spy:
            try:
                if not (spy.stdout and spy.stdout.readline()):
                    raise click.ClickException("py-spy may not trace the worker. Run this as root.")
                checks = burst(server, requests, CONNECTIONS).checks
            finally:
                spy.send_signal(signal.SIGINT)
                spy.communicate()
        counts = tally(Path(samples.name).read_text(), by_line=lines)

    shares = [(name, count / counts.total()) for name, count in counts.most_common(_LINES_SHOWN)]
    click.echo(f"{counts.total():,} samples of {checks:.2f} checks a round. The rules ran {server.rules}.\n")
    cells = ((name, f"{share:.1%}", f"{share * checks:.2f}") for name, share in shares)
    click.echo(table(("Where", "Share", "Checks"), cells))


def _py_spy() -> str:
    if found := shutil.which("py-spy", path=Path(sys.executable).parent) or shutil.which("py-spy"):
        return found
    raise click.ClickException('py-spy is missing. Install it with: pip install ".[bench]"')


def tally(samples: str, *, by_line: bool) -> Counter[str]:
    """Read py-spy's raw format: on each line, a stack from its outermost frame, and a count."""
    counts: Counter[str] = Counter()
    for line in samples.splitlines():
        stack, _, count = line.rpartition(" ")
        frames = stack.split(";")
        counts[frames[-1] if by_line else _stage(frames)] += int(count)
    return counts


def _stage(frames: list[str]) -> str:
    named = (stage for frame in reversed(frames) for path, stage in _STAGES.items() if path in frame)
    return next(named, _REST)


if __name__ == "__main__":
    main()
