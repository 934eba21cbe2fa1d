"""Bent links, wrong addresses, and pages on other sites."""

from urllib.parse import urljoin

import pytest
from yarl import URL

from leaderboard.web.origins import read_origin
from tests.leaderboard.catalog.games import game_site
from tests.leaderboard.site import leaderboard

pytestmark = pytest.mark.databases("sqlite")

AS_A_BROWSER = {"Accept": "text/html,*/*;q=0.8"}
BENT = {
    "/beads/": "/beads",
    "/Beads.": "/beads",
    "/beads)%E3%80%82?fbclid=1": "/beads?fbclid=1",
    "/beads%23/match/ab12": "/beads#/match/ab12",
    "/beads/match/ab12": "/beads#/match/ab12",
    "/%23/room/N1.DE.0.xkr": "/#/room/N1.DE.0.xkr",
    "/index.html": "/",
    "/games/": "/games",
    "/games/golf": "/games/golf/1/",
    "/games/golf/1?replay=x": "/games/golf/1/?replay=x",
    "/games/golf/1/),": "/games/golf/1/",
    "/games//golf/1/boards/": "/games/golf/1/boards",
    "/games/noku/1/": "/noku",
}


async def test_a_bent_link_leads_to_its_page_under_any_sub_path_and_no_person_gets_json(tmp_path, clock):
    async with game_site(tmp_path, clock) as site:
        for bent, meant in BENT.items():
            answer = await site.http.get(URL(bent, encoded=True), allow_redirects=False)
            assert answer.status == 302, bent
            before = f"http://site/play{bent}".replace("s//", "s/-/")
            assert urljoin(before, answer.headers["Location"]) == f"http://site/play{meant}", bent

        wrong = {"/nowhere/at/all": 404, "/api/noku/tickets": 405, "/api/games/golf/1/boards/<b>": 404}
        for path, status in (wrong | {"/static/": 403, "/games/golf/1/none.html": 404}).items():
            answer = await site.http.get(path, headers=AS_A_BROWSER)
            assert (answer.status, answer.content_type) == (status, "text/html"), path
            assert "<b>" not in await answer.text()
            assert (await site.http.get(path)).content_type == "application/problem+json"


async def test_only_the_allowed_origins_may_read_answers(site):
    async def allowed(origin, path, method="GET"):
        answer = await site.http.request(method, path, headers={"Origin": origin})
        return answer.headers.get("Access-Control-Allow-Origin"), answer.status

    assert await allowed("https://a.example", "/api/games") == (None, 200)
    await site.restart(allow_origin=(read_origin("HTTPS://A.example:443/play/"),))
    for path, status in {"/api/games": 200, "/rules/index.js": 200, "/api/none": 404}.items():
        assert await allowed("https://a.example", path) == ("https://a.example", status)
        assert await allowed("https://b.example", path) == (None, status)
    assert await allowed("https://a.example", "/api/noku/tickets", "OPTIONS") == ("https://a.example", 204)
    assert await allowed("http://a.example", "/api/noku/tickets", "OPTIONS") == (None, 405)


@pytest.mark.parametrize("typed", ["a.example", "https://*.example", "https://a.example:port", "null"])
def test_what_is_no_origin_is_refused(typed):
    assert "Give one like" in leaderboard("serve", "--allow-origin", typed, exit_code=2)
