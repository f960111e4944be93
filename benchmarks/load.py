"""Requests over HTTP, from a few clients at once."""

import asyncio
import socket
import time
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from profiles.arrays import Floats

CLIENTS = 4


class Load(NamedTuple):
    latencies: Floats
    seconds: float

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def milliseconds(self, percentile: float) -> float:
        return float(np.percentile(self.latencies, percentile)) * 1000


def request(path: str, header: str = "Accept: */*") -> bytes:
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n".encode()


def load(port: int, requests: Sequence[bytes], seconds: float, rate: float | None = None) -> Load:
    """As fast as the server answers or, with a `rate`, on a timetable.

    On a timetable a request's time counts from when it was due, so a stall shows in all that it held up.
    An HTTP library would take as much time as the servers, on the same cores.
    """
    latencies: list[float] = []
    turns, began = enumerate(cycle(requests)), time.perf_counter()

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**20)
        for number, sent in turns:
            if (due := began + number / rate if rate else time.perf_counter()) > began + seconds:
                break
            await asyncio.sleep(due - time.perf_counter())
            writer.write(sent)
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                raise SystemExit(f"{sent.split()[1]!r} was answered with {head.splitlines()[0]!r}.")
            await reader.readexactly(int(head.partition(b"Content-Length:")[2].split()[0]))
            latencies.append(time.perf_counter() - due)
        writer.close()

    async def clients() -> None:
        await asyncio.gather(*(client() for _ in range(CLIENTS)))

    asyncio.run(clients())
    return Load(np.array(latencies), time.perf_counter() - began)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
