"""A posted round beside a live one."""

import pytest

from tests.leaderboard.sdk.test_pages import ready, start_as_guest, wait

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stalls_are_no_outage")]

RACE = """async (who) => {
  window.live = await game.practice(round.options);
  window.ghosts = await Promise.all(who.map((each) => game.ghost(live, each)));
  return ghosts.map((ghost) => ghost && ghost.finalScore);
}"""


async def test_a_ghost_keeps_to_the_live_rounds_tick(site, browser):
    page = await ready(await browser.open(f"{site.url}/games/candle/1/", frozen=True))
    await start_as_guest(page)
    assert await page.evaluate(RACE, ["leader", "own"]) == [None, None]
    await wait(site, page, 4000)
    async with page.expect_response("**/reports"):
        await page.evaluate("live.leave() ?? round.play(10)")
    await wait(site, page, 5000)
    await page.evaluate("round.post()")

    assert await page.evaluate(RACE, ["leader"]) == [60]
    both = "(live.onChange(() => {})(), [live.state.wax, ghosts[0].state.wax, ghosts[0].ended])"
    await wait(site, page, 3900)
    assert await page.evaluate(both) == [41, 41, False]
    await wait(site, page, 100)
    assert await page.evaluate(both) == [40, 50, False]
    await page.evaluate("live.play(100)")
    await wait(site, page, 6000)
    assert await page.evaluate(both) == [80, 0, True]


async def test_the_leader_a_friend_and_the_player_each_have_a_ghost_on_the_rounds_board(site, browser):
    pages = []
    for numbers in ([4, 5], [1, 2]):
        page = await ready(await browser.open(f"{site.url}/games/adding/1/", frozen=True))
        await start_as_guest(page, "{size: 'large'}")
        for number in numbers:
            await wait(site, page, 1000)
            await page.evaluate("(number) => round.play(number)", number)
        await page.evaluate("round.end() ?? round.post()")
        pages.append(page)
    first, second = pages
    await first.evaluate("document.body.append(game.board({size: 'large'}))")
    await first.get_by_role("button", name="Follow").click()
    friend = await first.evaluate("game.friends()[0].wallet")
    assert await first.evaluate(RACE, [friend]) == [3]
    assert await second.evaluate(RACE, ["leader", "own", "1" * 32]) == [9, 3, None]
    for scores in ([4, 1], [9, 3]):
        await wait(site, second, 1000)
        assert await second.evaluate("[ghosts[0].score, ghosts[1].score]") == scores
    assert await second.evaluate("game.practice({size: 'small'}).then(game.ghost)") is None
