"""The verdict on a player card. The verifier stores none: a host keeps each wallet's latest."""

import re
import unicodedata

from rules.text import forbidden_character
from verifier.crypto.signatures import SignatureFault, check_signature
from verifier.crypto.wallet import address_field
from verifier.protocol.messages import card_message
from verifier.protocol.problems import Problem
from verifier.protocol.schema import Card, CardAccept, CardReject

FRESH_FOR_MS = 600_000
MAX_MOTTO_LENGTH = 60

# A tag is matched with one symbol for each character: L for a letter, M for a mark or a joiner, S for
# what separates syllables or names, and 0 for a digit, _ or -.
_TAG_SYMBOLS = {"Lu": "L", "Ll": "L", "Lt": "L", "Lm": "L", "Lo": "L", "Mn": "M", "Mc": "M", "Nd": "0"}
_OTHER_SYMBOLS = {"_": "0", "-": "0", "\u200c": "M", "\u200d": "M", "\xb7": "S", "\u0f0b": "S", "\u30fb": "S"}
_TAG = re.compile(r"(?=.{1,32}\Z)(?:LM{0,5}S?|0){1,16}")
# One Han or Hangul character is a whole name.
_TOO_SHORT = re.compile(r"[^\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff]")
# Arabic and Indic scripts spell with joiners.
_STRAY_JOINER = re.compile(r"(?<![\u0600-\u0dff])[\u200c\u200d]")
_INVISIBLE_LETTER_OR_MARK = re.compile(
    r"[\u115f\u1160\u3164\uffa0\U00013441\U00013442\U00016fe4"  # fillers and blanks
    r"\u034f\u2d7f\U0001107f\u17b4\u17b5"  # joiners, and Khmer's unwritten vowels
    r"\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]"  # variation selectors
)
_LONGEST_DECOMPOSED_TAG = 64
_COLOUR = re.compile(r"#[0-9A-Fa-f]{6}")


def judge_card(card: Card, audience: str, now_ms: int) -> CardAccept | CardReject:
    wallet, motto = address_field("wallet", card.wallet), card.motto or ""
    _check_fields(card.tag, card.colour, motto)
    message = card_message(audience, card.signed_at, card.tag, card.colour, motto)
    if isinstance(fault := check_signature(wallet, message, card.signature), SignatureFault):
        detail = fault.detail("signature", wallet)
        return CardReject(score=None, reason="bad_signature", detail=detail, expected_message=message)
    if abs(now_ms - card.signed_at) > FRESH_FOR_MS:
        detail = (
            f"`signed_at` is over {FRESH_FOR_MS // 60_000} minutes from now, {now_ms}. Sign the card again."
        )
        return CardReject(score=None, reason="card_stale", detail=detail)
    return CardAccept(wallet=wallet, tag=card.tag, colour=card.colour, motto=motto, signed_at=card.signed_at)


def _check_fields(tag: str, colour: str, motto: str) -> None:
    _check_tag(tag)
    if not _COLOUR.fullmatch(colour):
        raise Problem("The `colour` must be #rrggbb, such as #3366ff.")
    if len(motto) > MAX_MOTTO_LENGTH:
        raise Problem(f"The `motto` has {len(motto)} code points, and {MAX_MOTTO_LENGTH} is the most.")
    if character := forbidden_character(motto):
        raise Problem(f"The `motto` may not hold the character U+{ord(character):04X}.")


def _check_tag(tag: str) -> None:
    """Counted in its composed form, so that it does not matter how a keyboard spells an accent."""
    composed = unicodedata.normalize("NFC", tag) if len(tag) <= _LONGEST_DECOMPOSED_TAG else ""
    if stray := _STRAY_JOINER.search(composed):
        raise Problem(f"The `tag` may hold U+{ord(stray[0]):04X} only in an Arabic or Indic script.")
    if not _TAG.fullmatch("".join(map(_tag_symbol, composed))) or _TOO_SHORT.fullmatch(composed):
        raise Problem("The `tag` must be 2 to 16 letters of any script with their marks, digits, _ and -.")


def _tag_symbol(character: str) -> str:
    symbol = _OTHER_SYMBOLS.get(character) or _TAG_SYMBOLS.get(unicodedata.category(character))
    if symbol is None or _INVISIBLE_LETTER_OR_MARK.match(character):
        raise Problem(f"The `tag` may not hold the character U+{ord(character):04X}.")
    return symbol
