"""An async client for hosts, with safe retries built in. The names in `__all__` are public.

async with VerifierClient("http://127.0.0.1:8080", token) as verifier:
    issued = await verifier.ticket(game, wallet, level="normal")
    verdict = await verifier.verify(issued.ticket, moves, score, signature)
"""

import logging
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote, urlencode

import msgspec

from rules.contract import Log
from verifier.client.batches import send_rounds
from verifier.client.transport import CursorGone, RequestRefused, Transport, VerifierAway
from verifier.crypto.signatures import signed_by
from verifier.crypto.tickets import read_unchecked
from verifier.crypto.wallet import wallet_address
from verifier.protocol.messages import AUDIENCE_HEADER, is_audience, message_to_sign, resignation_to_sign
from verifier.protocol.problems import CannotStart
from verifier.protocol.schema import (
    Accept,
    BatchRound,
    CardAccept,
    CardReject,
    Games,
    IssuedTicket,
    MatchView,
    Reject,
    ReplayAccept,
    ReplayReject,
    Resignation,
    Submission,
    View,
    WithSetup,
    read_answer,
)
from verifier.runtime.secrets import token_to_send

__all__ = [
    "Accept",
    "AcceptedRound",
    "BatchRound",
    "CardAccept",
    "CardReject",
    "CursorGone",
    "FeedPage",
    "Games",
    "IssuedTicket",
    "MatchView",
    "Reject",
    "ReplayAccept",
    "ReplayReject",
    "RequestRefused",
    "Resignation",
    "UnreadableRecord",
    "VerifierAway",
    "VerifierClient",
    "View",
    "is_audience",
    "message_to_sign",
    "read_token",
    "resignation_to_sign",
    "signed_by",
    "wallet_address",
]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AcceptedRound:
    verdict: Accept
    moves: list[list[int]]
    record: bytes
    """The feed's record as one line of JSON, which `verifier audit` can check."""


@dataclass(frozen=True)
class UnreadableRecord:
    """A record that holds no proper accept, because a plug-in once broke its contract."""

    cause: str
    record: bytes


@dataclass(frozen=True)
class FeedPage:
    rounds: list[AcceptedRound]
    cursor: str
    unreadable: list[UnreadableRecord] = field(default_factory=list)


def read_token() -> str | None:
    """Read VERIFIER_TOKEN, or its file, as the verifier does. Raises `ValueError` if it is in doubt."""
    try:
        return token_to_send(os.environ)
    except CannotStart as error:
        raise ValueError(str(error)) from None


def ticket_id_in(ticket: str) -> str | None:
    """Give the id that a ticket claims to have. It is not public, since the inside of a ticket is not."""
    read = read_unchecked(ticket)
    return read.id if read else None


