"""The keys, the tokens and Redis's password, each from its variable or from the file that its twin names.

A secret is used exactly as it is written, or refused. No message quotes any part of one.
"""

import re
from collections.abc import Mapping
from pathlib import Path

import msgspec

from verifier.protocol.problems import CannotStart
from verifier.protocol.text import decode_text

KEYS, TOKEN, PASSWORD = "VERIFIER_KEYS", "VERIFIER_TOKEN", "VERIFIER_REDIS_PASSWORD"
FITS_A_HEADER = re.compile(r"[!-~]+")

_MAX_FILE_BYTES = 64 * 1024
_NEAR_NAMES = {KEYS: "VERIFIER_KEY", TOKEN: "VERIFIER_TOKENS"}
_RANDOM = re.compile(r"[\w+/=-]{32,}", re.ASCII)
_REFUSED = {
    r"\A[$%<@]|://|\A(null|None|undefined)\Z": "a placeholder or a reference that nothing filled in",
    r"\A[~.]+/|\A([a-z0-9_-]*|/Users)(/[a-z0-9_.-]+){2,}\Z|\.(txt|json|key|env|pem)\Z": "a file's path",
    r"\\": "a backslash",
    r"[\"'`\u2018-\u201d]": "a quote",
    r"\A[\w.-]+[=:][^=]": "a name and = or :",
    r"[\s#;]|\A//|\A[\W_]+\Z": "a space, a note or a ruled line",
}
"""What is more likely a slip than part of a secret. Taken as one, it could be a secret that others know."""


class _KeyFile(msgspec.Struct):
    keys: list[str]


def read_keys(environment: Mapping[str, str]) -> tuple[str, ...]:
    text = _read(environment, KEYS)
    return _listed(text, KEYS) or _plain(text, KEYS) if text else ()


def read_tokens(environment: Mapping[str, str]) -> tuple[str, ...]:
    if not (text := _read(environment, TOKEN)):
        return ()
    if not (tokens := _listed(text, TOKEN)):
        tokens = _plain(text, TOKEN)
        # A title, or the piece before a password's comma, must never let anyone in.
        if len(tokens) > 1 and not all(map(_RANDOM.fullmatch, tokens)):
            raise _refusal(TOKEN, "several tokens, and not all are as `verifier keygen` prints them")
    if not all(map(FITS_A_HEADER.fullmatch, tokens)):
        raise CannotStart(f"{TOKEN} must be ASCII with no spaces. `verifier keygen` prints one.")
    return tokens


def token_to_send(environment: Mapping[str, str]) -> str | None:
    return next(iter(read_tokens(environment)), None)


def read_password(environment: Mapping[str, str], name: str = PASSWORD) -> str | None:
    """Any character may be part of a password, and its server refuses a wrong one."""
    text = _read(environment, name)
    if len(text.splitlines()) < 2:
        return text or None
    if len(lines := _lines(text)) != 1:
        raise CannotStart(f"{name} must be one line beside its comments, and has {len(lines)}.")
    return lines[0]


def _listed(text: str, name: str) -> tuple[str, ...]:
    """Read a JSON list, or the keys.json of a data folder. Gives nothing for any other text."""
    if not text.startswith(("[", "{")):
        return ()
    try:
        value = msgspec.json.decode(text, type=list[str] | _KeyFile if name == KEYS else list[str])
    except (msgspec.DecodeError, RecursionError):
        value = []
    secrets = tuple(value.keys if isinstance(value, _KeyFile) else value)
    if not (secrets and all(secrets)):
        raise _refusal(name, "brackets, but no JSON list of secrets")
    return secrets


def _plain(text: str, name: str) -> tuple[str, ...]:
    secrets = tuple(secret for line in _lines(text) for part in line.split(",") if (secret := part.strip()))
    if not secrets:
        raise _refusal(name, "nothing but comments or commas")
    for secret in secrets:
        for pattern, cause in _REFUSED.items():
            if re.search(pattern, secret):
                raise _refusal(name, cause)
        if not secret.isprintable():
            raise _refusal(name, "a character that cannot be seen")
    return secrets


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]


def _refusal(name: str, cause: str) -> CannotStart:
    return CannotStart(
        f"{name} holds {cause}. Give the secret alone, or name its file in {name}_FILE. "
        'If that is really part of the secret, give a JSON list: ["first", "second"].'
    )


def _read(environment: Mapping[str, str], name: str) -> str:
    value, path = environment.get(name, "").strip(), environment.get(f"{name}_FILE", "").strip()
    if value and path:
        raise CannotStart(f"Both {name} and {name}_FILE are set. Keep one.")
    if re.search("[\ud800-\udfff]", value):
        raise CannotStart(f"{name} holds bytes that are not text. Give it in UTF-8.")
    if value or path:
        return value or _read_file(path, f"{name}_FILE")
    # Without this, a slip in the name would start a verifier with no token, or with a key of its own.
    nearest = _NEAR_NAMES.get(name, name.removesuffix("WORD"))
    for near in (nearest, f"{nearest}_FILE", f"{name}_PATH", f"{name}FILE", name.lower()):
        if environment.get(near):
            raise CannotStart(f"{near} is set, but nothing reads it. Set {name} or {name}_FILE.")
    return ""


def _read_file(path: str, name: str) -> str:
    """The path is not shown, since it may be the secret itself in the wrong variable."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
        text = decode_text(data).strip()
    except OSError as error:
        raise CannotStart(f"{name} names a file that cannot be read: {error.strerror}.") from None
    except RuntimeError:
        raise CannotStart(f"{name} names a file in a home folder that cannot be found.") from None
    except UnicodeError:
        raise CannotStart(f"{name} names a file that is not text. Save it as UTF-8.") from None
    if len(data) > _MAX_FILE_BYTES:
        raise CannotStart(f"{name} names a file that is too large to be a secret.")
    if not text:
        raise CannotStart(f"{name} names a file that is empty. Put the secret in it.")
    return text
