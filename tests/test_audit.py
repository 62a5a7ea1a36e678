"""The rules of audit, on hand-written code and on the compiler's."""

import json
import random
import re

import pytest

from gfxgen.audit.guide import guides
from gfxgen.backends.load import load_catalog
from support import hazard_kernels, need, random_kernels, write
from support.audited import LOAD, USE, assembly, audit
from support.text_mutation import compile_text
from support.toolchain import GFXGEN, run

OTHER = "global_load_dword v1, v[8:9], off"
STORE = "global_store_dwordx4 v[8:9], v[0:3], off"
MATRIX = "v_mfma_f32_32x32x8_f16 v[0:15], v[20:21], v[20:21], 0"
DATA = "global_store_dword v1, v0, s[0:1]"
FLAG = "v_mov_b32 v2, 1; global_store_dword v3, v2, s[2:3]"
# Each thread's own dword of LDS in v1, and in v2 one of another wave's.
ACROSS = "v_lshlrev_b32 v1, 2, v0; v_xor_b32 v2, 0x100, v1"
OWN_DATA = "global_store_dword v0, v0, s[0:1]"
COPY = f"{ACROSS}; v_readfirstlane_b32 s9, v1; s_mov_b32 m0, s9; s_nop 0; buffer_load_dword v1, s[4:7], 0 offen lds"
MEET = "s_barrier_signal -1; s_barrier_wait -1"
EXPERT = "s_setreg_imm32_b32 hwreg(26, 0, 2), 2"
SKIPS = f"s_cmp_eq_u32 s2, 0; s_cbranch_scc1 .La; {LOAD}; .La:; {{}}; s_cbranch_scc1 .Lb; s_waitcnt 0; .Lb:; {USE}"
LONG_BRANCH = (
    "s_getpc_b64 s[10:11]; s_add_i32 s12, 16, 4; s_add_u32 s10, s10, s12; s_addc_u32 s11, s11, 0; "
    "s_setpc_b64 s[10:11]; s_endpgm"
)
CLOCKS = "; ".join(f"s_sendmsg_rtn_b64 s[{n}:{n + 1}], sendmsg(MSG_RTN_GET_REALTIME)" for n in (4, 6))
ARRIVE = "ds_atomic_async_barrier_arrive_b64 v1"
SOURCES_READ = "s_wait_alu depctr_vm_vsrc(0)"
SCRATCH = "v_mov_b32 v0, src_flat_scratch_base_hi"
IN_FLIGHT = "load-in-flight"
AT_BARRIER = "in-flight-at-barrier"

