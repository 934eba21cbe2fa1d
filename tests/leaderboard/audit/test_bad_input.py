"""Nothing that a site serves or a user types can crash the audit, hold it for ever or steer the terminal."""

import json
import socket
from random import Random

import msgspec
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from leaderboard import built_in
from leaderboard.audit import listings, summary
from leaderboard.audit.report import MAX_FAULTS, Report
from leaderboard.audit.run import Audit
from leaderboard.audit.visitor import site_address
from leaderboard.catalog import Catalog
from leaderboard.log import leaves, store, tree
from tests.leaderboard.audit.steps import (
    ALL_TIME,
    add_leaves,
    audit,
    faults,
    match,
    rewrite_log,
    three_rounds,
)
from tests.leaderboard.competitions.events.players import players, settle
from tests.leaderboard.competitions.tournaments.cup import Cup
from verifier.offline import RecordChecker

pytestmark = pytest.mark.databases("sqlite")

ODD_VALUES = {
    str: ["", "..", "a/../b?c#d", "\0", "\x1b[2J", "user:x", "noku/1", "beads/1", "%", "é" * 300],
    int: [0, -1, 2, 2**53 - 1, 2**63, -(10**30)],
    list: [[], [[]], ["a"]],
    dict: [{}],
    bool: [True, False],
}


def mangled(value, chance):
    """The same JSON with one part changed, mostly to another of its own type."""
    if value and isinstance(value, dict | list) and chance.random() < 0.93:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mangled(value[key], chance)
        return value
    kind = type(value) if type(value) in ODD_VALUES and chance.random() < 0.9 else chance.choice([str, int])
    return chance.choice([*ODD_VALUES[kind], None])


@pytest.fixture
async def lively(site):
    """With a leaf of most kinds."""
    await three_rounds(site)
    await match(site, "ann", "bob")
    [ann] = await players(site, "ann")
    await ann.play(event := await ann.make())
    await settle(site, event)
    await (await Cup.start(site, ["ann", "bob"])).give_up("bob")
    return site


async def exit_code_of(url):
    report = Report(on_fault=str, on_progress=str)
    await Audit(RecordChecker(None), Catalog(built_in.GAMES), report).run(site_address(url), None)
    assert list(summary.sentences(report))
    return summary.exit_code(report)


@pytest.mark.slow
async def test_mangled_answers_end_in_a_verdict(lively, proxy):
    chance, codes = Random(1), []

    def mangle(body):
        if body.startswith(b"{"):
            return json.dumps(mangled(json.loads(body), chance)).encode()
        at = chance.randrange(len(body))
        return body[:at] + chance.randbytes(chance.randrange(3)) + body[at + chance.randrange(1, 40) :]

    addresses = [
        "/key",
        "/checkpoint",
        "/tile/",
        "/records",
        "/records",
        "games$",
        "/today",
        "/(open|past)",
        "board|ladder|ments/",
    ]
    for address in addresses * 2:
        proxy.lies = {address: mangle}
        codes.append(await exit_code_of(proxy.url))
    assert {1, 2} <= set(codes)


@pytest.mark.slow
async def test_mangled_leaves_under_a_true_signature_end_in_a_verdict(lively):
    chance, true, codes = Random(1), [], []
    await rewrite_log(lively, lambda logged: true.extend(logged) or logged)

    def mangle(leaf):
        try:
            changed = leaves.decode(json.dumps(mangled(msgspec.to_builtins(leaf), chance)).encode())
        except leaves.UnreadableLeaf:
            return leaf
        return changed if chance.random() < 0.5 else leaf

    for _ in range(12):
        await rewrite_log(lively, lambda _: [(mangle(leaf), about) for leaf, about in true])
        codes.append(await exit_code_of(lively.url))
    assert 1 in codes


