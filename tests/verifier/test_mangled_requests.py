"""Bodies as engines and shells mangle them, and the empty values of typed languages."""

import gzip
import json
from urllib.parse import quote, urlencode

import pytest

from rules import BadSetup, SetupField, load_catalog
from rules.beads.ruleset import Beads
from tests.support.service import verifier_in_loop
from tests.verifier.rounds import AMBER, ROOM, SLATE, assert_problem, played_match, played_round, without
from verifier.protocol.parsing import parse_object
from verifier.protocol.problems import Problem

FIELDS = {"game": "noku/1", "room": "a+b c%20é", "moves": [[1, 2]]}
TEXT = json.dumps(FIELDS, ensure_ascii=False)

NAMED = {
    "It ends there": TEXT[:-1],
    "goes on with 'game=noku": urlencode(FIELDS),
    "goes on with '%7B%22game": quote(TEXT),
    "goes on with '@round.json'": "@round.json",
    "double quotes": str(FIELDS),
    "Extra data .line 2": f"{TEXT}\n{TEXT}",
    "is an array": f"[{TEXT}]",
    "is a string": json.dumps(TEXT),
    "must be UTF-8": TEXT.encode("cp1252"),
    "not compressed": gzip.compress(TEXT.encode(), mtime=0),
}


@pytest.mark.parametrize("cause", NAMED)
def test_what_is_no_json_object_is_refused_with_its_cause(cause):
    body = NAMED[cause]
    with pytest.raises(Problem, match=cause):
        parse_object(body if isinstance(body, bytes) else body.encode())


async def test_a_field_in_another_languages_case_is_pointed_out(api, clock):
    _, body = await played_match(api, clock)
    request = without(body, "opponent_score") | {"opponentScore": 5}
    assert_problem(await api.send("POST", "/v1/verify", request), 400, "`opponentScore`")
    assert_problem(await api.send("POST", "/v1/replay", {"Game": "beads/1", "moves": []}), 400, "`game`")


UNSET = dict.fromkeys(["opponent", "user", "opponent_user", "context", "level", "room", "seed"], "")


@pytest.mark.parametrize(
    "given",
    [
        {"game": "noku/1", "level": "easy"},
        {"game": "noku/1", "room": ROOM},
        {"game": "beads/1", "opponent": SLATE.address},
    ],
)
async def test_an_empty_field_of_a_ticket_request_is_not_given(api, given):
    def lasting(issued):
        return without(issued, "ticket", "ticket_id", "seed")

    clean = await api.post("/v1/tickets", given | {"wallet": AMBER.address})
    assert lasting(await api.post("/v1/tickets", UNSET | given | {"wallet": AMBER.address})) == lasting(clean)


async def test_an_empty_field_that_is_needed_or_unknown_is_still_named(api):
    request = {"game": "noku/1", "wallet": AMBER.address}
    assert_problem(await api.send("POST", "/v1/tickets", request | UNSET), 400, "Give a level")
    assert_problem(await api.send("POST", "/v1/tickets", request | {"levle": ""}), 400, "levle")


async def test_a_zero_stays_a_zero_where_the_game_has_the_field(api, clock):
    noku = {"game": "noku/1", "level": "easy", "room": "", "secret": "", "moves": None}
    answers = [await api.post("/v1/replay", noku | {"seed": seed, "frames": True}) for seed in (0, 1)]
    first = load_catalog()["noku/1"].replay({"level": "easy", "seed": 0}, [], frames=True).frames[0]
    assert answers[0]["frames"][0]["board"] == first.board != answers[1]["frames"][0]["board"]
    chosen = {"game": "noku/1", "wallet": AMBER.address, "level": "easy", "seed": 0}
    assert_problem(await api.send("POST", "/v1/tickets", chosen), 400, "`seed`")
    assert (await api.post("/v1/tickets", chosen | {"context": "cup"}))["seed"] == 0
    assert (await api.post("/v1/replay", {"game": "beads/1", "seed": 0, "moves": []}))["verdict"] == "accept"

    _, body = await played_match(api, clock)
    reject = await api.post("/v1/witness", body | {"opponent_score": 0, "opponent_signature": ""})
    assert reject["reason"] == "score_mismatch"


@pytest.mark.parametrize("empty", ["", [], {}, {"type": "Buffer", "data": []}, "1" * 64, [0] * 64], ids=str)
async def test_an_empty_signature_or_seal_is_not_given(api, clock, empty):
    _, round = await played_round(api, clock)
    await api.post("/v1/verify", round | {"seal": "", "opponent_score": 0, "opponent_signature": empty})
    _, match = await played_match(api, clock)
    assert "is missing" in (await api.post("/v1/verify", match | {"signature": empty}))["detail"]
    await api.post("/v1/witness", match | {"opponent_signature": empty})
    records = (await api.get("/v1/accepted"))["records"]
    requests = [without(record, "audience", "verdict", "format") for record in records]
    assert requests == [round, without(match, "opponent_signature")]


async def test_an_empty_seal_is_no_seal(tmp_path, clock):
    async with verifier_in_loop(tmp_path, clock, seal_within_s=10) as api:
        _, body = await played_round(api, clock)
        assert (await api.post("/v1/verify", body | {"seal": ""}))["reason"] == "seal_required"


class Labelled(Beads):
    """Has a field for which "" is a real value, and one for which it is none."""

    name = "labelled/1"
    setup_fields = (SetupField("label", str, "Any text."), SetupField("colour", str, "A colour."))

    def make_setup(self, asked, fresh_seed):
        if asked.get("colour") == "":
            raise BadSetup("The colour is unknown.")
        return {"label": "default", "colour": "red"} | dict(asked)


async def test_a_plug_in_keeps_the_empty_values_that_it_takes(tmp_path, clock):
    request = {"game": "labelled/1", "wallet": AMBER.address, "opponent": SLATE.address, "label": ""}
    async with verifier_in_loop(tmp_path, clock, catalog={"labelled/1": Labelled()}) as api:
        for more in ({}, {"colour": ""}):
            issued = await api.post("/v1/tickets", request | more)
            assert (issued["label"], issued["colour"]) == ("", "red")
