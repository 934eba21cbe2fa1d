"""Whatever a wallet library answers is passed on as it is."""

import base64
import json
from urllib.parse import quote

import base58
import pytest

from tests.support.games import noku_round
from tests.support.vectors import vectors
from tests.support.wallets import score_message
from tests.verifier.rounds import AMBER, NOKU_MS, SLATE, STRANGER, played_match
from tests.verifier.test_cards import signed_card
from tests.verifier.test_commands import run
from tests.verifier.test_signatures import MESSAGE, SIGNATURE, P, layouts
from verifier.crypto import signatures
from verifier.crypto.signatures import SignatureFault, check_signature, signed_by


def b58(data):
    return base58.b58encode(data).decode()


def b64(data):
    return base64.b64encode(data).decode()


def uint8(data):
    return {str(index): byte for index, byte in enumerate(data)}


def jvm(data):
    return [byte - 256 * (byte > 127) for byte in data]


KEY, ADDRESS = AMBER.public_key, AMBER.address
ANSWERS = {
    "JVM bytes": lambda sig, signed: jvm(sig),
    "Arrays.toString": lambda sig, signed: str(jvm(sig)),
    "Int8Array": lambda sig, signed: uint8(jvm(sig)),
    "signed bytes joined by commas": lambda sig, signed: ",".join(map(str, jvm(sig))),
    "BitConverter.ToString": lambda sig, signed: sig.hex("-").upper(),
    "percent-encoded": lambda sig, signed: quote(b64(sig), safe=""),
    "encoded as JSON twice": lambda sig, signed: json.dumps(b58(sig)),
    "Wallet Standard": lambda sig, signed: [
        {"signedMessage": uint8(signed), "signature": uint8(sig), "signatureType": "ed25519"}
    ],
    "Wallet Standard in a string": lambda sig, signed: json.dumps(
        [{"signedMessage": uint8(signed), "signature": uint8(sig)}]
    ),
    "an injected provider": lambda sig, signed: {
        "publicKey": ADDRESS,
        "signature": {"type": "Buffer", "data": list(sig)},
    },
    "a deep link": lambda sig, signed: {"signature": b58(sig)},
    "JSON-RPC": lambda sig, signed: {"id": 1, "jsonrpc": "2.0", "result": {"signature": b58(sig)}},
    "Kit's signatures": lambda sig, signed: [{ADDRESS: uint8(sig)}],
    "Kit's signed message": lambda sig, signed: [
        {
            "content": uint8(signed),
            "signatures": {SLATE.address: uint8(SLATE.sign_bytes(signed)), ADDRESS: uint8(sig)},
        }
    ],
    "Mobile Wallet Adapter": lambda sig, signed: {"signed_payloads": [b64(signed + sig)]},
    "the same for web3.js": lambda sig, signed: [uint8(signed + sig)],
    "the same for Android": lambda sig, signed: {
        "messages": [{"message": jvm(signed), "signatures": [jvm(sig)], "addresses": [jvm(KEY)]}]
    },
    "a hosted wallet": lambda sig, signed: {"data": {"signature": b64(sig), "encoding": "base64"}},
    "two halves": lambda sig, signed: {"r": sig[:32].hex(), "s": sig[32:].hex(), "v": "00"},
}


def v0(message, form, *signers, domain=bytes(range(32))):
    listed = bytes([len(signers)]) + b"".join(signer.public_key for signer in signers)
    return P + b"\x00" + domain + bytes([form]) + listed + len(message).to_bytes(2, "little") + message


@pytest.mark.parametrize("answer", ANSWERS)
def test_an_answer_counts_for_its_own_message_and_wallet_alone(answer):
    for layout, signed in layouts(MESSAGE.encode()).items():
        if answer == "Kit's signed message" and layout != "plain":
            signed = v0(MESSAGE.encode(), 1, SLATE, AMBER)
        given = ANSWERS[answer](AMBER.sign_bytes(signed), signed)
        kept = check_signature(ADDRESS, MESSAGE, given)
        assert check_signature(ADDRESS, MESSAGE, kept) is kept, layout
        assert not isinstance(kept, SignatureFault), layout
        assert check_signature(ADDRESS, MESSAGE + "0", given) is SignatureFault.WRONG, layout
        assert check_signature(STRANGER.address, MESSAGE, given) is SignatureFault.WRONG, layout


@pytest.mark.parametrize("line", vectors("solana-kit"), ids=lambda line: line["name"])
def test_what_solana_kit_wrote_counts(line):
    assert signed_by(line["wallet"], line["message"], line["signature"])
    assert not signed_by(line["wallet"], line["message"][:-1], line["signature"])


