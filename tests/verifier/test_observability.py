import json

from tests.support.service import KEY, TOKEN
from tests.verifier.rounds import AMBER, played_round


async def test_verdicts_are_counted_by_game_and_reason(api, clock):
    _, body = await played_round(api, clock)
    for request in (body, body, body, body | {"ticket": "forged"}):
        await api.post("/v1/verify", request)
    await api.post("/v1/replay", {"game": "beads/1", "moves": []})
    name = "verifier_verdicts_total"
    assert await api.metric(name, game="noku/1", verdict="accept") == 1
    assert await api.metric(name, game="noku/1", verdict="reject", reason="ticket_used") == 2
    assert await api.metric(name, game="unknown", reason="ticket_invalid") == 1
    assert await api.metric(name) == 4
    assert await api.metric("verifier_tickets_total", game="noku/1") == 1
    assert await api.metric("verifier_request_seconds_count", route="/v1/verify") == 4
    assert await api.metric("verifier_request_seconds_sum", route="/v1/verify") > 0


async def test_no_request_makes_a_new_series(api):
    async def series():
        return [line.rpartition(b" ")[0] for line in (await api.send("GET", "/metrics")).body.splitlines()]

    before = await series()
    await api.send("POST", "/v1/tickets", {"game": 'x"}\n', "wallet": AMBER.address})
    await api.send("GET", "/v1/tickets/" + "ab" * 16)
    await api.send("DELETE", "/anything")
    assert await series() == before


async def test_each_reject_is_one_line_with_its_request_id_and_no_secret(api, clock, capfd):
    issued, body = await played_round(api, clock)
    capfd.readouterr()
    await api.post("/v1/verify", body)
    named = await api.send("POST", "/v1/verify", body, {"X-Request-Id": "host-7"})
    unnamed = await api.send("POST", "/v1/verify", body | {"score": 99}, {"X-Request-Id": 'x" y'})
    await api.send("POST", "/v1/verify", body | {'\n{"event":"forged"}\n': 1})
    await api.send("POST", "/v1/verify", body, {"Authorization": f"Bearer {TOKEN}x"})
    text = capfd.readouterr().err
    lines = [json.loads(line) for line in text.splitlines()]
    assert [line["event"] for line in lines] == ["reject", "reject", "problem", "problem"]
    assert (lines[0]["reason"], lines[0]["ticket_id"]) == ("ticket_used", issued["ticket_id"])
    assert lines[0]["request_id"] == named.headers["X-Request-Id"] == "host-7"
    assert lines[1]["request_id"] == unnamed.headers["X-Request-Id"] != 'x" y'
    assert not [secret for secret in (KEY, TOKEN, body["ticket"], body["signature"]) if secret in text]
