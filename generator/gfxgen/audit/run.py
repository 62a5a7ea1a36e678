"""Audits the user's files, several pieces of device code at a time."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import mkdtemp

from gfxgen.audit.code_object import EVERY_FUNCTION, Auditor, Request
from gfxgen.audit.findings import Outcome, Unanalysed
from gfxgen.audit.rules import rule_names
from gfxgen.backends.catalog import Catalog
from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.files import scratch_folder
from gfxgen.toolchain.jobs import in_parallel
from gfxgen.toolchain.objects import DeviceCode, Unpacker
from gfxgen.toolchain.processes import NoRoom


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
        for result in in_parallel(Auditor(request).audit, pieces, jobs):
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
        except NoRoom:
            raise
        except UserError as error:
            outcome.errors.append(f"{path}: {error}")
        except OSError as error:
            outcome.errors.append(f"{error.filename or path}: {error.strerror}")
