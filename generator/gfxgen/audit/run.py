"""Audits the user's files, several pieces of device code at a time."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import mkdtemp

from gfxgen.audit.code_object import EVERY_FUNCTION, Auditor, Request
from gfxgen.audit.findings import Outcome, Unanalysed
from gfxgen.audit.rules import rule_names
from gfxgen.backends.catalog import Catalog
from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.files import scratch_folder
from gfxgen.toolchain.jobs import job_pool
from gfxgen.toolchain.objects import DeviceCode, Unpacker

_auditors: list[Auditor] = []


def chosen_rules(catalog: Catalog, only: Sequence[str], ignored: Sequence[str]) -> frozenset[str]:
    known = rule_names(catalog.families)
    wanted, unwanted = ({name for names in given for name in names.lower().split(",")} for given in (only, ignored))
    for name in sorted((wanted | unwanted) - set(known)):
        raise UserError(f"unknown rule {quoted(name)}{suggestion(name, known) or '.'} The rules are {', '.join(known)}")
    rules = frozenset((wanted or set(known)) - unwanted)
    if not rules:
        raise UserError("--rule and --ignore leave no rule")
    return rules


def wanted_processors(catalog: Catalog, requests: Sequence[str]) -> list[str]:
    families = catalog.select(requests) if requests else ()
    if any(family.isa != catalog.amd().isa for family in families):
        raise UserError("audit reads only AMD GPU code")
    return [processor for family in families for processor in family.processors]


def audit(
    paths: Sequence[Path], request: Request, wanted: Sequence[str], jobs: int, progress: Callable[[int, int], None]
) -> Outcome:
    """A file that cannot be read is noted in `errors`, and does not hide the findings in the others."""
    outcome = Outcome()
    with scratch_folder() as scratch:
        pieces = _device_code(paths, scratch, request, wanted, outcome, progress)
        first = list(islice(pieces, 2))
        if jobs > 1 and len(first) > 1:
            results = _in_parallel(chain(first, pieces), request, jobs)
        else:
            results = map(Auditor(request).audit, chain(first, pieces))
        for result in results:
            outcome.add(result)
    if not outcome.functions and not outcome.errors:
        nothing_matched = request.kernels and not outcome.unanalysed
        outcome.errors.append("no function matches --kernel" if nothing_matched else "no function could be analysed")
    # Unpacking runs ahead of the jobs, by more or less.
    outcome.errors.sort()
    outcome.unanalysed.sort(key=lambda function: function.file)
    return outcome


def _device_code(
    paths: Sequence[Path],
    scratch: Path,
    request: Request,
    wanted: Sequence[str],
    outcome: Outcome,
    progress: Callable[[int, int], None],
) -> Iterator[DeviceCode]:
    for number, path in enumerate(paths):
        unpacker = Unpacker(Path(mkdtemp(dir=scratch)), request.assembler.assembly, wanted)
        found = None
        try:
            for found in unpacker.find(path):
                if isinstance(found, DeviceCode):
                    yield found
                    progress(int(1000 * (number + found.done)), 1000 * len(paths))
                elif found.error:
                    outcome.errors.append(f"{found.name}: {found.reason}")
                else:
                    outcome.unanalysed.append(Unanalysed(found.name, "", EVERY_FUNCTION, found.reason))
            if found is None:
                others = f" for {', '.join(wanted)}, only for {', '.join(sorted(unpacker.passed_over))}"
                raise UserError(f"it has no AMD GPU device code{others if unpacker.passed_over else ''}")
        except UserError as error:
            outcome.errors.append(f"{path}: {error}")
        except OSError as error:
            outcome.errors.append(f"{error.filename or path}: {error.strerror}")


def _start_job(request: Request) -> None:
    _auditors.append(Auditor(request))


def _audit_in_job(code: DeviceCode) -> Outcome:
    return _auditors[0].audit(code)


def _in_parallel(pieces: Iterator[DeviceCode], request: Request, jobs: int) -> Iterator[Outcome]:
    """In order, and with only a few unpacked ahead, so that the scratch folder stays small."""
    with job_pool(jobs, partial(_start_job, request)) as pool:
        running: deque[Future[Outcome]] = deque()
        for piece in pieces:
            running.append(pool.submit(_audit_in_job, piece))
            if len(running) > 8 * jobs:
                yield running.popleft().result()
        yield from (future.result() for future in running)