# Target, code, and the rule that it breaks.
CASES = [
    ("gfx942", f"{LOAD}; {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; v_mov_b32 v0, 0", IN_FLIGHT),
    ("gfx942", f"{LOAD}; {USE}; s_waitcnt vmcnt(0)", IN_FLIGHT),
    ("gfx942", f"{LOAD}; s_waitcnt lgkmcnt(0); {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; s_waitcnt 0x3f70; {USE}", None),
    ("gfx1100", f"{LOAD}; s_waitcnt 0x3f70; {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; {OTHER}; s_waitcnt vmcnt(1); {USE}", None),
    ("gfx942", f"{OTHER}; {LOAD}; s_waitcnt vmcnt(1); {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; global_store_dword v[8:9], v7, off; s_waitcnt vmcnt(1); {USE}", None),
    ("gfx1030", f"{LOAD}; global_store_dword v[8:9], v7, off; s_waitcnt vmcnt(1); {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; {LOAD}", None),
    ("gfx942", f"flat_load_dword v0, v[8:9]; s_waitcnt lgkmcnt(0); {LOAD}", None),
    ("gfx942", f"flat_load_dword v0, v[8:9]; {LOAD}", IN_FLIGHT),
    ("gfx1201", f"{LOAD}; {LOAD}", IN_FLIGHT),
    ("gfx1201", f"{LOAD}; ds_load_b32 v1, v9; s_wait_loadcnt_dscnt 0x0001; {USE}", None),
    ("gfx1201", f"{LOAD}; ds_load_b32 v1, v9; s_wait_loadcnt_dscnt 0x0100; {USE}", IN_FLIGHT),
    (
        "gfx942",
        "s_load_dword s4, s[0:1], 0; s_load_dword s5, s[0:1], 0; s_waitcnt lgkmcnt(1); s_mov_b32 s6, s4",
        IN_FLIGHT,
    ),
    ("gfx942", f"flat_load_dword v0, v[8:9]; s_waitcnt vmcnt(0); {USE}", IN_FLIGHT),
    ("gfx942", f"global_atomic_add v0, v[8:9], v1, off sc0; {USE}", IN_FLIGHT),
    ("gfx942", f"buffer_atomic_add v0, v1, s[0:3], 0 offen; {USE}", None),
    ("gfx942", f"buffer_load_dword v0, s[0:3], 0 offen lds; {USE}", None),
    ("gfx942", f"again:; {USE}; {LOAD}; s_cbranch_scc1 again; s_waitcnt vmcnt(0)", IN_FLIGHT),
    ("gfx942", f"{LOAD}; s_cbranch_scc1 .Lskip; s_waitcnt vmcnt(0); .Lskip:; {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; s_branch .Lend; {USE}; .Lend:", None),
    ("gfx942", f"s_endpgm; local:; {LOAD}; {USE}", IN_FLIGHT),
    ("gfx1201", f"{CLOCKS}; s_wait_kmcnt 1; s_mov_b32 s8, s4", None),
    ("gfx1201", f"{CLOCKS}; s_wait_kmcnt 1; s_mov_b32 s8, s6", IN_FLIGHT),
    ("gfx1010", f"{LOAD}; s_mov_b32 exec_lo, s2", "scalar-overwritten"),
    ("gfx1010", f"{LOAD}; s_waitcnt vmcnt(0); s_mov_b32 exec_lo, s2", None),
    ("gfx1010", f"ds_write_b32 v1, v2; s_cbranch_scc1 .La; .La:; {LOAD}", "lds-branch"),
    ("gfx1010", f"ds_write_b32 v1, v2; buffer_gl0_inv; s_cbranch_scc1 .La; .La:; {LOAD}", None),
    ("gfx1030", "buffer_store_dword v0, off, s[0:3], s33; s_barrier; buffer_load_dword v1, off, s[0:3], s33", None),
    ("gfx90a", f"{STORE}; v_mov_b32 v2, 0", "store-data"),
    ("gfx90a", f"{STORE}; s_nop 0; v_mov_b32 v2, 0", None),
    ("gfx942", f"{STORE}; s_nop 0; v_mov_b32 v2, 0", "store-data"),
    ("gfx942", f"{STORE}; v_mov_b32 v8, 0", None),
    ("gfx1030", f"{STORE}; v_mov_b32 v2, 0", None),
    ("gfx942", f"{MATRIX}; s_nop 9; global_store_dword v[18:19], v3, off", "matrix-result"),
    ("gfx942", f"{MATRIX}; s_nop 10; global_store_dword v[18:19], v3, off", None),
    ("gfx942", "v_readfirstlane_b32 s4, v0; s_nop 3; global_load_dword v1, v2, s[4:5]", "scalar-base"),
    ("gfx942", "v_readfirstlane_b32 s4, v0; s_nop 4; global_load_dword v1, v2, s[4:5]", None),
    ("gfx950", f"ds_read_b32 v0, v9; {'ds_read_b32 v1, v9; ' * 14}{USE}", IN_FLIGHT),
    ("gfx950", f"ds_read_b32 v0, v9; {'ds_read_b32 v1, v9; ' * 15}{USE}", None),
    ("gfx90a", SKIPS.format("s_cmp_eq_u32 s2, 0"), None),
    ("gfx90a", SKIPS.format("s_cmp_eq_u32 s3, 0"), IN_FLIGHT),
    ("gfx90a", SKIPS.format("s_add_u32 s2, s2, 1; s_cmp_eq_u32 s2, 0"), IN_FLIGHT),
    ("gfx1250", f"s_set_vgpr_msb 0x40; {LOAD}; s_set_vgpr_msb 0; {USE}", None),
    ("gfx1250", f"s_set_vgpr_msb 0x40; {LOAD}; s_set_vgpr_msb 1; {USE}", IN_FLIGHT),
    ("gfx1201", "global_load_d16_hi_b16 v1, v[8:9], off; .long 0x7e663981", IN_FLIGHT),
    ("gfx1201", "global_load_d16_hi_b16 v1, v[8:9], off; .long 0x7e663901", None),
]