@pytest.mark.parametrize("form", [0, 1, 2])
def test_a_legacy_header_may_mark_ascii_as_any_format(form):
    signed = P + bytes([0, form]) + len(MESSAGE).to_bytes(2, "little") + MESSAGE.encode()
    assert signed_by(ADDRESS, MESSAGE, b64(b"\x01" + AMBER.sign_bytes(signed) + signed))


@pytest.mark.parametrize(
    ("text", "signed"),
    [
        (MESSAGE, v0(MESSAGE.encode(), 3, AMBER)),
        ("é", v0("é".encode(), 0, AMBER)),
        (MESSAGE, v0(MESSAGE.encode(), 0, SLATE)),
        (MESSAGE, v0(MESSAGE.encode(), 0)),
        (MESSAGE, v0(b"Not: " + MESSAGE.encode(), 0, AMBER)),
        (MESSAGE, P + b"\x02\x01" + KEY + MESSAGE.encode()),
        (MESSAGE, P + b"\x01\x02" + KEY + MESSAGE.encode()),
        (MESSAGE, P + b"\x01\x01" + KEY + b"Not: " + MESSAGE.encode()),
    ],
    ids=["format 3", "not ASCII", "another's", "no signer", "longer", "version 2", "cut list", "v1, longer"],
)
def test_a_header_that_the_specification_forbids_does_not_count(text, signed):
    signature = AMBER.sign_bytes(signed)
    assert not signed_by(ADDRESS, text, b64(b"\x01" + signature + signed))
    assert not signed_by(ADDRESS, text, {"signedMessage": b64(signed), "signature": b64(signature)})


@pytest.mark.parametrize(
    "given",
    [
        "[object Object]",
        "[B@1b6d3586",
        True,
        {"error": {"code": 4001, "message": "User rejected the request."}},
        {"signedMessage": uint8(MESSAGE.encode())},
        b58(SIGNATURE)[:-9],
        [-1, 200] * 32,
        [[[]]] * 100_000,
    ],
    ids=lambda given: str(given)[:20],
)
def test_what_holds_no_signature_is_unreadable(given):
    assert check_signature(ADDRESS, MESSAGE, given) is SignatureFault.UNREADABLE


def test_no_answer_costs_more_checks_than_a_bare_signature(monkeypatch):
    def checks(given):
        tried.clear()
        signed_by(ADDRESS, MESSAGE, given)
        return len(tried)

    tried, holds = [], signatures._holds
    monkeypatch.setattr(signatures, "_holds", lambda *both: tried.append(both) or holds(*both))
    assert checks(AMBER.sign(MESSAGE)) == checks(ANSWERS["Wallet Standard"](SIGNATURE, MESSAGE.encode())) == 1
    assert checks(SLATE.sign(MESSAGE)) == checks([SLATE.sign(str(number)) for number in range(99)]) == 5


async def test_a_reject_says_that_a_signature_is_unreadable(api, clock):
    _, body = await played_match(api, clock)
    for path, request in [("/v1/verify", body), ("/v1/cards", signed_card(clock()))]:
        reject = await api.post(path, request | {"signature": {"ok": True}})
        assert reject["reason"] == "bad_signature"
        assert "`signature` is unreadable" in reject["detail"]


async def test_a_signature_given_for_a_user_is_not_recorded(api, clock):
    issued = await api.post("/v1/tickets", {"game": "noku/1", "user": "7", "level": "easy"})
    moves, score = noku_round(issued)
    clock.advance(NOKU_MS)
    await api.post(
        "/v1/verify", {"ticket": issued["ticket"], "moves": moves, "score": score, "signature": "any"}
    )
    [record] = (await api.get("/v1/accepted"))["records"]
    assert "signature" not in record


async def test_the_record_of_any_answer_passes_the_audit(api, clock):
    for answer in ANSWERS.values():
        issued, body = await played_match(api, clock)
        signed = score_message(issued, body["moves"], body["score"]).encode()
        body["signature"] = answer(AMBER.sign_bytes(signed), signed)
        signed = score_message(issued, body["moves"], body["opponent_score"]).encode()
        signed = v0(signed, 0, SLATE)
        body["opponent_signature"] = {
            "content": b64(signed),
            "it": b64(SLATE.sign_bytes(signed)),
            "a": "private",
        }
        assert (await api.post("/v1/verify", body))["verdict"] == "accept"
    export = "".join(f"{json.dumps(record)}\n" for record in (await api.get("/v1/accepted"))["records"])
    assert "private" not in export
    assert f"every player: {len(ANSWERS)}." in run("audit", input=export).stdout
