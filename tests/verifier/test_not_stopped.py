"""The cheats that the threat model admits to. If one of these fails, that page is out of date."""

from rules.noku import NOKU
from tests.support.games import WIPE_OUT
from tests.support.wallets import Wallet, submission
from tests.verifier.rounds import AMBER, NOKU_MS, ROOM, STRANGER, noku_ticket, played_match, played_round
from verifier.cli.demo.players import PLAYERS


async def test_a_script_is_accepted_and_shows_in_its_signals(api, clock):
    issued = await noku_ticket(api, room=ROOM)
    setup, moves = {name: issued[name] for name in ("level", "seed", "room")}, []
    for at_ms in range(0, NOKU_MS, 100):
        if legal := NOKU.legal_moves(setup, moves, at_ms):
            moves.append(PLAYERS["noku"].choose(setup, moves, legal))
    clock.advance(NOKU_MS)
    score = NOKU.replay(setup, moves).outcome.score
    accept = await api.post("/v1/verify", submission(issued, moves, AMBER, score))
    assert accept["score"] >= 20
    assert accept["signals"]["instant_flips_percent"] >= 90


async def test_a_wallet_can_draw_many_seeds_and_play_the_one_it_likes(api, clock):
    rounds = [await played_round(api, clock, wait_ms=0) for _ in range(5)]
    clock.advance(NOKU_MS)
    best = max((body for _, body in rounds), key=lambda body: body["score"])
    assert (await api.post("/v1/verify", best))["verdict"] == "accept"


async def test_one_person_can_post_under_many_wallets(api, clock):
    for number in range(3):
        _, body = await played_round(api, clock, wallet=Wallet(number))
        assert (await api.post("/v1/verify", body))["verdict"] == "accept"


async def test_two_players_can_stage_a_match_again_and_again(api, clock):
    accepts = [await api.post("/v1/verify", (await played_match(api, clock))[1]) for _ in range(2)]
    assert accepts[0]["log_hash"] == accepts[1]["log_hash"]
    assert accepts[0]["signals"]["thinking_spread_ms"] == 0


async def test_a_host_can_witness_a_loss_for_a_wallet_that_never_played(api, clock):
    issued = await api.post(
        "/v1/tickets", {"game": "beads/1", "wallet": AMBER.address, "opponent": STRANGER.address}
    )
    clock.advance(1_000)
    accept = await api.post("/v1/witness", submission(issued, WIPE_OUT, AMBER, 38))
    assert (accept["opponent"], accept["witnessed"]) == (STRANGER.address, True)
