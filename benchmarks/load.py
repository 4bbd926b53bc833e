"""Many clients at once against `rocwise serve --http`, on loopback.

    python benchmarks/load.py [--clients 32] [--calls 5000]

A tenth of the calls are bad or cancelled, and half the clients speak each protocol revision.
Fails unless every answer equals that of the same call made alone, the server logs no error, and
its memory stays flat.
"""

import argparse
import hashlib
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import anyio
import psutil
from mcp import Client

MOST_SECONDS = 900
CANCEL_SECONDS = 0.3
# Of the last quarter's median memory over the second's. The first fills the caches.
MOST_GROWTH = 1.1
ROWS = {"small": 113, "medium": 10_000}


@dataclass(frozen=True, eq=False)
class Call:
    kind: str
    tool: str
    arguments: dict[str, Any]


def mix() -> dict[Call, float]:
    """Each distinct call, with its share of all calls."""

    def on(size: str, score: str | list[str] = "a", **options: Any) -> dict[str, Any]:
        mapping = {"actual": "y", "score" if isinstance(score, str) else "scores": score}
        return {"data": f"{size}.csv", "column_mapping": mapping, "chart": False} | options

    def analyses(size: str) -> list[Call]:
        single = ("roc_curve", "optimal_cutoff", "partial_auc", "optimism_correct")
        return [
            *(Call(size, tool, on(size, score)) for tool in single for score in "ab"),
            Call(size, "compare_rocs", on(size, ["a", "b"])),
            Call(size, "describe_data", {"data": f"{size}.csv"}),
        ]

    faults = [on("small", "c"), on("missing"), on("small", confidence=2), on("small", typo=1)]
    slow = on("medium", ["a", "b"], method="bootstrap", resamples=100_000)
    groups = [
        (0.70, analyses("small")),
        (0.15, analyses("medium")),
        (0.05, [Call("chart", "roc_curve", on("small", score, chart=True)) for score in "ab"]),
        (0.05, [Call("bad", "roc_curve", arguments) for arguments in faults]),
        (0.05, [Call("cancelled", "compare_rocs", slow)]),
    ]
    return {call: share / len(calls) for share, calls in groups for call in calls}


@dataclass
class Run:
    url: str
    pid: int
    alone: dict[Call, str] = field(default_factory=dict)
    outcomes: Counter[str] = field(default_factory=Counter)
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    megabytes: list[float] = field(default_factory=list)

    async def measure(self, clients: int, calls: int) -> float:
        shares = mix()
        async with self._client("auto") as client:
            for call in shares:
                if call.kind != "cancelled":
                    self.alone[call] = await _answer(client, call)
        queue = enumerate(random.Random(1).choices(list(shares), list(shares.values()), k=calls))
        start = time.perf_counter()
        with anyio.fail_after(MOST_SECONDS):
            async with anyio.create_task_group() as group:
                for number in range(clients):
                    group.start_soon(self._work, "legacy" if number % 2 else "auto", queue)
        return time.perf_counter() - start

    def _client(self, mode: str) -> Client:
        # Checking schemas would cost the clients more of the processor than the server uses.
        return Client(self.url, mode=mode, validate_tool_results=False)

    async def _work(self, mode: str, queue: Iterator[tuple[int, Call]]) -> None:
        async with self._client(mode) as client:
            for position, call in queue:
                start = time.perf_counter()
                if call.kind == "cancelled":
                    with anyio.move_on_after(CANCEL_SECONDS) as scope:
                        await client.call_tool(call.tool, call.arguments)
                    outcome = "cancelled" if scope.cancelled_caught else "ended early"
                else:
                    is_equal = await _answer(client, call) == self.alone[call]
                    outcome = "equal" if is_equal else "different"
                    self.seconds[call.kind].append(time.perf_counter() - start)
                self.outcomes[outcome] += 1
                if position % 25 == 0:
                    server = psutil.Process(self.pid)
                    with suppress(psutil.NoSuchProcess):  # a worker that has just ended
                        family = server, *server.children(recursive=True)
                        self.megabytes.append(sum(p.memory_info().rss for p in family) / 2**20)


async def _answer(client: Client, call: Call) -> str:
    """A digest of all that the caller gets, the picture included."""
    result = await client.call_tool(call.tool, call.arguments)
    whole = result.model_dump(mode="json", include={"content", "structured_content", "is_error"})
    if result.is_error != (call.kind == "bad"):
        raise RuntimeError(f"{call} was answered with {str(whole['content'])[:300]}")
    return hashlib.sha256(json.dumps(whole, sort_keys=True).encode()).hexdigest()


def write_tables(folder: Path) -> None:
    gauss = random.Random(1).gauss
    for name, rows in ROWS.items():
        outcomes = (int(row % 3 == 0) for row in range(rows))
        lines = (f"{y},{gauss(y, 1):.4f},{gauss(y / 2, 1):.4f}\n" for y in outcomes)
        (folder / f"{name}.csv").write_text("y,a,b\n" + "".join(lines))


@contextmanager
def serving(folder: Path, log: Path) -> Iterator[Run]:
    command = [sys.executable, "-m", "rocwise", "--http", "--port", "0", "--data-dir", str(folder)]
    with log.open("w") as stderr, subprocess.Popen(command, stderr=stderr) as server:
        try:
            while not (rest := log.read_text().partition("Listening on ")[2]):
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            yield Run(rest.split()[0], server.pid)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--calls", type=int, default=5000)
    parsed = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_tables(folder := Path(name))
        with serving(folder, folder / "log") as run:
            elapsed = anyio.run(run.measure, parsed.clients, parsed.calls)
        errors = (folder / "log").read_text().count(" ERROR ")

    print(f"{parsed.calls:,} calls by {parsed.clients} clients in {elapsed:.0f} s")
    print(f"outcomes: {dict(run.outcomes)}; errors in the server's log: {errors}")
    for kind, seconds in sorted(run.seconds.items()):
        median, slowest = statistics.median(seconds), max(seconds)
        print(f"{kind:7} {len(seconds):5,} calls, median {median:.2f} s, slowest {slowest:.2f} s")
    size = len(run.megabytes) // 4
    quarters = [statistics.median(run.megabytes[at * size : (at + 1) * size]) for at in range(4)]
    print("resident MB by quarter:", *(f"{megabytes:.0f}" for megabytes in quarters))
    if run.outcomes["different"] or errors or quarters[3] > MOST_GROWTH * quarters[1]:
        sys.exit("FAILED")


if __name__ == "__main__":
    main()
