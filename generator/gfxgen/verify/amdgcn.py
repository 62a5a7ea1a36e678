"""The compilations that verify one AMD target."""

from collections.abc import Iterator
from pathlib import Path

from gfxgen.probes.listing import Listing, compile_listing
from gfxgen.probes.reference import read_accesses, read_counting, read_padding, reference_flags
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.processes import CompileError, ToolError
from gfxgen.verify.accesses import check_accesses
from gfxgen.verify.results import Outcome, expect
from gfxgen.verify.safety import check_ordering, check_polling, check_registers, check_statements
from gfxgen.verify.subject import Subject
from gfxgen.verify.waits import check_waits


class AmdTarget:
    def __init__(self, compiler: Clang, folder: Path, processor: str, subject: Subject) -> None:
        self.compiler = compiler
        self.folder = folder
        self.processor = processor
        self.subject = subject
        self.wave_flags = [compiler.assembly.wave_flag] if compiler.assembly.wave_flag else []
        self.flags = [*reference_flags(compiler.assembly), f"-DTARGET={processor}"]
        self.fixed = subject.fixed_wave_size()
        self.widened = self.wave_flags if self.fixed == 64 else []

    def optimised(self) -> Iterator[Outcome]:
        try:
            listing, wave_size = self._listing("both.hip", self.widened)
        except CompileError as error:
            if not self._builds([]):
                raise ToolError(f"{self.compiler.path} cannot build for {self.processor}: {error}") from None
            yield Outcome("assembly", "failed", "the probes at -O3", "no error", str(error))
            return
        yield Outcome("assembly", "passed")
        accesses = read_accesses(listing, self.compiler)
        counting = read_counting(listing, self.compiler, self.processor)
        yield from check_accesses(listing, accesses, self.compiler.reader)
        yield from check_waits(listing, counting)
        yield from check_registers(listing, counting)
        yield from check_polling(listing)
        yield from check_statements(listing, counting, read_padding(listing, self.compiler, self.processor))
        yield from check_ordering(listing, accesses)
        yield from _wave_size(listing, "wave_size", "wave_size()", wave_size)
        if not self.widened:
            yield from _wave_size(listing, "listed_wave_size", "find_device()'s wave size", wave_size)

    def variants(self) -> Iterator[Outcome]:
        yield from self._modes()
        try:
            self.compiler.build(
                self.folder, "subject.hip", self.processor, [*self.flags, *self.widened, "-O0", "-DUNOPTIMISED"]
            )
        except CompileError as error:
            yield Outcome("assembly", "failed", "the probes at -O0", "no error", str(error))

    def _modes(self) -> Iterator[Outcome]:
        for index, (name, mode) in enumerate(self.compiler.assembly.modes.items()):
            flags = [mode.flag, *self.widened, *[f"-D{self.subject.prefix}{name.upper()}"] * (not mode.macro)]
            # The other wave size rides with the first mode, which saves a compilation.
            attempts = [[*flags, *self.wave_flags], flags] if index == 0 and not self.fixed else [flags]
            for attempt in attempts:
                outcomes = list(self._mode(attempt))
                yield from (o._replace(what=f"{o.what}, with {' '.join(attempt)}") for o in outcomes)
                if outcomes:
                    break

    def _mode(self, flags: list[str]) -> Iterator[Outcome]:
        """Nothing, if the compiler refuses a mode that the target does not have."""
        try:
            listing, size = self._listing("both.hip", [*flags, "-DMODE"])
        except CompileError as error:
            if self._builds(flags):
                yield Outcome("modes", "failed", "the probes", "no error", str(error))
            return
        accesses = read_accesses(listing, self.compiler)
        for outcome in (*check_accesses(listing, accesses, self.compiler.reader), *check_ordering(listing, accesses)):
            yield outcome._replace(check="modes")
        yield from _wave_size(listing, "wave_size", "wave_size()", size)

    def _listing(self, source: str, flags: list[str]) -> tuple[Listing, int]:
        return compile_listing(self.compiler, self.folder, source, self.processor, [*self.flags, *flags])

    def _builds(self, flags: list[str]) -> bool:
        """Whether the compiler gets by without the headers."""
        try:
            self._listing("reference.hip", [*flags, "-DMODE"])
        except CompileError:
            return False
        return True


def _wave_size(listing: Listing, name: str, what: str, size: int) -> Iterator[Outcome]:
    for (found, _, _), _ in listing.named(name):
        yield expect("wave", found == size, what, f"{size}, as the kernel has", str(found))