# Target, rule, and code that breaks it unless it has what is in brackets.
MENDED = [
    ("gfx90a", IN_FLIGHT, "s_load_dwordx2 vcc, s[0:1], 0; <s_waitcnt lgkmcnt(0)>; s_cbranch_vccz .Lend; .Lend:"),
    ("gfx90a", IN_FLIGHT, f"{LOAD}; <s_waitcnt vmcnt(0)>; {LONG_BRANCH}; {USE}"),
    ("gfx942", "store-data", f"{STORE}; <s_nop 1>; v_swap_b32 v7, v2"),
    ("gfx90a", "store-data", "buffer_atomic_cmpswap_x2 v[0:3], v4, s[0:3], 0 offen; <s_nop 0>; v_mov_b32 v2, 0"),
    ("gfx950", "store-data", "buffer_store_dwordx4 v[4:7], v1, s[4:7], s8 offen; <s_nop 0>; v_mov_b32 v4, 0"),
    (
        "gfx950",
        "matrix-result",
        "v_mfma_f32_16x16x32_bf16 a[0:3], v[4:7], v[8:11], 0; s_nop 6; <s_nop 0>; v_accvgpr_read_b32 v2, a0",
    ),
    (
        "gfx950",
        "matrix-result",
        f"v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[16:23], v[16:23], 0; s_nop 11; <s_nop 7>; {STORE}",
    ),
    ("gfx942", "matrix-source", f"v_mov_b32 v20, 0; <s_nop 1>; {MATRIX}"),
    ("gfx942", "dot-result", f"v_dot2_f32_f16 v0, v1, v2, v3; <s_nop 2>; {USE}"),
    ("gfx950", "transcendental-result", f"v_exp_f32 v0, v1; <s_nop 0>; {USE}"),
    ("gfx803", "dpp", "v_mov_b32 v0, 1; <s_nop 1>; v_mov_b32_dpp v1, v0 row_shr:1"),
    ("gfx900", "lane-select", "v_readfirstlane_b32 s4, v0; <s_nop 3>; v_readlane_b32 s5, v1, s4"),
    ("gfx950", "permlane", "v_mov_b32 v0, 1; <s_nop 1>; v_permlane32_swap_b32 v0, v1"),
    ("gfx950", "m0", "s_mov_b32 m0, 0; <s_nop 0>; global_load_lds_dword v1, s[4:5]"),
    ("gfx942", "scalar-result", "v_readlane_b32 s4, v0, 1; <s_nop 1>; v_mov_b32 v1, s4"),
    (
        "gfx942",
        "hardware-register",
        "s_setreg_b32 hwreg(HW_REG_MODE), s0; <s_nop 1>; s_getreg_b32 s1, hwreg(HW_REG_MODE)",
    ),
    (
        "gfx90a",
        "matrix-result",
        "v_mfma_f32_32x32x2f32 v[0:15], v20, v21, v[0:15]; s_nop 7; s_nop 7; <s_nop 0>; "
        "v_mfma_f64_16x16x4f64 v[30:37], v[22:23], v[24:25], v[2:9]",
    ),
    ("gfx1250", "replayed-source", f"{DATA}; <s_wait_xcnt 0>; v_mov_b32 v0, 0"),
    ("gfx1250", "replayed-source", "s_load_b32 s4, s[0:1], 0; <s_wait_xcnt 0>; s_load_b32 s0, s[2:3], 0"),
    ("gfx1250", "replayed-atomic", f"{DATA}; <s_wait_xcnt 0>; global_atomic_add_u32 v3, v2, s[2:3]"),
    ("gfx1250", "transcendental-result", f"v_exp_f32 v0, v1; <v_nop>; {USE}"),
    ("gfx1250", "barrier-arrival", f"ds_store_b32 v1, v2; <{SOURCES_READ}>; {ARRIVE}; {SOURCES_READ}"),
    ("gfx1250", "barrier-arrival", f"{ARRIVE}; <{SOURCES_READ}>; {USE}"),
    ("gfx1250", "scratch-base", "s_mov_b32 s102, 0; <s_wait_alu 0xf1fe>; s_mov_b32 s0, src_flat_scratch_base_lo"),
    ("gfx1250", "scratch-base", f"s_mov_b64 s[102:103], 0; {'s_mov_b32 s1, 0; ' * 9}<s_mov_b32 s1, 0>; {SCRATCH}"),
    ("gfx942", "acquire-before-flag", f"{LOAD} sc1; <s_waitcnt vmcnt(0)>; buffer_inv sc1"),
    ("gfx1201", "expert-mode", f"{EXPERT}; {DATA}; <s_wait_alu depctr_vm_vsrc(0)>; v_mov_b32 v0, 0"),
    ("gfx942", "flag-without-write-back", f"{DATA}; <buffer_wbl2 sc0 sc1>; s_waitcnt vmcnt(0); {FLAG} sc0 sc1"),
    ("gfx942", "flag-without-write-back", f"{DATA}; s_waitcnt 0; buffer_wbl2 sc1; <s_waitcnt vmcnt(0)>; {FLAG} sc1"),
    ("gfx942", "flag-without-write-back", f"{DATA}; buffer_wbl2 <sc0> sc1; s_waitcnt vmcnt(0); {FLAG} sc0 sc1"),
    (
        "gfx1201",
        "flag-before-other-waves",
        f"{OWN_DATA}; <s_wait_storecnt 0>; {MEET}; s_wait_storecnt 0; v_cmpx_eq_u32 0, v0; {FLAG} scope:SCOPE_DEV",
    ),
    (
        "gfx942",
        "read-without-acquire",
        f"{DATA}; buffer_wbl2 sc1; s_waitcnt 0; v_mov_b32 v2, 1; global_atomic_add v2, v3, v2, s[2:3] sc0; "
        "s_waitcnt 0; <buffer_inv sc1>; global_load_dword v4, v5, s[0:1]",
    ),
    (
        "gfx1100",
        "lds-reused-without-barrier",
        "v_lshlrev_b32 v1, 2, v0; v_xor_b32 v2, 0x100, v1; .Lpass:; ds_store_b32 v1, v3; s_waitcnt 0; s_barrier; "
        "ds_load_b32 v3, v2; s_waitcnt 0; <s_barrier>; s_cmp_eq_u32 s2, 0; s_cbranch_scc1 .Lpass",
    ),
    ("gfx1010", "lds-branch", f"{STORE}; <s_waitcnt_vscnt null, 0>; s_cbranch_scc1 .Lend; ds_write_b32 v1, v0; .Lend:"),
    ("gfx1250", "expert-mode", f"{EXPERT}; v_mov_b32 v8, 0; <s_wait_alu depctr_va_vdst(0)>; {LOAD}"),
    ("gfx942", AT_BARRIER, f"{ACROSS}; ds_write_b32 v1, v0; <s_waitcnt lgkmcnt(0)>; s_barrier; ds_read_b32 v3, v2"),
    ("gfx1151", AT_BARRIER, f"{DATA}; <s_waitcnt_vscnt null, 0>; s_barrier; global_load_b32 v3, v2, s[0:1]"),
    ("gfx950", AT_BARRIER, f"{COPY}; <s_waitcnt vmcnt(0)>; s_barrier; ds_read_b32 v3, v2"),
    (
        "gfx1250",
        AT_BARRIER,
        f"{ACROSS}; global_load_async_to_lds_b32 v1, v1, s[0:1]; <s_wait_asynccnt 0>; {MEET}; ds_load_b32 v3, v2",
    ),
    ("gfx950", "copy-in-flight", f"{COPY}; <s_waitcnt vmcnt(0)>; ds_read_b32 v3, v1"),
    ("gfx950", "copy-in-flight", f"{COPY.replace('s_nop 0', 'ds_read_b32 v3, v1; <s_waitcnt lgkmcnt(0)>')}"),
    ("gfx942", "flag-before-data", f"{DATA}; <buffer_wbl2 sc1; s_waitcnt vmcnt(0)>; {FLAG} sc1"),
    ("gfx942", "flag-before-data", f"{DATA} sc1; <s_waitcnt vmcnt(0)>; {FLAG} sc1"),
    ("gfx1201", "expert-mode", f"{EXPERT}; <{EXPERT[:-1]}0>; v_mov_b32 v8, 0; {LOAD}"),
    ("gfx1100", "transcendental-result", f"v_rcp_f32 v0, v1; <buffer_gl0_inv>; {USE}"),
    ("gfx1201", "flag-before-data", f"{DATA}; s_wait_loadcnt 0; <s_wait_storecnt 0>; {FLAG} scope:SCOPE_DEV"),
    (
        "gfx1250",
        "poll-without-scope",
        f".Lspin:; {LOAD} th:TH_LOAD_NT <scope:SCOPE_SYS>; s_wait_loadcnt 0; "
        "v_cmp_eq_u32 vcc_lo, 0, v0; s_cbranch_vccnz .Lspin",
    ),
    (
        "gfx1100",
        "foreign-descriptor",
        "s_mov_b32 s7, 0x20000; <s_mov_b32 s7, 0x31004000>; buffer_load_b32 v2, v1, s[4:7], 0 offen",
    ),
]
WARNINGS = (
    AT_BARRIER,
    "copy-in-flight",
    "flag-before-data",
    "poll-without-scope",
    "foreign-descriptor",
    "flag-without-write-back",
    "flag-before-other-waves",
    "read-without-acquire",
    "acquire-before-flag",
    "replayed-atomic",
    "lds-reused-without-barrier",
)
# A wide load is data, and no flag.
CASES += [("gfx90a", "flat_load_dwordx4 v[4:7], v[12:13] glc slc; buffer_wbinvl1_vol", None)]
# A counter behind a flat pointer may be in LDS, unless that is an argument.
TICKET = f"{OWN_DATA}; s_barrier; v_mov_b32 v2, 1; flat_atomic_add v[4:5], v2"
ARGUMENT = "s_load_dwordx2 s[6:7], s[4:5], 0; s_waitcnt 0; v_mov_b32 v4, s6; v_mov_b32 v5, s7"
CASES += [("gfx90a", TICKET, None), ("gfx90a", f"{ARGUMENT}; {TICKET}", "flag-before-data")]
# A compiler lays the two sides of a branch out in a row, and steers with a constant.
STEERED = (
    f"s_mov_b64 s[8:9], {{}}; {DATA}; s_waitcnt 0; s_and_b64 vcc, exec, s[8:9]; s_cbranch_vccz .Lend; "
    f"{FLAG} sc0 sc1; .Lend:"
)
CASES += [("gfx942", STEERED.format(0), None), ("gfx942", STEERED.format(-1), "flag-without-write-back")]
# The same test again, after more branches than are remembered.
DETOURS = "; ".join(f"s_cmp_gt_u32 s{10 + n}, s9; s_cbranch_scc0 .L{n}; s_add_u32 s9, s9, 1; .L{n}:" for n in range(8))
CASES += [("gfx90a", SKIPS.format(f"{DETOURS}; s_cmp_eq_u32 s{n}, 0"), rule) for n, rule in ((2, None), (3, IN_FLIGHT))]
# A scalar load neither polls nor reads what another workgroup wrote.
SPIN = ".Lspin:; global_load_dword v2, v3, s[2:3] sc1; s_waitcnt 0; v_cmp_ne_u32 vcc, 1, v2; s_cbranch_vccnz .Lspin"
CASES += [
    ("gfx942", f"{SPIN}; buffer_inv sc1; s_load_dword s8, s[0:1], 0", "read-without-acquire"),
    ("gfx942", f"{SPIN}; global_load_dword v4, v1, s[0:1] sc0 sc1", None),
    (
        "gfx942",
        ".La:; s_load_dword s8, s[2:3], 0; s_waitcnt 0; s_cmp_eq_u32 s8, 1; s_cbranch_scc0 .La",
        "poll-without-scope",
    ),
    # Nothing is said of an address that is not known.
    ("gfx942", "ds_write_b32 v5, v0; s_barrier; ds_read_b32 v3, v6", None),
]
for target, rule, code in MENDED:
    CASES += [(target, re.sub("<.*?>", "", code), rule), (target, re.sub("[<>]", "", code), None)]


