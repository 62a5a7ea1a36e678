"""The spec format, as frozen types. The decoder and the JSON Schema both come from these annotations.

They are named tuples because a dataclass takes several times as long to define, on every run.
"""

from typing import Annotated, Literal, NamedTuple

from gfxgen.reading.types import Between, Bits, Pattern

Scope = Literal["wave", "group", "device", "system"]
Hint = Literal["regular", "non_temporal", "high_temporal"]
Direction = Literal["load", "store"]
Size = Literal[1, 2, 4, 8, 16]
CacheType = Literal["none", "read_only", "read_write"]
Backend = Literal["cuda", "hip", "omp", "ze"]
Role = Literal["loads", "stores", "lds", "scalar", "samples", "rays"]
AtomicOperation = Literal[
    "add_i32", "max_i32", "max_u32", "add_f32", "max_f32", "add_f64", "max_f64",
    "add_f16", "add_bf16", "add_f16x2", "add_bf16x2",
]  # fmt: skip
Kind = Literal[
    "load", "store", "atomic", "cache", "lds", "scalar_load", "vector", "scalar", "wait", "padding", "hint", "barrier",
    "branch", "jump", "call", "get_address", "set_address", "add_address", "end", "opaque", "other",
]  # fmt: skip

SCOPES: tuple[Scope, ...] = ("wave", "group", "device", "system")
HINTS: tuple[Hint, ...] = ("regular", "non_temporal", "high_temporal")
DIRECTIONS: tuple[Direction, ...] = ("load", "store")
SIZES: tuple[Size, ...] = (1, 2, 4, 8, 16)

# The store_data hazard is that of stores wider than this.
NARROW_STORE_BYTES = 8

# Whatever reaches C++ outside a comment is one of these. None can hold a quote, a backslash or a line break.
Name = Annotated[str, Pattern(r"[a-z][a-z0-9_-]{0,63}", "a name of letters, digits, '_' and '-'", lower=True)]
Word = Annotated[str, Pattern(r"[a-z][a-z0-9_]{0,63}", "a word of letters, digits and '_'", lower=True)]
Identifier = Annotated[str, Pattern(r"[A-Za-z_][A-Za-z0-9_]{0,63}", "a C++ identifier")]
Modifier = Annotated[str, Pattern(r"[A-Za-z.][A-Za-z0-9_.:]{0,63}", "an assembler modifier")]
Modifiers = Annotated[str, Pattern(r"[A-Za-z0-9_.: ]{0,200}", 'assembler modifiers with spaces between them, or ""')]
Mnemonic = Annotated[
    str, Pattern(r"[a-z]([a-z0-9_.:]|\{scope\}|\{hint\}|\{space\}){0,80}", "an assembler mnemonic", lower=True)
]
WaitInstruction = Annotated[str, Pattern(r"[a-z][a-z0-9_.]{0,63}( [a-z0-9]+,)?", "a wait instruction", lower=True)]
Glob = Annotated[str, Pattern(r"[A-Za-z0-9_.:?]+(\*[A-Za-z0-9_.:?]*){0,4}", "a pattern such as v_mfma_*")]
Flag = Annotated[str, Pattern(r"-m[a-z0-9=-]{1,63}", "a compiler flag that starts with -m")]
Format = Annotated[int, Between(1, 1 << 31)]
WaitStates = Annotated[int, Between(0, 64)]
Registers = Annotated[int, Between(12, 256)]
PolicyValue = Annotated[int, Between(0, 255)]


class Wave(NamedTuple):
    """The wave sizes, the compiler's default first; and whether the compiler pairs vector instructions."""

    source: str
    sizes: tuple[Literal[32, 64], ...]
    dual_issue: bool = False


class Cache(NamedTuple):
    """The cache of global memory. The line size is L2's, in bytes."""

    source: str
    type: CacheType
    line_size: Annotated[int, Between(1, 4096)] | None = None


class FieldWord(NamedTuple):
    """The assembler's word for one value of a field."""

    value: PolicyValue
    meaning: str = ""
    only: Direction | None = None


class Field(NamedTuple):
    """A field of the buffer intrinsics' cache operand. One without words is a flag, spelled as its name."""

    bits: Bits
    meaning: str = ""
    words: dict[Modifier, FieldWord] = {}


class Modifications(NamedTuple):
    """The modifiers that give each scope, and those that each hint adds. A hint that is left out is dropped."""

    wave: Modifiers
    group: Modifiers
    device: Modifiers
    system: Modifiers
    non_temporal: Modifiers = ""
    high_temporal: Modifiers = ""


class Policy(NamedTuple):
    """The cache policy of loads, stores and atomics."""

    source: str
    load: Modifications
    store: Modifications
    atomic: dict[Scope, Modifiers]
    fields: dict[Word, Field] = {}
    respell: dict[Modifiers, Modifiers] = {}
    group_in_mode: dict[Word, dict[Direction, Modifiers]] = {}


