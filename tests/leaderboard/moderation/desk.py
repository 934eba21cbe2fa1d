"""A moderator at the desk's routes, and entries for them to look at."""

from itertools import count

from leaderboard.accepts import entries
from leaderboard.accepts.projections import count_some
from leaderboard.accepts.records import read_record
from leaderboard.moderation.routes import SCANNER
from leaderboard.storage import lock
from tests.leaderboard.built_in import PROJECTIONS
from tests.leaderboard.simulated import record
from tests.support.wallets import Wallet

MODERATOR = Wallet("moderator")

_numbers = count(1)


class Desk:
    def __init__(self, site, wallet=MODERATOR):
        self.site, self.wallet = site, wallet

    async def sign_in(self, status=200):
        asked = await self.site.post("/api/admin/challenges", wallet=self.wallet.address)
        self.answer = await self.site.post("/api/admin/sessions", **self.signed(asked), status=status)
        self.session = self.answer.get("session")
        return self

    def signed(self, asked):
        return {"challenge": asked["challenge"], "signature": self.wallet.sign(asked["message"])}

    async def ask(self, route, **body):
        return await self.site.post(f"/api/admin/{route}", session=self.session, **body)

    async def propose(self, action, *subjects, reason="a test", **how):
        return await self.ask("proposals", action=action, subjects=subjects, reason=reason, **how)

    async def act(self, action, *subjects, **how):
        asked = await self.propose(action, *subjects, **how)
        return (await self.site.post("/api/admin/acts", **self.signed(asked)))["outcomes"]

    async def queue(self, kind=None):
        """The marks of each subject on the first page, once the detectors have seen every entry."""
        await self.site.app[SCANNER].scan()
        rows = (await self.ask("queue", kind=kind))["rows"]
        return {
            row["subject"]["name"]: [mark for mark in row["marks"] if kind in (None, mark["kind"])]
            for row in rows
        }


async def stored(site, **fields):
    """Count a simulated accept, and give its ticket id."""
    entry = read_record(record(next(_numbers), **{"accepted_at": site.clock()} | fields))

    def store(db):
        lock(db, entries.LOCK)
        entries.add(db, entry)
        for projection in PROJECTIONS:
            count_some(db, projection)

    await site.database.write(store)
    return entry.verdict.ticket_id
