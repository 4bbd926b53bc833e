"""Cancellation over stateless HTTP, for clients of the revisions before 2026-07-28.

Those cancel with a request of its own, and name the call by an id that other clients use too.
So each client is handed a random tag as its session id. Nothing is kept under a tag but the
calls in flight.
"""

import secrets
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.streamable_http import MCP_SESSION_ID_HEADER
from mcp.shared.inbound import MCP_PROTOCOL_VERSION_HEADER
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


def tagging(app: ASGIApp) -> ASGIApp:
    """HTTP middleware that hands a tag to each older client that has none."""

    async def tagged(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_tag(message: Message) -> None:
            if message["type"] == "http.response.start" and _needs_tag(scope):
                MutableHeaders(scope=message)[MCP_SESSION_ID_HEADER] = secrets.token_hex(16)
            await send(message)

        await app(scope, receive, send_with_tag)

    return tagged


def _needs_tag(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    is_modern = headers.get(MCP_PROTOCOL_VERSION_HEADER) in MODERN_PROTOCOL_VERSIONS
    return scope["method"] == "POST" and not is_modern and MCP_SESSION_ID_HEADER not in headers


class CallsInFlight:
    """MCP middleware by which a tagged client cancels its own calls."""

    def __init__(self) -> None:
        self._scopes: dict[tuple[str, str], anyio.CancelScope] = {}

    async def __call__(self, ctx: ServerRequestContext[Any], call_next: CallNext) -> HandlerResult:
        tag = ctx.request.headers.get(MCP_SESSION_ID_HEADER) if ctx.request else None
        if tag and ctx.method == "notifications/cancelled":
            if scope := self._scopes.get((tag, str((ctx.params or {}).get("requestId")))):
                scope.cancel()
        elif tag and ctx.method == "tools/call":
            key = tag, str(ctx.request_id)
            with anyio.CancelScope() as self._scopes[key]:
                try:
                    return await call_next(ctx)
                finally:
                    self._scopes.pop(key, None)
            # The client ignores this reply, which ends the call's HTTP response.
            raise MCPError(types.INTERNAL_ERROR, "The call was cancelled.")
        return await call_next(ctx)
