"""The format of arch_specs/instructions/amdgcn.yaml, which only the commands that read machine code load."""

from functools import cache
from typing import Annotated, Literal, NamedTuple

from gfxgen.data import data_dir
from gfxgen.errors import Diagnostic, LocatedError
from gfxgen.spec.build import Builder
from gfxgen.spec.decode import decode_file
from gfxgen.spec.model import Format
from gfxgen.spec.shapes import shape_of
from gfxgen.spec.values import Between, Bits

Count = Annotated[int, Between(0, 1024)]
Word32 = Annotated[int, Between(0, 0xFFFFFFFF)]
Globs = tuple[str, ...]
Special = Literal["exec", "vcc", "scc", "m0"]
MemorySpace = Literal["global", "flat", "buffer", "lds", "private", "scalar"]


class Operands(NamedTuple):
    sources: dict[Count, Globs]
    absent: tuple[str, ...]
    no_result: Globs
    result_is_read: Globs
    exchanged: Globs
    data_half: dict[Literal["low", "high"], Globs]
    implicit_reads: dict[Special, Globs]
    implicit_writes: dict[Special, Globs]
    select_by_vcc: Globs


class Banks(NamedTuple):
    select: str
    size: Count
    fields: dict[str, tuple[Count, ...]]
    returning_atomic: tuple[Count, ...]


class UnusedField(NamedTuple):
    processors: str
    mask: Word32
    word: Word32
    set: tuple[Word32, ...]


class MetadataKeys(NamedTuple):
    name: str
    most_threads: str
    required: str
    wave_size: str
    lds_bytes: str
    arguments: str
    kind: str
    offset: str
    sizes: str
    dynamic_lds: str


class Launch(NamedTuple):
    metadata: MetadataKeys
    thread_ids_at: Count
    thread_ids: Bits
    thread_ids_name: str
    thread_id_bits: Count
    wave_number: str
    wave_number_bits: Bits
    user_registers: dict[str, Count]
    requests_at: Count
    queue: str
    arguments: str
    apertures_in_queue: dict[Literal["lds", "private"], Count]
    apertures_in_arguments: dict[Literal["lds", "private"], Count]
    relocations: dict[str, Count]


class PartModifiers(NamedTuple):
    a: str
    b: str
    d: str
    rest: str
    zeros: str
    halves: str


class Lanes(NamedTuple):
    first: Globs
    read: Globs
    write: Globs
    counting: Globs


class AddressModifiers(NamedTuple):
    offset: str
    first: str
    second: str
    by_lane: str
    indexed: str
    scaled: str


class Memory(NamedTuple):
    spaces: dict[str, MemorySpace]
    widths: dict[Count, tuple[str, ...]]
    sign_extending: tuple[str, ...]
    halves: dict[str, Literal["low", "high"]]
    formatted: Globs
    pairs: dict[str, Count]
    lds_reads: Globs
    lds_writes: Globs
    not_memory: Globs
    transposing: Globs
    not_for_loads: tuple[str, ...]
    write_backs: Globs
    atomic_prefixes: tuple[str, ...]
    returning_word: str
    atomics: dict[str, tuple[str, ...]]
    modifiers: AddressModifiers
    copy_stride: Count
    pointer_arithmetic: Globs
    apertures: Globs


class Instructions(NamedTuple):
    format: Format
    source: str
    suffixes: tuple[str, ...]
    paired: dict[str, str]
    registers: dict[Literal["vcc", "ttmp", "m0", "exec", "scratch"], Count]
    operands: Operands
    dependency_waits: tuple[str, ...]
    dependency_prefix: str
    dependencies: dict[str, Bits]
    wait_for_all: tuple[str, ...]
    banks: Banks
    unused_fields: tuple[UnusedField, ...]
    half_register_feature: str
    thread_number: str
    stack_descriptor: str
    launch: Launch
    tests: dict[str, str]
    types: tuple[str, ...]
    arithmetic: dict[str, str]
    parts: dict[str, Bits]
    part_modifiers: PartModifiers
    lanes: Lanes
    inert: Globs
    arrivals: Globs
    barrier_waits: Globs
    group_barriers: Globs
    traps: Globs
    pauses: Globs
    clocks: Globs
    stand_ins: dict[str, str]
    memory: Memory


@cache
def instructions() -> Instructions:
    """Its arithmetic is run as Python, so it is read from the package alone and never from a user's folder."""
    errors: list[Diagnostic] = []
    tree = decode_file(data_dir("arch_specs") / "instructions" / "amdgcn.yaml", Instructions, 1, errors, trusted=True)
    built = Builder().build(tree, shape_of(Instructions), errors) if tree else None
    if errors or not isinstance(built, Instructions):
        raise LocatedError(errors)
    return built
