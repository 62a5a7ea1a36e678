"""Processes that share a command's work, and that stop their tools when the command stops.

Each has a pipe of its own. They share no queue or lock, so one that ends at any moment cannot hold up the rest.
"""

import multiprocessing
import signal
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import TypeVar

from gfxgen.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")


def _serve(work: Callable[[Item], object], pipe: Connection, inherited: list[Connection]) -> None:
    # The main process stops the jobs, with a signal that leaves by an exception and so stops a job's compiler too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for other in inherited:
        other.close()
    with suppress(EOFError, ConnectionError):
        while True:
            item = pipe.recv()
            answer: tuple[object, Exception | None]
            try:
                answer = work(item), None
            except Exception as error:
                answer = None, error
            pipe.send(answer)


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int, progress: Callable[[int], None] = lambda _: None
) -> list[Result]:
    """The results, in order. An item is taken only when a job is free for it."""
    processes: dict[Connection, BaseProcess] = {}
    busy: dict[Connection, int] = {}
    results: dict[int, Result] = {}

    def collect() -> None:
        for pipe in set(wait(list(busy))).intersection(busy):
            assert isinstance(pipe, Connection)
            results[busy.pop(pipe)], error = pipe.recv()
            if error:
                raise error
            progress(len(results))

    try:
        for number, item in enumerate(items):
            if len(busy) == len(processes):
                ours, theirs = multiprocessing.Pipe()
                job = multiprocessing.get_context("fork").Process(
                    target=_serve, args=(work, theirs, [ours, *processes])
                )
                job.start()
                processes[ours] = job
                theirs.close()
            free = next(pipe for pipe in processes if pipe not in busy)
            free.send(item)
            busy[free] = number
            if len(busy) == jobs:
                collect()
        while busy:
            collect()
    except (EOFError, ConnectionError):
        raise UserError("a job was killed, perhaps for want of memory; try fewer --jobs") from None
    finally:
        for pipe, process in processes.items():
            pipe.close()
            if pipe in busy:
                process.terminate()
        # Otherwise one may still be writing in the folder that is about to be removed.
        for process in processes.values():
            process.join()
    return [results[number] for number in sorted(results)]
