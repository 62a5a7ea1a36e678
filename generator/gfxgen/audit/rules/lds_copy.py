"""LDS is read while a copy into it may still be in flight."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.places import Places, only_reads

NAME = "copy-in-flight"


def find(subject: Subject) -> Iterator[Fault]:
    code = subject.code
    copies = [at for at in subject.flow.of_kind("load") if code[at].copies]
    if not copies:
        return
    places, reported = Places(subject.values), set()
    for copy in copies:
        queue = code[copy].queues[0]
        for at, younger in subject.walk.meanwhile(copy, queue):
            if code[at].kind == "lds" and only_reads(code[at]) and places.may_share_lds(copy, at):
                if at not in reported:
                    reported.add(at)
                    fix = f"put {subject.target.wait_for(queue.counter, younger)} before the read, and any barrier"
                    yield Fault(NAME, "warning", copy, at, "LDS is read while a copy into it may be in flight", fix)
                break
