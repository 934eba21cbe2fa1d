import pytest

from tests.support.service import AUDIENCE
from tests.verifier.rounds import AMBER, STRANGER, assert_problem, without

TAGS = ["José", "Иван", "さくら", "李明", "שלום", "محمد_٣", "हिन्दी", "น้ำ", "မြှော်", "𐐀𐐨", "e\u0301" * 16]
TAGS += ["李", "김", "さくら・ゆき", "Gal·la", "བསྟན་འཛིན་རྒྱ་མཚོ", "ශ්\u200dරියානි", "علی\u200cنقی"]
BAD_TAGS = [
    *("さ", "・ab", "a・・b", "علی\u200c\u200cنقی", "\u200dශ්", "कि" * 17),
    *("a", "a" * 17, "é" * 17, "e\u0301", "a" * 5000, "a b", "ab\n", "a🎲", "a²", "a\u20dd"),
    *("\u0301ab", "a1\u0301", "b" + "\u0351" * 6),
    *(f"ab{hidden}" for hidden in "\u200b\u200d\u200f\u202e\u2067\xad\xa0\ufeff\u3164\u115f\u034f\ufe0f"),
]


def message(card):
    return (
        f"Set player card on {AUDIENCE} at {card['signed_at']}. No transaction, no fee. "
        f"Tag: {card['tag']} Colour: {card['colour']} Motto: {card['motto'] or ''}"
    )


def signed_card(signed_at, signer=AMBER, **fields):
    card = {
        "wallet": AMBER.address,
        "tag": "blue_7",
        "colour": "#3366FF",
        "motto": "Go",
        "signed_at": signed_at,
    } | fields
    return card | {"signature": signer.sign(message(card))}


@pytest.mark.parametrize("motto", ["", None, "🎲" * 60, " <b>{score}</b>: 100% "])
async def test_a_signed_card_is_accepted_as_it_was_signed(api, clock, motto):
    card = signed_card(clock(), motto=motto)
    due = {"verdict": "accept", "score": None, **without(card, "signature"), "motto": motto or ""}
    assert await api.post("/v1/cards", card) == due


@pytest.mark.parametrize("tag", TAGS)
async def test_a_tag_is_letters_of_any_script(api, clock, tag):
    assert (await api.post("/v1/cards", signed_card(clock(), tag=tag)))["tag"] == tag


async def test_a_card_is_its_wallets_alone(api):
    card = signed_card(0, STRANGER)
    reject = await api.post("/v1/cards", card)
    assert (reject["verdict"], reject["reason"], reject["expected_message"]) == (
        "reject",
        "bad_signature",
        message(card),
    )


@pytest.mark.parametrize("sign", [1, -1])
async def test_a_card_is_fresh_for_ten_minutes(api, clock, sign):
    assert (await api.post("/v1/cards", signed_card(clock() + sign * 600_000)))["verdict"] == "accept"
    reject = await api.post("/v1/cards", signed_card(clock() + sign * 600_001))
    assert reject["reason"] == "card_stale"
    assert "over 10 minutes" in reject["detail"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(pytest.param("tag", tag, id=ascii(tag[:20])) for tag in BAD_TAGS),
        *(("colour", colour) for colour in ["blue", "#36f", "#3366ff\n"]),
        *(("motto", motto) for motto in ["x" * 61, "a\nb", "a\u202eb", "a\u2028b"]),
        ("wallet", "nobody"),
    ],
)
async def test_a_malformed_field_is_named(api, clock, field, value):
    assert_problem(
        await api.send("POST", "/v1/cards", signed_card(clock(), **{field: value})), 400, f"`{field}`"
    )