@pytest.mark.parametrize("target", sorted({case[0] for case in CASES}))
def test_hand_written_code(target):
    cases = {f"case{n}": case for n, case in enumerate(CASES) if case[0] == target}
    text = assembly({name: code.replace(".L", f".L{name}") for name, (_, code, _) in cases.items()})
    report = audit(write("k.s", "\ufeff" + text.replace("\n", "\r\n")), "--arch", target, "--strict", status=1)
    assert {finding["kernel"]: finding["rule"] for finding in report["findings"]} == {
        n: c[2] for n, c in cases.items() if c[2]
    }
    assert all((finding["level"] == "warning") == (finding["rule"] in WARNINGS) for finding in report["findings"])
    assert (report["functions"], report["unanalysed"]) == (len(cases), [])


EXAMPLES = guides(load_catalog().families)
BROKEN = [(target, re.sub("<.*?>", "", code)) for target, _, code in MENDED]
BROKEN += [(guide.target, "; ".join(guide.wrong())) for guide in EXAMPLES.values()]


def _file(target, codes):
    functions = {f"k{n}": code.replace(".L", f".L{n}_") for n, code in enumerate(codes)}
    return f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"\n{assembly(functions)}'


def _findings(text, *flags):
    need("llvm-objdump-22"), need("llvm-mc-22")
    return json.loads(run(*GFXGEN, "audit", write("k.s", text), "--json", *flags, check=False).stdout)["findings"]


