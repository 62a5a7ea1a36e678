import json
import re

import pytest

from support import gfxgen


def rows(*arguments):
    return {row["family"]: row for row in json.loads(gfxgen("explain", *arguments, "--json").stdout)}


def test_an_enumerator():
    found = rows("policy", "SYSTEM_NT1")
    assert [found["gfx94x"][key] for key in ("value", "load", "scope", "hint", "warning")] == [
        19,
        "sc0 nt sc1",
        "system",
        "non-temporal",
        None,
    ]
    assert found["gfx120x"]["store"] == "th:TH_STORE_NT scope:SCOPE_SYS"
    assert (found["gfx103x"]["scope"], found["gfx103x"]["warning"]) == (
        "wave",
        "weaker than its name: system scope needs glc dlc",
    )
    assert rows("policy", "ck::AmdBufferCoherenceEnum::system_nt1") == found
    assert rows("policy", "SE_NT")["gfx9"]["value"] is None


def test_a_number_and_a_policy():
    found = rows("policy", "19", "--arch", "gfx942,gfx1201,gfx900")
    assert [(row["load"], row["scope"]) for row in found.values()] == [
        ("glc slc", "system"),
        ("sc0 nt sc1", "system"),
        ("th:TH_LOAD_LU scope:SCOPE_DEV", "device"),
    ]
    assert "0x10" in found["gfx9"]["warning"]
    row = rows("policy", "scope::device | temporal::non_temporal")["gfx103x"]
    assert (row["value"], row["store_value"]) == (7, 3)


def test_a_wait():
    text = gfxgen("explain", "waitcnt", "0x3f70").stdout
    assert "0011 1111 0111 0000" in text
    assert re.search(r"gfx11 +vvvv vvll llll \.eee +vmcnt\(15\) expcnt\(0\) lgkmcnt\(55\)", text)
    found = rows("waitcnt", "0xcf7fu")
    assert found["gfx9"]["fields"] == {"vmcnt": 63, "expcnt": 7, "lgkmcnt": 15}
    assert (found["gfx9"]["waits_on"], found["gfx120x"]["fields"]) == ([], None)


def test_a_descriptor():
    assert gfxgen("explain", "descriptor", "0x31014000").stdout.endswith(
        "Right for: gfx101x, gfx103x, gfx11, gfx120x\n"
    )
    # Triton's two words differ from ours only in fields that these accesses ignore.
    assert rows("descriptor", "0x27000")["gfx94x"]["right"]
    assert rows("descriptor", "0x31027000")["gfx11"]["right"]
    assert rows("descriptor", "0x27000")["gfx11"]["faults"][0].startswith("oob_select is 0")
    assert rows("descriptor", "0x7000")["gfx94x"]["faults"][0].startswith("format is 0")


@pytest.mark.parametrize(
    ("text", "family", "scope", "hint"),
    [
        ("sc0 sc1", "gfx94x", "system", "regular"),
        ("sc0 sc1", "gfx90a", None, None),
        ("glc", "gfx103x", "group", "regular"),
        (
            "global_load_dwordx4 v[0:3], v[4:5], off offset:16 sc1 nt // 000000001A40: DE5E8010",
            "gfx94x",
            "device",
            "non-temporal",
        ),
        ("global_load_dword v0, v[4:5], off", "gfx94x", "wave", "regular"),
        ("global_store_b32 v0, v1, s[0:1] th:TH_STORE_NT scope:SCOPE_SYS", "gfx120x", "system", "non-temporal"),
        ("global_atomic_add v0, v1, v2, s[0:1] sc0", "gfx94x", "device", None),
        ("ld.acquire.gpu.global.L1::no_allocate.b32 %r1, [%rd1];", "sm_9x", "device", "non-temporal"),
    ],
)
def test_pasted_accesses(text, family, scope, hint):
    for words in ([text], text.split()):
        row = rows(*words)[family]
        assert (row["scope"], row["hint"]) == (scope, hint)


@pytest.mark.parametrize(
    ("text", "family", "immediate", "waits_for"),
    [
        ("vmcnt(0)", "gfx94x", 0x0F70, ["loads", "stores"]),
        ("s_waitcnt vmcnt(17) & lgkmcnt(0)", "gfx94x", 0x4071, ["loads", "stores", "lds", "scalar"]),
        ("s_waitcnt vmcnt(0)", "gfx11", 0x03F7, ["loads"]),
        ("s_waitcnt 0xc07f", "gfx94x", 0xC07F, ["lds", "scalar"]),
        ("s_waitcnt_vscnt null, 0x0", "gfx11", None, ["stores"]),
        ("s_wait_loadcnt_dscnt 0x3f00", "gfx120x", None, ["lds"]),
        ("vmcnt(0)", "gfx120x", None, []),
    ],
)
def test_pasted_waits(text, family, immediate, waits_for):
    row = rows(text)[family]
    assert (row["bits"] and int(row["bits"], 2), set(row["waits_for"]) - {"samples", "rays"}) == (
        immediate,
        set(waits_for),
    )


def test_an_architecture():
    text = gfxgen("explain", "arch", "gfx942:xnack-").stdout
    for fact in ("system: sc0 sc1", "word3: 0x00020000", "name: VDecCoExecHazard", "source: Composable Kernel's"):
        assert fact in text
    assert rows("arch", "sm_90")["sm_9x"]["wave"]["sizes"] == [32]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("policy SYSTEM_NT2", "did you mean 'SYSTEM_NT"),
        ("policy 256", "does not fit"),
        ("waitcnt 3f70", "did you mean 0x3f70?"),
        ("waitcnt 0x10000", "does not fit"),
        ("descriptor 010", "octal"),
        ("arch gfx924", "did you mean 'gfx942'"),
        ("waitcount 1", "did you mean 'waitcnt'"),
        ("v_mov_b32 v0, 1", "paste a memory instruction or a wait"),
        ("policy", "needs something to explain"),
    ],
)
def test_a_near_miss(arguments, message):
    assert message in gfxgen("explain", *arguments.split(), status=2).stderr
