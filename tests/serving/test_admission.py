import math
import threading
from itertools import pairwise

import anyio
import pytest
from mcp import Client

from rocwise.core.memory import reserve
from rocwise.plugin import checkpoint
from rocwise.serving import admission
from rocwise.serving.admission import Admission
from tests.serving.toys import PATIENCE, toy_server


async def test_progress_rises_towards_its_total(gate, mode):
    heard = []

    async def listen(progress, total, _message):
        heard.append((progress, total))
        if sum(total is not None for _, total in heard) == 3:
            gate.opened.set()

    async with Client(toy_server(gate), mode=mode) as client:
        await client.call_tool("slow", {}, progress_callback=listen)
    assert all(before < after for (before, _), (after, _) in pairwise(heard))
    assert {round(progress / total, 9) for progress, total in heard if total} == {0.25}


async def test_cancelling_stops_the_work_and_frees_its_place(gate, mode, until):
    async with Client(toy_server(gate, long_calls=1), mode=mode) as client:
        for turn in range(1, 2 * admission.QUICK_CALLS):
            async with anyio.create_task_group() as group:
                group.start_soon(client.call_tool, "slow", {})
                await until(lambda turn=turn: len(gate.started) == turn)
                group.cancel_scope.cancel()
            await until(lambda turn=turn: len(gate.ended) == turn)
        assert not (await client.call_tool("echo", {})).is_error


async def test_past_the_bound_long_calls_hear_busy_and_small_ones_are_answered(
    gate, mode, until, monkeypatch
):
    kept, extra = 1 + admission.WAITING_PER_PLACE["long"], admission.QUICK_CALLS
    results = []

    async def call():
        results.append(await client.call_tool("slow", {}))

    async with (
        Client(toy_server(gate, long_calls=1), mode=mode) as client,
        anyio.create_task_group() as group,
    ):
        for _ in range(kept + extra):
            group.start_soon(call)
        await until(lambda: len(results) == extra)
        # Now even a small call is past its time, as on a starved machine.
        monkeypatch.setattr(admission, "EXTRA_SECONDS", PATIENCE)
        small = await client.call_tool("echo", {})
        gate.opened.set()
    assert not small.is_error
    assert [result.is_error for result in results] == [True] * extra + [False] * kept
    assert "busy" in results[0].content[0].text


async def _silent(_seconds, _share):
    pass


async def test_a_huge_file_runs_alone_and_a_call_that_waits_too_long_is_busy(
    gate, until, monkeypatch
):
    monkeypatch.setattr(admission, "PATIENCE_SECONDS", 0.05)
    lanes, ran = Admission(long_calls=4), []

    def huge():
        reserve(100 * admission.BYTES_PER_PLACE)
        ran.append("huge")
        gate.opened.wait()

    async def run(size):
        await lanes.run(lambda: reserve(size) or ran.append(size), _silent)

    async with anyio.create_task_group() as group:
        group.start_soon(lanes.run, huge, _silent)
        await until(lambda: ran)
        try:
            with pytest.raises(admission.BusyError):
                await run(admission.QUICK_BYTES + 1)
            await run(10)
        finally:
            gate.opened.set()
    await run(4 * admission.BYTES_PER_PLACE)
    assert ran == ["huge", 10, 4 * admission.BYTES_PER_PLACE]


async def test_a_call_that_only_awaits_its_picture_is_not_turned_away(monkeypatch):
    monkeypatch.setattr(admission, "QUICK_SECONDS", -math.inf)
    lanes = Admission(long_calls=0)

    def finish():
        with admission.finishing():
            checkpoint()
        return "answer"

    assert await lanes.run(finish, _silent) == "answer"
    with pytest.raises(admission.BusyError):
        await lanes.run(checkpoint, _silent)


async def test_a_long_call_pauses_while_a_quick_one_runs(until, monkeypatch):
    monkeypatch.setattr(admission, "MOST_SHARE_PAUSED", math.inf)
    lanes, events = Admission(), []
    quick_began, long_went_on = threading.Event(), threading.Event()

    def long():
        reserve(admission.QUICK_BYTES + 1)
        events.append("long began")
        quick_began.wait(PATIENCE)
        checkpoint()
        events.append("long went on")
        long_went_on.set()

    def quick():
        quick_began.set()
        long_went_on.wait(0.1)
        events.append("quick ended")

    async with anyio.create_task_group() as group:
        group.start_soon(lanes.run, long, _silent)
        await until(lambda: events)
        await lanes.run(quick, _silent)
    assert events == ["long began", "quick ended", "long went on"]
