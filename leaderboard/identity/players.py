"""How each wallet is shown: its card or given name, and whether it is a guest key."""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import Column, RowMapping, bindparam, exists, select, union

from leaderboard.identity.erased import ERASED_PREFIX, is_erased_since
from leaderboard.identity.hidden import HIDDEN, is_hidden
from leaderboard.identity.names import NAMES, name_to_give, skeleton
from leaderboard.identity.offensive import is_offensive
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
    ~exists().where(NAMES.c.wallet == CARDS.c.wallet, NAMES.c.held),
)
_OTHERS = NAMES.alias("others")
_HAS_NAMESAKE = exists().where(
    _OTHERS.c.skeleton == NAMES.c.skeleton,
    _OTHERS.c.wallet != NAMES.c.wallet,
    ~exists().where(HIDDEN.c.subject == _OTHERS.c.wallet),
)
_NAMES = select(NAMES.c.wallet, NAMES.c.given, _HAS_NAMESAKE).where(
    NAMES.c.wallet.in_(bindparam("wallets", expanding=True))
)


class Card(Struct):
    tag: str
    colour: str
    motto: str


class Player(Struct, omit_defaults=True):
    wallet: str
    guest: bool
    card: Card | None
    name: str | None = None
    """What a guest is called while no card is shown."""
    namesake: bool = False
    """Whether another player's name looks like this one's."""


class Profile(Player):
    """What a player is told of themselves."""

    hidden: Literal["wallet", "card", "held"] | None = None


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
    players = {wallet: Player(wallet, wallet in guests, cards.get(wallet)) for wallet in asked["wallets"]}
    for wallet, given, namesake in db.execute(_NAMES, asked):
        players[wallet].name = None if wallet in cards else given
        players[wallet].namesake = bool(namesake)
    return players


def find_player(db: Connection, wallet: str) -> Player:
    return find_players(db, [wallet])[wallet]


def find_profile(db: Connection, wallet: str, as_guest: bool = False) -> Profile:
    """With `as_guest`, a key that has not played yet has the name that it is going to get."""
    profile = Profile(*astuple(find_player(db, wallet)))
    if as_guest and not (profile.card or profile.name):
        profile.name = name_to_give(db, wallet)
    if is_hidden(db, wallet):
        profile.hidden = "wallet"
    elif is_hidden(db, CARD_PREFIX + wallet):
        profile.hidden = "card"
    elif db.scalar(select(NAMES.c.held).filter_by(wallet=wallet)):
        profile.hidden = "held"
    return profile


def stored_card(db: Connection, wallet: str) -> Card | None:
    """Hidden or not."""
    row = db.execute(select(CARDS).where(CARDS.c.wallet == wallet, CARDS.c.tag != _DELETED["tag"])).first()
    return Card(row.tag, row.colour, row.motto) if row else None


def mark_guest(db: Connection, wallet: str) -> None:
    if insert_new(db, GUESTS, {"wallet": wallet}):
        update_name(db, wallet)


def save_card(db: Connection, card: CardAccept) -> bool:
    """Keep a card unless the wallet has signed a later one. Says whether it is now the wallet's card."""
    row = {column.name: getattr(card, column.name) for column in CARDS.columns}
    stored = _locked_card(db, card.wallet)
    if stored and stored["signed_at"] >= card.signed_at:
        return dict(stored) == row
    if is_erased_since(db, card.wallet, card.signed_at):
        return False
    upsert(db, CARDS, row)
    # What a moderator has let through stays so while only its colour changes.
    if not stored or (stored["tag"], stored["motto"]) != (card.tag, card.motto):
        update_name(db, card.wallet, held=is_offensive(card.tag, card.motto))
    return True


def delete_card(db: Connection, wallet: str, signed_at: int) -> bool:
    """Says no where the wallet has signed a later card. The time stays, so no earlier card can come back."""
    stored = _locked_card(db, wallet)
    if stored and stored["signed_at"] > signed_at:
        return bool(stored["tag"] == _DELETED["tag"])
    upsert(db, CARDS, {"wallet": wallet, "signed_at": signed_at, **_DELETED})
    update_name(db, wallet, held=False)
    return True


def update_name(db: Connection, wallet: str, held: bool | None = None) -> None:
    """Call it after anything that changes which name is shown. With no `held`, an earlier answer stays."""
    lock(db, f"card {wallet}")
    stored, card = db.execute(select(NAMES).filter_by(wallet=wallet)).first(), stored_card(db, wallet)
    given = stored.given if stored else None
    if given is None and db.scalar(select(GUESTS).filter_by(wallet=wallet)):
        given = name_to_give(db, wallet)
    if held is None:
        held = stored.held if stored else card is not None and is_offensive(card.tag, card.motto)
    shown = card.tag if card and not held and not is_hidden(db, CARD_PREFIX + wallet) else given
    upsert(db, NAMES, {"wallet": wallet, "given": given, "held": held, "skeleton": shown and skeleton(shown)})


def unnamed(db: Connection) -> list[str]:
    """The guests and holders of cards whom an earlier release stored."""
    lacking = (
        select(each.c.wallet).where(~exists().where(NAMES.c.wallet == each.c.wallet))
        for each in (GUESTS, CARDS)
    )
    return list(db.scalars(union(*lacking)))


def _locked_card(db: Connection, wallet: str) -> RowMapping | None:
    lock(db, f"card {wallet}")
    return db.execute(select(CARDS).where(CARDS.c.wallet == wallet)).mappings().first()
