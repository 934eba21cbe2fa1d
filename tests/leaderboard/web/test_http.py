import json

from tests.support.wallets import Wallet

WALLET = Wallet().address
START = json.dumps({"wallet": WALLET, "level": "easy"})
CARD = {"wallet": WALLET, "tag": "<b>", "colour": "#000000", "signed_at": 1, "signature": ""}

REFUSED = [
    ("tickets", b"", 400, "JSON"),
    ("tickets", b"\xff\xfe\xfd", 400, "JSON"),
    ("tickets", {"wallet": WALLET, "levle": "easy"}, 400, "levle"),
    ("tickets", {"wallet": WALLET, "level": "easy", "seed": 1}, 400, "seed"),
    ("tickets", {"wallet": WALLET, "level": "brutal"}, 400, "level"),
    ("tickets", {"wallet": WALLET, "room": "N1.DE.0.aaa"}, 400, "mistyped"),
    ("tickets", {"wallet": "nobody", "level": "easy"}, 400, "wallet"),
    ("tickets", b'{"wallet": "\\ud800", "level": "easy"}', 400, "JSON"),
    ("tickets", b" " * 20_000, 413, "16384"),
    ("seals", {"ticket": "forged", "moves": []}, 400, "ticket"),
    ("reports", {"ticket": "t", "moves": [[1, 1]] * 91}, 400, "moves"),
    ("scores", {"ticket": "t", "moves": [[1, 10**30]], "score": 1, "signature": ""}, 400, "moves"),
    ("scores", b'{"signature": ' + b"[" * 15_000, 400, "nested"),
    ("boards/brutal", None, 404, "level"),
    ("boards/N1.DE.0.aaa", None, 404, "mistyped"),
    ("boards/easy?page=0", None, 400, "page"),
    ("boards/easy?page=²", None, 400, "page"),
    ("boards/easy?size=101", None, 400, "size"),
    (f"boards/easy?page=2&around={WALLET}", None, 400, "page"),
    ("boards/easy?around=nobody", None, 400, "wallet"),
    ("entries/unknown", None, 404, "No round"),
    ("scores", None, 405, "POST"),
    ("nowhere", None, 404, "nothing"),
    ("../cards", CARD, 400, "tag"),
]


async def test_a_bad_request_gets_a_problem_that_names_the_cause(site):
    for route, body, status, names in REFUSED:
        data = json.dumps(body) if isinstance(body, dict) else body
        answer = await site.http.request("GET" if body is None else "POST", f"/api/noku/{route}", data=data)
        assert (answer.status, answer.content_type) == (status, "application/problem+json"), (route, body)
        assert names in (await answer.json())["detail"], (route, body)


async def test_an_unknown_parameter_is_ignored(site):
    for path in (
        "noku/boards/easy",
        "games/noku/1/boards/all?level=easy",
        "beads/ladder",
        f"beads/players/{WALLET}",
        "events/open",
    ):
        added = f"/api/{path}{'&' if '?' in path else '?'}_=1700000000&utm_source=x"
        assert await site.get(added) == await site.get(f"/api/{path}"), path


async def test_a_body_is_read_however_it_was_saved(site):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        answer = await site.http.post("/api/noku/tickets", data=f"{START}\r\n".encode(encoding))
        assert (await answer.json())["wallet"] == WALLET


async def test_every_answer_has_the_strict_policy_and_none_has_the_token(site):
    answers = [
        await site.http.get(path) for path in ("/", "/rules/index.js", "/api/site", "/healthz", "/nowhere")
    ]
    answers.append(await site.http.post("/api/noku/tickets", data=START))
    assert [answer.status for answer in answers] == [200, 200, 200, 200, 404, 200]
    for answer in answers:
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert site.verifier.token not in await answer.text() + str(answer.headers)
