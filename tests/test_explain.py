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
    assert gfxgen("explain", "descriptor", "0x31014000").stdout.endswith("Right for: gfx101x, gfx103x\n")


def test_an_architecture():
    text = gfxgen("explain", "arch", "gfx942:xnack-").stdout
    for fact in ("16: global_load_dwordx4", "word3: 0x00020000", "store_data: 2", "source: Composable Kernel's"):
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
    ],
)
def test_a_near_miss(arguments, message):
    assert message in gfxgen("explain", *arguments.split(), status=2).stderr
