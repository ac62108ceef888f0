"""The same methods as JSON over HTTP, and the probes and metrics."""

import ipaddress
from functools import partial

from google.protobuf import json_format
from google.protobuf.message import Message
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from askonce import limits
from askonce.api.dispatch import Dispatcher, status_of
from askonce.errors import (
    AskOnceError,
    InvalidArgument,
    PermissionDenied,
    ResourceExhausted,
    Unimplemented,
    quoted,
)
from askonce.methods import SERVICE, Method, methods
from askonce.metrics import Metrics

_LONGEST_PARSE_ERROR = 300


def http_app(dispatcher: Dispatcher, metrics: Metrics, host: str) -> Starlette:
    names = {method.name: name for name, method in methods().items()}
    loopback = is_loopback(host)

    async def call(request: Request) -> Response:
        try:
            _refuse_other_sites(request, loopback=loopback)
            if (name := names.get(request.path_params["method"])) is None:
                raise Unimplemented(f"there is no method {quoted(request.path_params['method'])}")
            parse = partial(_parse, methods()[name], await _body(request))
            return _json(await dispatcher.call("http", name, parse))
        except AskOnceError as error:
            return _error(error)

    async def live(_request: Request) -> Response:
        return PlainTextResponse("ok\n")

    async def ready(_request: Request) -> Response:
        return PlainTextResponse(*(("ok\n", 200) if dispatcher.handlers else ("not ready\n", 503)))

    async def scrape(_request: Request) -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return Starlette(
        routes=[
            Route(f"/{SERVICE}/{{method}}", call, methods=["POST"]),
            Route("/livez", live),
            Route("/readyz", ready),
            Route("/metrics", scrape),
        ]
    )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _refuse_other_sites(request: Request, *, loopback: bool) -> None:
    """Any web page can make a browser post to a local port, or point its own name at one."""
    origin = request.headers.get("origin")
    if origin and origin.partition("://")[2] != request.headers.get("host"):
        raise PermissionDenied(f"calls from pages of {quoted(origin)} are not allowed", "ORIGIN")
    if loopback and not is_loopback(request.url.hostname or ""):
        raise PermissionDenied("this server answers only to localhost", "HOST")


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.MESSAGE_BYTES:
                raise ResourceExhausted(f"the request is over {limits.MESSAGE_BYTES:,} bytes")
    except ClientDisconnect:
        raise InvalidArgument("the request was cut short") from None
    return bytes(body)


def _parse(method: Method, body: bytes) -> Message:
    if not (body := body.strip() or b"{}").startswith(b"{"):
        raise InvalidArgument("the request must be a JSON object")
    try:
        return json_format.Parse(body, method.request())
    except (json_format.ParseError, UnicodeError) as error:
        cause = ascii(" ".join(str(error).split())[:_LONGEST_PARSE_ERROR])[1:-1]
        raise InvalidArgument(f"the request is not valid: {cause}") from None


def _json(message: Message) -> Response:
    # So that `"redundant": false` and `"matches": []` are there to be read.
    content = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
    return JSONResponse(content)


def _error(error: AskOnceError) -> Response:
    status = json_format.MessageToDict(status_of(error))
    content = status | {"code": error.http_status, "status": error.code}
    return JSONResponse({"error": content}, error.http_status)
