import pytest
from sqlalchemy import select

from leaderboard.competitions.tournaments.pairing import Pairing
from leaderboard.competitions.tournaments.standings import standings
from leaderboard.log import leaves
from leaderboard.log.aliases import alias_of
from leaderboard.log.store import LEAVES
from tests.leaderboard.competitions.tournaments.cup import Cup, address


@pytest.mark.databases("sqlite")
async def test_the_log_alone_gives_the_table_and_ties_each_accept_to_its_pairing(site):
    cup = await Cup.start(site, "abcde", rounds=1)
    await cup.win("a")
    await cup.post("maker", "removals", wallet=address("d"))
    await cup.wait()
    await site.http.get("/log/checkpoint")
    stored = await site.database.read(
        lambda db: db.scalars(select(LEAVES.c.leaf).order_by(LEAVES.c.position)).all()
    )
    assert not any(b"Friday" in each for each in stored)

    def logged(kind):
        return [leaf for leaf in map(leaves.decode, stored) if isinstance(leaf, kind)]

    [start], [accept], [removal] = map(logged, (leaves.TournamentStart, leaves.Accept, leaves.TournamentExit))
    latest = {leaf.context: leaf for leaf in logged(leaves.TournamentPairing)}
    pairings = [
        Pairing(each.round, each.board, each.first, each.second, each.game, each.result, each.walkover)
        for each in latest.values()
    ]
    table = standings(start.system, start.seeds, pairings, [removal.player])
    [salts] = (each["salts"] for each in (await site.get("/log/records"))["records"] if not each["record"])
    names = {alias_of(wallet, salt): cup.names[wallet] for wallet, salt in salts.items()}
    assert [(row.place, names[row.wallet], row.points) for row in table] == await cup.table()
    assert (names[latest[accept.context].first], accept.in_tournament, removal.removed) == ("a", True, True)
    assert logged(leaves.TournamentEnd) == [leaves.TournamentEnd(tournament=cup.id, cancelled=False)]