class Coherence(NamedTuple):
    """AmdBufferCoherenceEnum, and the scope that a name claims by starting with a given word."""

    source: str
    enumerators: dict[Identifier, PolicyValue]
    claims: dict[Identifier, Scope] = {}


class Access(NamedTuple):
    """The instructions that load and store through a pointer, by size in bytes; and the registers for a batch."""

    source: str
    load: dict[Size, Mnemonic]
    store: dict[Size, Mnemonic]
    no_base: Word | None = None
    offset_bits: Annotated[int, Between(0, 31)] = 0
    registers: Registers | None = None
    registers_in_mode: dict[Word, Registers] = {}
    pair: dict[Literal["type", "move"], Modifier] = {}


class Counter(NamedTuple):
    """Bit ranges of the combined wait, low part first; or an instruction of its own, and its count's width."""

    bits: tuple[Bits, ...] = ()
    instruction: WaitInstruction | None = None
    width: Annotated[int, Between(0, 16)] = 0


class Waits(NamedTuple):
    """The wait counters, which of them counts each kind of access, and whether loads write registers in order."""

    source: str
    counters: dict[Word, Counter]
    loads: Word
    stores: Word
    lds: Word
    scalar: Word
    samples: Word | None = None
    rays: Word | None = None
    immediate: tuple[Word, ...] = ()
    writes_in_order: bool = False


class Fences(NamedTuple):
    """The fence of each scope, where the compiler has no builtin for it."""

    source: str
    instructions: dict[Scope, Mnemonic]


class Descriptor(NamedTuple):
    """The 128-bit buffer descriptor, and the bytes per lane that a buffer load can copy straight to LDS."""

    source: str
    base: Bits
    size: Bits
    word3: Annotated[int, Between(0, 0xFFFFFFFF)]
    copy_to_lds: tuple[Literal[4, 16], ...] = ()


class Atomics(NamedTuple):
    """The atomics that the hardware has, and those of them that hold at system scope. The rest compare and swap."""

    source: str
    buffer: tuple[AtomicOperation, ...] = ()
    pointer: dict[AtomicOperation, Mnemonic] = {}
    system: tuple[AtomicOperation, ...] = ()
    swap: dict[Literal[2, 4, 8], Mnemonic] = {}
    space: Modifiers = ""


class Hazards(NamedTuple):
    """What the compiler puts around its own accesses: wait states, and counters that it waits on."""

    source: str
    store_data: WaitStates = 0
    scalar_base: WaitStates = 0
    clause: WaitStates = 0
    matrix: dict[Glob, WaitStates] = {}
    before_access: tuple[Word, ...] = ()
    before_store: tuple[Word, ...] = ()
    before_system_store: tuple[Word, ...] = ()
    after_store: tuple[Word, ...] = ()


class InstructionClass(NamedTuple):
    """Instructions that behave alike. Those in one queue of a counter finish in order."""

    match: tuple[Glob, ...]
    kind: Kind
    counters: tuple[Role, ...] = ()
    queue: Word | None = None
    result: Literal["whole", "first_half", "low16", "high16"] | None = None
    tied: bool = False
    carry: bool = False
    data_hazard: Literal["always", "without_scalar_offset"] | None = None


class Mode(NamedTuple):
    """A compiler flag that changes what group scope needs, and the macro that it sets, if any."""

    flag: Flag
    macro: Identifier | None = None


class Assembly(NamedTuple):
    """How to read the instruction set's assembly and drive its compiler."""

    source: str
    processors: Glob
    classes: dict[Word, InstructionClass]
    oldest: Name | None = None
    triple: Name = "unknown"
    nop: Mnemonic | None = None
    longest_nop: Annotated[int, Between(1, 128)] = 1
    addressing: tuple[Modifier, ...] = ()
    returning: tuple[Glob, ...] = ()
    copying: tuple[Modifier, ...] = ()
    synonyms: dict[Modifier, Modifiers] = {}
    generic_flag: Flag | None = None
    wave_flag: Flag | None = None
    wave_feature: Word | None = None
    wave_key: Modifier | None = None
    modes: dict[Word, Mode] = {}
    matrix_builtin: Identifier | None = None
    combined_wait: Mnemonic | None = None
    waits: dict[WaitInstruction, tuple[Word, ...]] = {}


class Backends(NamedTuple):
    """The cache type that each SYCL back end reports."""

    source: str
    cache_types: dict[Backend, CacheType]


class Family(NamedTuple):
    """A family of GPUs. A spec states only what differs from the one that it inherits; null removes a value."""

    format: Format
    family: Name
    isa: Literal["amdgcn", "ptx"]
    wave: Wave
    cache: Cache
    policy: Policy
    coherence: Coherence
    access: Access
    waits: Waits
    assembly: Assembly
    inherits: Name | None = None
    description: str = ""
    aliases: tuple[Name, ...] = ()
    processors: tuple[Name, ...] = ()
    descriptor: Descriptor | None = None
    atomics: Atomics = Atomics("none are given")
    hazards: Hazards = Hazards("none are given")
    fences: Fences | None = None
    backends: Backends | None = None
