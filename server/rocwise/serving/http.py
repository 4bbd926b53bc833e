"""The server on stateless Streamable HTTP."""

import logging
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import uvicorn
from mcp.server import Server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from rocwise.plugin import InputError
from rocwise.serving import TOKEN_VARIABLE
from rocwise.serving.auth import Authentication, is_loopback
from rocwise.serving.cancelling import CallsInFlight, tagging
from rocwise.serving.keys import KeysUnavailableError

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
# Each can hold a request body in memory. Past this many the answer is 503.
MOST_CONNECTIONS = 512
# Longer than clients and proxies keep an idle connection, so that they never reuse a closing one.
IDLE_SECONDS = 75
SHUTDOWN_SECONDS = 5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Endpoint:
    """Where the server listens and whom it answers. An unsafe one cannot be made."""

    host: str
    port: int
    allowed_hosts: Sequence[str] = ()
    authentication: Authentication | None = None

    def __post_init__(self) -> None:
        for name in self.allowed_hosts:
            if not re.fullmatch(r"[\w.-]+|\[[0-9A-Fa-f:]+\]", name):
                raise InputError(
                    "--allowed-host takes a bare name or address, such as roc.example.org: "
                    "no scheme, port or wildcard."
                )
        missing = []
        # A tunnel or a proxy opens a loopback server to others as surely as an address does.
        if not self.authentication and not all(map(is_loopback, [self.host, *self.allowed_hosts])):
            missing.append(f"authentication ({TOKEN_VARIABLE} in the environment, or --issuer)")
        if not self.allowed_hosts and not is_loopback(self.host):
            missing.append("the names by which clients reach it (--allowed-host)")
        if missing:
            raise InputError(f"A server that others can reach needs {' and '.join(missing)}.")

    @property
    def name(self) -> str:
        """The host as a URL spells it."""
        return f"[{self.host}]" if ":" in self.host else self.host

    def security(self) -> TransportSecuritySettings:
        own = [self.name, *LOOPBACK_NAMES] if is_loopback(self.host) else []
        hosts = [name + port for name in [*own, *self.allowed_hosts] for port in ("", ":*")]
        origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
        return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)


def http_app(server: Server[Any], endpoint: Endpoint) -> ASGIApp:
    server.middleware.append(CallsInFlight())
    auth = endpoint.authentication
    app = server.streamable_http_app(
        stateless_http=True,
        transport_security=endpoint.security(),
        auth=auth.settings if auth else None,
        token_verifier=auth.verifier if auth else None,
        custom_starlette_routes=[Route("/health", _health)],
    )
    app.add_middleware(_answering_outages)
    return tagging(app)


def _answering_outages(app: ASGIApp) -> ASGIApp:
    """A 401 would make a client throw a good token away and ask its user to sign in."""

    async def answering(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except KeysUnavailableError:
            body = {"error": "The token cannot be checked while its issuer is out of reach."}
            await JSONResponse(body, 503, {"Retry-After": "5"})(scope, receive, send)

    return answering


def serve_http(server: Server[Any], endpoint: Endpoint) -> None:
    config = uvicorn.Config(
        http_app(server, endpoint),
        log_config=None,
        access_log=False,  # a URL can hold a secret
        limit_concurrency=MOST_CONNECTIONS,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    with _listener(endpoint) as listener:
        logger.info("Listening on http://%s:%d/mcp", endpoint.name, listener.getsockname()[1])
        uvicorn.Server(config).run([listener])


def _listener(endpoint: Endpoint) -> socket.socket:
    family = socket.AF_INET6 if ":" in endpoint.host else socket.AF_INET
    try:
        listener = socket.create_server((endpoint.host, endpoint.port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen there: {error}. Change --host or --port.") from None
    # Connections inherit this. Without it, a reply sent in two writes waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _health(_request: Request) -> JSONResponse:
    return JSONResponse({"status": "ok"})
