"""What every request goes through: its route, the token, the load, and a clear answer for each failure."""

import posixpath
import re
from time import perf_counter

from aiohttp import hdrs, web

from verifier.engines.slots import WAITER
from verifier.http.answer import Answer
from verifier.http.body import read_body
from verifier.http.browsers import refuse_web_pages
from verifier.http.failures import report
from verifier.http.load import Load, pause_reading
from verifier.http.problems import HttpProblem, status_of
from verifier.http.responses import REQUEST_ID, problem_response, request_id
from verifier.http.route import Route
from verifier.http.routes import ROUTES
from verifier.http.service import Service
from verifier.http.tokens import check_token
from verifier.http.waiting import WaitingRequest
from verifier.protocol.problems import GameBusy, Overloaded, excerpt
from verifier.runtime.metrics import UNKNOWN

_BY_PATH = {route.path: route for route in ROUTES}
_TICKET_STEP = re.compile(r"(?<=^/v1/tickets/)[^/]+")


def _find_route(path: str) -> Route | None:
    path = posixpath.normpath(f"/{path.lstrip('/')}")  # a joined URL may have a slash too many
    return _BY_PATH.get(path) or _BY_PATH.get(_TICKET_STEP.sub("{ticket_id}", path))


class App:
    def __init__(self, service: Service, load: Load) -> None:
        self._service = service
        self._load = load
        self._tokens = service.settings.tokens
        self.closing = False

    async def handle(self, request: web.BaseRequest) -> Answer | web.StreamResponse:
        started_s = perf_counter()
        route = _BY_PATH.get(request.rel_url.path) or _find_route(request.path)
        body, waiter = b"", None
        self._load.requests += 1
        try:
            route = self._admit(request, route)
            if route.takes:
                body = await read_body(request, self._load)
                WAITER.set(waiter := WaitingRequest(request, self._load, len(body)))
            response = await route.handle(self._service, request, body)
        except Exception as error:
            response = self._refuse(request, route, error)
        finally:
            self._load.requests -= 1
            self._load.release(len(body))
            if waiter and waiter.heartbeat:
                waiter.heartbeat.cancel()
        if self.closing:
            response.keep_alive = False
        self._service.metrics.latency.add(route.path if route else UNKNOWN, perf_counter() - started_s)
        return await waiter.finish(response) if waiter and waiter.heartbeat else response

    def _admit(self, request: web.BaseRequest, route: Route | None) -> Route:
        if route is None:
            raise HttpProblem(404, f"There is no route {excerpt(request.path)}. /openapi.json lists them.")
        if request.method not in route.methods:
            raise HttpProblem(405, f"{route.path} takes {route.methods[0]}, not {excerpt(request.method)}.")
        if route.guarded:
            if self._tokens:
                check_token(request.headers.get(hdrs.AUTHORIZATION, ""), self._tokens)
            else:
                refuse_web_pages(request, self._service.settings)
            self._load.check_room()
        return route

    def _refuse(self, request: web.BaseRequest, route: Route | None, error: Exception) -> Answer:
        name = request_id(request)
        problem = report(error, self._service.metrics, name, route.path if route else UNKNOWN)
        # A host's connection carries every game's requests, so one busy game must not pause it.
        is_shed = isinstance(error, Overloaded) and not isinstance(error, GameBusy)
        if is_shed and request.transport and request.content.is_eof():
            pause_reading(request.transport)
        response = problem_response(problem, close=not request.content.is_eof())
        response.add_header(REQUEST_ID, name)
        if route and status_of(problem) == 405:
            response.add_header("Allow", ", ".join(route.methods))
        return response
