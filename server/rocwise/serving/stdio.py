"""The server on stdin and stdout."""

import signal

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server


def serve_stdio(server: Server) -> None:
    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    # A thread is blocked on stdin, so a KeyboardInterrupt would wait for the next line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    anyio.run(serve)