class VerifierClient:
    """Talks to the verifier at `http://HOST:PORT` or `unix:PATH`.

    Each call tries again for `retry_for_s` while the verifier is away, and then raises `VerifierAway`.
    `timeout_s` is the longest silence: a replay is waited for while the verifier shows that it is at work.
    Players sign for `default_audience`, if the verifier has no `--audience` of its own.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        retry_for_s: float = 10.0,
        timeout_s: float = 5.0,
        default_audience: str | None = None,
    ) -> None:
        self._site = {AUDIENCE_HEADER: default_audience} if default_audience else None
        self._http = Transport(url, token, retry_for_s, timeout_s)
        self._setup_names: dict[str, list[str] | None] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.close()

    async def ticket(
        self, game: str, wallet: str | None = None, *, opponent: str | None = None, **setup: int | str | None
    ) -> IssuedTicket:
        """Get a ticket for a round, or with `opponent` for a match.

        Beside a game's own fields, this takes `user`, `opponent_user`, `context`, `seed` and `secret`. Never
        take those from a player.
        """
        body = {"game": game, "wallet": wallet, "opponent": opponent, **setup}
        return await self._read(await self._http.call("/v1/tickets", body, self._site), IssuedTicket)

    async def move(self, ticket: str, moves: Log) -> View | Reject:
        """Play the last of `moves` in a hidden game. With none, get the first view."""
        answer = await self._http.call("/v1/moves", {"ticket": ticket, "moves": moves})
        return msgspec.convert(answer, Reject) if "verdict" in answer else msgspec.convert(answer, View)

    async def match_move(self, ticket: str, moves: Log) -> MatchView | Reject:
        """Play the last of `moves` in a match of a game folder. With none, get the first position."""
        answer = await self._http.call("/v1/moves", {"ticket": ticket, "moves": moves})
        return msgspec.convert(answer, Reject) if "verdict" in answer else msgspec.convert(answer, MatchView)

    async def seal(self, ticket: str, moves: Log, *, vouched_at: int | None = None) -> str:
        """Get proof that this log exists now, or on the host's word that it did at `vouched_at`."""
        headers = {} if vouched_at is None else {"Vouched-At": str(vouched_at)}
        return str((await self._http.call("/v1/seal", {"ticket": ticket, "moves": moves}, headers))["seal"])

    async def verify(
        self,
        ticket: str,
        moves: Log,
        score: int,
        signature: object = None,
        *,
        opponent_score: int | None = None,
        opponent_signature: object = None,
        seal: str | None = None,
        resignation: Resignation | None = None,
        witnessed: bool = False,
        idempotency_key: str | None = None,
    ) -> Accept | Reject:
        """Get the verdict on a finished game.

        `witnessed` vouches that the host relayed and timed the match itself, so one signature is enough.
        Retries within a call share a key. Give `idempotency_key` to get the same accept from a later call.
        """
        # It leaves out what is None. A null would send the request to the verifier's slower, lenient parser.
        optional = signature, opponent_score, opponent_signature, seal, resignation
        body = Submission(ticket, moves, score, *optional)  # type: ignore[arg-type]
        headers = {"Idempotency-Key": idempotency_key or secrets.token_hex(16)}
        return await self._verdict(
            await self._http.call("/v1/witness" if witnessed else "/v1/verify", body, headers)
        )

    async def verify_batch(
        self, rounds: Iterable[BatchRound]
    ) -> list[Accept | Reject | RequestRefused | VerifierAway]:
        """Give, for each of any number of rounds and in their order, what `verify` would return or raise."""
        keyed = [
            msgspec.structs.replace(each, idempotency_key=each.idempotency_key or secrets.token_hex(16))
            for each in rounds
        ]
        return [
            await self._verdict(outcome) if isinstance(outcome, dict) else outcome
            for outcome in await send_rounds(self._http, keyed)
        ]

    async def replay(
        self, game: str, moves: Log, *, frames: bool = False, **setup: int | str | None
    ) -> ReplayAccept | ReplayReject:
        """Replay a log with no ticket and no ledger."""
        answer = await self._http.call(
            "/v1/replay", {"game": game, "moves": moves, "frames": frames, **setup}
        )
        verdict: ReplayAccept | ReplayReject = msgspec.convert(answer, ReplayAccept | ReplayReject)
        return verdict

    async def card(
        self, *, wallet: str, tag: str, colour: str, motto: str, signed_at: int, signature: object
    ) -> CardAccept | CardReject:
        """Get the verdict on a signed player card."""
        card = {"wallet": wallet, "tag": tag, "colour": colour, "motto": motto, "signed_at": signed_at}
        answer = await self._http.call("/v1/cards", {**card, "signature": signature}, self._site)
        verdict: CardAccept | CardReject = msgspec.convert(answer, CardAccept | CardReject)
        return verdict

    async def find(self, ticket_id: str) -> Accept | None:
        """Get the accept of a ticket, if the ledger remembers one."""
        answer = await self._about_ticket(ticket_id)
        try:
            return None if answer is None else await self._read(answer, Accept)
        except msgspec.ValidationError as error:
            raise RequestRefused(
                200, f"The ticket counted, but its accept cannot be read: {error}."
            ) from error

    async def receipt(self, ticket_id: str) -> str | None:
        """Get a ticket's accept as a JWS, for a service that does not trust the host."""
        answer = await self._about_ticket(ticket_id, "/receipt")
        return None if answer is None else str(answer["receipt"])

    async def accepted(
        self,
        after: str | None = None,
        limit: int = 100,
        *,
        games: Iterable[str] = (),
        reader: str | None = None,
    ) -> FeedPage:
        """Get the accepted rounds after a cursor. A page has no `rounds` only when there are no more.

        With a name as `reader`, the feed keeps what comes after this cursor for longer.
        """
        headers = {"Feed-Reader": reader} if reader else None
        asked = [
            ("limit", limit),
            *(("game", game) for game in ([games] if isinstance(games, str) else games)),
        ]
        rounds: list[AcceptedRound] = []
        unreadable: list[UnreadableRecord] = []
        while True:
            page = await self._http.call(
                "/v1/accepted?" + urlencode([*asked, ("after", after)] if after else asked), headers=headers
            )
            for record in page["records"]:
                line = msgspec.json.encode(record)
                try:
                    rounds.append(
                        AcceptedRound(await self._read(record["verdict"], Accept), record["moves"], line)
                    )
                except (msgspec.ValidationError, LookupError, TypeError, AttributeError) as error:
                    unreadable.append(UnreadableRecord(str(error), line))
                    verdict = record.get("verdict") if isinstance(record, dict) else None
                    name = verdict.get("ticket_id") if isinstance(verdict, dict) else None
                    _log.warning("The feed's record of ticket %a cannot be read: %a", name, str(error))
            after = page["cursor"]
            if rounds or not (page["records"] or page.get("more")):
                return FeedPage(rounds, page["cursor"], unreadable)

    async def games(self) -> Games:
        """Get the rulesets on offer, and the audience that signed messages name."""
        return msgspec.convert(await self._http.call("/v1/games", None, self._site), Games)

    async def own_audience(self) -> str:
        """Get the verifier's `--audience`, whatever `default_audience` is."""
        return msgspec.convert(await self._http.call("/v1/games"), Games).audience

    async def ready(self) -> bool:
        """Ask, once, whether a round could be accepted now."""
        try:
            await self._http.attempt("/readyz")
        except (VerifierAway, RequestRefused):
            return False
        return True

    async def _verdict(self, answer: dict[str, Any]) -> Accept | Reject:
        if answer["verdict"] == "accept":
            return await self._read(answer, Accept)
        reject = msgspec.convert(answer, Reject)
        if reject.accepted:
            with suppress(msgspec.ValidationError):
                reject.first_accept = await self._read(reject.accepted, Accept)
        return reject

    async def _about_ticket(self, ticket_id: str, part: str = "") -> Any:
        try:
            return await self._http.call(f"/v1/tickets/{quote(ticket_id, safe='')}{part}")
        except RequestRefused as refusal:
            if refusal.status == 404:
                return None
            raise

    async def _read(self, answer: dict[str, Any], shape: type[WithSetup]) -> WithSetup:
        """Only the list of games tells a setup's fields from those that a newer verifier has added."""
        game = str(answer.get("game"))
        if game not in self._setup_names:
            # The answer is in hand, and must not be lost for want of that list.
            with suppress(VerifierAway, RequestRefused, msgspec.ValidationError):
                offered = msgspec.convert(await self._http.attempt("/v1/games"), Games).games
                self._setup_names |= {game: None} | {each.name: list(each.setup_fields) for each in offered}
        return read_answer(answer, shape, self._setup_names.get(game))
