"""Routes that enrol a moderator's passkey, and that open the desk with one. WebAuthn is `webauthn`'s job."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

import webauthn
from aiohttp import web
from msgspec import Meta
from webauthn.helpers import options_to_json_dict, parse_authentication_credential_json
from webauthn.helpers.exceptions import WebAuthnException
from webauthn.helpers.structs import (
    AuthenticatorSelectionCriteria,
    ResidentKeyRequirement,
    UserVerificationRequirement,
)
from yarl import URL

from leaderboard.moderation import desk_host, moderators, signing
from leaderboard.moderation.moderators import Passkey
from leaderboard.moderation.signing import Challenge, Signer
from leaderboard.storage import Connection, StorageError
from leaderboard.web.app_keys import CLOCK, DATABASE, SETTINGS, SITE_CLOCK
from leaderboard.web.bodies import Body, json_response, read_json
from leaderboard.web.limits import limit
from leaderboard.web.problems import Problem

NO_LINK = "This link has been used or has run out. Ask the site's operator for another."
NO_PASSKEY = "That passkey is not one of this site's moderators'."
NOBODY = "This site has no moderator, so nobody sees reports or held names."
HOW_TO_ADD = "Its operator adds one with: leaderboard moderators add NAME"
ANY_PASSKEY = moderators.PREFIX
"""Whom a challenge is for, before it is known which passkey answers it."""

Key = Annotated[str, Meta(max_length=200)]

routes = web.RouteTableDef()
log = logging.getLogger(__name__)


class Link(Body):
    key: Key


class Answer(Body):
    challenge: Key
    credential: dict[str, Any]


class Enrolment(Answer):
    key: Key


def setup(app: web.Application) -> None:
    desk_host.setup(app)
    app.add_routes(routes)
    app.on_startup.append(_on_start)


async def _on_start(app: web.Application) -> None:
    url = str(desk_host.address(app))
    with suppress(StorageError):  # A site starts on a full disk too.
        if not app[SETTINGS].dev and not await _has_moderators(app):
            log.warning("%s %s", NOBODY, HOW_TO_ADD)
        if await app[DATABASE].read(moderators.stored_address) != url:
            await app[DATABASE].write(moderators.store_address, url)


async def _has_moderators(app: web.Application) -> bool:
    return bool(app[SETTINGS].moderators) or await app[DATABASE].read(moderators.is_enrolled)


@routes.get("/api/admin/desk")
async def get_desk(request: web.Request) -> web.Response:
    """The ways in. `elsewhere` is where passkeys work, if that is not here."""
    app = request.app
    return json_response(
        {
            "elsewhere": None if desk_host.origin(request) else f"{desk_host.address(app)}{desk_host.PATH}",
            "wallets": bool(app[SETTINGS].moderators),
            "notice": None if await _has_moderators(app) else f"{NOBODY} {HOW_TO_ADD}",
        }
    )


@routes.post("/api/admin/enrolments/challenges")
async def post_enrolment_challenge(request: web.Request) -> web.Response:
    desk, name = _desk(request), await _invited(request, (await read_json(request, Link)).key)
    challenge = await _issue(request, desk)
    options = webauthn.generate_registration_options(
        rp_id=str(desk.raw_host),
        rp_name=request.app[SETTINGS].title or str(desk.host),
        user_name=name,
        challenge=challenge.id.encode(),
        authenticator_selection=AuthenticatorSelectionCriteria(
            resident_key=ResidentKeyRequirement.REQUIRED,
            user_verification=UserVerificationRequirement.REQUIRED,
        ),
    )
    return json_response({"name": name, "challenge": challenge.id, "options": options_to_json_dict(options)})


@routes.post("/api/admin/enrolments")
async def post_enrolment(request: web.Request) -> web.Response:
    app, desk, answer = request.app, _desk(request), await read_json(request, Enrolment)
    name, challenge = await _invited(request, answer.key), await _challenge(request, answer)
    with _refusing():
        made = webauthn.verify_registration_response(
            credential=answer.credential, **_expected(desk, challenge)
        )
    passkey = Passkey(made.credential_id, name, made.credential_public_key, made.sign_count, app[CLOCK]())

    def enrol(db: Connection) -> str:
        if not moderators.enrol(db, answer.key, passkey):
            raise Problem(403, NO_LINK)
        return _open_session(db, challenge, name, app[SITE_CLOCK]())

    return json_response({"session": await app[DATABASE].write(enrol)})


@routes.post("/api/admin/passkeys/challenges")
async def post_challenge(request: web.Request) -> web.Response:
    desk = _desk(request)
    challenge = await _issue(request, desk)
    options = webauthn.generate_authentication_options(
        rp_id=str(desk.raw_host),
        challenge=challenge.id.encode(),
        user_verification=UserVerificationRequirement.REQUIRED,
    )
    return json_response({"challenge": challenge.id, "options": options_to_json_dict(options)})


@routes.post("/api/admin/passkeys/sessions")
async def post_session(request: web.Request) -> web.Response:
    app, desk, answer = request.app, _desk(request), await read_json(request, Answer)
    challenge = await _challenge(request, answer)
    with _refusing():
        credential = parse_authentication_credential_json(answer.credential)
    if (passkey := await app[DATABASE].read(moderators.find_passkey, credential.raw_id)) is None:
        raise Problem(403, NO_PASSKEY)
    with _refusing():
        used = webauthn.verify_authentication_response(
            credential=credential,
            credential_public_key=passkey.public_key,
            credential_current_sign_count=passkey.sign_count,
            **_expected(desk, challenge),
        )

    def sign_in(db: Connection) -> str:
        if not moderators.note_use(db, passkey, used.new_sign_count):
            raise Problem(403, NO_PASSKEY)
        return _open_session(db, challenge, passkey.moderator, app[SITE_CLOCK]())

    return json_response({"session": await app[DATABASE].write(sign_in)})


def _desk(request: web.Request) -> URL:
    limit(request, "passkeys")
    if (desk := desk_host.origin(request)) is None:
        raise Problem(403, f"Passkeys work at {desk_host.address(request.app)}{desk_host.PATH} alone.")
    return desk


async def _invited(request: web.Request, key: str) -> str:
    if name := await request.app[DATABASE].read(moderators.invited, key, request.app[CLOCK]()):
        return name
    raise Problem(403, NO_LINK)


async def _issue(request: web.Request, desk: URL) -> Challenge:
    signer = Signer(ANY_PASSKEY, str(desk))
    return await request.app[DATABASE].write(signing.issue, signer, None, request.app[SITE_CLOCK]())


async def _challenge(request: web.Request, answer: Answer) -> Challenge:
    challenge = await request.app[DATABASE].read(signing.find, answer.challenge, request.app[SITE_CLOCK]())
    if challenge is None or challenge.wallet != ANY_PASSKEY:
        raise Problem(403, "That took too long. Try again.")
    return challenge


def _expected(desk: URL, challenge: Challenge) -> dict[str, Any]:
    return {
        "expected_challenge": challenge.id.encode(),
        "expected_rp_id": desk.raw_host,
        "expected_origin": str(desk),
        "require_user_verification": True,
    }


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (WebAuthnException, ValueError, TypeError, LookupError, RecursionError) as error:
        raise Problem(403, f"The passkey's answer was refused: {error}") from error


def _open_session(db: Connection, challenge: Challenge, name: str, now_ms: int) -> str:
    if not signing.use_up(db, challenge):
        raise Problem(403, "That answer has been used. Try again.")
    return signing.open_session(db, Signer(moderators.PREFIX + name, challenge.audience), now_ms)
