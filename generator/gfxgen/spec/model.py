"""The sections of a spec that every back end has, as frozen types.

The decoder and the JSON Schema both come from these annotations. They are named tuples because a dataclass takes
several times as long to define, on every run.
"""

from typing import Annotated, Literal, NamedTuple, get_args

from gfxgen.spec.values import Between, Bits, Pattern

Scope = Literal["wave", "group", "device", "system"]
Hint = Literal["regular", "non_temporal", "high_temporal"]
Order = Literal["relaxed", "acquire", "release", "acq_rel", "seq_cst"]
Direction = Literal["load", "store"]
Size = Literal[1, 2, 4, 8, 16]
CacheType = Literal["none", "read_only", "read_write"]
Backend = Literal["cuda", "hip", "omp", "ze", "ocl"]
Role = Literal["loads", "stores", "lds", "scalar", "samples", "rays"]
AtomicOperation = Literal[
    "add_i32", "max_i32", "max_u32", "add_f32", "max_f32", "add_f64", "max_f64",
    "add_f16", "add_bf16", "add_f16x2", "add_bf16x2",
    "add_f32x2", "add_f32x4", "add_f16x4", "add_f16x8", "add_bf16x4", "add_bf16x8",
    "add_i64", "max_i64", "max_u64", "min_i32", "min_u32", "min_i64", "min_u64", "min_f32", "min_f64",
    "and_i32", "and_i64", "or_i32", "or_i64", "xor_i32", "xor_i64", "exchange_i32", "exchange_i64",
]  # fmt: skip
Kind = Literal[
    "load", "store", "atomic", "cache", "lds", "scalar_load", "vector", "scalar", "wait", "padding", "hint", "barrier",
    "branch", "jump", "call", "get_address", "set_address", "add_address", "end", "opaque", "other",
]  # fmt: skip

SCOPES: tuple[Scope, ...] = ("wave", "group", "device", "system")
HINTS: tuple[Hint, ...] = ("regular", "non_temporal", "high_temporal")
ORDERS: tuple[Order, ...] = get_args(Order)
DIRECTIONS: tuple[Direction, ...] = ("load", "store")
SIZES: tuple[Size, ...] = (1, 2, 4, 8, 16)

# Whatever reaches C++ outside a comment is one of these. None can hold a quote, a backslash or a line break.
Alias = Annotated[str, Pattern(r"[a-z][a-z0-9_.-]{0,63}", "a name of letters, digits, '.', '_' and '-'", lower=True)]
Name = Annotated[str, Pattern(r"[a-z][a-z0-9_-]{0,63}", "a name of letters, digits, '_' and '-'", lower=True)]
Word = Annotated[str, Pattern(r"[a-z][a-z0-9_]{0,63}", "a word of letters, digits and '_'", lower=True)]
Identifier = Annotated[str, Pattern(r"[A-Za-z_][A-Za-z0-9_]{0,63}", "a C++ identifier")]
Modifier = Annotated[str, Pattern(r"[A-Za-z.][A-Za-z0-9_.:]{0,63}", "an assembler modifier")]
Modifiers = Annotated[str, Pattern(r"[A-Za-z0-9_.: ]{0,200}", 'assembler modifiers with spaces between them, or ""')]
Mnemonic = Annotated[
    str, Pattern(r"[a-z]([a-z0-9_.:]|\{scope\}|\{hint\}|\{space\}){0,80}", "an assembler mnemonic", lower=True)
]
WaitInstruction = Annotated[str, Pattern(r"[a-z][a-z0-9_.]{0,63}( [a-z0-9]+,)?", "a wait instruction", lower=True)]
Line = Annotated[
    str, Pattern(r"[a-z]([A-Za-z0-9_.:,()% -]|\{result\}|\{count\}){0,100}", "one line of assembly, without quotes")
]
Glob = Annotated[str, Pattern(r"[A-Za-z0-9_.:?]+(\*[A-Za-z0-9_.:?]*){0,4}", "a pattern such as v_mfma_*")]
Flag = Annotated[str, Pattern(r"-m[a-z0-9=-]{1,63}", "a compiler flag that starts with -m")]
DetectorFlags = Annotated[str, Pattern(r"[A-Za-z0-9_=, -]{0,200}", 'flags with spaces between them, or ""')]
Format = Annotated[int, Between(1, 1 << 31)]
Intrinsic = Annotated[str, Pattern(r"llvm(\.[a-z0-9]{1,32}){1,8}", "the name of an intrinsic of LLVM's")]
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

    def of(self, key: Scope | Hint) -> str:
        return "" if key == "regular" else str(getattr(self, key))


class Policy(NamedTuple):
    """The cache policy of loads, stores and atomics."""

    source: str
    load: Modifications
    store: Modifications
    atomic: dict[Scope, Modifiers]
    fields: dict[Word, Field] = {}
    respell: dict[Modifiers, Modifiers] = {}
    group_in_mode: dict[Word, dict[Direction, Modifiers]] = {}

    def of(self, direction: Direction) -> Modifications:
        return self.load if direction == "load" else self.store


