"""`python -m benchmarks.soak`."""

import gc
from collections.abc import Iterator
from statistics import median
from typing import Any

import click

from benchmarks.rig import wire
from benchmarks.rig.report import table
from benchmarks.rig.rounds import Round, honest_requests, long_match
from benchmarks.soak.flood import NO_ANSWER, TOO_LATE, UNSENT
from benchmarks.soak.trial import RECOVERY_TIMEOUT_S, Plan, Trial, soak
from benchmarks.soak.watch import PROBE_TIMEOUT_S
from rules import MAX_MOVES

_MOST_GROWTH = 1.1


def _dear_requests(count: int) -> list[bytes]:
    """Honest matches that cost a worker far more to judge than to refuse."""
    rounds = (Round(long_match(MAX_MOVES)) for _ in range(count // 10))
    return [wire.post(round.submission(on_hardware=True)) for round in rounds]


_LOADS = {"matches": _dear_requests, "rounds": honest_requests}
_TITLES = {"matches": "Long Beads matches", "rounds": "Noku rounds"}


@click.command(context_settings={"show_default": True})
@click.option("--only", multiple=True, type=click.Choice(_LOADS), help="Flood with these alone.")
@click.option(
    "--requests", default=10_000, type=click.IntRange(10), help="How many differ; a tenth for matches."
)
@click.option("--seconds", default=40.0, type=click.FloatRange(0.1), help="How long each flood lasts.")
@click.option(
    "--times", default=10.0, type=click.FloatRange(0.1), help="The load, in what a worker can serve."
)
@click.option("--connections", default=3_000, type=click.IntRange(1), help="The most that the flood opens.")
@click.option("--cap-mb", default=256, type=click.IntRange(1), help="The worker's limit on memory.")
def main(only: tuple[str, ...], requests: int, **settings: Any) -> None:
    """Overload one worker. Exits with 1 unless it sheds, answers its probes, and stays flat in memory."""
    plan = Plan(**settings)
    gc.disable()  # a pause in the flood would give the worker a rest
    trials = {_TITLES[name]: soak(_LOADS[name](requests), plan) for name in only or _LOADS}
    columns = [_figures(trial, plan) for trial in trials.values()]
    rules = next(iter(trials.values())).rules
    click.echo(
        f"Each flood lasted {plan.seconds:g} s, under a cap of {plan.cap_mb} MB. The rules ran {rules}.\n"
    )
    click.echo(table(("", *trials), ([name, *(column[name] for column in columns)] for name in columns[0])))
    if faults := [f"{title}: {fault}." for title, trial in trials.items() for fault in _faults(trial)]:
        raise click.ClickException("\n".join(faults))


def _figures(trial: Trial, plan: Plan) -> dict[str, str]:
    outcomes, probes_s = trial.outcomes, trial.watch.probes_s or [PROBE_TIMEOUT_S]
    answered = len(trial.watch.probes_s)
    memory_mb = trial.watch.peaks_mb[0], _half_time_mb(trial), trial.peak_mb

    def rate(count: int) -> str:
        return f"{count / plan.seconds:,.0f} ({count / plan.seconds / trial.capacity_per_s:.1f} times)"

    return {
        "A second: what the worker can serve": f"{trial.capacity_per_s:,.0f}",
        "Offered": rate(outcomes.total()),
        "Sent, when a connection was to be had": rate(outcomes.total() - outcomes[UNSENT]),
        "Accepted": rate(outcomes["accept"]),
        "Shed with a 503": rate(outcomes["503"]),
        "Judged, but then the ledger's time ran out": rate(outcomes[TOO_LATE]),
        "In all: requests left with no answer": f"{outcomes[NO_ANSWER]:,}",
        "Most connections at once": f"{trial.connections:,}",
        "Probes answered": f"{answered} of {answered + trial.watch.failed_probes.total()}",
        "Their median and longest wait": f"{median(probes_s):.2f} s, {max(probes_s):.2f} s",
        "Memory: before, by half time, at its peak": ", ".join(f"{mb:.0f} MB" for mb in memory_mb),
        "Then all new rounds were accepted within": f"{trial.recovery_s:.2f} s"
        if trial.recovery_s
        else "never",
    }


def _half_time_mb(trial: Trial) -> float:
    return trial.watch.peaks_mb[len(trial.watch.peaks_mb) // 2]


def _faults(trial: Trial) -> Iterator[str]:
    if trial.recovery_s is None:
        yield f"it did not recover within {RECOVERY_TIMEOUT_S} s. Its log ends:\n{trial.log_tail}"
    if others := trial.outcomes.keys() - {"accept", "503", TOO_LATE, UNSENT, NO_ANSWER}:
        yield f"honest requests were answered with {', '.join(sorted(others))}"
    if not trial.outcomes["503"]:
        yield "nothing was shed"
    if not trial.outcomes["accept"]:
        yield "nothing was accepted"
    for failure, count in trial.watch.failed_probes.items():
        yield f"{count} probes failed on {failure}"
    if trial.peak_mb > _half_time_mb(trial) * _MOST_GROWTH:
        yield "memory still grew in the second half"


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.soak")
