"""Wallet addresses: an Ed25519 public key, which we always give back in base58."""

import re

from solders.pubkey import Pubkey

from verifier.protocol.problems import Problem
from verifier.protocol.spellings import from_base58, from_base64

KEY_BYTES = 32

_CHAIN = re.compile(r"\Asolana:(?:[\w-]{1,32}:)?")  # as WalletConnect and payment links name an account


def public_key(address: str) -> bytes:
    """Read an address in base58, or in base64 with its padding. Raises `ValueError` for anything else."""
    text = _CHAIN.sub("", address.strip()).encode("ascii", "replace")
    key = from_base64(text) if text.endswith(b"=") else from_base58(text)
    if key is None or len(key) != KEY_BYTES:
        raise ValueError(f"A Solana address is {KEY_BYTES} bytes, in base58 or in base64 with its padding.")
    return key


def wallet_address(text: str) -> str:
    """Give the one spelling of an address. Raises `ValueError` where the text is no address."""
    return str(Pubkey(public_key(text)))


def address_field(name: str, text: str) -> str:
    """As `wallet_address`, for a field of a request."""
    try:
        return wallet_address(text)
    except ValueError as error:
        raise Problem(f"The field `{name}` is no wallet. {error}") from error
