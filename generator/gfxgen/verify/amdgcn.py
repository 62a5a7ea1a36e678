"""The compilations that verify one AMD target."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse
from pathlib import Path

from gfxgen.backends.family import Family
from gfxgen.files import write_files
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.isa.executor.image import image_of_text
from gfxgen.isa.executor.wave import Hardware
from gfxgen.isa.in_flight import Counters
from gfxgen.operations.kinds import Access, Atomic, Barrier, Fence
from gfxgen.probes.listing import Compiled, Listing, compile_probes, read_listing
from gfxgen.probes.reference import (
    read_accesses,
    read_counting,
    read_padding,
    read_roles,
    reference_flags,
    shares_cache,
)
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.processes import CompileError, ToolError
from gfxgen.verify.accesses import AccessJudge
from gfxgen.verify.calls import ORDERS, VALUES, twin_of
from gfxgen.verify.calls.base import Call
from gfxgen.verify.calls.kernels import kernels_of
from gfxgen.verify.descriptor import DESCRIPTOR_CALLS, check_last_word, read_layout
from gfxgen.verify.observe import observe
from gfxgen.verify.ordering import check_order
from gfxgen.verify.programs.choice import scenarios_for, selection
from gfxgen.verify.programs.judge import judge
from gfxgen.verify.programs.model import Program
from gfxgen.verify.programs.source import source_of
from gfxgen.verify.results import Check, Outcome, expect
from gfxgen.verify.safety import check_matrix_stores, check_polling, check_registers, check_replays
from gfxgen.verify.subject import Subject
from gfxgen.verify.values import check_values
from gfxgen.verify.waits import check_waits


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
        yield from check_matrix_stores(build.listing)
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
        if programs := selection(scenarios_for(self.subject.kinds())):
            yield from self._programs(programs, build.hardware)
        yield from self._modes([call for call in (*values, *orders) if _depends_on_mode(call)])
        # The same code can print as text and still crash the compiler on its way to an object.
        sample = list({(call.operation.kind, call.operation.space): call for call in reversed(values)}.values())
        for level, calls in (("-O3", sample), ("-O0", [call for call in sample if call.operation.space == "global"])):
            source = self.write("objects", kernels_of(calls, "").source(), with_reference=False)
            try:
                self.compiler.build(
                    self.folder, source, self.processor, [*self.flags, *self.widened, level, "-DCALLS_ONLY"]
                )
            except CompileError as error:
                self._require_linker()
                yield Outcome("assembly", "failed", f"the probes as an object at {level}", "no error", str(error))

    def hardware(self, flags: Sequence[str] = ()) -> Hardware:
        """What the executor needs to know, from the compiler's own code."""
        return _Build(self, "hardware", [], [*flags, "-DMODE", "-DCALLS_ONLY"]).hardware

    def _programs(self, programs: Sequence[Program], hardware: Hardware) -> Iterator[Outcome]:
        source = f"{self.processor}-programs.hip"
        write_files({self.folder / source: source_of(programs)})
        try:
            text = self.compiler.assembly_text(self.folder, source, self.processor, [*self.flags, *self.widened])
        except CompileError as error:
            yield Outcome("assembly", "failed", "the programs", "no error", str(error))
            return
        yield from (outcome for _, outcome in judge(programs, image_of_text(text, hardware.reader), hardware))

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
        # A workgroup that is split over several CUs has no LDS.
        is_wide = operation.size >= 8 and operation.hint == "regular"
        return operation.scope == "group" and operation.space == "global" and is_wide
    if operation.kind in (Fence.RELEASE, Fence.ACQUIRE):
        return operation.scope == "group"
    return operation.kind is Barrier.GROUP or (bool(call.condition) and operation.space == "global")


class _Build:
    """One compilation, and what its calls did."""

    def __init__(self, target: AmdTarget, name: str, calls: Sequence[Call], flags: Sequence[str]) -> None:
        self.target = target
        compiler = target.compiler
        names = list(dict.fromkeys(call.twin for call in calls if call.twin))
        ours = kernels_of(calls, "")
        twins = kernels_of([twin_of(twin)._replace(twin=twin) for twin in names], "Own")
        descriptors = kernels_of(DESCRIPTOR_CALLS, "OwnDescriptor")
        source = target.write(name, ours.source(), twins.source() + descriptors.source())
        self.compiled: Compiled = compile_probes(
            compiler, target.folder, source, target.processor, [*target.flags, *flags]
        )
        # The counters go by the names that the compiler's own waits give them.
        own = self.compiled.own
        roles = read_roles(own)
        self.reader = Reader(compiler.assembly, counters=roles)
        self.listing: Listing = read_listing(
            self.compiled.own_text + self.compiled.others, self.reader, own.descriptors
        )
        counters = Counters({}, writes_in_order=True)
        hardware = Hardware(self.reader, self.compiled.wave_size, None, counters, roles["lds"], shares_cache(own))
        layout = read_layout(observe(descriptors, self.listing, hardware), target.family)
        self.hardware = hardware._replace(layout=layout)
        self.twins = {seen.call.twin: seen for seen in observe(twins, self.listing, self.hardware)}
        self.observed = list(observe(ours, self.listing, self.hardware))

    def check_calls(self) -> Iterator[Outcome]:
        own = read_accesses(self.compiled.own, self.target.compiler)
        accesses = AccessJudge(
            own, self.reader, has_descriptor=any(seen.last_words for seen in self.observed if seen.call.model)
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
                yield from check_order(seen, self.twins) if is_about_order else accesses.check(seen, self.twins)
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
