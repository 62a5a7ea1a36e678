"""Derives each family from the compiler, and compares that with the spec that is kept by hand."""

import shutil

import pytest

from gfxgen.backends.amdgcn.operand import Operand
from gfxgen.backends.load import load_catalog
from gfxgen.derive.facts import derive
from gfxgen.derive.write import spec_text
from gfxgen.spec.model import DIRECTIONS, SCOPES
from gfxgen.toolchain.compilers import open_compiler
from support import gfxgen, need, write
from support.toolchain import ROOT

COMPILERS = dict.fromkeys(
    ["gfx801", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1201", "gfx1250"],
    "clang-22",
)
COMPILERS |= {"gfx940": "clang-19", "gfx1310": "clang-23"}


def observable(family):
    operand, waits, hazards = Operand(family.policy), family.waits, family.hazards
    padding = map(family.pipeline.hazards.get, ("store_data", "scalar_base"))
    return {
        "wave": family.wave.sizes,
        "fields": {
            name: (f.bits, {w: (k.value, k.only) for w, k in f.words.items()})
            for name, f in family.policy.fields.items()
        },
        "respell": family.policy.respell,
        "scopes": [
            operand.scope_bits(d, s, mode) for d in DIRECTIONS for s in SCOPES for mode in ("", "cumode", "tgsplit")
        ],
        "hint": [operand.hint_bits(d, "non_temporal") for d in DIRECTIONS],
        "atomic": family.policy.atomic,
        "access": (family.access.splits_generic, family.access.serial_system_stores, family.access.store),
        "counters": {name: (counter.bits, counter.instruction) for name, counter in waits.counters.items()},
        "roles": (waits.loads, waits.stores, waits.lds, waits.scalar, waits.immediate),
        "widths": [waits.counters[name].width for name in (waits.loads, waits.lds)],
        "system atomics": family.atomics.system,
        "states": (*(row.states if row else 0 for row in padding), hazards.clause),
        "spans caches": waits.group_spans_caches,
        "waits": set(hazards.before_store),
    }


@pytest.mark.parametrize("processor", COMPILERS)
def test_blind(tmp_path, processor):
    vocabulary = tmp_path / "vocabulary"
    vocabulary.mkdir()
    for name in ("common.yaml", "amdgcn.yaml"):
        shutil.copy(ROOT / "arch_specs" / name, vocabulary)
    blind = load_catalog(built_in_dir=vocabulary)
    assert not blind.families
    facts = derive(open_compiler(need(COMPILERS[processor]), blind.amd().assembly), processor)
    specs = write("specs/derived.yaml", spec_text(processor, "amdgcn", facts, load_catalog().families)).parent
    (derived,) = load_catalog([specs], vocabulary).families
    assert observable(derived) == observable(load_catalog().family_of(processor))


def test_three_commands_lead_to_verified_headers_with_an_old_compiler():
    compiler, processor = "hipcc", "gfx90a"
    text = gfxgen("derive", processor.upper(), "--compiler", need(compiler)).stdout
    assert "clang version" in text
    assert "# Left out: descriptor" in text
    write("specs/new.yaml", text)
    gfxgen("generate", "--spec-dir", "specs", "--arch", processor, "--header", "non_caching")
    assert "1 passed, 0 failed" in gfxgen("verify", "--headers", "generated", "--compiler", need(compiler)).stdout


def test_an_unknown_processor_gets_the_compilers_list():
    result = gfxgen("derive", "gfx1310", "--compiler", need("clang-22"), status=2)
    assert "gfx1250 gfx1251" in result.stderr
    assert not result.stdout
