"""Compares a call's PTX with its twin's: the same operation, order and scope, and the width that was asked for."""

import re
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from gfxgen.isa.decoding.patterns import best_match
from gfxgen.operations.base import FLOATS, HALVES
from gfxgen.operations.kinds import Copy, Wait
from gfxgen.spec.model import Assembly, Kind
from gfxgen.verify.calls.base import Call
from gfxgen.verify.results import Check, Outcome, Status, expect

_STATEMENT = re.compile(r"(?:^|[;{]|\*/)\s*(?:@!?%?\w+\s+)?([A-Za-z][\w.:]*)(?:\s[^;\n]*)?(?=;)", re.MULTILINE)
_WIDTH = re.compile(r"[bv][0-9]+")


class Step(NamedTuple):
    """`scope` and `order` are places in the spec's ladders, or -1. `rest` has the other words, less the width."""

    mnemonic: str
    kind: Kind
    scope: int
    order: str
    size: int
    rest: frozenset[str]


def _told(steps: Sequence[Step]) -> str:
    return "; ".join(dict.fromkeys(step.mnemonic for step in steps)) or "nothing"


class PtxJudge:
    def __init__(self, assembly: Assembly) -> None:
        self.assembly = assembly
        self.kinds = {pattern: known.kind for known in assembly.classes.values() for pattern in known.match}

    def read(self, text: str) -> list[Step]:
        return [self._step(mnemonic) for mnemonic in _STATEMENT.findall(text)]

    def _step(self, mnemonic: str) -> Step:
        known, written = self.assembly, mnemonic.split(".")[1:]
        words = {new for old in written for new in known.synonyms.get(old, old).split()}
        widths = {word for word in words if _WIDTH.fullmatch(word)}
        scope = max((place for place, word in enumerate(known.scopes) if word in words), default=-1)
        order = next((word for word in (*written, *words) if word in known.orders), "")
        rest = words - widths - {*known.scopes, *known.orders, *known.addressing}
        size = prod(int(word[1:]) for word in widths) // 8
        return Step(mnemonic, best_match(self.kinds, mnemonic) or "other", scope, order, size, frozenset(rest))

    def check(self, call: Call, ours: Sequence[Step], theirs: Sequence[Step]) -> Iterator[Outcome]:
        if call.judged is None:
            wanted = [step for step in theirs if step.kind == "barrier"]
            # Before sm_80 there are no copies to wait for.
            holds = (wanted or call.operation.kind in (Wait.LDS_COPIES, *Copy)) and {
                step.mnemonic for step in wanted
            } <= {step.mnemonic for step in ours}
            yield expect("ordering", holds, str(call), _told(wanted), _told(ours))
            return
        check: Check = "waits" if isinstance(call.operation.kind, Wait) else "ordering"
        own_fences, fences = ([step for step in steps if step.kind == "cache"] for steps in (theirs, ours))
        if own_fences:
            status = self._strength(fences[0], own_fences[0], call.operation.order) if fences else "failed"
            first = next((step for step in ours if step.kind in ("cache", "atomic")), None)
            status = status if first and first.kind == "cache" else "failed"
            yield Outcome(check, status, str(call), _told(own_fences), _told(fences))
        if call.judged != "cache":
            found = [step for step in ours if step.kind == call.judged]
            # CUDA has a branch with an ordinary access, for memory that is private to the thread.
            own = next(step for step in theirs if step.kind == call.judged and step.order)
            yield expect("accesses", found, str(call), own.mnemonic, "nothing")
            for step in dict.fromkeys(found):
                yield self._atomic(call, step, own) if call.judged == "atomic" else self._access(call, step, own)
            if call.together and call.whole:
                count = sum(step.mnemonic == found[0].mnemonic for step in found)
                yield expect("accesses", count == call.together, str(call), f"{call.together} accesses", str(count))

    def _strength(self, step: Step, own: Step, asked: str | None = None) -> Status:
        """A fence may have a stronger order than CUDA's own, or just the order that was `asked` for."""
        stronger = (self.assembly.synonyms.get(own.order), self.assembly.orders[-1]) if step.kind == "cache" else ()
        if step.order not in (own.order, asked, *stronger) or step.scope < own.scope:
            return "failed"
        return "passed" if step.scope == own.scope else "note"

    def _access(self, call: Call, step: Step, own: Step) -> Outcome:
        operation = call.operation
        ordinary = operation.scope == "wave" and not call.at_least
        status = "passed" if ordinary else self._strength(step, own)
        # A load of 16 bytes with no hint is volatile, so that ptxas keeps it whole.
        kept_whole = (step.kind, step.size, operation.hint) == ("load", 16, "regular")
        if status == "note" and (call.at_least or operation.space != "global" or kept_whole):
            status = "passed"
        if (call.whole or operation.hint != "regular") and step.size != operation.size:
            status = "failed"
        may_drop = operation.space != "global"
        if bool(step.rest) != (operation.hint != "regular") and not (may_drop and not step.rest):
            status = "failed"
        hint = "" if operation.hint == "regular" else ", with a hint"
        expected = (
            f"{'an ordinary ' + step.kind if ordinary else 'as ' + own.mnemonic}, of {operation.size} bytes{hint}"
        )
        return Outcome("accesses", status, str(call), expected, step.mnemonic)

    def _atomic(self, call: Call, step: Step, own: Step) -> Outcome:
        operation, status = call.operation, self._strength(step, own)
        if status == "note" and call.at_least:
            status = "passed"
        if operation.element in HALVES:
            # CUDA's atomic_ref has no sum of halves, so the element's own name must be in a sum's words.
            same = not step.rest & own.rest or bool(
                {operation.element, str(operation.element).removesuffix("x2")} & step.rest
            )
        elif operation.update in ("min", "max") and operation.element not in FLOATS:
            same = step.rest == own.rest and step.mnemonic.split(".")[-1] in own.mnemonic.split(".")
        else:
            same = step.rest == own.rest and step.size == own.size
        # A spec may know of fewer atomics than there are. A loop of swaps is only slower.
        if not same and step.rest & {*self.assembly.swapping} and step.size == own.size:
            same, status = True, "failed" if status == "failed" else "note"
        return Outcome("accesses", status if same else "failed", str(call), f"as {own.mnemonic}", step.mnemonic)
