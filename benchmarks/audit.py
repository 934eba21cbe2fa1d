"""`python -m benchmarks.audit`: the peak memory of `verifier audit`, for a million records and a tenth."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence

import click

from benchmarks.rig.installed import child_variables
from benchmarks.rig.report import table
from benchmarks.rig.rounds import claim_of, noku_rounds
from benchmarks.rig.usage import MB, cpu_s, peak_memory_mb
from tests.support.processes import environment

_SAMPLE_EVERY_S = 0.01
_VARIABLES = environment(**child_variables())


@click.command()
@click.option("--records", default=1_000_000, type=click.IntRange(10), show_default=True)
def main(records: int) -> None:
    """Pipe real records, each with its own wallet and ticket, into `verifier audit`."""
    rows = [_audit(count) for count in (records // 10, records)]
    ask = [sys.executable, "-c", "import rules; print('compiled' if rules.COMPILED else 'uncompiled')"]
    click.echo(f"The rules ran {subprocess.check_output(ask, env=_VARIABLES, text=True).strip()}.\n")
    click.echo(table(("Records", "Input", "Peak memory", "Records a CPU second"), rows))


def _audit(count: int) -> Sequence[str]:
    command = [sys.executable, "-m", "verifier", "audit"]
    with tempfile.TemporaryFile("w+") as said:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=said, env=_VARIABLES) as audit:
            assert audit.stdin
            size = sum(audit.stdin.write(claim_of(round).record + b"\n") for round in noku_rounds(count))
            peak_mb, spent_s = _usage_when_done(audit)
        said.seek(0)
        summary = said.read()
    if f"Sound and signed by every player: {count:,}." not in summary:
        raise click.ClickException(f"The audit did not find every record sound: {summary[-1000:]}")
    return f"{count:,}", f"{size / MB:,.0f} MB", f"{peak_mb:.1f} MB", f"{count / spent_s:,.0f}"


def _usage_when_done(audit: subprocess.Popen[bytes]) -> tuple[float, float]:
    """End the input, and follow the audit's peak memory and its CPU until it exits."""
    assert audit.stdin
    peak_mb, spent_s = peak_memory_mb(audit.pid), cpu_s(audit.pid)
    audit.stdin.close()
    while audit.poll() is None:
        peak_mb, spent_s = max(peak_mb, peak_memory_mb(audit.pid)), cpu_s(audit.pid)
        time.sleep(_SAMPLE_EVERY_S)
    return peak_mb, spent_s


if __name__ == "__main__":
    main()
