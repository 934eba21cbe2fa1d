"""What must hold for any bytes, and the inputs that `benchmarks/fuzz.py` starts from. Findings go here."""

import base64
import contextlib
import io
import json
import string
from pathlib import Path

import base58
import msgspec

from rules import BadSetup, load_catalog
from rules.noku.room import make_room, read_room
from tests.support.games import WIPE_OUT
from tests.support.service import AUDIENCE, KEY
from tests.support.vectors import vectors
from verifier.cli.auditor import Auditor
from verifier.cli.record_files import records_in
from verifier.core.audit import BadRecord, RulesMissing
from verifier.core.dry_runs import DryRun
from verifier.crypto.signatures import signed_by
from verifier.crypto.tickets import Ticket, Tickets, read_unchecked
from verifier.engines.calls import RulesetFailed
from verifier.protocol.batches import read_round, split_batch
from verifier.protocol.parsing import parse, parse_object
from verifier.protocol.problems import CannotStart, Problem
from verifier.protocol.schema import Submission
from verifier.protocol.spellings import from_base58
from verifier.runtime.secrets import read_keys, read_password, read_tokens

CATALOG = load_catalog()
SIGNED = vectors("signatures")[0]
RECORDS = Path(__file__).with_name("records-format-1.jsonl").read_bytes().splitlines()
TICKETS = Tickets([KEY], AUDIENCE)
TICKET = TICKETS.write(Ticket("ab" * 16, "beads/1", SIGNED["wallet"], None, {"a": 1, "b": "c"}, 1, 2))


def tickets(data):
    text = data.decode(errors="replace")
    assert (TICKETS.read(text) is not None) == (text == TICKET)
    read_unchecked(text)
    read_unchecked(f"t1.{base64.urlsafe_b64encode(data).decode()}")


def signatures(data):
    values = [data.decode(errors="replace"), list(data)]
    with contextlib.suppress(ValueError, RecursionError):
        values.append(json.loads(data))
    for value in values:
        assert not signed_by(SIGNED["wallet"], SIGNED["message"] + " ", value)
    assert from_base58(data) is None or from_base58(data) == base58.b58decode(data)


def rooms(data):
    # No fuzzer guesses a check, so each input is also tried as the title of a code whose check is right.
    unchecked = "N1.DE.7." + base64.urlsafe_b64encode(data).decode().rstrip("=")
    for text in (data.decode(errors="replace"), f"{unchecked}.{room_check(unchecked)}"):
        with contextlib.suppress(BadSetup):
            room = read_room(text)
            assert read_room(room.code) == room == make_room(room.level, room.seed, room.title)


def room_check(text):
    hashed = 0x811C9DC5
    for byte in text.encode():
        hashed = (hashed ^ byte) * 0x01000193 % 2**32
    return "".join((string.digits + string.ascii_lowercase)[hashed // 36**place % 36] for place in (2, 1, 0))


def logs(data):
    try:
        msgspec.json.encode(DryRun(parse_object(data), CATALOG).run_here())
    except Problem as problem:
        assert not isinstance(problem, RulesetFailed)
        assert problem.detail.encode()


def submissions(data):
    try:
        submission = parse(data, Submission)
    except Problem as problem:
        assert problem.detail.encode()
    else:
        assert parse(b"\xef\xbb\xbf" + msgspec.json.encode(submission), Submission).moves == submission.moves


def batches(data):
    try:
        texts = split_batch(data)
    except Problem as problem:
        assert problem.detail.encode()
    else:
        for text in texts:
            with contextlib.suppress(Problem):
                read_round(text)
    # Whatever a host passes on as one round's text leaves its neighbours whole.
    passed_on = json.dumps({"signature": data.decode(errors="surrogateescape"), "score": float("nan")})
    assert split_batch(b'{"rounds":[1,%b,[2]]}' % passed_on.encode()) == [b"1", passed_on.encode(), b"[2]"]


def records(data):
    with contextlib.closing(Auditor(CATALOG)) as auditor, contextlib.suppress(BadRecord, RulesMissing):
        assert auditor.check(data, 1).score in [json.loads(record)["score"] for record in RECORDS]


def exports(data):
    with contextlib.suppress(Problem):
        for _, text in records_in(io.BytesIO(data), 500):
            assert text is None or (0 < len(text.encode()) <= 4 * 500 and "\n" not in text)


def secrets(data):
    text = data.decode(errors="surrogateescape")
    for name, read in [("KEYS", read_keys), ("TOKEN", read_tokens), ("REDIS_PASSWORD", read_password)]:
        with contextlib.suppress(CannotStart):
            found = read({f"VERIFIER_{name}": text})
            assert bool(found) == bool(text.strip())
            # Only a JSON list's escapes can give what does not stand in the text.
            assert "\\" in text or all(secret and secret in text for secret in found or ())


def encoded(*values):
    return [json.dumps(value).encode() for value in values]


SUBMISSION = json.dumps({"ticket": "t", "moves": [[1, 2.0]], "score": 1, "signature": {"0": 1}, "seal": ""})

TARGETS = {
    "tickets": (tickets, [TICKET.encode(), msgspec.msgpack.encode(read_unchecked(TICKET))]),
    "signatures": (
        signatures,
        [
            json.dumps(line["signature"]).strip('"').encode()
            for line in vectors("signatures") + vectors("solana-kit")
        ],
    ),
    "rooms": (rooms, [line["typed"].encode() for line in vectors("rooms")]),
    "logs": (
        logs,
        encoded(
            {"game": "beads/1", "moves": WIPE_OUT, "frames": True},
            {"game": "noku/1", "level": "hard", "seed": 7.0, "moves": [[0, 18], [5, 10**20]]},
            {"game": "noku/1", "room": vectors("rooms")[0]["typed"], "moves": []},
        ),
    ),
    "submissions": (submissions, [SUBMISSION.encode(), SUBMISSION.encode("utf-16")]),
    "batches": (batches, [b'{"rounds": [%b, NaN, "\\"]"]}' % SUBMISSION.encode(), b'{"rounds": [{}]}']),
    "records": (records, RECORDS),
    "exports": (exports, [b'{"a": [1]}\r\n\n{"b": 2}', '{"a": 1}\n'.encode("utf-16")]),
    "secrets": (
        secrets,
        [f"# keys\n{KEY},{KEY}".encode(), b'["\xf3", "b"]', *encoded([KEY, "b"])],
    ),
}
