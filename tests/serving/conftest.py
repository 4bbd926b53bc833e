import socket
from contextlib import asynccontextmanager

import anyio
import pytest
import uvicorn

from rocwise.serving import admission, warming
from rocwise.serving.http import Endpoint, http_app
from tests.serving.toys import PATIENCE, Gate, toy_server


@pytest.fixture(params=["2026-07-28", "legacy"])
def mode(request):
    return request.param


@pytest.fixture(autouse=True)
def _no_renderer_in_the_background(monkeypatch):
    monkeypatch.setattr(warming, "DELAY_SECONDS", PATIENCE)


@pytest.fixture
def gate(monkeypatch):
    monkeypatch.setattr(admission, "QUICK_SECONDS", 0)
    monkeypatch.setattr(admission, "EXTRA_SECONDS", 0)
    monkeypatch.setattr(admission, "REPORT_SECONDS", 0.01)
    gate = Gate()
    yield gate
    gate.opened.set()


@pytest.fixture
def until():
    async def until(condition):
        with anyio.fail_after(PATIENCE):
            while not condition():
                await anyio.sleep(0.005)

    return until


@pytest.fixture
def listening(until):
    """Serves an ASGI app on a free loopback port, and gives its URL."""

    @asynccontextmanager
    async def listening(app):
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            async with anyio.create_task_group() as group:
                group.start_soon(server.serve, [listener])
                await until(lambda: server.started)
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
                server.should_exit = True

    return listening


@pytest.fixture
def over_http(listening, gate):
    return lambda **settings: listening(
        http_app(toy_server(gate), Endpoint("127.0.0.1", 0, **settings))
    )
