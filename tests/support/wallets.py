"""Wallets that really sign, written from the protocol and not from the verifier's code."""

import hashlib
import json

import base58
from nacl.signing import SigningKey


class Wallet:
    def __init__(self, name="amber"):
        """The same name gives the same wallet."""
        self.key = SigningKey(hashlib.sha256(str(name).encode()).digest())
        self.public_key = bytes(self.key.verify_key)
        self.address = base58.b58encode(self.public_key).decode()

    def sign_bytes(self, message):
        return self.key.sign(message).signature

    def sign(self, message):
        return base58.b58encode(self.sign_bytes(message.encode())).decode()

    def sign_score(self, issued, moves, score):
        """`issued` is the answer of /v1/tickets."""
        return self.sign(score_message(issued, moves, score))


def score_message(issued, moves, score):
    digest = hashlib.sha256(
        (issued["ticket"] + json.dumps(moves, separators=(",", ":"))).encode()
    ).hexdigest()
    return issued["message_template"].replace("{score}", str(score)).replace("{digest}", digest)


def submission(issued, moves, wallet, score, opponent=None, opponent_score=None):
    """A request to /v1/verify."""
    body = {"ticket": issued["ticket"], "moves": moves, "score": score}
    body["signature"] = wallet.sign_score(issued, moves, score)
    if opponent:
        body["opponent_score"] = opponent_score
        body["opponent_signature"] = opponent.sign_score(issued, moves, opponent_score)
    return body