@pytest.mark.parametrize("target", sorted({guide.target for guide in EXAMPLES.values()}))
def test_each_rules_example_is_wrong_and_then_right(target):
    rules = [rule for rule, guide in EXAMPLES.items() if guide.target == target]
    codes = [form() for rule in rules for form in (EXAMPLES[rule].wrong, EXAMPLES[rule].right)]
    found = _findings(_file(target, map("; ".join, codes)))
    assert {(f["kernel"], f["rule"]) for f in found} == {(f"k{2 * n}", rule) for n, rule in enumerate(rules)}


@pytest.mark.parametrize("target", sorted({target for target, _ in BROKEN}))
def test_a_suggested_fix_is_enough(target):
    """Each quoted piece of assembly is put where the fix says."""
    lines = _file(target, [code for own, code in BROKEN if own == target]).split("\n")
    mended = set()
    for finding in _findings("\n".join(lines)):
        steps = re.findall(r"'([^']*)' (before|between|after) the \w+(?:, (\d+) times)?", finding["fix"])
        assert steps or finding["rule"] in ("divergent-barrier", "poll-without-scope", "foreign-descriptor")
        for code, where, times in steps:
            added = "\n".join([code] * int(times or 1)).replace("; ", "\n")
            follows_first = where == "after" or (where == "between" and "barrier" in code)
            at = int(finding["first" if follows_first else "second"]["source"].split(":")[1]) - 1
            lines[at] = f"{lines[at]}\n{added}" if follows_first else f"{added}\n{lines[at]}"
            mended.add(finding["kernel"])
    assert not [finding for finding in _findings("\n".join(lines)) if finding["kernel"] in mended]


