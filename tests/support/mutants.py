"""A mutant is one small change to the specs or the templates. This says what verify makes of it."""

import re
import tempfile
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from gfxgen.backends.load import load_catalog
from gfxgen.errors import UserError
from gfxgen.files import write_files
from gfxgen.options import resolve_options
from gfxgen.verify.run import choose_compilers, target_for
from gfxgen.verify.subject import fresh
from support.toolchain import device_command, find, run


class Build(NamedTuple):
    compiler: str
    target: str


class Mutant(NamedTuple):
    """`files` go in specs/ and templates/. It is tried in each of the `builds` that sees the change.

    With a `header`, only that one is generated, which is quicker.
    """

    kind: str
    name: str
    files: dict[str, str]
    builds: list[Build]
    header: tuple[str, ...] = ()

    def __str__(self):
        return self.name


def _generated(files, build, folder, header=()):
    write_files({folder / name: text for name, text in files.items()})
    flags = {"arch": (build.target,)} | ({"header": header} if header else {})
    if (folder / "specs").exists():
        flags["spec_dir"] = (folder / "specs",)
    if (folder / "templates").exists():
        flags["template_dir"] = folder / "templates"
    options = resolve_options(None, flags)
    catalog = load_catalog(options.spec_dir)
    return catalog, fresh(catalog, options)[0]


def _preprocessed(build, folder):
    if build.compiler == "nvcc":
        command = [find("nvcc"), "-std=c++17", "-x", "cu", f"-arch={build.target}", "-Xcompiler", "-P"]
    else:
        command = device_command(find(build.compiler), build.target, "-O3", "-P")
    return run(*command, "-E", "include/gfxgen.hpp", "-o", "-", cwd=folder, check=False).stdout


def _outcomes(catalog, subject, build, folder, printed):
    """All that verify finds, but lazily, so that the first failure ends the work. `printed` gets the code it judged."""
    compiler = choose_compilers(find(build.compiler), catalog, [build.target]).by_processor[build.target]
    if build.compiler != "nvcc":
        compile_text = compiler.assembly_text
        compiler.assembly_text = lambda *arguments: printed.append(compile_text(*arguments)) or printed[-1]
    target = target_for(catalog, subject, compiler, build.target, folder)
    yield from chain(target.optimised(), target.variants())
    printed += (file.read_text() for file in sorted(folder.glob("*.ptx")))


def _instructions(printed):
    return hash(tuple(re.findall(r"^\s+([a-z@{][^;\n]*)", "".join(printed), re.MULTILINE)))


@cache
def _unchanged(build, wanted):
    with tempfile.TemporaryDirectory() as name:
        catalog, subject = _generated({}, build, folder := Path(name))
        subject.lay_out(folder)
        if wanted == "text":
            return _preprocessed(build, folder)
        printed = []
        remarks = {o for o in _outcomes(catalog, subject, build, folder, printed) if o.status != "passed"}
        if any(outcome.status != "note" for outcome in remarks):
            raise RuntimeError(f"the unchanged headers fail for {build}")
        return {outcome.what for outcome in remarks}, _instructions(printed)


def _verdict_in(mutant, build, folder):
    try:
        catalog, subject = _generated(mutant.files, build, folder, mutant.header)
    except UserError:
        return "invalid"
    subject.lay_out(folder)
    if len(mutant.builds) > 1 and _preprocessed(build, folder) == _unchanged(build, "text"):
        return "unseen"
    notes = set()
    printed = []
    for outcome in _outcomes(catalog, subject, build, folder, printed):
        if outcome.status == "failed":
            return "invalid" if outcome.expected == "no error" else "failed"
        if outcome.status == "not_checked":
            return "unchecked"
        if outcome.status == "note":
            notes.add(outcome.what)
    usual_notes, usual_code = _unchanged(build, "results")
    return "noted" if notes - usual_notes else "same" if _instructions(printed) == usual_code else "survived"


def verdict(mutant):
    """Verify 'failed' it, left it 'unchecked' and so did not pass, or it 'survived'.

    A survivor is 'noted' if verify had a new note, with which it still exits with 0, and the 'same' if no instruction
    of any probe changed.
    Or it is no mutant at all: it is 'invalid' and does not compile, or it is 'unseen', in code for no GPU here.
    """
    verdicts = []
    for build in mutant.builds:
        with tempfile.TemporaryDirectory() as folder:
            verdicts.append(_verdict_in(mutant, build, Path(folder)))
        if verdicts[-1] in ("failed", "unchecked", "invalid"):
            return verdicts[-1]
    return next(found for found in ("noted", "survived", "same", "unseen") if found in verdicts)
