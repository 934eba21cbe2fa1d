"""How each wallet is shown: its card, and whether it is a guest key."""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from sqlalchemy import Column, RowMapping, bindparam, exists, select

from leaderboard.identity.erased import ERASED_PREFIX, is_erased_since
from leaderboard.identity.hidden import HIDDEN, is_hidden
from leaderboard.storage import Connection, Integer, Text, insert_new, lock, table, upsert
from leaderboard.web.problems import Problem
from verifier.client import CardAccept, wallet_address

NO_WALLET = re.compile(f"user:[!-~]{{1,128}}|{ERASED_PREFIX}[0-9a-f]{{64}}")
CARD_PREFIX = "card:"
"""Before a wallet, it names that wallet's card to a review."""
_DELETED = {"tag": "", "colour": "", "motto": ""}

GUESTS = table("guests", Column("wallet", Text, primary_key=True), clustered=True)
CARDS = table(
    "cards",
    Column("wallet", Text, primary_key=True),
    Column("tag", Text, nullable=False),
    Column("colour", Text, nullable=False),
    Column("motto", Text, nullable=False),
    Column("signed_at", Integer, nullable=False),
    clustered=True,
)

_GUESTS = select(GUESTS).where(GUESTS.c.wallet.in_(bindparam("wallets", expanding=True)))
_SHOWN_CARDS = select(CARDS).where(
    CARDS.c.wallet.in_(bindparam("wallets", expanding=True)),
    CARDS.c.tag != _DELETED["tag"],
    ~exists().where(HIDDEN.c.subject.in_([CARDS.c.wallet, CARD_PREFIX + CARDS.c.wallet])),
)


class Card(Struct):
    tag: str
    colour: str
    motto: str


class Player(Struct):
    wallet: str
    guest: bool
    card: Card | None


class Profile(Player, omit_defaults=True):
    """What a player is told of themselves."""

    hidden: Literal["wallet", "card"] | None = None


def player_id(typed: str) -> str:
    """Read whom an entry may belong to: a wallet, a `user:ID` or a stand-in. Raises `ValueError`."""
    return typed.strip() if NO_WALLET.fullmatch(typed.strip()) else wallet_address(typed)


def read_player(text: str) -> str:
    """Whom to look up. It may be a `user:ID`, so it is never the wallet that a request acts for."""
    try:
        return player_id(text)
    except ValueError as error:
        raise Problem(400, f"The wallet is not an address. {error}") from error


def find_players(db: Connection, wallets: Iterable[str]) -> dict[str, Player]:
    asked = {"wallets": list(wallets)}
    guests = set(db.scalars(_GUESTS, asked))
    cards = {row.wallet: Card(row.tag, row.colour, row.motto) for row in db.execute(_SHOWN_CARDS, asked)}
    return {wallet: Player(wallet, wallet in guests, cards.get(wallet)) for wallet in asked["wallets"]}


def find_player(db: Connection, wallet: str) -> Player:
    return find_players(db, [wallet])[wallet]


def find_profile(db: Connection, wallet: str) -> Profile:
    player = find_player(db, wallet)
    profile = Profile(wallet, player.guest, player.card)
    if is_hidden(db, wallet):
        profile.hidden = "wallet"
    elif is_hidden(db, CARD_PREFIX + wallet):
        profile.hidden = "card"
    return profile


def stored_card(db: Connection, wallet: str) -> Card | None:
    """Hidden or not."""
    row = db.execute(select(CARDS).where(CARDS.c.wallet == wallet, CARDS.c.tag != _DELETED["tag"])).first()
    return Card(row.tag, row.colour, row.motto) if row else None


def mark_guest(db: Connection, wallet: str) -> None:
    insert_new(db, GUESTS, {"wallet": wallet})


def save_card(db: Connection, card: CardAccept) -> bool:
    """Keep a card unless the wallet has signed a later one. Says whether it is now the wallet's card."""
    row = {column.name: getattr(card, column.name) for column in CARDS.columns}
    stored = _locked_card(db, card.wallet)
    if stored and stored["signed_at"] >= card.signed_at:
        return dict(stored) == row
    if is_erased_since(db, card.wallet, card.signed_at):
        return False
    upsert(db, CARDS, row)
    return True


def delete_card(db: Connection, wallet: str, signed_at: int) -> bool:
    """Says no where the wallet has signed a later card. The time stays, so no earlier card can come back."""
    stored = _locked_card(db, wallet)
    if stored and stored["signed_at"] > signed_at:
        return bool(stored["tag"] == _DELETED["tag"])
    upsert(db, CARDS, {"wallet": wallet, "signed_at": signed_at, **_DELETED})
    return True


def _locked_card(db: Connection, wallet: str) -> RowMapping | None:
    lock(db, f"card {wallet}")
    return db.execute(select(CARDS).where(CARDS.c.wallet == wallet)).mappings().first()
