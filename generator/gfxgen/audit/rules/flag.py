"""A flag is stored, with a scope, while the data before it may still be in flight."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.flags import is_data, is_flag, is_released
from gfxgen.audit.rules.places import Places
from gfxgen.backends.amdgcn.operand import operand_of

NAME = "flag-before-data"


def find(subject: Subject) -> Iterator[Fault]:
    operand = operand_of(subject.target.family.policy)
    if operand.scope_bits("store", "device") == operand.scope_bits("store", "wave"):
        return
    code, places = subject.code, Places(subject.values)
    for flag in subject.flow.of_kind("store"):
        if not is_flag(subject, flag):
            continue
        queue = code[flag].queues[0]
        for index, younger in subject.walk.unfinished(flag, queue, lambda earlier: earlier.kind == "store"):
            if is_data(subject, index) and not is_released(subject, index) and not places.same_pointer(index, flag):
                message = "a flag is stored while the data before it may be in flight, so a reader may see it first"
                fix = f"put a release before the flag: at least {subject.target.wait_for(queue.counter, younger)}"
                yield Fault(NAME, "warning", index, flag, message, fix)
                break