@pytest.mark.parametrize(
    ("target", "code", "rule"),
    [
        ("gfx942", "s_mov_b32 m0, 0; buffer_load_dword v1, s[4:7], 0 offen lds", "m0"),
        ("gfx942", "v_cmp_eq_u32 vcc, 0, v0; v_cndmask_b32 v1, v2, v3, vcc", "scalar-result"),
        ("gfx942", "v_mov_b32 v0, 1; v_mul_f32_dpp v1, v2, v0 row_shr:1", "dpp"),
        ("gfx1250", f"v_exp_f32 v0, v1; s_nop 0; {USE}", "transcendental-result"),
    ],
)
def test_what_only_llvm_pads_for_is_a_warning(target, code, rule):
    (finding,) = audit(write("k.s", assembly({"k": code})), "--arch", target, status=0)["findings"]
    assert (finding["rule"], finding["level"]) == (rule, "warning")


@pytest.mark.parametrize(
    ("mask", "write_mask", "count"),
    [("s[2:3]", "s_mov_b32 s3, 0", 1), ("s[2:3]", "v_readfirstlane_b32 s3, v0", 1), ("s3", "s_mov_b32 s3, 0", 0)],
)
def test_a_mask_that_is_written_again_is_a_hazard_only_in_wave64(mask, write_mask, count):
    def findings(fix, status):
        text = assembly({"k": f"v_cndmask_b32 v1, v2, v3, {mask}; {write_mask}; {fix}; v_mov_b32 v4, s3"})
        return audit(write("k.s", text), "--arch", "gfx1100", status=status)["findings"]

    found = findings("", status=count)
    assert [finding["rule"] for finding in found] == ["mask-write"] * count
    assert not [left for finding in found for left in findings(finding["fix"].split("'")[1], status=0)]


