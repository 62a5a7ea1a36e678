"""Mutants of the templates: every place where one of a few mechanical edits fits, and some written-out faults."""

import re

from mutants import Build, Mutant
from toolchain import ROOT

# Between them these have each way of making an access: asm, either kind of builtin, copies, and no descriptor.
_AMD = [
    Build("clang-22", "gfx942"),
    Build("clang-22", "gfx1250"),
    Build("clang-19", "gfx90a"),
    Build("clang-23", "gfx1201"),
]
_NVIDIA = [Build("nvcc", "sm_90")]
_TEMPLATES = {
    **dict.fromkeys(("detail_ptx.hpp", "family_ptx"), _NVIDIA),
    **dict.fromkeys(
        (
            "cache_policy.hpp", "non_caching.hpp", "atomic.hpp", "fence.hpp", "waitcnt.hpp", "sync.hpp",
            "dynamic_buffer.hpp", "detail_interface.hpp", "detail_builtins.hpp", "detail_amdgcn_access.hpp",
            "detail_amdgcn_batch.hpp", "detail_amdgcn_atomics.hpp", "detail_descriptor_memory.hpp",
            "detail_pointer_memory.hpp", "family_amdgcn",
        ),
        _AMD,
    ),
}  # fmt: skip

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
    "bits": {r"Caching::(load|store)(?=\);|, Global>|, Size|>\()": "0"},
    "validity": {r"(?<=, )valid(?=[,)])|(?<=[(!])valid\b|(?<=return )valid\b|(?<=&& )valid\b": "true"},
    "index": {r"(?<=\w)\[k\]": "[0]", r"(?<= )k < ": "k + 1 < "},
    "arithmetic": {
        r" \+ (?=k\b|i\b|offset|now|\+)": " - ",
        r" \* (u32|detail::i64)\{sizeof\(T\)\}": "",
        r"(?<=i) < (?=size)": " <= ",
        r" >= (?=elements)": " > ",
    },
    "operation": {
        r"(?<=<detail::update::)(maximum|both)": "minimum",
        r"(?<=<detail::update::)(add|minimum)": "maximum",
        r"(?<=<detail::update::)(any|differing)": "both",
        r"(?<=__hip_atomic_fetch_)(add|min)": "max",
        r"(?<=__hip_atomic_fetch_)(or|xor)": "and",
        r"(?<=atomic\.[suf])max": "min",
        r"(?<=atomic\.)add": "sub",
    },
    "wait": {r"(?<=awaited::)(loads|stores|lds_copies|all)(?=, )": "lds", r"(?<=awaited::)lds(?=, )": "loads"},
    "deletion": {
        r"(?<=[ )] )(detail::)?(wait<[^;]*|pin\(\)|\w+_fence<[^;]*|release_first<[^;]*|trap\(\));": ";",
        r"(?<=\) )(detail::)?(wait<[^;]*|\w+_fence<[^;]*|trap\(\));": ";",
        r"keep_in_place\(\);": ";",
        r"(?<=<)volatile ": "",
        r': "memory"': "",
    },
}

# The template, its text, and what takes its place.
FAULTS = {
    "non_caching_load is cached": (
        "non_caching.hpp",
        "::load<(scope::system | temporal::non_temporal)>",
        "::load<scope::wave>",
    ),
    "load_bits is zero": ("cache_policy.hpp", "{ return detail::caching<Policy>::load; }", "{ return 0; }"),
    "enumerators are ignored": ("dynamic_buffer.hpp", "value = static_cast<unsigned>(Coherence);", "value = 0;"),
    "a batch of five loads four": (
        "detail_amdgcn_batch.hpp",
        "constexpr usize now = next_batch<Size, Count>();\n    registers<Size> data[now];\n    if",
        "if constexpr (Count == 5) return load_together<Caching, Size, 4, Global>(out, at);\n"
        "constexpr usize now = next_batch<Size, Count>(); registers<Size> data[now]; if",
    ),
    "a batch of five reads one address": (
        "non_caching.hpp",
        "(out, detail::strided{detail::address(p), stride *",
        "(out, detail::strided{detail::address(p), (Count == 5 ? 0 : stride) *",
    ),
    "a batch of five has the wrong stride": (
        "non_caching.hpp",
        "(out, detail::strided{detail::address(p), stride *",
        "(out, detail::strided{detail::address(p), (stride + (Count == 5)) *",
    ),
    "a batch never waits": (
        "family_amdgcn",
        "accesses.batch | macro_lines",
        'accesses.batch | macro_lines | replace("vmcnt(0)", "vmcnt(9)")',
    ),
    "a store writes zero": (
        "detail_amdgcn_access.hpp",
        "asm_store<Size, Caching::store, Global>(p, value)",
        "asm_store<Size, Caching::store, Global>(p, {})",
    ),
    "a maximum is a minimum": ("detail_descriptor_memory.hpp", "atomic.smax.i32", "atomic.smin.i32"),
    "a float sum is an integer sum": (
        "detail_descriptor_memory.hpp",
        "<atomic::add_f32> { using type = float;",
        "<atomic::add_f32> { using type = u32;",
    ),
    "atomics lose their scope": (
        "detail_descriptor_memory.hpp",
        "system ? system_atomic_bits : device_atomic_bits",
        "0",
    ),
    "valid is ignored": ("detail_descriptor_memory.hpp", "return valid ?", "return true ?"),
    "a descriptor's size is in elements": ("detail_descriptor_memory.hpp", "size * u32{sizeof(T)}", "size"),
    "a copy to LDS has no bits": ("detail_descriptor_memory.hpp", "0, 0, Caching::load);", "0, 0, 0);"),
    "a release has no first wait": (
        "detail_amdgcn_atomics.hpp",
        "group_release_waits)))\n        wait<awaited::stores, 0>();",
        "group_release_waits))) {}",
    ),
    "a load has no memory clobber": (
        "family_amdgcn",
        'cases("Size", "load")',
        'cases("Size", "load") | replace(\': "memory"\', "")',
    ),
    "volatile is ignored": ("non_caching.hpp", "either<same<T, volatile T>,", "either<false,"),
}


def _text_of(template):
    return (ROOT / "templates" / f"{template}.j2").read_text()


def written_out(name):
    template, old, new = FAULTS[name]
    text = _text_of(template)
    if text.count(old) != 1:
        raise RuntimeError(f"{template} no longer has '{old}' once")
    return Mutant("written out", name, {f"templates/{template}.j2": text.replace(old, new)}, _AMD[:1])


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
