"""Compiles kernels to objects and runs them on the executor."""

import struct
import tempfile
from contextlib import contextmanager
from pathlib import Path

from elftools.elf.elffile import ELFFile

from gfxgen.backends.load import load_catalog
from gfxgen.emit.headers import generate
from gfxgen.isa.executor.image import Image, image_of_text, unpack_descriptor
from gfxgen.isa.executor.launch import run_kernel
from gfxgen.isa.executor.memory import Memory
from gfxgen.isa.executor.timing import EXTREMES
from gfxgen.options import Options
from gfxgen.toolchain.compilers import open_compiler
from gfxgen.toolchain.disassembly import Disassembly
from gfxgen.toolchain.elf import read_elf
from gfxgen.verify.amdgcn import AmdTarget
from gfxgen.verify.programs.judge import judge
from gfxgen.verify.programs.source import source_of
from gfxgen.verify.subject import subject_of
from support import CPP
from support.toolchain import find, targets_of


def _constants(path):
    """What a loader would put in memory, with the object at address 0."""
    with path.open("rb") as file:
        elf = ELFFile(file)
        constants = {s["sh_addr"]: s.data() for s in elf.iter_sections() if s.name in (".rodata", ".data", ".bss")}
        for table in elf.iter_sections("SHT_RELA"):
            symbols = elf.get_section(table["sh_link"])
            for entry in table.iter_relocations():
                address = symbols.get_symbol(entry["r_info_sym"])["st_value"] + entry["r_addend"]
                constants[entry["r_offset"]] = address.to_bytes(8, "little")
    return constants


def _descriptors(path):
    with path.open("rb") as file:
        elf = ELFFile(file)
        section = elf.get_section_by_name(".rodata")
        data, symbols = section.data(), elf.get_section_by_name(".dynsym").iter_symbols()
        starts = {s.name: s["st_value"] - section["sh_addr"] for s in symbols if s.name.endswith(".kd")}
    return {name.removesuffix(".kd"): unpack_descriptor(data[start : start + 64]) for name, start in starts.items()}


class Bench:
    """One compiler and one GPU, with the headers laid out in a folder as verify lays them out."""

    def __init__(self, compiler, processor, folder, subject, flags=()):
        catalog = load_catalog()
        subject.lay_out(folder)
        self.folder, self.processor, self.flags = folder, processor, list(flags)
        self.kinds = subject.kinds()
        self.family = catalog.family_of(processor)
        self.compiler = open_compiler(find(compiler), catalog.amd().assembly)
        self.hardware = AmdTarget(self.compiler, folder, processor, subject, self.family).hardware(self.flags)
        self.hardware.reader.half_registers = self.family.assembly.half_registers

    def image(self, text, level="-O3"):
        """It is always compiled to an object. That is what runs, unless no disassembler knows the GPU."""
        (self.folder / "k.hip").write_text(text)
        self.compiler.build(self.folder, "k.hip", self.processor, [level, "-Iinclude", f"-I{CPP}", *self.flags])
        reader, path = self.hardware.reader, self.folder / "k.hip.o"
        if self.processor not in (*targets_of("clang-22"), *targets_of("clang-19")):
            printed = self.compiler.assembly_text(self.folder, "k.hip", self.processor, ["-Iinclude", *self.flags])
            return image_of_text(printed, reader)
        wave64 = self.hardware.wave_size == 64
        listing = Disassembly(path, read_elf(path), self.processor, reader, self.folder / "copy", wave64)
        return Image(listing.functions(), _descriptors(path), _constants(path), is_linked=True)

    def run(self, image, kernel, *arguments, waves=1, schedule=EXTREMES[0], memory=None, watcher=None):
        """One workgroup. An argument that fits in 32 bits is an int, and any other a pointer. Gives the memory."""
        memory = memory or Memory()
        packed = struct.pack("".join("i" if abs(value) < 1 << 31 else "Q" for value in arguments), *arguments)
        run_kernel(self.hardware, image, kernel, memory, [packed], waves * self.hardware.wave_size, schedule, watcher)
        return memory

    def faults(self, programs, *schedules, level="-O3"):
        """Each program that does not pass, with its outcome."""
        judged = judge(programs, self.image(source_of(programs), level), self.hardware, *schedules)
        return [(program, outcome) for program, outcome in judged if outcome.status != "passed"]


@contextmanager
def bench(compiler, processor, *flags, subject=None, **options):
    subject = subject or subject_of(generate(load_catalog(), Options(**options)).headers)
    with tempfile.TemporaryDirectory() as folder:
        yield Bench(compiler, processor, Path(folder), subject, flags)