@pytest.mark.parametrize("compiler", ["clang-19", "clang-22"])
def test_the_compilers_wave64_code_is_clean_and_is_read_as_that(build, compiler):
    source = write("k.hip", hazard_kernels.source(2, 8).replace("__GFX11__", "0"))
    # These kernels are drawn at random, and so have races.
    report = audit(build.device(source, "gfx1100", "-mwavefrontsize64", "-w", compiler=compiler), status=0)
    assert not [finding for finding in report["findings"] if not finding["rule"].startswith("lds-")]
    body = 'asm volatile("s_load_b32 s5, s[0:1], 0\\nv_cndmask_b32 v1, v2, v3, s[4:5]");'
    built = build.device(f"KERNEL k() {{ {body} }}", "gfx1100", "-mwavefrontsize64", compiler=compiler)
    assert audit(built, status=1)["findings"][0]["message"].startswith("s5 is read")


@pytest.mark.parametrize(("between", "errors"), [(0, 1), (4, 1), (5, 0)])
def test_a_run_of_loads_may_be_replayed_as_far_as_the_compiler_looks_back(between, errors):
    others = "".join(f"global_load_dword v{10 + n}, v[6:7], off; " for n in range(between))
    text = assembly({"k": f"{LOAD}; {others}global_load_dword v8, v[6:7], off"})
    report = audit(write("k.s", f'.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack+"\n{text}'), status=errors)
    assert [finding["rule"] for finding in report["findings"]] == ["replayed-clause"] * errors


def test_a_hazard_that_the_compiler_could_not_know_is_a_note_where_it_occurs():
    def report(code, *flags, status=0):
        text = f'.ident "clang version 19.1.7"\n{assembly({"k": code})}'
        found = audit(write("k.s", text), "--arch", "gfx942", *flags, status=status)
        return len(found["findings"]), len(found["notes"])

    code = "buffer_store_dwordx4 v[4:7], v1, s[4:7], s8 offen; v_mov_b32 v4, 0"
    assert [report(USE), report(code), report(code, "--rule", "store-data", status=1)] == [(0, 0), (0, 1), (1, 0)]


def test_loops_that_only_look_like_polls():
    test = "s_waitcnt 0; v_cmp_eq_u32 vcc, 0, v0"
    loops = {
        "poll": f".La:; {LOAD}; {test}; s_cbranch_vccnz .La",
        "spill": f".Lb:; buffer_load_dword v0, off, s[0:3], s32; {test}; s_cbranch_vccnz .Lb",
        "limit": f".Lc:; {LOAD}; {OTHER} sc1; {test}; s_cbranch_vccnz .Lc",
        "rotated": f".Ld:; {LOAD}; {test}; s_cbranch_vccnz .Ld; v_add_u32 v8, 4, v8; s_cbranch_scc1 .Ld",
    }
    report = audit(write("k.s", assembly(loops)), "--arch", "gfx942", status=0)
    assert [finding["kernel"] for finding in report["findings"]] == ["poll"]


