"""Threads that share out the ranges of a loop."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

Range = tuple[int, int]


class Team:
    """Idle threads sleep, unlike those of numba's parallel loops, so that runs side by side share the cores."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._pool = ThreadPoolExecutor(max(threads - 1, 1))

    def run(self, work: Callable[..., Any], ranges: Sequence[Range], *args: Any) -> list[Any]:
        """`work(first, last, *args)` for each range, in their order. A thread that is free takes the next one."""
        results, waiting = [None] * len(ranges), enumerate(ranges)

        def take() -> None:
            for index, (first, last) in waiting:
                results[index] = work(first, last, *args)

        others = [self._pool.submit(take) for _ in range(min(self.threads, len(ranges)) - 1)]
        take()
        for other in others:
            other.result()
        return results


def evenly(count: int, shares: int) -> list[Range]:
    return list(pairwise(count * share // shares for share in range(shares + 1)))
