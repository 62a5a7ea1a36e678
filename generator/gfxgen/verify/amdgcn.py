"""The compilations that verify one AMD target."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse
from pathlib import Path

from gfxgen.backends.family import Family
from gfxgen.files import write_files
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.isa.evaluation.transfers import Layout
from gfxgen.operations.access import Access
from gfxgen.operations.atomic import Atomic
from gfxgen.operations.barrier import Barrier
from gfxgen.operations.fence import Fence
from gfxgen.probes.listing import Compiled, Listing, compile_probes, read_listing
from gfxgen.probes.reference import read_accesses, read_counting, read_padding, read_roles, reference_flags
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.processes import CompileError, ToolError
from gfxgen.verify.accesses import AccessJudge
from gfxgen.verify.calls import ORDERS, VALUES, twin_of
from gfxgen.verify.calls.base import Call
from gfxgen.verify.descriptor import DESCRIPTOR_CALLS, check_last_word, read_layout
from gfxgen.verify.observe import observe
from gfxgen.verify.ordering import check_order
from gfxgen.verify.program import program_of
from gfxgen.verify.results import Check, Outcome, expect
from gfxgen.verify.safety import check_polling, check_registers, check_replays
from gfxgen.verify.subject import Subject
from gfxgen.verify.twins.judge import Twins
from gfxgen.verify.twins.steps import KINDS
from gfxgen.verify.values import check_values
from gfxgen.verify.waits import check_waits

_TWINS = range(60)


class AmdTarget:
    def __init__(self, compiler: Clang, folder: Path, processor: str, subject: Subject, family: Family | None) -> None:
        self.compiler = compiler
        self.folder = folder
        self.processor = processor
        self.subject = subject
        self.family = family
        self.wave_flags = [compiler.assembly.wave_flag] if compiler.assembly.wave_flag else []
        self.flags = [*reference_flags(compiler.assembly), f"-DTARGET={processor}"]
        self.fixed = subject.fixed_wave_size()
        self.widened = self.wave_flags if self.fixed == 64 else []

    def optimised(self) -> Iterator[Outcome]:
        try:
            calls = filterfalse(_rides_with_orders, self.subject.calls(VALUES, self.family))
            build = _Build(self, "values", list(calls), self.widened)
        except CompileError as error:
            if not self._builds([]):
                raise ToolError(f"{self.compiler.path} cannot build for {self.processor}: {error}") from None
            yield Outcome("assembly", "failed", "the probes at -O3", "no error", str(error))
            return
        yield Outcome("assembly", "passed")
        yield from build.check_calls()
        yield from build.check_safety()
        yield from check_waits(build.listing, read_counting(build.compiled.own, self.compiler, self.processor))
        yield from check_polling(build.listing)
        yield from _wave_size(build, "wave_size", "wave_size()")
        if not self.widened:
            yield from _wave_size(build, "listed_wave_size", "find_device()'s wave size")

    def variants(self) -> Iterator[Outcome]:
        values, orders = self.subject.calls(VALUES, self.family), self.subject.calls(ORDERS, self.family)
        flags = [*self.widened, "-DCALLS_ONLY"]
        try:
            build = _Build(self, "orders", [*orders, *filter(_rides_with_orders, values)], flags)
        except CompileError as error:
            yield Outcome("assembly", "failed", "the probes of orders", "no error", str(error))
            return
        yield from build.check_calls()
        yield from build.check_safety()
        if self.subject.kinds() & set(KINDS):
            twins = Twins(self.compiler, self.processor, self.family, self.subject.kinds())
            yield from twins.check(self.folder, _TWINS, self.widened)
        yield from self._modes([call for call in (*values, *orders) if _depends_on_mode(call)])
        # The same code can print as text and still crash the compiler on its way to an object.
        sample = list({(call.operation.kind, call.operation.space): call for call in reversed(values)}.values())
        for level, calls in (("-O3", sample), ("-O0", [call for call in sample if call.operation.space == "global"])):
            source = self.write("objects", program_of(calls, "").source(), with_reference=False)
            try:
                self.compiler.build(
                    self.folder, source, self.processor, [*self.flags, *self.widened, level, "-DCALLS_ONLY"]
                )
            except CompileError as error:
                self._require_linker()
                yield Outcome("assembly", "failed", f"the probes as an object at {level}", "no error", str(error))

    def _require_linker(self) -> None:
        try:
            self.compiler.build(self.folder, "reference.hip", self.processor, [*self.flags, "-O3", "-DMODE"])
        except CompileError as error:
            raise ToolError(f"{self.compiler.path} cannot make an object; is lld installed? {error}") from None

    def write(self, name: str, kernels: str, own: str = "", *, with_reference: bool = True) -> str:
        """The compiler's own code comes first, where no header can have touched it."""
        source = f"{self.processor}-{name}.hip"
        reference = '#include "reference.hip"\n' if with_reference else ""
        write_files({self.folder / source: f'{reference}#include "values.hpp"\n{own}#include "subject.hip"\n{kernels}'})
        return source

    def _modes(self, calls: Sequence[Call]) -> Iterator[Outcome]:
        for index, mode in enumerate(self.compiler.assembly.modes.values()):
            flags = [mode.flag, *self.widened]
            # The other wave size rides with the first mode, which saves a compilation.
            attempts = [[*flags, *self.wave_flags], flags] if index == 0 and not self.fixed else [flags]
            for attempt in attempts:
                outcomes = list(self._mode(calls, attempt))
                yield from (o._replace(what=f"{o.what}, with {' '.join(attempt)}") for o in outcomes)
                if outcomes:
                    break

    def _mode(self, calls: Sequence[Call], flags: list[str]) -> Iterator[Outcome]:
        """Nothing, if the compiler refuses a mode that the target does not have."""
        try:
            build = _Build(self, "mode", calls, [*flags, "-DMODE"])
        except CompileError as error:
            if self._builds(flags):
                yield Outcome("modes", "failed", "the probes", "no error", str(error))
            return
        yield from (o._replace(check="modes") for o in build.check_calls() if o.status != "note")
        yield from _wave_size(build, "wave_size", "wave_size()")

    def _builds(self, flags: list[str]) -> bool:
        """Whether the compiler gets by without the headers."""
        try:
            compile_probes(self.compiler, self.folder, "reference.hip", self.processor, [*self.flags, *flags, "-DMODE"])
        except CompileError:
            return False
        return True