def test_the_load_that_is_blamed_is_the_one_in_flight():
    code = f"{LOAD}; s_cbranch_scc1 .Luse; s_waitcnt 0; {LOAD} offset:64; s_waitcnt 0; .Luse:; {USE}"
    (finding,) = audit(write("k.s", assembly({"k": code})), "--arch", "gfx942", status=1)["findings"]
    assert finding["first"]["instruction"] == LOAD


def test_a_hazard_is_one_row_of_a_spec():
    row = "{rule: my-rule, first: mine, first_uses: result, second: vector, second_uses: sources, states: 2, says: x}"
    pipeline = f"{{groups: {{mine: {{match: v_not_*}}}}, hazards: {{mine: {row}}}}}"
    write("specs/a.yaml", f"format: 1\nfamily: mine\ninherits: gfx94x\nprocessors: [gfx942]\npipeline: {pipeline}")
    text = assembly({f"k{states}": f"v_not_b32 v0, v1; s_nop {states - 1}; {USE}" for states in (1, 2)})
    report = audit(write("k.s", text), "--arch", "gfx942", "--spec-dir", "specs", status=1)
    assert [(finding["kernel"], finding["rule"]) for finding in report["findings"]] == [("k1", "my-rule")]


def test_what_cannot_be_followed_is_named():
    text = assembly(
        {"fine": USE, "computed": "s_cbranch_scc1 .Lon; s_setpc_b64 s[4:5]; .Lon:", "unknown": ".long 0xffffffff"}
    )
    report = audit(write("k.s", text), "--arch", "gfx942", status=0)
    assert (report["functions"], [function["kernel"] for function in report["unanalysed"]]) == (
        1,
        ["computed", "unknown"],
    )


@pytest.mark.parametrize(
    ("target", "level"),
    [("gfx803", "-O1"), ("gfx90a", "-O0"), ("gfx950", "-O3"), ("gfx1100", "-O2"), ("gfx1250", "-O3")],
)
def test_the_compilers_code_is_clean_until_a_needed_wait_is_deleted(tmp_path, target, level):
    need("clang-22"), need("llvm-objdump-22")
    compiled = compile_text(random_kernels.source(target, 8), "clang-22", target, level, tmp_path)
    assert compiled.audit(compiled.kernels, tmp_path) == [[]] * 8
    needed = [mutant for mutant in compiled.mutants("wait", "deleted") if _is_plainly_needed(mutant)]
    assert compiled.caught(needed[:20], tmp_path) == [True] * len(needed[:20]) != []


def _is_plainly_needed(mutant):
    """The wait follows a load, and the next instruction reads that load's register."""
    before, _, after = mutant.lines[mutant.place - 1 : mutant.place + 2]
    loaded = re.match(r"(?:global|flat|buffer|scratch|ds)_(?:load|read)\w+ (v\d+),", before)
    return loaded and re.match(rf"v_.*, {loaded[1]}\b", after)


@pytest.mark.parametrize("target", ["gfx803", "gfx90a", "gfx942", "gfx1201"])
def test_a_deleted_padding_is_found(tmp_path, target):
    need("clang-22"), need("llvm-objdump-22")
    compiled = compile_text(hazard_kernels.source(1, 16), "clang-22", target, "-O3", tmp_path)
    mutants = compiled.mutants("padding", "deleted")
    found = compiled.caught(random.Random(1).sample(mutants, min(60, len(mutants))), tmp_path)
    assert sum(found) >= 0.95 * len(found) > 10


@pytest.mark.parametrize("target", ["gfx942", "gfx1250"])
def test_a_long_branch_is_followed(build, target):
    source = """KERNEL k(int* p, int n) { int x; asm volatile("global_load_dword %0, %1, off" : "=v"(x) : "v"(p));
        for (int k = 0; k < n; ++k) asm volatile(".rept 40\\ns_nop 0\\n.endr\\n" "s_waitcnt_all");
        *p = x; }""".replace("s_waitcnt_all", "s_wait_loadcnt 0" if target == "gfx1250" else "s_waitcnt 0")
    report = audit(build.device(source, target, "-mllvm", "-amdgpu-s-branch-bits=4"), status=1)
    assert (len(report["findings"]), report["unanalysed"]) == (1, [])