class Coherence(NamedTuple):
    """AmdBufferCoherenceEnum, and the scope that a name claims by starting with a given word."""

    source: str
    enumerators: dict[Identifier, PolicyValue]
    claims: dict[Identifier, Scope] = {}
    ck_tile: dict[Identifier, PolicyValue] = {}


class Access(NamedTuple):
    """Accesses through a pointer."""

    source: str
    splits_generic: bool = True
    prefetches: bool = False
    serial_system_stores: bool = False
    store: dict[Size, Mnemonic] = {}
    no_base: Word | None = None
    pair: dict[Literal["type", "move"], Modifier] = {}


class Counter(NamedTuple):
    """Bit ranges of the combined wait, low part first; or an instruction of its own, and its count's width."""

    bits: tuple[Bits, ...] = ()
    instruction: WaitInstruction | None = None
    width: Annotated[int, Between(0, 16)] = 0
    intrinsic: Intrinsic | None = None


class Waits(NamedTuple):
    """The wait counters, which of them counts each kind of access, and whether loads write registers in order.

    PTX has no counters. There each kind of access names the scope of the fence that orders it.
    """

    source: str
    loads: Word
    stores: Word
    lds: Word
    scalar: Word = ""
    counters: dict[Word, Counter] = {}
    samples: Word | None = None
    rays: Word | None = None
    immediate: tuple[Word, ...] = ()
    writes_in_order: bool = False
    group_spans_caches: bool = True

    def by_role(self) -> dict[Role, str]:
        return {role: name for role in get_args(Role) if (name := getattr(self, role))}


class Atomics(NamedTuple):
    """The atomics that the hardware has, and those of them that hold at system scope. The rest compare and swap."""

    source: str
    buffer: tuple[AtomicOperation, ...] = ()
    pointer: dict[AtomicOperation, Mnemonic] = {}
    system: tuple[AtomicOperation, ...] = ()
    swap: dict[Literal[2, 4, 8], Mnemonic] = {}
    space: Modifiers = ""
    floats_in_any_memory: bool = False


class Sync(NamedTuple):
    """The instructions behind sync.hpp and behind a trap. A barrier's last line is the one that waits.

    The cache operations are for audit: what a release and an acquire need.
    """

    source: str
    barrier: tuple[Line, ...] = ()
    drains_before_barrier: bool = False
    clock: tuple[Line, ...] = ()
    trap: tuple[Line, ...] = ()
    lane: tuple[Line, ...] = ()
    write_back: Line | None = None
    device_write_back: Line | None = None
    invalidate: tuple[Line, ...] = ()
    sleep: tuple[Line, ...] = ()
    sleep_unit: Annotated[int, Between(1, 1 << 16)] = 1
    named_barrier: Mnemonic | None = None


class InstructionClass(NamedTuple):
    """Instructions that behave alike. Those in one queue of a counter finish in order."""

    match: tuple[Glob, ...]
    kind: Kind
    counters: tuple[Role, ...] = ()
    queue: Word | None = None
    result: Literal["whole", "first_half", "low16", "high16"] | None = None
    tied: bool = False
    data_hazard: Literal["always", "without_scalar_offset"] | None = None
    counter: Word | None = None
    copies: bool = False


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
    oldest_clang: Annotated[int, Between(0, 999)] = 0
    numbered: Name | None = None
    portable: tuple[Name, ...] = ()
    brands: tuple[Word, ...] = ()
    editions: tuple[Glob, ...] = ()
    detectors: dict[Name, DetectorFlags] = {}
    triple: Name = "unknown"
    nop: Mnemonic | None = None
    longest_nop: Annotated[int, Between(1, 128)] = 1
    addressing: tuple[Modifier, ...] = ()
    scopes: tuple[Modifier, ...] = ()
    orders: tuple[Modifier, ...] = ()
    returning: tuple[Glob, ...] = ()
    swapping: tuple[Modifier, ...] = ()
    copying: tuple[Modifier, ...] = ()
    synonyms: dict[Modifier, Modifiers] = {}
    generic_flag: Flag | None = None
    wave_flag: Flag | None = None
    wave_feature: Word | None = None
    wave_key: Modifier | None = None
    features: tuple[Word, ...] = ()
    replay_feature: Word | None = None
    clause_window: Annotated[int, Between(1, 64)] = 1
    half_registers: bool = False
    modes: dict[Word, Mode] = {}
    combined_wait: Mnemonic | None = None
    waits: dict[WaitInstruction, tuple[Word, ...]] = {}


class Backends(NamedTuple):
    """The cache type that each SYCL back end reports."""

    source: str
    cache_types: dict[Backend, CacheType]
