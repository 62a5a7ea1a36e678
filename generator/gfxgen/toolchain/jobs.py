"""Processes that share a command's work, and that stop their tools when the command stops."""

import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import active_children

from gfxgen.errors import UserError


def _start(prepare: Callable[[], None]) -> None:
    # The main process stops the jobs. Leaving by an exception stops a job's compiler or disassembler too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    prepare()


@contextmanager
def job_pool(jobs: int, prepare: Callable[[], None]) -> Iterator[ProcessPoolExecutor]:
    """Each job first calls `prepare`."""
    with ProcessPoolExecutor(jobs, initializer=_start, initargs=(prepare,)) as pool:
        try:
            yield pool
        except BrokenProcessPool:
            raise UserError("a job was killed, perhaps for want of memory; try fewer --jobs") from None
        except BaseException:
            jobs_left = active_children()
            pool.shutdown(wait=False, cancel_futures=True)
            for job in jobs_left:
                job.terminate()
            # Otherwise one may still be writing in the folder that is about to be removed.
            for job in jobs_left:
                job.join()
            raise
