"""The coherence enum: its two spellings, and what a value means."""

from typing import NamedTuple

from gfxgen.spec.model import Coherence, Scope


class Style(NamedTuple):
    type: str
    renamed: dict[str, str]

    def name(self, enumerator: str) -> str:
        return self.renamed.get(enumerator, enumerator)


STYLES = {
    "ck": Style("AmdBufferCoherenceEnum", {}),
    "ck_tile": Style(
        "amd_buffer_coherence_enum",
        {"DefaultCoherence": "coherence_default", "GLC": "glc", "SLC": "slc", "GLC_SLC": "glc_slc"},
    ),
}


class Meaning(NamedTuple):
    """`load` and `store` are the modifiers, and `summary` is the enumerator's comment in the header."""

    scope: Scope
    summary: str
    warning: str = ""
    hint: str = "regular"
    load: str = ""
    store: str = ""


def claimed_scope(coherence: Coherence, name: str) -> Scope | None:
    return coherence.claims.get(name.split("_")[0])


def meaning_without_bits(coherence: Coherence, value: int, name: str) -> Meaning:
    """Where there are no cache bits, a value is only zero or not."""
    if value:
        return Meaning("system", "system scope")
    claimed = claimed_scope(coherence, name)
    return Meaning("wave", "wave scope", f"weaker than its name: zero is not {claimed} scope" if claimed else "")
