"""Many clients submit grain-growth runs and stream their logs at once, while status calls are timed.

    python benchmarks/server_load.py [--clients 50]

It starts a server of its own on a loopback port. Each client asks for its run's status twice a second.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import httpx

LOOK_SECONDS = 0.5


@contextmanager
def serving(runs: str) -> Iterator[str]:
    """The address of a server on that folder."""
    argv = [sys.executable, "-m", "automoose", "serve", "--port", "0", "--runs-dir", runs]
    with subprocess.Popen(argv, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().split()[-1].rstrip("/")
        finally:
            server.terminate()


async def submit_and_follow(url: str, number: int, latencies: list[float]) -> str:
    params = {"temperature": 450 + number, "grains": 15, "seed": number}
    async with httpx.AsyncClient(base_url=url, timeout=900, trust_env=False, verify=False) as client:
        started = await client.post("/run", json={"physics": "grain_growth", "params": params})
        path = f"/runs/{started.raise_for_status().json()['run_id']}"
        stream = asyncio.create_task(client.get(f"{path}/log"))
        while not stream.done():
            start = time.perf_counter()
            (await client.get(path)).raise_for_status()
            latencies.append(time.perf_counter() - start)
            await asyncio.sleep(LOOK_SECONDS)
        record = (await client.get(path)).json()
        is_whole = "event: log" in stream.result().text and "event: end" in stream.result().text
        return record["status"] if is_whole and record["spec"]["seed"] == number else "lost"


async def measure(url: str, clients: int) -> None:
    latencies: list[float] = []
    start = time.perf_counter()
    outcomes = await asyncio.gather(*(submit_and_follow(url, number, latencies) for number in range(clients)))
    shares = statistics.quantiles([1000 * seconds for seconds in latencies], n=100)
    print(f"{clients} runs in {time.perf_counter() - start:.0f} s on {os.cpu_count()} cores: {dict(Counter(outcomes))}")
    print(f"{len(latencies)} status calls, ms: median {shares[49]:.1f}, p95 {shares[94]:.1f}, p99 {shares[98]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    clients = parser.parse_args().clients
    with tempfile.TemporaryDirectory() as runs, serving(runs) as url:
        asyncio.run(measure(url, clients))


if __name__ == "__main__":
    main()
