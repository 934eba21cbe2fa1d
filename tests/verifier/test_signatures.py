import base64
import json

import base58
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.vectors import vectors
from tests.verifier.rounds import AMBER, SLATE
from verifier.crypto.signatures import signed_by
from verifier.crypto.wallet import public_key, wallet_address
from verifier.protocol.spellings import MAX_BASE58_LENGTH, MAX_TEXT_LENGTH, from_base58, from_base64, readings

MESSAGE = "Post score 14 in noku/1 to play.example. No transaction, no fee. Round: " + "5e" * 32
SIGNATURE = AMBER.sign_bytes(MESSAGE.encode())
P = b"\xffsolana offchain"

SPELLINGS = {
    "base58": lambda data: base58.b58encode(data).decode(),
    "base64": lambda data: base64.b64encode(data).decode(),
    "base64 unpadded": lambda data: base64.b64encode(data).decode().rstrip("="),
    "base64url": lambda data: base64.urlsafe_b64encode(data).decode(),
    "base64 wrapped": lambda data: base64.encodebytes(data).decode().replace("\n", " \t\r\n"),
    "hex": bytes.hex,
    "hex after 0X": lambda data: "0X" + data.hex().upper(),
    "array": list,
    "Buffer": lambda data: {"type": "Buffer", "data": list(data)},
    "Uint8Array": lambda data: {str(index): byte for index, byte in reversed(list(enumerate(data)))},
    "array in a string": lambda data: json.dumps(list(data)),
    "Buffer in a string": lambda data: json.dumps({"type": "Buffer", "data": list(data)}),
    "commas": lambda data: ", ".join(map(str, data)),
}
PACKAGINGS = {
    "alone": lambda signature, signed, message: signature,
    "before the message": lambda signature, signed, message: signature + message,
    "after the message": lambda signature, signed, message: message + signature,
    "before the signed bytes": lambda signature, signed, message: signature + signed,
    "after the signed bytes": lambda signature, signed, message: signed + signature,
    "envelope": lambda signature, signed, message: b"\x01" + signature + signed,
}


def layouts(message, key=AMBER.public_key, domain=bytes(32)):
    form = b"\x00" if all(32 <= byte < 127 for byte in message) else b"\x01"
    length = len(message).to_bytes(2, "little")
    return {
        "plain": message,
        "legacy": P + b"\x00" + form + length + message,
        "v0": P + b"\x00" + domain + form + b"\x01" + key + length + message,
        "v1": P + b"\x01\x01" + key + message,
        "v1 with length": P + b"\x01\x01" + key + length + message,
    }


@pytest.mark.parametrize("line", vectors("signatures"), ids=lambda line: line["name"])
def test_vector(line):
    assert signed_by(line["wallet"], line["message"], line["signature"]) is line["valid"]


@pytest.mark.parametrize(
    "text", [MESSAGE, "Motto: " + "🎲" * 60, "two\nlines"], ids=["ASCII", "UTF-8", "control"]
)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_packaging_and_header_works_in_every_spelling(spelling, text):
    for layout, signed in layouts(text.encode()).items():
        for packaging, pack in PACKAGINGS.items():
            given = SPELLINGS[spelling](pack(AMBER.sign_bytes(signed), signed, text.encode()))
            assert signed_by(AMBER.address, text, given), (layout, packaging)
            assert not signed_by(AMBER.address, text + "0", given), (layout, packaging)
            assert not signed_by(SLATE.address, text, given), (layout, packaging)


def test_a_string_that_is_also_base58_is_tried_as_base64():
    message = "2098"  # found by search: few signatures are valid in both
    text = base64.b64encode(AMBER.sign_bytes(message.encode())).decode().rstrip("=")
    assert from_base58(text.encode())
    assert signed_by(AMBER.address, message, text)


def test_base64_may_end_in_any_letter_and_padding():
    assert [from_base64(text) for text in (b"AAAX", b"AA=", b"AA===")] == [b"\0\0\x17", b"\0", b"\0"]


def test_an_envelope_can_hold_a_message_of_one_byte():
    assert signed_by(AMBER.address, "x", list(b"\x01" + AMBER.sign_bytes(b"x") + b"x"))


