"""Clocks for the three ways of calling rocwise."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

ROCWISE = [sys.executable, "-m", "rocwise"]


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(works: Iterable[Callable[[], Any]]) -> float:
    return statistics.median(map(seconds, works))


def shown(duration: float) -> str:
    return f"{duration * 1000:.3g} ms" if duration < 0.9995 else f"{float(f'{duration:.3g}'):,g} s"


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


class Server:
    """A stdio server, spoken to in plain JSON-RPC so that no client's own work is timed."""

    def __init__(self, command: Sequence[str | Path]) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")
        self.request("tools/list")

    @classmethod
    def warm(cls, folder: Path) -> Self:
        """A rocwise server that has had the moment which a person takes to ask a question."""
        server = cls([*ROCWISE, "serve", "--data-dir", folder])
        time.sleep(4)
        return server

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.communicate()

    def request(self, method: str, **params: Any) -> dict[str, Any]:
        assert self._process.stdout
        self._send(id=1, method=method, params=params)
        return dict(json.loads(self._process.stdout.readline())["result"])

    def call(self, tool: str, arguments: dict[str, Any]) -> None:
        result = self.request("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise RuntimeError(result["content"][0]["text"])

    def peak_gigabytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e9

    def _send(self, **message: Any) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
