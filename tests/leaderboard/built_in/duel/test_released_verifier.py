from types import SimpleNamespace

import aiohttp
import pytest

from tests.leaderboard.built_in.duel.duelists import SLUG
from tests.leaderboard.live.players import connect, pass_for, wait_in_lobby
from tests.leaderboard.process import served
from tests.support.processes import SharedClock
from tests.support.release import ReleasedVerifier
from tests.support.service import TOKEN
from tests.support.wallets import Wallet


@pytest.mark.slow
async def test_behind_the_first_releases_verifier_the_site_starts_without_duels(tmp_path):
    with (
        ReleasedVerifier(tmp_path, clock=SharedClock(tmp_path / "clock")) as verifier,
        served(tmp_path, "--verifier", verifier.url, VERIFIER_TOKEN=TOKEN) as process,
    ):
        assert "does not offer noku-duel/1" in (tmp_path / "leaderboard.log").read_text()
        async with aiohttp.ClientSession(process.url) as http:

            async def post(path, **body):
                return await (await http.post(path, json=body)).json()

            site = SimpleNamespace(http=http, post=post)
            passes = [await pass_for(site, Wallet(name)) for name in ("ann", "bob")]
            duelling = await connect(site, "lobby", passes[0], SLUG)
            await duelling.next("refusal", reason="not_offered", final=True)
            for waiting in [await wait_in_lobby(site, key) for key in passes]:
                await waiting.next("found")