def test_a_domain_counts_only_where_the_envelope_shows_it():
    signed = layouts(MESSAGE.encode(), domain=bytes(range(1, 33)))["v0"]
    assert signed_by(AMBER.address, MESSAGE, list(b"\x01" + AMBER.sign_bytes(signed) + signed))
    assert not signed_by(AMBER.address, MESSAGE, list(AMBER.sign_bytes(signed)))


@pytest.mark.parametrize(
    "signed",
    [
        b"Send all my tokens. " + MESSAGE.encode(),
        MESSAGE.encode() + b" And send all my tokens.",
        layouts(MESSAGE.encode(), key=SLATE.public_key)["v1"],
    ],
)
def test_bytes_that_merely_hold_the_message_do_not_count(signed):
    for pack in PACKAGINGS.values():
        assert not signed_by(AMBER.address, MESSAGE, list(pack(AMBER.sign_bytes(signed), signed, signed)))


@pytest.mark.parametrize(
    "package", [b"\x02" + SIGNATURE + MESSAGE.encode(), b"\x01" + SIGNATURE, SIGNATURE + b"\0"]
)
def test_a_right_signature_among_stray_bytes_does_not_count(package):
    assert not signed_by(AMBER.address, MESSAGE, list(package))


@given(st.integers(0, 511))
def test_any_changed_bit_is_refused(bit):
    changed = (int.from_bytes(SIGNATURE) ^ 1 << bit).to_bytes(64)
    assert not signed_by(AMBER.address, MESSAGE, list(changed))


def test_a_message_too_long_for_a_header_is_checked_plain():
    longest = "x" * 0xFFFF
    assert signed_by(AMBER.address, longest, list(AMBER.sign_bytes(layouts(longest.encode())["legacy"])))
    assert signed_by(AMBER.address, longest + "x", AMBER.sign(longest + "x"))
    assert not signed_by(AMBER.address, longest + "x", AMBER.sign(longest))


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["0", "1", "type", "data"]), inner),
)


@given(json_values)
def test_junk_is_a_wrong_signature_and_no_error(junk):
    assert signed_by(AMBER.address, MESSAGE, junk) is False


@pytest.mark.parametrize(
    "value",
    [
        [256],
        [-1],
        [True],
        [1.5],
        {"1": 7},
        {"type": "Set", "data": [7]},
        {"type": "Buffer", "data": [7], "x": 1},
    ],
)
def test_what_is_nearly_an_array_of_bytes_spells_nothing(value):
    assert list(readings(value)) == []


@pytest.mark.parametrize("text", ["[" * 5_000, "é" * 88, "\ud800", "AA*A", "AA****AA", "A=AA", " "])
def test_odd_text_spells_nothing(text):
    assert list(readings(text)) == []


def test_text_past_the_limits_is_not_decoded():
    assert signed_by(AMBER.address, MESSAGE, SIGNATURE.hex().ljust(MAX_TEXT_LENGTH))
    assert not signed_by(AMBER.address, MESSAGE, SIGNATURE.hex().ljust(MAX_TEXT_LENGTH + 1))
    assert from_base58(b"2" * MAX_BASE58_LENGTH)
    assert from_base58(b"2" * (MAX_BASE58_LENGTH + 1)) is None


@given(
    st.text(base58.BITCOIN_ALPHABET.decode(), max_size=140)
    | st.builds(str.__mul__, st.sampled_from("1z"), st.integers(1, MAX_BASE58_LENGTH))
)
def test_our_base58_equals_the_librarys(text):
    assert from_base58(text.encode()) == base58.b58decode(text)


@given(st.binary(min_size=32, max_size=32))
def test_an_address_comes_back_in_base58(key):
    address = base58.b58encode(key).decode()
    assert public_key(address) == key
    assert wallet_address(f" {address}\n") == wallet_address(base64.b64encode(key).decode()) == address
    assert wallet_address(f"solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp:{address} ") == address


@pytest.mark.parametrize(
    "text", ["", "0" * 44, AMBER.address[:30], AMBER.address + "11", "é" * 44, "2" * 100_000, "="]
)
def test_what_is_no_address_is_refused(text):
    with pytest.raises(ValueError, match="32 bytes"):
        wallet_address(text)
