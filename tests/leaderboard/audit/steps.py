"""Running an audit, and what a site's operator can do with its database."""

import asyncio
import json

from sqlalchemy import delete, select

from leaderboard.accepts import entries
from leaderboard.accepts.feed import FEED
from leaderboard.accepts.records import read_record
from leaderboard.app import open_database
from leaderboard.log import leaves, store, tree
from leaderboard.log.witness import Witness
from tests.leaderboard.live.players import Game
from tests.leaderboard.rounds import ROOM, ROOM_SETUP, posted
from tests.leaderboard.site import leaderboard
from tests.support.games import WIPE_OUT, noku_round
from tests.support.wallets import Wallet, submission

ALL_TIME = r"/api/games/noku/1/boards/all\?.*room=[^&]+&_size"
"""The address of the board that `three_rounds` are on."""


async def audit(url, *flags, exit_code=0, rooms=(ROOM,)):
    """The command's output. The site goes on answering meanwhile."""
    flags = *flags, *(f"--room={room}" for room in rooms)
    return await asyncio.to_thread(leaderboard, "audit", url, *flags, exit_code=exit_code)


async def faults(url, *flags):
    output = await audit(url, *flags, exit_code=1)
    return [line.removeprefix("Fault: ") for line in output.splitlines() if line.startswith("Fault: ")]


async def review(site, action, subject):
    await asyncio.to_thread(site.review, action, subject, "--reason", "a test")


async def three_rounds(site):
    """Gives their rows, the best first."""
    for name, every_steps in (("ann", 7), ("bob", 19), ("cy", 60)):
        answer = await posted(site, name, every_steps=every_steps)
    return (await site.get(f"/api/noku/boards/{answer['entry']['board']}"))["rows"]


async def match(site, *names):
    """The first player wins. Gives the ticket id."""
    await (await Game.start(site, *names)).finish(WIPE_OUT)
    await site.app[FEED].read_to_the_end()
    return (await site.get(f"/api/beads/players/{Wallet(names[0]).address}"))["rows"][0]["ticket_id"]


async def other_hosts_round(site, name, every_steps=7, **asked):
    """A round in `ROOM` that goes straight to the site's verifier. Gives its ticket id."""
    who = {"user": name.removeprefix("user:")} if ":" in name else {"wallet": Wallet(name).address}
    issued = await site.verifier.post("/v1/tickets", {"game": "noku/1", "room": ROOM, **who, **asked})
    moves, score = noku_round(ROOM_SETUP, every_steps)
    site.clock.advance(45_000)
    body = {"ticket": issued["ticket"], "moves": moves, "score": score}
    body = body if ":" in name else submission(issued, moves, Wallet(name), score)
    seal = await site.verifier.post("/v1/seal", {"ticket": issued["ticket"], "moves": moves})
    accept = await site.verifier.post("/v1/verify", body | {"seal": seal["seal"]})
    assert accept["verdict"] == "accept", accept
    await site.app[FEED].read_to_the_end()
    return accept["ticket_id"]


async def run_sql(site, statement):
    await site.database.write(lambda db: db.execute(statement))


async def rewrite_log(site, change):
    """Build the whole tree again, and sign it. `change` takes and gives a list of (leaf, about)."""

    def rewrite(db):
        tree.grow_fully(db)
        rows = db.execute(select(store.LEAVES).order_by(store.LEAVES.c.position))
        logged = [(leaves.decode(row.leaf), row.about) for row in rows]
        for table in (store.LEAVES, store.TILES):
            db.execute(delete(table))
        tree.sign(db, tree.checkpoint(db).origin, 0)
        store.append_all(db, change(logged))
        tree.grow_fully(db)

    # A process that knew the true checkpoint would begin a new log.
    await site.stop()
    with open_database(site.settings) as database:
        await database.write(rewrite)
        Witness(database).forget()
    await site.start()


async def add_leaves(site, *added):
    await site.database.write(store.append_all, [(leaf, None) for leaf in added])


async def saved_checkpoint(site):
    file = site.folder / "checkpoint"
    file.write_bytes(await (await site.http.get("/log/checkpoint")).read())
    return file


async def stored_record(site, ticket_id):
    query = select(entries.ENTRIES.c.record).filter_by(ticket_id=ticket_id)
    return json.loads(await site.database.read(lambda db: db.scalar(query)))


async def take_as_accepted(site, record):
    """Log and rank a record that the verifier never gave."""
    await site.database.write(site.app[FEED]._store, [read_record(json.dumps(record).encode())])
