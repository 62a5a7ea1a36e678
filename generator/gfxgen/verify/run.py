"""Verifies many targets at once."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from gfxgen.errors import UserError
from gfxgen.files import scratch_folder
from gfxgen.spec.catalog import Catalog
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.compilers import Compiler
from gfxgen.toolchain.processes import stop_all
from gfxgen.verify.amdgcn import AmdTarget
from gfxgen.verify.ptx import PtxTarget
from gfxgen.verify.results import Outcome, TargetResult
from gfxgen.verify.subject import Subject


def verify(
    catalog: Catalog,
    subject: Subject,
    processors: Sequence[str],
    compilers: Sequence[Compiler],
    jobs: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[TargetResult]:
    known = {processor: compiler for compiler in compilers for processor in compiler.processors()}
    versions = " or ".join(compiler.version for compiler in compilers)
    if not known.keys() & set(processors):
        raise UserError(f"nothing could be checked: {', '.join(processors)} is not known to {versions}")
    with scratch_folder() as folder, ThreadPoolExecutor(jobs) as pool:
        subject.lay_out(folder)
        work: list[tuple[str, Callable[[], Iterator[Outcome]]]] = []
        for processor in filter(known.__contains__, processors):
            compiler = known[processor]
            target = (
                AmdTarget(compiler, folder, processor, subject)
                if isinstance(compiler, Clang)
                else PtxTarget(compiler, folder, processor, catalog.instruction_set_of(processor).assembly)
            )
            work += [(processor, target.optimised), (processor, target.variants)]
        futures = {pool.submit(list, step()): processor for processor, step in work}
        try:
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                progress(done, len(futures))
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            stop_all()
            raise
    return [
        TargetResult(processor, [o for future, name in futures.items() if name == processor for o in future.result()])
        if processor in known
        else TargetResult(processor, [], skipped=f"not known to {versions}")
        for processor in processors
    ]
