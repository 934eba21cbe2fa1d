"""*Check this score* calls a signature good exactly when the verifier does."""

import random
from itertools import product

import base58
import pytest

from tests.support.vectors import vectors
from tests.verifier import test_ed25519 as curve
from tests.verifier.test_signatures import AMBER, MESSAGE, PACKAGINGS, SLATE, SPELLINGS, layouts
from verifier.crypto.signatures import signed_by

pytestmark = pytest.mark.slow

CHECK = """async (cases) => {
  const { walletSigned } = await import("/static/sdk/log/signatures.js");
  return Promise.all(cases.map((each) => walletSigned(...each)));
}"""


def usual_signatures():
    for spell, pack, signed in product(
        SPELLINGS.values(), PACKAGINGS.values(), layouts(MESSAGE.encode()).values()
    ):
        yield AMBER.address, MESSAGE, spell(pack(AMBER.sign_bytes(signed), signed, MESSAGE.encode()))


def changed_headers():
    """Each is truly signed, so only the header's rules can refuse it."""
    draw = random.Random(1)
    for _ in range(600):
        text = draw.choice([MESSAGE, "Motto: 🎲", "two\nlines"])
        header = bytearray(draw.choice(list(layouts(text.encode()).values())).removesuffix(text.encode()))
        at = draw.choice([15, 16, 17, 18, 49, 50, len(header) - 1, len(header)])
        header[at : at + draw.randrange(3)] = draw.choices([0, 1, 2, 3, 255], k=draw.randrange(3))
        signed, pack = bytes(header) + text.encode(), draw.choice(list(PACKAGINGS.values()))
        yield AMBER.address, text, list(pack(AMBER.sign_bytes(signed), signed, text.encode()))


def points_of_small_order():
    def case(key, message, signature):
        return base58.b58encode(key).decode(), message, signature.hex()

    mixed_key = curve.add(curve.times_base(curve.SECRET), curve.OF_ORDER_8)
    for point, message in product(curve.SMALL_ORDER + curve.NOT_CANONICAL, curve.MESSAGES):
        yield case(point, message, curve.times_base(curve.NONCE) + curve.little(curve.NONCE))
        yield case(mixed_key, message, curve.signature(message, mixed_key, curve.SECRET, point, 0))


async def test_the_page_and_the_verifier_agree_on_every_signature(site, browser):
    page = await browser.open(f"{site.url}/games")
    lines = vectors("signatures")
    answers = await page.evaluate(
        CHECK, [[line["wallet"], line["message"], line["signature"]] for line in lines]
    )
    assert [line["name"] for line, good in zip(lines, answers, strict=True) if good != line["valid"]] == []

    usual = list(usual_signatures())
    cases = [
        *usual,
        *((SLATE.address, message, signature) for _, message, signature in usual[:30]),
        *((wallet, message[1:] + "0", signature) for wallet, message, signature in usual[:30]),
        *((AMBER.address, MESSAGE, junk) for junk in ("", "[", 7, {}, [None], "é", True, None)),
        *changed_headers(),
        *points_of_small_order(),
    ]
    answers = await page.evaluate(CHECK, [list(case) for case in cases])
    assert [case for case, good in zip(cases, answers, strict=True) if good != signed_by(*case)] == []
    assert all(answers[: len(usual)])
