"""Mutants of the templates: every place where one of a few mechanical edits fits, and some written-out faults."""

import re

from support.mutants import Build, Mutant
from support.toolchain import ROOT

# Between them these have each way of making an access: asm, each kind of builtin, copies, and flat instructions alone.
_AMD = [
    Build("clang-22", "gfx942"),
    Build("clang-22", "gfx1250"),
    Build("clang-23", "gfx950"),
    Build("clang-19", "gfx803"),
    Build("clang-23", "gfx1201"),
]
_NVIDIA = [Build("nvcc", "sm_90")]
_SHARED = """cache_policy non_caching atomic fence waitcnt sync dynamic_buffer detail_access detail_amd_access
    detail_atomic detail_batch detail_buffer detail_copy detail_optimiser"""
_TEMPLATES = {
    **{f"{name}.hpp": _AMD for name in _SHARED.split()},
    **{f"amdgcn/{file.stem}": _AMD for file in sorted((ROOT / "templates/amdgcn").iterdir())},
    **{f"ptx/{file.stem}": _NVIDIA for file in sorted((ROOT / "templates/ptx").iterdir())},
}

_EDITS = {
    "scope": {
        r"(?<=[<(])scope::system\b": "scope::device",
        r"(?<=[?:] )scope::system\b": "scope::device",
        r"(?<=: )scope::device\b": "scope::group",
        r"(?<=<)scope::group\b": "scope::wave",
        r'"agent"': '"workgroup"',
        r'"workgroup"': '"wavefront"',
        r"__MEMORY_SCOPE_(DEVICE|SYSTEM)": "__MEMORY_SCOPE_WRKGRP",
        r"(?<=, )builtin_scope<[\w:]+>": "3",
    },
    "order": {
        r"(?<=, )order::acquire>": "order::release>",
        r"(?<=, )order::release>": "order::acquire>",
        r"(?<=[?,] )__ATOMIC_(ACQ|RELEASE)\w*": "__ATOMIC_RELAXED",
    },
    "bits": {r"(?<=, )Caching::(load|store)_bits": "0"},
    "validity": {r"(?<=, )valid(?=[,)])|(?<=[(!])valid\b|(?<=return )valid\b|(?<=&& )valid\b": "true"},
    "index": {r"(?<=\w)\[k\]": "[0]", r"(?<= )k < ": "k + 1 < "},
    "arithmetic": {
        r" \+ (?=k\b|i\b|offset|now|\+)": " - ",
        r" \* (i64\{sizeof\(T\)\}|element_size)": "",
        r"(?<=i) < (?=size)": " <= ",
        r" >= (?=elements)": " > ",
    },
    "operation": {
        r"(?<=<detail::update::)(maximum|bit_and)": "minimum",
        r"(?<=<detail::update::)(add|minimum)": "maximum",
        r"(?<=<detail::update::)(bit_or|bit_xor)": "bit_and",
        r"(?<=__hip_atomic_fetch_)(add|min)": "max",
        r"(?<=__hip_atomic_fetch_)(or|xor)": "and",
        r"(?<=atomic\.[suf])max": "min",
        r"(?<=atomic\.)add": "sub",
    },
    "wait": {r"(?<=wait_for_)(loads|stores|copies)(?=<\w+>)": "lds", r"(?<=wait_for_)lds(?=<\w+>)": "loads"},
    "deletion": {
        r"(?<=[ )] )(detail::|family::)?(wait_\w+<[^;]*|\w+_fence<[^;]*|order_(before|after)_\w+<[^;]*|trap\(\));": ";",
        r"(?<=  )(begin_access|end_access|keep_alive|keep_whole)[<(][^;]*;": ";",
        r"(?<=  )(family::)?(compiler_barrier|forbid_scalar_loads|hold_loads|finish_\w+|before_store)\(\);": ";",
        r"(?<== )volatile ": "",
        r' : "memory"': "",
    },
}

# The template, its text, and what takes its place.
FAULTS = {
    "non_caching_load is cached": (
        "non_caching.hpp",
        "::load<(scope::system | temporal::non_temporal)>",
        "::load<scope::wave>",
    ),
    "enumerators are ignored": ("dynamic_buffer.hpp", "value = static_cast<u32>(Coherence);", "value = 0;"),
    "a batch of five has the wrong stride": (
        "non_caching.hpp",
        "(out, detail::strided_addresses(p, stride))",
        "(out, detail::strided_addresses(p, stride + (Count == 5)))",
    ),
    "a window serves every lane": ("amdgcn/access", " && upper_half(address) == upper ?", " ?"),
    "a window takes LDS for global memory": ("amdgcn/access", " % global_upper_halves;", " % ~0u;"),
    "a maximum is a minimum": ("amdgcn/buffer", '"smax.i32"', '"smin.i32"'),
    "valid is ignored": ("amdgcn/buffer", "return valid ? index", "return true ? index"),
    "an odd tail is dropped": ("amdgcn/buffer", "return is_exact && element_size % Unit != 0", "return false"),
    "a subspan keeps its size": ("dynamic_buffer.hpp", "= extent() - skipped;", "= extent();"),
    "a copy to LDS has no bits": (
        "amdgcn/copy",
        "Copy::bytes, offset, 0, 0, bits);\n    return",
        "Copy::bytes, offset, 0, 0, 0);\n    return",
    ),
    "a release does not wait for its write-back": ("amdgcn/fence", "        family::finish_stores();\n", ""),
    "volatile is ignored": ("detail_types.hpp", "is_volatile = is_same<T, volatile T>", "is_volatile = false"),
    "an access is not held in its place": (
        "detail_optimiser.hpp",
        "        opaque(reinterpret_cast<u64>(p));",
        "        ;",
    ),
}
# Where the usual compiler and target make nothing of the fault.
_EXPLOITERS = {"an access is not held in its place": Build("clang-23", "gfx90a")}
_HEADERS = {
    **dict.fromkeys(["non_caching.hpp", "amdgcn/access"], ("non_caching",)),
    **dict.fromkeys(["dynamic_buffer.hpp", "amdgcn/buffer", "amdgcn/copy"], ("dynamic_buffer",)),
}


def _text_of(template):
    return (ROOT / "templates" / f"{template}.j2").read_text()


def written_out(name):
    template, old, new = FAULTS[name]
    text = _text_of(template)
    if text.count(old) != 1:
        raise RuntimeError(f"{template} no longer has '{old}' once")
    files, builds = {f"templates/{template}.j2": text.replace(old, new)}, [_EXPLOITERS.get(name, _AMD[0])]
    return Mutant("written out", name, files, builds, _HEADERS.get(template, ()))


def _mechanical(template, builds):
    text = _text_of(template)
    for kind, edits in _EDITS.items():
        places = {found.span(): new for pattern, new in edits.items() for found in re.finditer(pattern, text)}
        for (start, end), new in sorted(places.items()):
            before = text[text.rfind("\n", 0, start) + 1 : start]
            if not re.search(r"//|static_assert|^#", before):
                place = f"{template}:{text.count(chr(10), 0, start) + 1}:{len(before) + 1}"
                files = {f"templates/{template}.j2": text[:start] + new + text[end:]}
                yield Mutant(f"template: {kind}", f"{place}: '{text[start:end]}' to '{new}'", files, builds)


def mutants():
    mechanical = (mutant for template, builds in _TEMPLATES.items() for mutant in _mechanical(template, builds))
    return [*map(written_out, FAULTS), *mechanical]
