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

from sitegen.jobs.cache import Cache

Job = TypeVar("Job")

_CHUNK_BYTES = 512 * 1024
_CHUNKS_AHEAD = 32
_WORTH_WORKERS = 3 * 1024 * 1024  # With less to do, workers take longer to start than they save.
_MAX_WORKERS = 8  # One process gathers the results, and more would only wait for it.
_IDLE_SECONDS = 30  # Workers serve the next stage too, and end by themselves after a killed build.
# A worker was killed, or this system cannot start any.
_NO_WORKERS = (BrokenExecutor, OSError, NotImplementedError)


class JobInfo(NamedTuple):
    """What is known of a job before it is done."""

    key: bytes  # A hash of all that its result depends on.
    size: int  # Bytes of input, as a guess at the work.


@dataclass
class _Chunk(Generic[Job]):
    """Jobs that go to a worker together."""

    jobs: list[Job] = field(default_factory=list)
    keys: list[bytes] = field(default_factory=list)
    size: int = 0
    future: Future[list[bytes]] | None = None


def collect_garbage_rarely(new_objects: int = 1_000_000) -> None:
    """For a process of our own. Millions of records hold no cycle, and each collection would walk them."""
    gc.set_threshold(new_objects, 100)
    atexit.register(gc.freeze)


def results(
    work: Callable[[Job], bytes], jobs: Iterable[tuple[Job, JobInfo]], cache: Cache, *, in_order: bool = False
) -> Iterator[tuple[Job, bytes]]:
    """Each job with its result. Both `work` and the jobs must be picklable.

    Unless they are wanted in order, known results come while the workers are busy with the rest.
    """
    backlog, chunk = _Backlog(work, cache), _Chunk[Job]()
    try:
        for job, (key, size) in jobs:
            if (known := cache.get(key)) is None:
                chunk.jobs.append(job)
                chunk.keys.append(key)
                chunk.size += size
            if chunk.size >= _CHUNK_BYTES or (in_order and known is not None and chunk.jobs):
                backlog.add(chunk)
                chunk = _Chunk()
            yield from backlog.take(leave=0 if in_order and known is not None else _CHUNKS_AHEAD)
            if known is not None:
                yield job, known
        backlog.add(chunk)
        yield from backlog.take(leave=0)
    finally:
        backlog.abandon()


class _Backlog(Generic[Job]):
    """Chunks that wait. They go to workers once there are enough, and are otherwise done here."""

    def __init__(self, work: Callable[[Job], bytes], cache: Cache) -> None:
        self._work, self._cache = work, cache
        self._chunks: deque[_Chunk[Job]] = deque()
        self._pool: Executor | None = None
        self._may_start = True

    def add(self, chunk: _Chunk[Job]) -> None:
        if not chunk.jobs:
            return
        self._chunks.append(chunk)
        try:
            if self._pool:
                chunk.future = self._pool.submit(_work_on, self._work, chunk.jobs)
            elif self._may_start and (count := worker_count(sum(p.size for p in self._chunks))) > 1:
                self._pool = _start_workers(count)
                for waiting in self._chunks:
                    waiting.future = self._pool.submit(_work_on, self._work, waiting.jobs)
        except _NO_WORKERS:
            self._pool, self._may_start = None, False

    def take(self, leave: int) -> Iterator[tuple[Job, bytes]]:
        """The results that are ready, and as many more as it takes to leave only so many chunks."""
        chunks = self._chunks
        while len(chunks) > leave or (chunks and chunks[0].future and chunks[0].future.done()):
            chunk, done = chunks.popleft(), None
            with suppress(*_NO_WORKERS):
                done = chunk.future and chunk.future.result()
            done = done or _work_on(self._work, chunk.jobs)
            for job, key, result in zip(chunk.jobs, chunk.keys, done, strict=True):
                self._cache.put(key, result)
                yield job, result

    def abandon(self) -> None:
        for chunk in self._chunks:
            if chunk.future:
                chunk.future.cancel()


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

    pool: Executor = loky.get_reusable_executor(count, timeout=_IDLE_SECONDS, initializer=_set_up_worker)
    return pool


def _set_up_worker() -> None:
    collect_garbage_rarely(20_000)  # It keeps no records, so waiting longer would only cost memory.


def _work_on(work: Callable[[Job], bytes], jobs: list[Job]) -> list[bytes]:
    return [work(job) for job in jobs]
