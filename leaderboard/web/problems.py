"""Every failure as `application/problem+json` (RFC 9457), with a `detail` that a page can show."""

import logging
from http import HTTPStatus

from aiohttp import web
from aiohttp.typedefs import Handler

from leaderboard.storage import DiskFull, StorageError
from verifier.client import RequestRefused, VerifierAway

RETRY_AFTER_S = 2
VERIFIER_AWAY = "The verifier is away, so nothing can be ranked just now. Boards and practice still work."
VERIFIER_BUSY = "The verifier is busy with other rounds just now."
STORAGE_AWAY = "The leaderboard's storage is failing. Try again shortly."
DISK_FULL = "The leaderboard's disk is full, so it can save nothing just now. Boards and practice still work."

log = logging.getLogger(__name__)


class Problem(Exception):
    def __init__(
        self, status: int, detail: str, retry_after_s: int | None = None, code: str | None = None
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail
        self.retry_after_s = retry_after_s
        self.code = code

    def response(self) -> web.Response:
        return web.json_response(
            {"title": HTTPStatus(self.status).phrase, "status": self.status, "detail": self.detail}
            | ({"code": self.code} if self.code else {}),
            status=self.status,
            content_type="application/problem+json",
            headers={"Retry-After": str(self.retry_after_s)} if self.retry_after_s else None,
        )


@web.middleware
async def answer_problems(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Problem as raised:
        problem = raised
    except (VerifierAway, RequestRefused) as error:
        problem = _from_verifier(error)
    except StorageError as error:
        log.error("The database failed: %s", error)
        problem = Problem(503, DISK_FULL if isinstance(error, DiskFull) else STORAGE_AWAY, RETRY_AFTER_S)
    except web.HTTPMethodNotAllowed as error:
        response = Problem(405, f"This address takes {error.headers['Allow']}.").response()
        response.headers["Allow"] = error.headers["Allow"]
        return response
    except web.HTTPNotFound:
        problem = Problem(404, "There is nothing at this address.")
    except web.HTTPError as error:
        problem = Problem(error.status, error.text or error.reason)
    return problem.response()


def _from_verifier(error: VerifierAway | RequestRefused) -> Problem:
    if isinstance(error, RequestRefused) and error.status == HTTPStatus.BAD_REQUEST:
        return Problem(400, error.detail, code=error.code)
    if isinstance(error, RequestRefused) and error.status == HTTPStatus.CONFLICT:
        return Problem(409, error.detail)
    if error.code == "overloaded":
        return Problem(503, VERIFIER_BUSY, RETRY_AFTER_S, error.code)
    # Any other refusal, such as a wrong token, is the operator's to mend and none of a player's business.
    log.warning("A call to the verifier failed: %s", error)
    return Problem(503, VERIFIER_AWAY, RETRY_AFTER_S)
