"""The accepts that a site says it has missed. Its log cannot show them."""

from contextlib import suppress

from msgspec import Struct

from leaderboard.accepts.gaps import Gap
from leaderboard.audit.report import Report
from leaderboard.audit.visitor import Missing, Visitor

MOST_REMARKS = 3
"""The newest gaps come first, and old ones must leave room for the audit's other remarks."""


class _Gaps(Struct):
    now: int
    gaps: list[Gap]


async def report_gaps(visitor: Visitor, report: Report) -> None:
    """A certain loss keeps the site from passing for a week, so that a scheduled audit is noticed."""
    with suppress(Missing):  # a site of an earlier release
        listed = await visitor.read("api/feed-gaps", _Gaps)
        for place, gap in enumerate(listed.gaps):
            if gap.missed and gap.is_recent(listed.now):
                report.unchecked.note(str(gap))
            elif place < MOST_REMARKS:
                report.remarks.note(str(gap))
