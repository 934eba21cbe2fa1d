"""The end of an audit, in sentences."""

from collections.abc import Iterator

from leaderboard.audit.report import Report

_LIMITS = (
    "An audit cannot show that every accept was logged, that a ticket was really issued, or that a person "
    "played."
)
_ON_THE_SITES_WORD = {
    "hidden": "Entries that reviews hide",
    "in rooms": "Entries in rooms, which --room checks for whoever has the code",
    "erased players": "Players whose data was deleted",
    "erased matches": "Their matches, which still count and have no record",
    "copies of unseen rounds": "Entries that are unranked as copies of a hidden round, or of another host's",
    "no tries": "Entries that the site says were no tries of their events",
    "on the host's word": "Tournament results with no accept, walkovers among them",
    "unlisted events": "Unlisted events, whose tables a stranger cannot find",
}


def exit_code(report: Report) -> int:
    return 1 if report.faults else 2 if report.stopped or report.missing_rules or report.unchecked else 0


def sentences(report: Report) -> Iterator[str]:
    counts = report.counts
    if counts["leaves"]:
        yield (
            f"Leaves: {counts['leaves']:,}. Accepts: {counts['accepts']:,}. "
            f"Tables: {counts['tables']:,}, with {counts['rows']:,} rows."
        )
    if counts["accepts"]:
        yield (
            f"Records that are sound and signed by every player: {counts['signed']:,}. "
            f"Sound and witnessed: {counts['witnessed']:,}. Withheld: {counts['withheld']:,}."
        )
    if report.audiences:
        yield f"They were signed for: {report.audiences}."
    if report.fetched_rules:
        yield f"Rules that came from the site, and ran in the sandbox: {report.fetched_rules}."
    yield from (f"{words}: {counts[name]:,}." for name, words in _ON_THE_SITES_WORD.items() if counts[name])
    yield from sorted(report.remarks)
    yield from sorted(report.unchecked)
    if report.missing_rules:
        yield f"Not checked, for lack of their rules: {report.missing_rules}. Give their folder with --games."
    if report.stopped:
        yield f"The audit stopped early. {report.stopped}"
    yield [
        f"The site passes. {_LIMITS}",
        f"The site fails. Faults: {report.faults:,}.",
        "No fault was found, but the audit is not complete.",
    ][exit_code(report)]
