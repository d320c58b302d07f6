"""Turns jobs into bytes: from the cache where it can, and on every core where that pays."""

import atexit
import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from sitegen.cache import Cache

Job = TypeVar("Job")

_PARCEL_BYTES = 512 * 1024
_PARCELS_AHEAD = 32
_WORTH_WORKERS = 3 * 1024 * 1024  # With less to do, workers take longer to start than they save.
_MAX_WORKERS = 8  # One process gathers the results, and more would only wait for it.
_IDLE_SECONDS = 30  # Workers serve the next stage too, and end by themselves after a killed build.
# A worker was killed, or this system cannot start any.
_NO_WORKERS = (BrokenExecutor, OSError, NotImplementedError)


class Ticket(NamedTuple):
    """What is known of a job before it is done."""

    key: bytes  # A hash of all that its result depends on.
    size: int  # Bytes of input, as a guess at the work.


@dataclass
class _Parcel(Generic[Job]):
    """Jobs that go to a worker together."""

    jobs: list[Job] = field(default_factory=list)
    keys: list[bytes] = field(default_factory=list)
    size: int = 0
    future: Future[list[bytes]] | None = None


def collect_garbage_rarely() -> None:
    """For a process of our own. Millions of records hold no cycle, and each collection would walk them."""
    gc.set_threshold(200_000, 100)
    atexit.register(gc.freeze)


def results(
    work: Callable[[Job], bytes], jobs: Iterable[tuple[Job, Ticket]], cache: Cache, *, in_order: bool = False
) -> Iterator[tuple[Job, bytes]]:
    """Each job with its result. Both `work` and the jobs must be picklable.

    Unless they are wanted in order, known results come while the workers are busy with the rest.
    """
    backlog, parcel = _Backlog(work, cache), _Parcel[Job]()
    try:
        for job, (key, size) in jobs:
            if (known := cache.get(key)) is None:
                parcel.jobs.append(job)
                parcel.keys.append(key)
                parcel.size += size
            if parcel.size >= _PARCEL_BYTES or (in_order and known is not None and parcel.jobs):
                backlog.add(parcel)
                parcel = _Parcel()
            yield from backlog.take(leave=0 if in_order and known is not None else _PARCELS_AHEAD)
            if known is not None:
                yield job, known
        backlog.add(parcel)
        yield from backlog.take(leave=0)
    finally:
        backlog.abandon()


class _Backlog(Generic[Job]):
    """Parcels that wait. They go to workers once there are enough, and are otherwise done here."""

    def __init__(self, work: Callable[[Job], bytes], cache: Cache) -> None:
        self._work, self._cache = work, cache
        self._parcels: deque[_Parcel[Job]] = deque()
        self._pool: Executor | None = None
        self._may_start = True

    def add(self, parcel: _Parcel[Job]) -> None:
        if not parcel.jobs:
            return
        self._parcels.append(parcel)
        try:
            if self._pool:
                parcel.future = self._pool.submit(_work_on, self._work, parcel.jobs)
            elif self._may_start and (count := worker_count(sum(p.size for p in self._parcels))) > 1:
                self._pool = _start_workers(count)
                for waiting in self._parcels:
                    waiting.future = self._pool.submit(_work_on, self._work, waiting.jobs)
        except _NO_WORKERS:
            self._pool, self._may_start = None, False

    def take(self, leave: int) -> Iterator[tuple[Job, bytes]]:
        """The results that are ready, and as many more as it takes to leave only so many parcels."""
        parcels = self._parcels
        while len(parcels) > leave or (parcels and parcels[0].future and parcels[0].future.done()):
            parcel, done = parcels.popleft(), None
            with suppress(*_NO_WORKERS):
                done = parcel.future and parcel.future.result()
            done = done or _work_on(self._work, parcel.jobs)
            for job, key, result in zip(parcel.jobs, parcel.keys, done, strict=True):
                self._cache.put(key, result)
                yield job, result

    def abandon(self) -> None:
        for parcel in self._parcels:
            if parcel.future:
                parcel.future.cancel()


def warm_up(load: Callable[[], object], size: int) -> None:
    """Start the workers that so much work will need, and have them call this. Nothing waits for it."""
    if (count := worker_count(size)) > 1:
        with suppress(*_NO_WORKERS):
            pool = _start_workers(count)
            for _ in range(count):
                pool.submit(load)
                pool.submit(gc.freeze)  # Without psutil, loky collects garbage every second.


def worker_count(size: int) -> int:
    if (wanted := os.environ.get("SITEGEN_JOBS", "")).isdecimal():
        return int(wanted)
    if size < _WORTH_WORKERS:
        return 1
    import loky

    return min(int(loky.cpu_count()), _MAX_WORKERS)


def _start_workers(count: int) -> Executor:
    """They start as new interpreters on every system, so none holds a copy of the whole history."""
    import loky

    pool: Executor = loky.get_reusable_executor(
        count, timeout=_IDLE_SECONDS, initializer=collect_garbage_rarely
    )
    return pool


def _work_on(work: Callable[[Job], bytes], jobs: list[Job]) -> list[bytes]:
    return [work(job) for job in jobs]
