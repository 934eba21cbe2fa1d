"""The contract as OpenAPI 3.1, made from the routes, the schemas and the games on offer."""

import re
from collections.abc import Iterable

from verifier.engines.catalog import Catalog
from verifier.http.examples import example_requests
from verifier.http.openapi_schemas import Json, schemas_of
from verifier.http.records import DEFAULT_FEED_LIMIT, MAX_FEED_LIMIT
from verifier.http.route import Route
from verifier.protocol import schema
from verifier.protocol.messages import AUDIENCE_HEADER

_PROBLEMS = {
    400: "The request is malformed, or the game's rules failed on it. `detail` names the cause.",
    401: "The bearer token is missing or wrong.",
    403: "The verifier has no token, so it refuses web pages, and takes no host's word for anything.",
    404: "The ledger remembers no accept of this ticket.",
    405: "The route takes another method.",
    409: "The log is not the one that was taken, or the round has been accepted or awaits its verdict.",
    410: "Records after the cursor were trimmed or lost. `missed` counts those that were trimmed.",
    413: "The body is larger than 256 KiB, and than the longest log of any game folder needs.",
    503: "The ledger is away or the verifier is overloaded. It may hide an accept: retry with one key.",
}
_TEXT = {"type": "string"}
_RETRY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "schema": _TEXT,
    "description": "The same request under the same key gets the same accept again.",
}
_VOUCHED_AT = {
    "name": "Vouched-At",
    "in": "header",
    "schema": {"type": "number", "minimum": 0},
    "description": "When the log reached the host, to be sealed in place of now. It needs the token.",
}
_AUDIENCE = {
    "name": AUDIENCE_HEADER,
    "in": "header",
    "schema": _TEXT,
    "description": "The site that players sign for, if the verifier has no --audience of its own.",
}
_READER = {
    "name": "Feed-Reader",
    "in": "header",
    "schema": _TEXT,
    "description": "A name of the host's own. The feed keeps what this reader has yet to read.",
}
_TICKET_ID = {"name": "ticket_id", "in": "path", "required": True, "schema": _TEXT}
_NAMES = {"type": "array", "items": _TEXT}
_LIMIT = {"type": ["integer", "null"], "minimum": 1, "maximum": MAX_FEED_LIMIT, "default": DEFAULT_FEED_LIMIT}
_PARAMETERS: dict[str, list[Json]] = {
    "/v1/tickets": [_AUDIENCE],
    "/v1/cards": [_AUDIENCE],
    "/v1/games": [_AUDIENCE],
    "/v1/seal": [_VOUCHED_AT],
    "/v1/verify": [_RETRY_KEY],
    "/v1/witness": [_RETRY_KEY],
    "/v1/tickets/{ticket_id}": [_TICKET_ID],
    "/v1/tickets/{ticket_id}/receipt": [_TICKET_ID],
    "/v1/accepted": [
        {"name": "after", "in": "query", "schema": _TEXT, "description": "The last page's cursor."},
        {"name": "limit", "in": "query", "schema": _LIMIT},
        {"name": "game", "in": "query", "schema": _NAMES, "description": "Only these games' records."},
        _READER,
    ],
}


def describe(routes: Iterable[Route], catalog: Catalog) -> Json:
    routes = list(routes)
    shapes = [
        schema.ProblemDetails,
        *(shape for route in routes for shape in (route.takes, *_each(route.gives))),
    ]
    reference, components = schemas_of(shapes, catalog)
    for gives in (route.gives for route in routes if isinstance(route.gives, tuple)):
        reference[gives] = {"anyOf": [reference[shape] for shape in gives]}
    examples = example_requests(catalog)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Replay verifier",
            "version": "1",
            "description": "Every verdict is a 200. Times are Unix milliseconds by the verifier's clock.",
        },
        "paths": {
            route.path: {route.methods[0].lower(): _operation(route, reference, examples)} for route in routes
        },
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _each(gives: object) -> tuple[object, ...]:
    return gives if isinstance(gives, tuple) else (gives,)


def _operation(route: Route, reference: dict[object, Json], examples: dict[str, Json]) -> Json:
    statuses = {
        405,
        *route.problems,
        *((400, 413) if route.takes else ()),
        *((401, 403, 503) if route.guarded else ()),
    }
    media_type = "text/plain" if route.gives is str else "application/json"
    operation: Json = {
        "operationId": "_".join([route.methods[0].lower(), *re.findall(r"[a-z]{3,}", route.path)]),
        "summary": route.summary,
        "parameters": _PARAMETERS.get(route.path, []),
        "security": [{"token": []}, {}] if route.guarded else [],
        "responses": {
            "200": {
                "description": "The answer.",
                "content": {media_type: {"schema": reference[route.gives]}},
            },
            **{
                str(status): _problem(status, reference[schema.ProblemDetails]) for status in sorted(statuses)
            },
        },
    }
    if route.takes:
        shown = {name: {"value": value} for name, value in examples[route.path].items()}
        content = {"schema": reference[route.takes], "examples": shown}
        operation["requestBody"] = {"required": True, "content": {"application/json": content}}
    return operation


def _problem(status: int, shape: Json) -> Json:
    response: Json = {
        "description": _PROBLEMS[status],
        "content": {"application/problem+json": {"schema": shape}},
    }
    if status == 503:
        response["headers"] = {"Retry-After": {"required": True, "schema": {"type": "integer"}}}
    return response
