import socket

import anyio
import httpx2
import pytest
from mcp import Client

from rocwise.plugin import InputError
from rocwise.serving import auth
from rocwise.serving.http import Endpoint, serve_http
from tests.serving.toys import toy_server

TOKEN = auth.by_token("0123456789abcdef")
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


async def test_calls_and_health_are_answered(over_http, mode):
    async with over_http() as url, Client(f"{url}/mcp", mode=mode) as client:
        result = await client.call_tool("echo", {"text": "é"})
        async with httpx2.AsyncClient() as http:
            health = await http.get(f"{url}/health")
    assert result.structured_content["values"]["given"] == {"text": "é"}
    assert health.json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Mcp-Session-Id": "from-another-replica"}, 200),
        ({"Host": "roc.test"}, 200),
        ({"Host": "roc.test:8443", "Origin": "https://roc.test"}, 200),
        ({"Host": "other.test"}, 421),
        ({"Host": "roc.test.other.test"}, 421),
        ({"Origin": "https://other.test"}, 403),
    ],
)
async def test_only_allowed_hosts_and_origins_are_answered(over_http, headers, status):
    sent = ACCEPT | {"Authorization": "Bearer 0123456789abcdef"} | headers
    async with (
        over_http(allowed_hosts=["roc.test"], authentication=TOKEN) as url,
        httpx2.AsyncClient() as http,
    ):
        response = await http.post(f"{url}/mcp", json=PING, headers=sent)
    assert response.status_code == status


async def test_a_client_cancels_its_own_call_and_no_other(over_http, gate, mode, until):
    """Both clients number their requests alike."""
    async with (
        over_http() as url,
        Client(f"{url}/mcp", mode=mode) as staying,
        Client(f"{url}/mcp", mode=mode) as leaving,
    ):
        results = []

        async def stay():
            results.append(await staying.call_tool("slow", {"text": "stays"}))

        async with anyio.create_task_group() as both:
            async with anyio.create_task_group() as one:
                one.start_soon(leaving.call_tool, "slow", {"text": "leaves"})
                await until(lambda: gate.started)
                both.start_soon(stay)
                await until(lambda: len(gate.started) == 2)
                one.cancel_scope.cancel()
            await until(lambda: gate.ended)
            assert gate.ended == ["leaves"]
            gate.opened.set()
        assert not results[0].is_error
        assert not (await leaving.call_tool("echo", {})).is_error


async def test_work_stops_when_its_caller_hangs_up(over_http, gate, until):
    call = PING | {"method": "tools/call", "params": {"name": "slow"}}
    async with over_http() as url, httpx2.AsyncClient() as http:
        async with http.stream("POST", f"{url}/mcp", json=call, headers=ACCEPT):
            await until(lambda: gate.started)
        await until(lambda: gate.ended)
    assert not gate.opened.is_set()


@pytest.mark.parametrize(
    ("settings", "mentions"),
    [
        ({"host": "0.0.0.0"}, "authentication .* and .*--allowed-host"),
        ({"host": "::", "authentication": TOKEN}, "needs the names"),
        ({"host": "0.0.0.0", "allowed_hosts": ["localhost"]}, "needs authentication"),
        ({"host": "localhost.test", "allowed_hosts": ["a.test"]}, "needs authentication"),
        ({"host": "127.0.0.1", "allowed_hosts": ["tunnel.test"]}, "needs authentication"),
        ({"host": "127.0.0.1", "allowed_hosts": ["*"]}, "bare name"),
        ({"host": "127.0.0.1", "allowed_hosts": ["https://roc.test"]}, "bare name"),
    ],
)
def test_an_open_endpoint_cannot_be_made(settings, mentions):
    with pytest.raises(InputError, match=mentions):
        Endpoint(port=0, **settings)


def test_beyond_loopback_only_the_named_hosts_are_allowed():
    security = Endpoint("0.0.0.0", 0, ["roc.test"], TOKEN).security()
    assert security.allowed_hosts == ["roc.test", "roc.test:*"]


def test_a_port_that_is_taken_is_explained(gate):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        serve_http(toy_server(gate), Endpoint(*taken.getsockname()))
