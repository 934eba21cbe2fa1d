"""The log's texts: C2SP's signed-note, tlog-checkpoint and tlog-proof, with Ed25519."""

import re
from base64 import b64decode, b64encode
from hashlib import sha256
from typing import NamedTuple

from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey

from verifier.protocol.text import decode_text

ED25519 = b"\1"
PROOF_HEADER = "c2sp.org/tlog-proof@v1"
MAX_NOTE_BYTES = 128 * 1024
MAX_FILE_BYTES = 4 * MAX_NOTE_BYTES

_NUMBER = "0|[1-9][0-9]{0,18}"
_HASH = "[A-Za-z0-9+/]{43}="
_BASE64 = "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"
_LINE = r"[^\x00-\x1f]+"
_KEY = re.compile(r"([^\s+]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})")
_SIGNATURE = re.compile(rf"— ([^\s+]+) ({_BASE64})")
_CHECKPOINT = re.compile(rf"({_LINE})\n({_NUMBER})\n({_HASH})\n(?:{_LINE}\n)*")
_PROOF = re.compile(
    rf"{re.escape(PROOF_HEADER)}\n(?:extra ({_BASE64})\n)?index ({_NUMBER})\n((?:{_HASH}\n)*)\n(.+)",
    re.DOTALL,
)


class BadNote(ValueError):
    """A key, a checkpoint or a proof is not what it should be. The message says how."""


class Key(NamedTuple):
    """A note's verifier key."""

    name: str
    public: bytes

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + ED25519 + self.public).digest()[:4]

    @property
    def text(self) -> str:
        return f"{self.name}+{self.id.hex()}+{_base64(ED25519 + self.public)}"


class Checkpoint(NamedTuple):
    origin: str
    size: int
    root: bytes


class Proof(NamedTuple):
    leaf: bytes
    """The proof's `extra`. It is worth nothing until the path leads from it to a signed root."""
    leaf_index: int
    path: list[bytes]
    checkpoint: str

    @property
    def text(self) -> str:
        lines = [PROOF_HEADER, f"extra {_base64(self.leaf)}", f"index {self.leaf_index}"]
        return "\n".join([*lines, *map(_base64, self.path), "", self.checkpoint])


def key_of(name: str, seed: bytes) -> Key:
    return Key(name, bytes(SigningKey(seed).verify_key))


def read_key(text: str) -> Key:
    parts = _KEY.fullmatch(text.strip())
    if not parts or (key := Key(parts[1], b64decode(parts[2])[1:])).text != parts[0]:
        raise BadNote("This is not the verifier key of an Ed25519 note.")
    return key


def sign_checkpoint(checkpoint: Checkpoint, key_name: str, seed: bytes) -> str:
    text = f"{checkpoint.origin}\n{checkpoint.size}\n{_base64(checkpoint.root)}\n"
    signature = SigningKey(seed).sign(text.encode()).signature
    return f"{text}\n— {key_name} {_base64(key_of(key_name, seed).id + signature)}\n"


def open_checkpoint(note: str, key: Key) -> Checkpoint:
    """What a note says, if this key has signed it. Other signatures, such as a witness's, are ignored."""
    text, signatures = _split(note)
    checkpoint = read_checkpoint(note)
    own = [signature[4:] for name, signature in signatures if (name, signature[:4]) == (key.name, key.id)]
    if not own:
        raise BadNote(f"The checkpoint has no signature by the key {key.text}.")
    try:
        for signature in own:
            VerifyKey(key.public).verify(text.encode(), signature)
    except CryptoError:
        raise BadNote("The checkpoint's signature is false.") from None
    return checkpoint


def read_checkpoint(note: str) -> Checkpoint:
    """What a note says, whoever signed it."""
    if not (parts := _CHECKPOINT.fullmatch(_split(note)[0])):
        raise BadNote("A checkpoint begins with three lines: an origin, a size and a root hash.")
    return Checkpoint(parts[1], int(parts[2]), b64decode(parts[3]))


def read_proof(text: str) -> Proof:
    if len(text) > 2 * MAX_NOTE_BYTES or not (parts := _PROOF.fullmatch(text)):
        raise BadNote(f"This is not a proof in the format {PROOF_HEADER}.")
    return Proof(b64decode(parts[1] or ""), int(parts[2]), list(map(b64decode, parts[3].split())), parts[4])


def saved_checkpoint(file: bytes) -> str:
    """The note in a saved checkpoint or proof, with any line ends."""
    if len(file) > MAX_FILE_BYTES:
        raise BadNote("This is too long to be a checkpoint.")
    try:
        text = decode_text(file)
    except UnicodeError:
        raise BadNote("This is not UTF-8 text. Save it as UTF-8.") from None
    text = "".join(f"{line.strip()}\n" for line in text.strip().splitlines())
    return read_proof(text).checkpoint if text.startswith(PROOF_HEADER) else text


def _split(note: str) -> tuple[str, list[tuple[str, bytes]]]:
    text, _, rest = note.rpartition("\n\n")
    if len(note) <= MAX_NOTE_BYTES and text and rest.endswith("\n"):
        lines = [_SIGNATURE.fullmatch(line) for line in rest[:-1].split("\n")]
        if all(lines):
            return f"{text}\n", [(line[1], b64decode(line[2])) for line in lines if line]
    raise BadNote("A checkpoint is a text, an empty line, and then its signatures.")


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
