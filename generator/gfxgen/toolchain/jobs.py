"""Processes that share a command's work, and that stop their tools when the command stops."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

from gfxgen.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Job:
    """The state of a process in the pool.

    SIGINT abandons its work by an exception, which stops its compiler too. Killing the process instead could leave half
    a message in the pool's queue, for which the pool would wait for ever.
    """

    work: Callable[[Any], Any]
    is_busy = is_stopped = False

    @classmethod
    def start(cls, work: Callable[[Any], Any]) -> None:
        cls.work = work
        signal.signal(signal.SIGINT, cls.stop)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)

    @classmethod
    def stop(cls, *_: object) -> None:
        was_working, cls.is_stopped = cls.is_busy and not cls.is_stopped, True
        if was_working:
            raise KeyboardInterrupt

    @classmethod
    def run(cls, item: object) -> Any:
        try:
            cls.is_busy = True
            if cls.is_stopped:
                raise KeyboardInterrupt
            return cls.work(item)
        finally:
            cls.is_busy = False


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int, progress: Callable[[int], None] = lambda _: None
) -> list[Result]:
    """The results, in order. An item is taken only when a job is free for it, since it may be a large unpacked file."""
    futures: list[Future[Result]] = []
    running: set[Future[Result]] = set()

    def collect() -> None:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            running.remove(future)
            future.result()
            progress(len(futures) - len(running))

    # A forked process inherits `work`, which then need not be pickled.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _Job.start, (work,)) as pool:
        try:
            for item in items:
                futures.append(pool.submit(_Job.run, item))
                running.add(futures[-1])
                if len(running) == jobs:
                    collect()
            while running:
                collect()
        except BrokenProcessPool:
            raise UserError("a job was killed, perhaps for want of memory; try fewer --jobs") from None
        finally:
            for process in multiprocessing.active_children() if running else ():
                assert process.pid
                with suppress(ProcessLookupError):
                    os.kill(process.pid, signal.SIGINT)
    return [future.result() for future in futures]
