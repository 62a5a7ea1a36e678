"""Each AMD access: one instruction, of the full width, with the compiler's bits."""

from collections.abc import Iterator

from gfxgen.isa.instructions import Reader
from gfxgen.probes.listing import Listing
from gfxgen.probes.reference import Accesses, Words
from gfxgen.spec.model import HINTS, SCOPES, Direction
from gfxgen.verify.results import Outcome, Status, describe, expect, judge_bits

# Each probe's direction, and how many instructions it should become.
POINTER_PROBES: dict[str, tuple[Direction, int]] = {
    "load": ("load", 1),
    "load_part": ("load", 1),
    "load_batch": ("load", 2),
    "store": ("store", 1),
    "store_no_wait": ("store", 1),
    "store_batch": ("store", 2),
}
PROBES: dict[str, tuple[Direction, int]] = {
    **POINTER_PROBES,
    "get": ("load", 1),
    "get_long": ("load", 1),
    "set": ("store", 1),
    "set_long": ("store", 1),
}


def _is_form(mnemonic: str, forms: list[str], through_pointer: bool, reader: Reader) -> bool:
    """A buffer instruction differs from a global one in its first word, and a load of an upper half in the middle."""
    upper = reader.class_of(mnemonic).result == "high16"
    start = -1 if upper else 0 if through_pointer else 1
    return any(mnemonic.split("_")[start:] == form.split("_")[start:] for form in forms[upper:])


def check_accesses(listing: Listing, own: Accesses, reader: Reader) -> Iterator[Outcome]:
    scope_words = Words().union(*(words for by_scope in own.modifiers.values() for words in by_scope))
    harmless = scope_words.union(*own.non_temporal.values())
    high_temporal: dict[Direction, Words] = {}
    for name, (direction, count) in PROBES.items():
        for (size, scope, hint), segment in listing.named(name):
            found = [segment.code[index] for index in segment.find()]
            mnemonic, scopes = own.mnemonics[direction, size], own.modifiers[direction][scope:]
            hinted = own.non_temporal[direction] if HINTS[hint] == "non_temporal" else Words()
            if HINTS[hint] == "high_temporal" and found:
                # No builtin gives this hint. But the asm's words and the intrinsics' number must say the same.
                hinted = high_temporal.setdefault(direction, reader.modifiers(found[0].text) - harmless)
            forms = [mnemonic, own.narrow_loads.get(size, mnemonic) if direction == "load" else mnemonic]
            whole = len(found) == count and all(
                _is_form(i.mnemonic, forms, name in POINTER_PROBES, reader) for i in found
            )
            statuses = {judge_bits(reader.modifiers(i.text), scopes, hinted, harmless | hinted) for i in found}
            status: Status = (
                "failed" if not whole or "failed" in statuses else "note" if "note" in statuses else "passed"
            )
            expected = " ".join([*[f"{count} x"] * (count > 1), mnemonic, *sorted(scopes[0] | hinted)])
            actual = segment.show("load", "store", "atomic")
            yield Outcome("accesses", status, describe(name, size, scope, hint), expected, actual)
    for (size, scope, hint), segment in listing.named("atomic_add"):
        what, actual = describe("AtomicAdd", size, scope, hint), segment.show("load", "store", "atomic")
        scopes = own.modifiers["atomic"][max(scope, SCOPES.index("device")) :]
        expected = f"an atomic with {' '.join(sorted(scopes[0])) or 'no bits'}"
        atomics = [segment.code[index] for index in segment.find("atomic")]
        yield expect("accesses", len(atomics) == 1, what, expected, actual)
        # One that returns a value, as compare-and-swap does, says so in a word that is no part of its scope.
        for atomic in atomics:
            words = reader.modifiers(atomic.text)
            words = Words(word for word in words if not (atomic.writes and reader.is_returning(word)))
            yield Outcome("accesses", judge_bits(words, scopes, Words(), harmless), what, expected, actual)
