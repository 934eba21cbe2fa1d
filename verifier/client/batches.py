"""The client's side of a batch: as many requests as its limits need, and a retry for each 503."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

import msgspec

from verifier.client.transport import RequestRefused, Transport, VerifierAway
from verifier.protocol.limits import SMALL_BODY_BYTES
from verifier.protocol.schema import MAX_BATCH_ROUNDS, BatchRound

Outcome: TypeAlias = dict[str, Any] | RequestRefused | VerifierAway

_BODY = b'{"rounds":[%b]}'


async def send_rounds(http: Transport, rounds: Sequence[BatchRound]) -> list[Outcome]:
    """An error stands in its round's place, so that it cannot take another round's accept with it."""
    outcomes: dict[int, Outcome] = {}
    waiting: deque[tuple[int, bytes]] = deque()
    for index, each in enumerate(rounds):
        try:
            waiting.append((index, msgspec.json.encode(each)))
        except (UnicodeError, RecursionError) as error:
            outcomes[index] = RequestRefused(400, f"The round cannot be written as JSON: {error}.")
    while waiting:
        part = _take_part(waiting)
        try:
            answers = await http.retried(partial(_attempt, http, _BODY % b",".join(part.values())))
        except RequestRefused as refusal:
            outcomes |= dict.fromkeys(part, refusal)
        except VerifierAway as away:
            outcomes |= dict.fromkeys(part | dict(waiting), away)
            break
        else:
            for (index, text), answer in zip(part.items(), answers, strict=True):
                if "verdict" in answer:
                    outcomes[index] = answer
                elif answer["status"] == 503:
                    waiting.append((index, text))
                else:
                    outcomes[index] = RequestRefused(answer["status"], answer["detail"], answer.get("code"))
    return [outcomes[index] for index in range(len(rounds))]


def _take_part(waiting: deque[tuple[int, bytes]]) -> dict[int, bytes]:
    """As many as any verifier takes at once. A longer round goes alone."""
    part: dict[int, bytes] = {}
    size = len(_BODY)
    while waiting and len(part) < MAX_BATCH_ROUNDS:
        size += len(waiting[0][1]) + 1
        if part and size > SMALL_BODY_BYTES:
            break
        part.update([waiting.popleft()])
    return part


async def _attempt(http: Transport, body: bytes) -> list[dict[str, Any]]:
    answers: list[dict[str, Any]] = (await http.attempt("/v1/verify/batch", body))["answers"]
    if all("verdict" not in answer and answer["status"] == 503 for answer in answers):
        raise VerifierAway(answers[0]["detail"], answers[0].get("code"))
    return answers
