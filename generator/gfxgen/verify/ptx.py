"""Verifies one NVIDIA target: its PTX against CUDA's own scoped atomics, and then its machine code."""

import re
from collections.abc import Iterator
from pathlib import Path

from gfxgen.isa.instructions import Instruction, Reader
from gfxgen.probes.listing import Key, Listing, Segment, mark_key
from gfxgen.spec.model import HINTS, SCOPES, SIZES, Assembly
from gfxgen.toolchain.nvcc import Nvcc
from gfxgen.toolchain.processes import CompileError, ToolError, checked, run

from gfxgen.verify.results import Check, Outcome, expect, judge_bits

Words = frozenset[str]

_GROUP, _DEVICE, _SYSTEM = (SCOPES.index(scope) for scope in ("group", "device", "system"))


class PtxTarget:
    def __init__(self, compiler: Nvcc, folder: Path, processor: str, assembly: Assembly) -> None:
        self.compiler = compiler
        self.folder = folder
        self.processor = processor
        self.assembly = assembly
        self.reader = Reader(assembly)

    def optimised(self) -> Iterator[Outcome]:
        try:
            ptx = self._build("both.cu", ["-ptx"], "ptx")
            cubin = self._build(ptx.name, ["-cubin"], "cubin")
        except CompileError as error:
            try:
                self._build("reference.cu", ["-ptx"], "ptx")
            except CompileError:
                raise ToolError(f"{self.compiler.path} cannot build for {self.processor}: {error}") from None
            yield Outcome("assembly", "failed", "the probes", "no error", str(error))
            return
        yield Outcome("assembly", "passed")
        text = ptx.read_text(encoding="utf-8")
        listing = self._listing(text)
        yield from self._accesses(listing)
        yield from self._fences(listing)
        yield from self._polling(text)
        if self.compiler.disassembler:
            yield from self._machine_code(checked(run([self.compiler.disassembler, "-c", str(cubin)])), listing)
        else:
            yield Outcome("accesses", "note", "the final machine code was not read", "nvdisasm on PATH", "none")

    def variants(self) -> Iterator[Outcome]:
        try:
            self._build("subject.hip", ["-x", "cu", "-G", "-cubin", "-DUNOPTIMISED"], "debug.cubin")
        except CompileError as error:
            yield Outcome("assembly", "failed", "the probes with -G", "no error", str(error))

    def _build(self, source: str, flags: list[str], suffix: str) -> Path:
        flags = [*flags, f"-DTARGET={self.processor}"]
        return self.compiler.build(self.folder, source, self.processor, flags, f"{self.processor}.{suffix}")

    def _instructions(self, text: str) -> Iterator[Instruction]:
        for statement in re.findall(
            r"(?:^|[;{]|\*/)\s*(?:@!?%?\w+\s+)?([A-Za-z][\w.:]*(?:\s[^;\n]*)?)(?=;)", text, re.MULTILINE
        ):
            mnemonic = statement.split()[0]
            yield Instruction(" ".join(statement.split()), mnemonic, self.reader.class_of(mnemonic).kind)

    def _listing(self, text: str) -> Listing:
        segments: dict[Key, Segment] = {}
        for part in re.split(r"(?=// probe_)", text):
            if key := mark_key(part):
                code = list(self._instructions(part.partition(".entry")[0]))
                segments[key] = Segment(code, [0] * len(code))
        return Listing(segments, {})

    def _words(self, instruction: Instruction) -> tuple[Words, int]:
        """Its qualifiers, and the bytes that it moves."""
        words = [
            new for old in instruction.mnemonic.split(".")[1:] for new in self.assembly.synonyms.get(old, old).split()
        ]
        sizes = {word: int(word[1:]) for word in words if re.fullmatch(r"[bv][0-9]+", word)}
        bits = 1
        for size in sizes.values():
            bits *= size
        return Words(words) - sizes.keys() - set(self.assembly.addressing), bits // 8

    def _own(self, listing: Listing, name: str) -> list[tuple[Words, str]]:
        """CUDA's qualifiers and instruction at each scope. It has none for a wave."""
        found = [(Words(), "")]
        for _, segment in listing.named(name):
            instruction = segment.code[segment.find("load", "store", "cache")[0]]
            found.append((self._words(instruction)[0], instruction.mnemonic))
        return found

    def _accesses(self, listing: Listing) -> Iterator[Outcome]:
        for name, (direction, count) in PROBES.items():
            own = [words for words, _ in self._own(listing, f"own_atomic_{direction}")]
            scope_words = Words().union(*own)
            for (size, scope, hint), segment in listing.named(name):
                found = [self._words(segment.code[index]) for index in segment.find(direction)]
                what, actual = describe(name, size, scope, hint), segment.show("load", "store")
                expected = f"a {direction} of {size} bytes, {' '.join(sorted(own[scope])) or 'ordinary'}"
                yield expect("accesses", [moved for _, moved in found] == [size] * count, what, expected, actual)
                for words, _ in found:
                    # CUDA's atomics take no hint, so of a hinted access only the scope is judged.
                    judged = words if HINTS[hint] == "regular" else words & scope_words
                    yield Outcome(
                        "accesses", judge_bits(judged, own[scope:], Words(), scope_words), what, expected, actual
                    )
        own = [words for words, _ in self._own(listing, "own_atomic_store")]
        for (size, scope, hint), segment in listing.named("atomic_add"):
            scopes = own[max(scope, _DEVICE) :]
            found = [self._words(segment.code[index]) for index in segment.find("atomic")]
            holds = len(found) == 1 and any(words <= found[0][0] for words in scopes)
            expected = f"an atomic, {' '.join(sorted(scopes[0]))}"
            yield expect("accesses", holds("AtomicAdd", size, scope, hint), expected, segment.show("atomic"))

    def _fences(self, listing: Listing) -> Iterator[Outcome]:
        own = self._own(listing, "own_fence")
        probes: list[tuple[Check, str, int | None]] = [("ordering", "release", None), ("ordering", "acquire", None)]
        probes += [("waits", f"wait_{name}", _SYSTEM) for name in ("loads", "stores", "all")]
        probes += [("waits", f"wait_{name}", _GROUP) for name in ("lds", "lds_copies")]
        for check, name, needed in probes:
            for (number, _, _), segment in listing.named(name):
                scope = needed or max(number, _GROUP)
                found = [self._words(segment.code[index])[0] for index in segment.find("cache")]
                enough = [words for words, _ in own[scope:]]
                status = judge_bits(found[0], enough, Words(), found[0]) if found else "failed"
                yield Outcome(check, status, f"{name}<{number}>", own[scope][1], segment.show("cache"))

    def _polling(self, text: str) -> Iterator[Outcome]:
        for name, body in re.findall(r"\.entry probePoll(\w+)\((.*?)^}$", text, re.DOTALL | re.MULTILINE):
            loops = re.findall(r"^(\$\w+):(?=(.*?)\s\1;)", body, re.DOTALL | re.MULTILINE)
            looping = any(instruction.kind == "load" for _, loop in loops for instruction in self._instructions(loop))
            actual = "; ".join(instruction.text for instruction in self._instructions(body))
            yield expect(
                "polling", looping, f"polling at {SCOPES[int(name[-1])]} scope", "a load inside the loop", actual
            )

    def _machine_code(self, text: str, listing: Listing) -> Iterator[Outcome]:
        parts = re.split(r"^\.text\.probe(\w+):", text, flags=re.MULTILINE)
        kernels = {name: list(self._instructions(body)) for name, body in zip(parts[1::2], parts[2::2], strict=True)}
        for name, code in kernels.items():
            loads = [instruction.mnemonic for instruction in code if instruction.kind == "load"]
            if re.fullmatch(r"Whole\d+", name):
                whole = len(loads) == 1 and str(8 * max(SIZES)) in loads[0].split(".")
                what = describe("a load of which one word is used", max(SIZES), int(name[-2]), int(name[-1]))
                yield expect("accesses", whole, what, f"one load of {8 * max(SIZES)} bits", "; ".join(loads))
        if "WrongWave" in kernels:
            # ptxas knows the warp's size, and deletes the probe's store if wave_size() is that.
            wrong = any(instruction.kind == "store" for instruction in kernels["WrongWave"])
            for (size, _, _), _ in listing.named("wave_size"):
                yield expect("wave", not wrong, "wave_size()", "warpSize", str(size))
                for (listed, _, _), _ in listing.named("listed_wave_size"):
                    yield expect("wave", listed == size, "find_device()'s wave size", str(size), str(listed))
