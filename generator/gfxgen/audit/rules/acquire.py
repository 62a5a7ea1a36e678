"""A block takes a ticket with an atomic, and then reads the others' results with no acquire."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.flags import is_data, raised_flags, search
from gfxgen.audit.rules.places import Places, is_shared
from gfxgen.audit.rules.scopes import has_scope, is_write_back

NAME = "read-without-acquire"


def find(subject: Subject) -> Iterator[Fault]:
    code, places, invalidate = subject.code, Places(subject.values), subject.target.family.sync.invalidate
    for ticket in (at for at in raised_flags(subject) if invalidate and code[at].writes):
        # What was written before the ticket, by the same code in every block.
        before = search(subject, ticket, lambda i: i.kind == "store", forwards=False)
        results = [at for at in before if is_data(subject, at)]
        after = search(
            subject,
            ticket,
            lambda i: i.kind in ("load", "atomic") or (i.kind == "cache" and not is_write_back(i)),
        )
        for load in (at for at in after if code[at].kind == "load" and is_shared(subject, code[at])):
            cached = has_scope(subject.target, code[load], "load", "device") is False
            # A load that also comes before the ticket is the next pass of a loop.
            if cached and load > ticket and any(places.same_pointer(store, load) for store in results):
                message = "other blocks' results are read after a ticket with no acquire, and may be stale"
                yield Fault(NAME, "warning", ticket, load, message, f"put '{'; '.join(invalidate)}' before the load")
                break
