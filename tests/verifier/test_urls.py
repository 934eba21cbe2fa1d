"""What clients add to a URL."""

import asyncio
import json

import pytest

from tests.support.service import TOKEN
from tests.verifier.rounds import played_match
from tests.verifier.test_commands import run


async def get(api, target, token=TOKEN):
    """By hand, since a client would tidy the target."""
    reader, writer = await asyncio.open_connection("127.0.0.1", api.url.rpartition(":")[2])
    head = f"GET {target} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n\r\n"
    writer.write(head.encode())
    head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    return int(head.split()[1]), json.loads(body)


async def test_a_path_means_the_same_however_it_was_joined(api, clock):
    accept = await api.post("/v1/verify", (await played_match(api, clock))[1])
    for clean in ("/v1/games", f"/v1/tickets/{accept['ticket_id']}"):
        due = 200, await api.get(clean)
        ends = ["/", "//", "/?_=17", "?"]
        starts = ["/", "/.", "http://verifier"]
        targets = [clean + end for end in ends] + [start + clean for start in starts]
        for target in [*targets, clean.replace("1/", "1//")]:
            assert await get(api, target) == due, target
            assert (await get(api, target, token="wrong"))[0] == 401, target


async def test_a_post_may_end_in_a_slash(api):
    assert (await api.post("/v1/replay/?t=5", {"game": "beads/1", "moves": []}))["verdict"] == "accept"


async def test_a_query_means_the_same_whatever_a_client_adds(api, clock):
    for _ in range(3):
        await api.post("/v1/verify", (await played_match(api, clock))[1])
    first = await api.get("/v1/accepted?limit=1")
    after = f"after={first['cursor']}"
    second = await api.get(f"/v1/accepted?limit=1&{after}")
    assert first != second
    for added in ("&_=1735117200000", "&0.8371", "&anything=else", "&&", "&limit=1"):
        assert await get(api, f"/v1/accepted?limit=1&{after}{added}") == (200, second), added
    assert await get(api, "/v1/accepted?limit=1&after=&game=") == (200, first)
    assert len((await api.get("/v1/accepted?limit="))["records"]) == 3


@pytest.mark.parametrize(
    ("typed", "words"),
    [("http://me:pw@127.0.0.1:1", "VERIFIER_TOKEN"), ("127.0.0.1:1", "http://"), ("", "unix:")],
)
def test_an_address_that_cannot_be_used_is_refused(typed, words):
    assert words in run("export", "--url", typed).stderr