def _rides_with_orders(call: Call) -> bool:
    """So that a target's two jobs take about as long."""
    return call.judged == "atomic" and isinstance(call.operation.kind, Atomic)


def _depends_on_mode(call: Call) -> bool:
    operation = call.operation
    if operation.kind in (Access.LOAD, Access.STORE):
        return operation.scope == "group" and operation.size >= 8 and operation.hint == "regular"
    if operation.kind in (Fence.RELEASE, Fence.ACQUIRE):
        return operation.scope == "group"
    return operation.kind is Barrier.GROUP or (bool(call.condition) and operation.space == "global")


class _Build:
    """One compilation, and what its calls did."""

    def __init__(self, target: AmdTarget, name: str, calls: Sequence[Call], flags: Sequence[str]) -> None:
        self.target = target
        compiler = target.compiler
        names = list(dict.fromkeys(call.twin for call in calls if call.twin))
        ours = program_of(calls, "")
        twins = program_of([twin_of(twin)._replace(twin=twin) for twin in names], "Own")
        descriptors = program_of(DESCRIPTOR_CALLS, "OwnDescriptor")
        source = target.write(name, ours.source(), twins.source() + descriptors.source())
        self.compiled: Compiled = compile_probes(
            compiler, target.folder, source, target.processor, [*target.flags, *flags]
        )
        # The counters go by the names that the compiler's own waits give them.
        self.reader = Reader(compiler.assembly, counters=read_roles(self.compiled.own))
        self.listing: Listing = read_listing(self.compiled.own_text + self.compiled.others, self.reader)
        size = self.compiled.wave_size
        self.layout: Layout | None = read_layout(
            observe(descriptors, self.listing, self.reader, size, None), target.family
        )
        self.twins = {seen.call.twin: seen for seen in observe(twins, self.listing, self.reader, size, self.layout)}
        self.observed = list(observe(ours, self.listing, self.reader, size, self.layout))

    def check_calls(self) -> Iterator[Outcome]:
        own = read_accesses(self.compiled.own, self.target.compiler)
        judge = AccessJudge(
            own, self.reader, has_descriptor=any(seen.memory.last_words for seen in self.observed if seen.call.model)
        )
        for seen in self.observed:
            twin = self.twins.get(seen.call.twin)
            is_about_order = bool(seen.call.finished or (twin and not seen.call.judged))
            if unknown := seen.unknown or (twin.unknown if twin else ""):
                check: Check = "ordering" if is_about_order else "values"
                yield Outcome(check, "not_checked", str(seen.call), "code that gfxgen can evaluate", unknown)
                continue
            yield from check_values(seen)
            if not seen.trapped and not seen.endless:
                yield from check_order(seen, self.twins) if is_about_order else judge.check(seen, self.twins)
                yield from check_last_word(seen, self.target.family)

    def check_safety(self) -> Iterator[Outcome]:
        own, compiler, processor = self.compiled.own, self.target.compiler, self.target.processor
        counting, padding = read_counting(own, compiler, processor), read_padding(own)
        kernels = {name: flow for name, flow in self.listing.kernels.items() if name not in own.kernels}
        yield from check_registers(self.listing._replace(kernels=kernels), counting)
        for seen in self.observed:
            yield from check_replays(seen, padding)


def _wave_size(build: _Build, name: str, what: str) -> Iterator[Outcome]:
    size = build.compiled.wave_size
    for (found, _, _), _ in build.listing.named(name):
        yield expect("wave", found == size, what, f"{size}, as the kernel has", str(found))
