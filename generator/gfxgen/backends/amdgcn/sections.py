"""The sections of a spec that only AMD GPUs have."""

from typing import Annotated, Literal, NamedTuple

from gfxgen.spec.model import Glob, Identifier, Kind, Line, Modifier, Name, Size, Word
from gfxgen.spec.values import Between, Bits, Pattern

RegisterKind = Literal[
    "vector", "plain_vector", "accumulator", "scalar", "numbered_scalar", "vcc", "exec", "m0", "scratch_low",
    "scratch_high",
]  # fmt: skip
Use = Literal[
    "result", "named_result", "sources", "either", "factors", "addend", "first_source", "selector", "data",
    "offset_data", "constants", "carry",
]  # fmt: skip
OperandGlob = Annotated[
    str, Pattern(r"[\w.:?,()!\[\] -]*(\*[\w.:?,()!\[\] -]*){0,3}", "a pattern for operands, such as cbsz:[234]")
]
WaitStates = Annotated[int, Between(0, 64)]
CopySize = Literal[4, 12, 16]
Word32 = Annotated[int, Between(0, 0xFFFFFFFF)]


class DescriptorField(NamedTuple):
    """A field of a descriptor's word 3 that matters to an access with no index and no format."""

    bits: Bits
    otherwise: str
    must_be: Word32 | None = None
    must_not_be: Word32 | None = None


class Descriptor(NamedTuple):
    """The 128-bit buffer descriptor, and the bytes per lane that a buffer load can copy straight to LDS."""

    source: str
    base: Bits
    size: Bits
    word3: Word32
    copy_to_lds: tuple[CopySize, ...] = ()
    no_merge: Bits | None = None
    fields: dict[Word, DescriptorField] = {}

    def faults_of(self, word3: int) -> list[str]:
        """What is wrong with that word here. With no `fields`, only this spec's own word is known to be right."""
        if word3 != self.word3 and not self.fields:
            return [f"only {self.word3:#010x} is known to be right"]
        values = ((name, field, (word3 & field.bits.mask) >> field.bits.low) for name, field in self.fields.items())
        return [
            f"{name} is {value}: {field.otherwise}"
            for name, field, value in values
            if value == field.must_not_be or field.must_be not in (None, value)
        ]


class Hazards(NamedTuple):
    """What the compiler puts round its own accesses, and so the headers round theirs."""

    source: str
    clause: WaitStates = 0
    before_store: tuple[Word, ...] = ()


class Apertures(NamedTuple):
    """For the GPUs that have no register for where LDS lies among flat addresses."""

    macro: Identifier
    lds_argument: Annotated[int, Between(0, 255)]


class Syntax(NamedTuple):
    """What holds for every AMD family's instructions and builtins."""

    source: str
    narrow_store: Annotated[int, Between(0, 64)] = 0
    address_bits: Annotated[int, Between(33, 63)] = 48
    longest_sleep: Annotated[int, Between(1, 1 << 16)] = 1
    read_group: Annotated[int, Between(0, 1 << 16)] = 0
    discarding: tuple[Modifier, ...] = ()
    apertures: Apertures | None = None
    packs_thread_ids: bool = False


class TransposedLoad(NamedTuple):
    """The memory that it reads, and the bytes of one element and of one lane's result."""

    space: Literal["global", "lds"]
    element: Literal[1, 2]
    size: Literal[4, 8, 16]


class Lds(NamedTuple):
    """Copies into LDS from a pointer, and loads that transpose."""

    source: str
    copies: dict[Size, Identifier] = {}
    copy_counter: Word | None = None
    global_copies: tuple[CopySize, ...] = ()
    copies_in_asm: dict[CopySize, Line] = {}
    transposed: dict[Identifier, TransposedLoad] = {}


class Group(NamedTuple):
    """Instructions of these kinds or patterns, less those of the groups in `but`, that meet the other keys."""

    kinds: tuple[Kind, ...] = ()
    match: tuple[Glob, ...] = ()
    but: tuple[Word, ...] = ()
    having: tuple[OperandGlob, ...] = ()
    writing: RegisterKind | None = None


class Hazard(NamedTuple):
    """An instruction of a group in `second` must not come too soon after one in `first`."""

    rule: Name
    says: str
    first: tuple[Word, ...]
    second: tuple[Word, ...]
    first_uses: Use | None = None
    second_uses: Use | None = None
    registers: RegisterKind | None = None
    name: Identifier | None = None
    level: Literal["error", "warning"] = "error"
    overlap: Literal["any", "partial", "exact"] = "any"
    same_register: bool = False
    other_mnemonic: bool = False
    states: WaitStates = 0
    by_passes: dict[WaitStates, WaitStates] = {}
    counting: Word | None = None
    until: tuple[Word, ...] = ()
    wait: tuple[Word, ...] = ()
    across: Word | None = None
    once_read_by: Word | None = None
    once_set_by: Word | None = None
    cleared_by: Word | None = None
    wide_mask_of: Word | None = None
    fix: Line | None = None
    only: tuple[Name, ...] = ()
    since: Annotated[int, Between(0, 999)] = 0


class Pipeline(NamedTuple):
    """The hazards that audit looks for, and how many passes each matrix instruction takes."""

    source: str
    groups: dict[Word, Group] = {}
    passes: dict[Glob, WaitStates] = {}
    half_the_passes: Word | None = None
    hazards: dict[Word, Hazard] = {}
