"""Verifies many targets at once, each with a compiler that knows it."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from gfxgen.backends.catalog import Catalog
from gfxgen.errors import UserError
from gfxgen.files import scratch_folder
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.compilers import Compiler, installed_compilers, open_compiler
from gfxgen.toolchain.jobs import in_parallel
from gfxgen.toolchain.processes import Crashed
from gfxgen.verify.amdgcn import AmdTarget
from gfxgen.verify.ptx import PtxTarget
from gfxgen.verify.results import Outcome, TargetResult
from gfxgen.verify.subject import Subject

_KINDS = {"amdgcn": "clang", "ptx": "nvcc"}


class Choice(NamedTuple):
    """`tried` has every compiler that was asked what it knows."""

    by_processor: dict[str, Compiler]
    tried: list[Compiler]

    def versions(self) -> list[str]:
        return list(dict.fromkeys(compiler.version for compiler in self.by_processor.values()))


def narrowed(subject: Subject, catalog: Catalog, requests: Sequence[str]) -> list[str]:
    wanted = []
    for name in catalog.names_in(requests) if requests else subject.processors:
        found = [name] if name in subject.processors else [p for p in catalog.expand(name) if p in subject.processors]
        if not found:
            raise UserError(f"these headers were not generated for {name}, but for {', '.join(subject.processors)}")
        wanted += found
    return list(dict.fromkeys(wanted))


def choose_compilers(name: str | None, catalog: Catalog, processors: Sequence[str]) -> Choice:
    assembly, choice = catalog.amd().assembly, Choice({}, [])

    def ask(compiler: Compiler) -> None:
        choice.tried.append(compiler)
        for processor in set(compiler.processors()).intersection(processors):
            choice.by_processor.setdefault(processor, compiler)

    kinds = {processor: _KINDS[catalog.instruction_set_of(processor).isa] for processor in processors}
    if name:
        ask(open_compiler(name, assembly))
    for kind in () if name else dict.fromkeys(kinds.values()):
        for compiler in installed_compilers(kind, assembly):
            ask(compiler)
            if all(processor in choice.by_processor for processor in processors if kinds[processor] == kind):
                break
    if not choice.tried:
        names = "hipcc, amdclang++ or clang" if "clang" in kinds.values() else "nvcc"
        raise UserError(f"no compiler was found: install {names}, or name one with --compiler")
    if not choice.by_processor:
        raise UserError(f"nothing could be checked: {', '.join(processors)} is {_unknown_to(choice)}")
    return choice._replace(by_processor={p: choice.by_processor[p] for p in processors if p in choice.by_processor})


def _unknown_to(choice: Choice) -> str:
    return "not known to " + " or ".join(dict.fromkeys(compiler.version for compiler in choice.tried))


def target_for(
    catalog: Catalog, subject: Subject, compiler: Compiler, processor: str, folder: Path
) -> AmdTarget | PtxTarget:
    if isinstance(compiler, Clang):
        # Headers from specs that this run was not given may have other facts than the built-in family.
        family = catalog.family_of(processor) if catalog.has_users_specs or not subject.has_users_specs else None
        return AmdTarget(compiler, folder, processor, subject, family)
    return PtxTarget(compiler, folder, processor, subject, catalog.instruction_set_of(processor).assembly)


def _check(target: AmdTarget | PtxTarget, optimised: bool) -> list[Outcome]:
    try:
        outcomes = list(target.optimised() if optimised else target.variants())
    except Crashed as error:
        # The other targets' results still count.
        outcomes = [Outcome("assembly", "not_checked", "the probes", "", f"them, because {error}")]
    return list(dict.fromkeys(Outcome(o.check, o.status) if o.status == "passed" else o for o in outcomes))


def verify(
    catalog: Catalog,
    subject: Subject,
    processors: Sequence[str],
    choice: Choice,
    jobs: int,
    flags: Sequence[str],
    progress: Callable[[int, int], None],
) -> list[TargetResult]:
    """`flags` are those that a command needs, besides a compiler and a target, to give the same result."""
    with scratch_folder() as folder:
        subject.lay_out(folder)
        work = [(processor, optimised) for processor in choice.by_processor for optimised in (True, False)]
        targets = {p: target_for(catalog, subject, compiler, p, folder) for p, compiler in choice.by_processor.items()}
        found = in_parallel(
            lambda step: _check(targets[step[0]], step[1]), work, jobs, lambda n: progress(n, len(work))
        )

    def result(processor: str) -> TargetResult:
        if processor not in choice.by_processor:
            return TargetResult(processor, [], skipped=_unknown_to(choice))
        outcomes = [
            outcome for (name, _), some in zip(work, found, strict=True) if name == processor for outcome in some
        ]
        command = ["gfxgen", "verify", "--compiler", choice.by_processor[processor].path, "--arch", processor, *flags]
        return TargetResult(processor, outcomes, shlex.join(command))

    return list(map(result, processors))
