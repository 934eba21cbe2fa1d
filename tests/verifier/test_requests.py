"""Requests as people really send them, and as nobody should."""

import asyncio
import contextlib
import gzip
import json

import pytest

from tests.support.service import TOKEN
from tests.verifier.rounds import assert_problem, played_round
from verifier.http import body as bodies
from verifier.http import connections, load
from verifier.http.routes import ROUTES
from verifier.protocol.limits import Limits

POSTS = [route.path for route in ROUTES if route.takes]
HEAD = f"POST /v1/replay HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n".encode()
DRY_RUN = b'{"game":"beads/1","moves":[]}'


@pytest.fixture(autouse=True)
def no_traceback(capfd, caplog):
    yield
    assert "Traceback" not in capfd.readouterr().err
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@contextlib.asynccontextmanager
async def raw(api, data):
    reader, writer = await asyncio.open_connection("127.0.0.1", api.url.rpartition(":")[2])
    with contextlib.closing(writer):
        writer.write(data)
        yield reader, writer


async def answer_to(api, data):
    async with raw(api, data) as (reader, _):
        return await reader.read()


def floats(body):
    return body | {
        "score": float(body["score"]),
        "moves": [[float(n) for n in move] for move in body["moves"]],
    }


FORMS = {
    "a byte-order mark": lambda body: json.dumps(body).encode("utf-8-sig"),
    "UTF-16": lambda body: json.dumps(body).encode("utf-16"),
    "indented, with CRLF": lambda body: json.dumps(body, indent=2).replace("\n", "\r\n").encode(),
    "14.0 for 14": floats,
    "1.4e1 for 14": lambda body: (
        json.dumps(body | {"score": "@"}).replace('"@"', f"{body['score']:e}").encode()
    ),
    "spaces": lambda body: body | {"ticket": f" {body['ticket']}\n", "signature": f"\t{body['signature']} "},
    "nulls": lambda body: body | {"seal": None, "opponent_score": None, "opponent_signature": None},
    "a field twice, alike": lambda body: (json.dumps(body)[:-1] + f', "score": {body["score"]}}}').encode(),
}


@pytest.mark.parametrize("form", FORMS)
async def test_a_request_as_people_send_it_equals_the_clean_one(api, clock, form):
    _, body = await played_round(api, clock)
    accept = await api.post("/v1/verify", FORMS[form](body), key="k")
    assert accept["verdict"] == "accept"
    assert await api.post("/v1/verify", body, key="k") == accept
    [record] = (await api.get("/v1/accepted"))["records"]
    assert json.dumps([record["ticket"], record["moves"]]) == json.dumps([body["ticket"], body["moves"]])


@pytest.mark.parametrize(
    "kind", ["text/plain; charset=latin-1", "application/x-www-form-urlencoded", "multipart/x"]
)
async def test_any_content_type_will_do(api, kind):
    assert (await api.send("POST", "/v1/replay", DRY_RUN, {"Content-Type": kind})).status == 200


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        ('"scroe":1', "scroe"),
        ('"score":1,"score":2', "twice"),
        ('"score":1.5', "score"),
        ('"score":14.0000000000000000001', "score"),
        ('"score":"14"', "score"),
        ('"score":true', "score"),
        ('"score":NaN', "score"),
        ('"score":1e999999', "score"),
        ('"score":1e99999999999999999999999', "too many digits"),
        ('"score":' + "9" * 5_000, "too many digits"),
        ('"score":1,"seal":"\\ud800"', "Unicode"),
        ('"score":1,"signature":' + "[" * 50_000, "nested"),
        ('"score":1,', "not JSON"),
    ],
    ids=lambda value: value[:30],
)
async def test_a_wrong_field_is_named(api, fields, word):
    assert_problem(
        await api.send("POST", "/v1/verify", f'{{"ticket":"t","moves":[],{fields}}}'.encode()), 400, word
    )


@pytest.mark.parametrize(
    "moves", ["[]", [1, 2], [[1, "2"]], [[1, 2.5]], [[1, None]], [[[1]]], [[True, 1]], [[]] * 6_001]
)
async def test_a_log_is_up_to_6000_lists_of_whole_numbers(api, moves):
    assert_problem(
        await api.send("POST", "/v1/verify", {"ticket": "t", "score": 1, "moves": moves}), 400, "moves"
    )
    assert_problem(await api.send("POST", "/v1/replay", {"game": "beads/1", "moves": moves}), 400, "moves")


async def test_the_longest_log_and_the_largest_body_get_a_verdict(api):
    body = json.dumps({"game": "beads/1", "moves": [[10**30] * 1] * 6_000}).encode()
    assert (await api.post("/v1/replay", body.ljust(256 * 1024)))["rule"] == "bad_shape"
    assert_problem(await api.send("POST", "/v1/replay", body.ljust(256 * 1024 + 1)), 413, "256 KiB")


@pytest.mark.parametrize("path", POSTS)
async def test_what_is_no_object_is_a_400_on_every_route(api, path):
    for body in (
        b"",
        b"null",
        b"[]",
        b"{}",
        b"\xff\xfe{",
        b'{"a":"\xff"}',
        b"[" * 100_000,
        b'{"a":' * 40_000,
    ):
        assert_problem(await api.send("POST", path, body), 400)


@pytest.mark.parametrize("data", [gzip.compress(bytes(50_000_000)), b"not gzip"], ids=["a bomb", "broken"])
async def test_a_compressed_body_is_refused_unopened(api, data):
    assert_problem(
        await api.send("POST", "/v1/verify", data, {"Content-Encoding": "gzip"}), 400, "Content-Encoding"
    )


