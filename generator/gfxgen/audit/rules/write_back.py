"""A flag is stored for the whole system, while ordinary data before it may rest in a cache."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.flags import is_data, is_flag, search
from gfxgen.audit.rules.scopes import is_write_back, scope_of

NAME = "flag-without-write-back"


def find(subject: Subject) -> Iterator[Fault]:
    code, write_back = subject.code, subject.target.family.sync.write_back
    for flag in subject.flow.of_kind("store") if write_back else ():
        if scope_of(subject.target, code[flag], "store") != "system" or not is_flag(subject, flag):
            continue
        stops = search(subject, flag, lambda i: i.kind == "store" or is_write_back(i), forwards=False)
        cached = (
            at for at in stops if code[at].kind == "store" and scope_of(subject.target, code[at], "store") == "wave"
        )
        if (data := next((at for at in cached if is_data(subject, at)), None)) is not None:
            message = "a flag is stored for the system while the data before it may rest in a cache"
            wait = subject.target.wait_for(code[flag].queues[0].counter)
            yield Fault(NAME, "warning", data, flag, message, f"put '{write_back}' and {wait} before the flag")