async def test_a_sites_text_is_harmless_on_a_terminal(site, proxy):
    await three_rounds(site)
    hostile = "\x1b]0;owned\x07\u202e\r\nThe site passes." + "x" * 5000
    proxy.edit(ALL_TIME, lambda page: page["rows"][0].update(ticket_id=hostile))
    lines = (await audit(proxy.url, exit_code=1)).split("\n")
    assert any("?]0;owned????The site passes." in line for line in lines)
    assert all(
        line.isprintable() and len(line) <= 500 and not line.startswith("The site passes") for line in lines
    )


async def test_an_answer_past_its_limit_is_a_fault(proxy):
    proxy.replace("beads/ladder", lambda body: body + b" " * 600_000)
    assert await faults(proxy.url) == ["The answer of /api/beads/ladder is longer than 524,288 bytes."]


async def test_records_that_never_move_on_are_a_fault(proxy):
    proxy.edit("/log/records", lambda page: page.update(next=0))
    assert await faults(proxy.url) == ["Asked for the records from leaf 0 on, the site gives those up to 0."]


async def test_an_endless_list_is_cut_short(proxy, monkeypatch):
    monkeypatch.setattr(listings, "MAX_BEYOND_THE_LOG", 3)
    proxy.edit("/events/past", lambda page: page.update(events=[{"id": "again", "game": "noku/1"}]))
    await audit(proxy.url, exit_code=1)
    assert sum("/events/past" in address for address in proxy.asked) == 4


async def test_the_audit_stops_after_many_faults(site):
    unseen = {
        "context": "#",
        "round": 1,
        "board": 1,
        "game": 1,
        "second": None,
        "result": None,
        "walkover": False,
    }
    await add_leaves(
        site, *[leaves.TournamentPairing(tournament="t", first="a", **unseen)] * (MAX_FAULTS + 9)
    )
    assert len(await faults(site.url)) == MAX_FAULTS


async def test_a_redirect_is_named_and_not_followed(site, proxy):
    proxy.replace("/log/key", lambda _: web.Response(status=302, headers={"Location": f"{proxy.url}other"}))
    assert f"redirects to {proxy.url}other" in await audit(proxy.url, exit_code=2)
    assert proxy.asked == ["/log/key"]


async def test_a_leaf_of_a_later_release_is_no_fault(site):
    def append(db):
        db.execute(store.QUEUE.insert().values(leaf=b'{"kind":"review","format":2}'))
        tree.grow_fully(db)

    await site.database.write(append)
    assert "Leaf 1 is damaged, or of a later release" in await audit(site.url, exit_code=2)


async def test_a_site_that_cannot_be_reached_is_no_pass():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        assert "cannot be reached" in await audit(f"127.0.0.1:{not_listening.getsockname()[1]}", exit_code=2)


async def test_an_address_with_no_log_is_no_pass(site):
    assert "There is no leaderboard's log at" in await audit(f"{site.url}/elsewhere", exit_code=2)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("games.example", "https://games.example/"),
        (" HTTP://Games.example:8080/play ", "http://games.example:8080/play/"),
        ("https://games.example/play/?from=chat#/boards", "https://games.example/play/"),
        ("https://games.example/play/log/checkpoint", "https://games.example/play/"),
        ("localhost:8080", "http://localhost:8080/"),
    ],
)
def test_an_address_is_read_as_people_give_it(typed, address):
    assert str(site_address(typed)) == address


@given(st.text("ab.:/@[]%?# \n\0é1", max_size=12), st.sampled_from(["", "http://", "ftp://"]))
def test_any_other_address_is_refused_plainly(text, scheme):
    try:
        url = site_address(scheme + text)
    except ValueError:
        return
    assert url.scheme in ("http", "https")
    assert url.path.endswith("/")


async def test_unusable_flags_are_refused_before_any_request(proxy, tmp_path):
    (page := tmp_path / "page.html").write_text("<html>Not found</html>")
    for flags, said in (
        (["--since", page], "holds no checkpoint or proof"),
        (["--games", tmp_path], "game.json"),
        (["--save", tmp_path / "no" / "file"], "there is no folder"),
    ):
        assert said in await audit(proxy.url, *flags, exit_code=2)
    assert proxy.asked == []