async def test_a_huge_body_is_refused_before_it_is_sent(api):
    assert (await answer_to(api, HEAD + b"Content-Length: 9999999999\r\n\r\n")).startswith(b"HTTP/1.1 413")


async def test_a_chunked_body_has_the_same_limit(api):
    chunks = b"Transfer-Encoding: chunked\r\n\r\n" + (b"8000\r\n" + b" " * 0x8000 + b"\r\n") * 9
    assert (await answer_to(api, HEAD + chunks)).startswith(b"HTTP/1.1 413")


async def test_a_client_that_waits_for_leave_to_send_gets_it(api):
    async with raw(api, HEAD + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(DRY_RUN)) as (
        reader,
        writer,
    ):
        assert (await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 100")
        writer.write(DRY_RUN)
        assert (await reader.readline()).startswith(b"HTTP/1.1 200")


async def test_slow_bodies_and_slow_headers_are_given_up_on(api, monkeypatch):
    monkeypatch.setattr(bodies, "BODY_TIMEOUT_S", 0.05)
    assert b"did not arrive within" in await answer_to(api, HEAD + b"Content-Length: 9\r\n\r\n{")
    monkeypatch.setattr(connections, "IDLE_TIMEOUT_S", 0.05)
    assert await answer_to(api, HEAD) == b""


async def test_a_cut_body_disturbs_nothing(api):
    async with raw(api, HEAD + b"Content-Length: 99\r\n\r\n{"):
        await api.get("/healthz")
    while not await api.metric("verifier_problems_total", status="400"):
        await asyncio.sleep(0.01)
    assert (await api.post("/v1/replay", DRY_RUN))["verdict"] == "accept"


@pytest.mark.parametrize(
    "data",
    [
        b"\x16\x03\x01\x02\x00",
        HEAD + b"X: " + b"x" * 9_000 + b"\r\n\r\n",
        HEAD + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n",
    ],
    ids=["TLS", "a long header", "a broken chunk"],
)
async def test_what_is_not_http_is_a_problem_too(api, data):
    head, _, body = (await answer_to(api, data)).partition(b"\r\n\r\n")
    assert b"application/problem+json" in head
    assert json.loads(body)["status"] == 400


@pytest.mark.parametrize(
    "target", [b"/\xff\xfe", b"/%ff%00", b"/v1/tickets/\xff", b"//[", b"/v1/accepted?\xff=1", b"*"]
)
async def test_an_odd_target_or_header_gives_no_500(api, target):
    odd = b"Connection: close\r\nX-Request-Id: \xff\r\nIdempotency-Key: \xff\r\n\r\n"
    answer = await answer_to(api, HEAD.replace(b"POST /v1/replay", b"GET " + target) + odd)
    assert answer[9:12] in (b"200", b"400", b"404")


async def test_wrong_routes_and_methods_are_problems(api):
    assert_problem(await api.send("GET", "/v2/verify"), 404, "/v2/verify")
    answer = await api.send("GET", "/v1/verify")
    assert_problem(answer, 405, "POST")
    assert answer.headers["Allow"] == "POST"
    assert (await api.send("HEAD", "/healthz")).status == 200


@pytest.mark.parametrize("header", ["", "Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", TOKEN, "Bearer é"])
async def test_every_v1_route_needs_the_token_and_no_other_does(api, header):
    for route in ROUTES:
        answer = await api.send(route.methods[0], route.path, headers={"Authorization": header})
        if route.path.startswith("/v1/"):
            assert_problem(answer, 401, "Bearer")
            assert answer.headers["WWW-Authenticate"] == "Bearer"
        else:
            assert answer.status == 200
    assert (await api.send("GET", "/v1/games", headers={"Authorization": f"bearer  {TOKEN}"})).status == 200


async def test_slow_senders_keep_nobody_out(api, monkeypatch):
    monkeypatch.setattr(load, "MAX_REQUESTS", 1)
    async with raw(api, HEAD + b"Content-Length: 99\r\n\r\n{"):
        await api.get("/healthz")
        assert (await api.post("/v1/replay", DRY_RUN))["verdict"] == "accept"


async def test_overload_is_shed_and_passes(api, monkeypatch):
    monkeypatch.setattr(load, "MAX_BODY_BYTES_HELD", 40)
    async with raw(api, HEAD + b"Content-Length: %d\r\n\r\n" % len(DRY_RUN) + DRY_RUN[:-1]) as (
        reader,
        writer,
    ):
        await api.get("/healthz")
        shed = await api.send("POST", "/v1/replay", DRY_RUN)
        assert_problem(shed, 503, "overloaded")
        assert shed.headers["Retry-After"] == "1"
        assert await api.metric("verifier_shed_total") == 1
        writer.write(DRY_RUN[-1:])
        assert (await reader.readline()).startswith(b"HTTP/1.1 200")
    assert (await api.post("/v1/replay", DRY_RUN))["verdict"] == "accept"


async def test_a_worker_that_has_fallen_behind_sheds_until_it_has_caught_up(monkeypatch):
    monkeypatch.setattr(load, "MAX_BACKLOG_S", 0.01)
    with contextlib.closing(load.Load(Limits())) as worker:
        with pytest.raises(load.Overloaded):
            for _ in range(10**8):
                worker.check_room()
        await asyncio.sleep(0.2)
        worker.check_room()


async def test_connections_past_the_limit_are_turned_away(api, monkeypatch):
    await api.get("/healthz")
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 1)
    head, _, body = (await answer_to(api, b"")).partition(b"\r\n\r\n")
    assert b"Retry-After" in head
    assert json.loads(body)["status"] == 503
    assert await api.metric("verifier_shed_total") == 1
