"""A folder, its entries and the verifier have the same rules, and nothing else of the folder is served."""

import json
import shutil

import pytest

from leaderboard.runtime.settings import CannotStart
from tests.leaderboard.catalog.games import START, golf_round, write
from tests.support.wallets import Wallet

pytestmark = pytest.mark.databases("sqlite")

OTHER_START = START.replace("fill(0)", "fill(1)")


@pytest.fixture(autouse=True)
def no_waiting_for_the_verifier(monkeypatch):
    monkeypatch.setattr("leaderboard.app.VERIFIER_RETRY_S", 0)


async def status_of(site, path):
    return (await site.http.get(f"/games/golf/1/{path}")).status


async def test_a_page_gets_its_manifest_as_utf_8_and_its_rules_as_the_verifier_runs_them(site):
    manifest = (site.golf / "game.json").read_text()
    (site.golf / "game.json").write_text(manifest, "utf-16")
    write(site.golf / "parts/start.js", f"{START}\nexport const far = 1.5 ** 0.3;")
    await site.stop_verifier()
    await site.start_verifier()
    await site.restart()
    served = [await site.http.get(f"/games/golf/1/rules/{name}") for name in ("game.json", "parts/start.js")]
    assert await served[0].read() == manifest.encode()
    assert "1.5 ** 0.3" not in (rules := await served[1].text()) and "Math.pow" in rules


async def test_only_the_page_and_the_rule_files_are_served(site, tmp_path):
    for name in ("notes.js", "logs/best.json", "page/.env", "page/.git/config", "page/sounds/a b.ogg"):
        write(site.golf / name, "text")
    write(site.golf / "page/index.html", "<script>1</script>")
    (site.golf / "page/link.js").symlink_to(site.golf / "notes.js")

    for path in (
        "",
        "boards",
        "sounds/a%20b.ogg",
        "rules/game.json",
        "rules/rules.js",
        "rules/parts/start.js",
    ):
        assert await status_of(site, path) == 200, path
    unserved = ("notes.js", "rules/notes.js", "rules/logs/best.json", ".env", ".git/config", "link.js")
    for path in (*unserved, "..%2Fnotes.js", "%2Fnotes.js", "sounds/", "a%00b", "x" * 300):
        assert await status_of(site, path) == 404, path

    write(site.golf / "parts/start.js", OTHER_START)
    assert "fill(0)" in await (await site.http.get("/games/golf/1/rules/parts/start.js")).text()


async def test_rules_may_change_only_while_their_name_has_no_entry(site):
    async def restart_both():
        await site.stop_verifier()
        await site.start_verifier()
        await site.restart()

    write(site.golf / "parts/start.js", f"{START}// A comment")
    await restart_both()
    await golf_round(site, "amber", [3])
    manifest = json.loads((site.golf / "game.json").read_text())
    write(site.golf / "game.json", json.dumps(manifest | {"title": "Long golf", "best": "high"}))
    await restart_both()
    await golf_round(site, "basil", [4])
    assert [row["score"] for row in (await site.get("/api/games/golf/1/boards/all"))["rows"]] == [4, 3]

    write(site.golf / "parts/start.js", OTHER_START)
    with pytest.raises(CannotStart, match=r'Put the old rules back, or give the new ones the name "golf/2"'):
        await restart_both()
    await site.stop_verifier()
    with pytest.raises(CannotStart, match="have changed since its first entry"):
        await site.restart()
    write(site.golf / "game.json", json.dumps(manifest | {"name": "golf/2"}))
    await restart_both()
    assert (await site.get("/api/games/golf/2/boards/all"))["total"] == 0


async def test_a_verifier_with_other_rules_gives_no_ticket_ranks_nothing_and_stops_a_start(site, tmp_path):
    await golf_round(site, "amber", [3])
    other = shutil.copytree(site.golf.parent, tmp_path / "other")
    write(other / "golf-1/parts/start.js", f"{START}// A comment")
    await site.stop_verifier()
    await site.start_verifier(games=other)

    refusal = await site.post("/api/games/golf/1/tickets", wallet=Wallet("amber").address, status=503)
    assert "Golf is being changed" in refusal["detail"]
    await golf_round(site, "basil", [1])
    assert (await site.get("/api/games/golf/1/boards/all"))["total"] == 1
    with pytest.raises(CannotStart, match="Give both programs the same folder"):
        await site.restart()
    await site.stop_verifier()
    await site.start_verifier(games=None)
    with pytest.raises(CannotStart, match="does not offer doors/1"):
        await site.restart()


async def test_it_starts_while_the_verifier_is_away(site, tmp_path):
    ticket_id = await golf_round(site, "amber", [3])
    await site.stop_verifier()
    await site.restart()
    assert (await site.get(f"/api/games/golf/1/entries/{ticket_id}"))["moves"] == [[0, 3]]
    assert await status_of(site, "rules/parts/start.js") == 200

    await site.restart(data=tmp_path / "new boards")
    assert await status_of(site, "rules/parts/start.js") == 503
    await site.start_verifier()
    assert await status_of(site, "rules/parts/start.js") == 200

    write(site.golf / "game.json", '{\n"name": "Golf"}')
    with pytest.raises(CannotStart, match=r"game\.json:2: `name` must be"):
        await site.restart()
