"""Where a buffer's descriptor has its address and its size, as the compiler's own descriptors show."""

from collections.abc import Iterable, Iterator

from gfxgen.backends.family import Family
from gfxgen.isa.executor.transfers import Layout
from gfxgen.operations.base import Operation
from gfxgen.operations.kinds import Buffer
from gfxgen.verify.calls.base import Call, uniform
from gfxgen.verify.observe import Observed
from gfxgen.verify.results import Outcome, expect

_MAKE = "__builtin_amdgcn_make_buffer_rsrc"
_BODY = (
    f'const auto made = {_MAKE}(anywhere<char>(p), 0, size, 0); asm volatile(".ident \\"result %0\\"" : : "s"(made));'
)

DESCRIPTOR_CALLS = [
    Call(
        Operation(Buffer.MAKE),
        _BODY,
        {"p": uniform("u64", 0), "size": uniform("unsigned", 1)},
        condition=f"__has_builtin({_MAKE})",
    )
]


def read_layout(observed: Iterable[Observed], family: Family | None) -> Layout | None:
    """A compiler without the builtin leaves only the spec."""
    for seen in observed:
        if seen.results:
            return Layout(seen.results[0][0].bit_length() - 1)
    return Layout(family.descriptor.size.low) if family and family.descriptor else None


def check_last_word(seen: Observed, family: Family | None) -> Iterator[Outcome]:
    """No compiler knows this word, so all that can be seen is that the headers carry the spec's."""
    if family and family.descriptor and seen.call.model:
        for word in seen.last_words:
            expected = f"the spec's {family.descriptor.word3:#x}"
            yield expect(
                "values", word == family.descriptor.word3, f"{seen.call}: its descriptor's word 3", expected, hex(word)
            )
