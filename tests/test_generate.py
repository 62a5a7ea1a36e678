"""The generate command, as a project that vendors its output uses it."""

import json
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gfxgen import __version__
from support import contents, gfxgen, need, write
from support.toolchain import GFXGEN, ROOT, run

OUT = Path("generated")


def targets(folder=OUT):
    return " ".join(re.findall("// Targets: (.*)", b"".join(contents(folder).values()).decode())).split()


def test_version_and_usage():
    assert gfxgen("--version").stdout == f"gfxgen {__version__}\n"
    assert "did you mean 'generate'" in gfxgen("generat", status=2).stderr
    assert "cmake-dir" in gfxgen("--help").stdout


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--arch", "GFX942:sramecc+:xnack-"], "gfx942"),
        (["--arch", "gfx1100;gfx90a, sm_90a", "--arch", "gfx90a"], "gfx90a gfx1100 sm_90"),
        (["--arch", "gfx120x"], "gfx1200 gfx1201 gfx12-generic"),
        (["--arch", "80;90-real;90a;120-virtual"], "sm_80 sm_90 sm_120"),
        (["--arch", "MI300X,mi355x,rx7900xtx,h100"], "gfx942 gfx950 gfx1100 sm_90"),
        (["--arch", "8.0;9.0+PTX", "--arch", "7.5 8.0 9.0a"], "sm_75 sm_80 sm_90"),
        (["--arch", "Ampere;Hopper"], "sm_80 sm_86 sm_87 sm_90"),
        (["--arch", "gfx110X"], "gfx1100 gfx1101 gfx1102 gfx1103"),
        (["--arch", "gfx94X-dcgpu"], "gfx940 gfx941 gfx942"),
        (["--arch", "MI300 mi308x, RX 7900 XTX"], "gfx942 gfx1100"),
        (["--arch", "AMD Instinct MI300X", "--arch", "Radeon RX 9070 XT"], "gfx942 gfx1201"),
        (["--arch", "AMD Instinct MI250X/MI250;AMD Radeon PRO W7900, AMD Radeon VII"], "gfx906 gfx90a gfx1100"),
        (["--arch", "NVIDIA H100 80GB HBM3, NVIDIA A100-SXM4-80GB, Tesla T4 gfx942"], "gfx942 sm_75 sm_80 sm_90"),
        (["--arch", "rdna3.5,mi455x,rubin"], "gfx1150 gfx1151 gfx1152 gfx1153 gfx1250 sm_107"),
        (["--arch", "cdna5"], "gfx1250 gfx1250-strict gfx1251 gfx12-5-generic"),
        (["--arch", "dcgpu-all"], "gfx908 gfx90a gfx942 gfx950 gfx1250"),
        (["--arch", "sm_130a;14.0;sm_81"], "sm_81 sm_130 sm_140"),
    ],
)
def test_arch_takes_what_users_have(flags, expected):
    gfxgen("generate", *flags)
    assert targets() == expected.split()


def test_gfx9_is_the_whole_generation():
    gfxgen("generate", "--arch", "gfx9", "--header", "wave")
    assert {"gfx900", "gfx908", "gfx90a", "gfx942", "gfx950"} < set(targets())


@pytest.mark.parametrize("form", ["{}", "/*\n{}*/", "//"])
def test_a_licence_keeps_its_layout(form):
    lines = ["Copyright Us", "", "  * Keep this notice,", "    and this list."]
    text = "".join(f"{'// ' * (form == '//')}{line}\n" for line in lines)
    write("NOTICE", text if form == "//" else form.format(text))
    gfxgen("generate", "--header", "wave", "--license-header", "NOTICE")
    assert (OUT / "wave.hpp").read_text().split("\n")[:4] == [f"// {line}".rstrip() for line in lines]


def test_a_selection_has_only_what_it_needs():
    gfxgen("generate", "--header", "non_caching", "--arch", "gfx942")
    code = re.sub("//.*", "", b"".join(contents(OUT).values()).decode())
    assert not re.findall(r"ld\.relaxed|\.volatile|fence\.sc|\bfetch_add|hip_atomic_fetch|atomic::|s_barrier", code)


def test_a_familys_facts_are_the_same_bytes_under_any_arch():
    def facts(*flags):
        gfxgen("generate", *flags)
        text = (OUT / "detail_families.hpp").read_text()
        return dict(re.findall(r"if defined\(GFXGEN_DETAIL_FOR_(\w+)\)\n(.*?\n};)", text, re.DOTALL))

    together = facts()
    assert len(together) == len(json.loads(gfxgen("list", "--json").stdout))
    for arch, families in (("gfx1030", {"GFX103X"}), ("gfx803,gfx950,sm_90", {"GFX8", "GFX950", "SM_9X"})):
        assert facts("--arch", arch) == {family: together[family] for family in families}


def test_a_family_whose_bits_lie_elsewhere_inherits_no_bits_from_the_others(build):
    moved = "policy: {fields: {sc0: {bits: 4}, sc1: {bits: 0}}}"
    write("specs/a.yaml", f"format: 1\nfamily: moved\ninherits: gfx94x\nprocessors: [gfx940]\n{moved}")
    gfxgen("generate", "--spec-dir", "specs", "--arch", "gfx940,gfx942,gfx950")
    build.headers = OUT
    for target, bit in (("gfx940", 1), ("gfx942", 16)):
        same = f"load_bits<scope::device>() == {bit} && gfxgen::detail::family::atomic_bits(scope::system) == {bit}"
        assert build.device(f"static_assert({same});", target, compiler="clang-19").exists()


def test_another_versions_headers_are_named_in_a_line():
    gfxgen("generate")
    for file in OUT.iterdir():
        write(file, file.read_text().replace(f"gfxgen {__version__}", "gfxgen 0.1.0"))
    result = gfxgen("generate", "--check", status=1)
    assert (result.stdout, result.stderr.count("\n"), "from gfxgen 0.1.0" in result.stderr) == ("", 1, True)
    assert "generate it again" in gfxgen("verify", "--headers", OUT, status=2).stderr


def test_native_asks_the_vendors_tools(tmp_path):
    alone = {"PATH": str(tmp_path / "bin"), "ROCM_PATH": str(tmp_path)}
    assert "found no GPU" in gfxgen("generate", "--arch", "native", status=2, env=alone).stderr
    write("bin/rocm_agent_enumerator", "#!/bin/sh\necho gfx000; echo gfx942; echo gfx942\n").chmod(0o755)
    write("bin/nvidia-smi", "#!/bin/sh\necho 8.0\n").chmod(0o755)
    gfxgen("generate", "--arch", "native", env=alone)
    assert targets() == ["gfx942", "sm_80"]


def test_a_licence_stays_a_comment_and_check_still_knows_its_files(build):
    write("NOTICE", "\ufeffCopyright */ Us \\\r\n\r\nSPDX-License-Identifier: MIT\r\n#error not text\r\n")
    flags = ["generate", "--arch", "gfx942", "--license-header", "NOTICE"]
    gfxgen(*flags)
    assert all(text.split(b"\n")[2] == b"// SPDX-License-Identifier: MIT" for text in contents(OUT).values())
    gfxgen(*flags, "--check")
    assert "wave.hpp is left over" in gfxgen(*flags, "--header", "cache_policy", "--check", status=1).stderr
    build.headers = OUT
    assert "s_endpgm" in build.kernel("", "gfx942")


@pytest.mark.parametrize("flags", ["", "--drop-in ck", "--single-header"])
def test_no_line_passes_120_columns(flags):
    gfxgen("generate", *flags.split())
    assert max(len(line) for text in contents(OUT).values() for line in text.splitlines()) <= 120


def test_a_closed_output_is_no_traceback_and_no_finding():
    reading, writing = os.pipe()
    os.close(reading)
    piped = subprocess.run([*GFXGEN, "list"], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (piped.returncode, piped.stderr) == (128 + signal.SIGPIPE, b"")
    assert gfxgen("generate", preexec_fn=lambda: os.close(1)).stderr == ""
    assert (OUT / "gfxgen.hpp").exists()


@pytest.mark.parametrize("link", ["specs", "specs/a.yaml"])
def test_a_loop_of_links_among_the_specs_is_named(link):
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to(Path(link).name)
    assert link in gfxgen("generate", "--spec-dir", "specs", status=2).stderr


def test_a_tilde_in_a_config_is_the_home_folder(tmp_path):
    write("gfxgen.yaml", "format: 1\noutput: ~/inc\nheader: wave\n")
    gfxgen("generate", env={"HOME": str(tmp_path / "home")})
    assert "wave.hpp" in contents("home/inc")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--arch", "gfx924"], "did you mean 'gfx942'"),
        (["--arch", "942"], "did you mean 'gfx942'"),
        (["--arch", "sm_60"], "unknown architecture"),
        (["--arch", "gfx942:bogus+"], "no feature 'bogus+'"),
        (["--namespace", "linux"], "is a macro"),
        (["--arch", ","], "names no architecture"),
        (["--header", "wav"], "did you mean 'wave'"),
        (["--header", "../x"], "unknown header"),
        (["--namespace", "a b"], "not a C++ name"),
        (["--namespace", "a::class"], "keyword"),
        (["--namespace", "a\n"], "not a C++ name"),
        (["--wave-size", "48"], "48"),
        (["--spec-dir", "absent"], "absent does not exist"),
        (["--config", "absent"], "absent does not exist"),
        (["--template-dir", "absent"], "absent does not exist"),
    ],
)
def test_a_bad_flag_is_named_and_nothing_is_written(flags, message):
    assert message in gfxgen("generate", *flags, status=2).stderr
    assert not OUT.exists()


def test_output_is_the_same_bytes_anywhere(headers, tmp_path):
    elsewhere = write("ü b/x", "").parent
    gfxgen("generate", cwd=elsewhere, env={"LC_ALL": "C", "PYTHONHASHSEED": "7", "PYTHONUTF8": "0"})
    assert contents(elsewhere / OUT) == contents(headers)
    assert not any(str(ROOT).encode() in text or str(tmp_path).encode() in text for text in contents(headers).values())


def test_the_banners_command_regenerates_the_file():
    write("specs/a.yaml", "format: 1\nfamily: mine\ninherits: gfx11\nprocessors: [gfx1199]\n")
    flags = (
        "--arch mine,gfx942 --header fence --namespace a::b --wave-size 32 --coherence-style ck_tile --spec-dir specs"
    )
    gfxgen("generate", *flags.split())
    command = re.search("   gfxgen (.*)", (OUT / "fence.hpp").read_text().replace("\\\n", ""))[1]
    gfxgen(*shlex.split(command), "-o", "again")
    assert contents("again") == contents(OUT)


def test_unchanged_files_are_not_touched_and_old_ones_are_removed():
    gfxgen("generate")
    own = write(OUT / "mine.hpp", (OUT / "wave.hpp").read_text())
    before = {file: file.stat().st_mtime_ns for file in OUT.iterdir()}
    gfxgen("generate")
    assert {file: file.stat().st_mtime_ns for file in OUT.iterdir()} == before
    printed = gfxgen("generate", "--header", "wave").stdout
    assert all(str(file) in printed for file in before if not file.exists())
    assert sorted(contents(OUT)) == ["detail_target.hpp", "detail_workarounds.hpp", own.name, "wave.hpp"]


@pytest.mark.parametrize("kind", ["file", "link", "folder"])
def test_what_gfxgen_did_not_write_is_never_overwritten(kind):
    precious = write("precious", "mine")
    OUT.mkdir()
    makers = {
        "file": lambda p: write(p, "mine"),
        "link": lambda p: p.symlink_to(precious.absolute()),
        "folder": Path.mkdir,
    }
    makers[kind](OUT / "wave.hpp")
    assert f"did not write {OUT / 'wave.hpp'}" in gfxgen("generate", status=2).stderr
    assert (precious.read_text(), len(list(OUT.iterdir()))) == ("mine", 1)


def test_a_full_disk_leaves_the_old_files_whole():
    gfxgen("generate", "--namespace", "old")
    before = contents(OUT)

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    assert "cannot write" in gfxgen("generate", status=2, preexec_fn=limit).stderr
    assert contents(OUT) == before


def test_ctrl_c_leaves_no_mixture_of_old_and_new(monkeypatch):
    from gfxgen.files import write_files

    files = {write(name, "old"): "new" for name in ("a", "b", "c")}
    replace = Path.replace
    # A shell starts its background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # To this thread, because the test runner has others that would take the signal.
    monkeypatch.setattr(Path, "replace", lambda *paths: (signal.raise_signal(signal.SIGINT), replace(*paths)))
    with pytest.raises(KeyboardInterrupt):
        write_files(files)
    assert contents(".") == dict.fromkeys("abc", b"new")


def test_runs_at_once_leave_each_file_whole():
    for namespace in "ab":
        gfxgen("generate", "--namespace", namespace, "-o", namespace)
    processes = [
        subprocess.Popen([*GFXGEN, "generate", "--namespace", name], stdout=subprocess.DEVNULL) for name in "abab"
    ]
    assert [process.wait() for process in processes] == [0] * 4
    assert contents(OUT).keys() == contents("a").keys()
    assert all(text in (contents("a")[name], contents("b")[name]) for name, text in contents(OUT).items())


def test_check(headers):
    assert "is missing" in gfxgen("generate", "--check", status=1).stderr
    assert not OUT.exists()
    for name, text in contents(headers).items():
        write(OUT / name, b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    gfxgen("generate", "--check")
    write(OUT / "wave.hpp", (headers / "wave.hpp").read_text().replace("== 32 ||", "== 16 ||"))
    write(OUT / "old.hpp", f"// old.hpp: generated by gfxgen {__version__}\n")
    before = contents(OUT)
    result = gfxgen("generate", "--check", status=1)
    assert re.search(r"^-.*== 16 .*\n\+.*== 32 ", result.stdout, re.MULTILINE)
    assert "wave.hpp differs" in result.stderr
    assert "old.hpp is left over" in result.stderr
    assert contents(OUT) == before


def test_list_outputs_and_depfile(tmp_path):
    listed = gfxgen("generate", "--header", "wave", "--list-outputs").stdout
    assert listed == "generated/detail_target.hpp\ngenerated/detail_workarounds.hpp\ngenerated/wave.hpp\n"
    assert not OUT.exists()
    write("my specs/a.yaml", "format: 1\nfamily: base\n")
    for _ in range(2):
        gfxgen("generate", "--header", "wave", "--spec-dir", "my specs", "--depfile", "deps/h.d")
    outputs, inputs = Path("deps/h.d").read_text().split(": ")
    assert outputs.split() == [str(tmp_path / name) for name in listed.split()]
    assert all(name in inputs for name in ("my\\ specs/a.yaml", "gfx9.yaml", "wave.hpp.j2"))


def test_a_single_header_in_a_nested_namespace_lives_beside_another_copy(build, headers):
    gfxgen("generate", "--single-header", "--namespace", "a::b", "-o", "one")
    assert list(contents("one")) == ["gfxgen.hpp"]
    assert b"GFXGEN_" not in contents("one")["gfxgen.hpp"]
    source = """#include "one/gfxgen.hpp"
    #include "one/gfxgen.hpp"
    KERNEL k(int* p) {
        const int theirs = a::b::make_dynamic_buffer<a::b::AddressSpaceEnum::Global>(p, 9).Get<int>(1, true);
        a::b::non_caching_store(p, theirs + make_dynamic_buffer<Global>(p, 9).Get<int>(THREAD, true));
    }"""
    assert any(line.endswith("sc0 nt sc1") for line in build.kernels(source, "gfx942")["k"])


@pytest.mark.parametrize("style", ["LLVM", "Google", "{ColumnLimit: 60}"])
def test_the_headers_survive_clang_format(headers, style):
    shutil.copytree(headers, OUT)
    run(need("clang-format-19"), "-i", f"--style={style}", *OUT.iterdir())
    assert contents(OUT) == contents(headers)


def test_templates_override_and_add():
    write("t/wave.hpp.j2", "// mine, in {{ namespace }}\r\n")
    write("t/extra.hpp.j2", '#include "fence.hpp" // why\n{% for f in families %}GFXGEN_X({{ f.name }})\n{% endfor %}')
    gfxgen(
        "generate",
        "--template-dir",
        "t",
        "--arch",
        "gfx942",
        "--namespace",
        "n",
        "--header",
        "extra",
        "--header",
        "wave",
    )
    assert (OUT / "wave.hpp").read_text().endswith("\n\n// mine, in n\n")
    assert (OUT / "extra.hpp").read_text().endswith("N_X(gfx94x)\n")
    assert (OUT / "fence.hpp").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ namspace }}", "'namspace' is undefined"),
        ("{% if %}", "Expected an expression"),
        ("{{ namespace.__class__.__mro__ }}", "unsafe"),
        ("{{ families.append(1) }}", "unsafe"),
        ("{{ 1 // 0 }}", "by zero"),
        ('{% include "../../secret" %}', "there is no template"),
        ('{% include "bad.hpp.j2" %}', "recursion"),
        ("{% for n in range(9999999) %}{% endfor %}", "Range too big"),
    ],
)
def test_a_templates_error_is_located(text, message):
    write("t/bad.hpp.j2", f"\n  {text}\n")
    errors = gfxgen("generate", "--template-dir", "t", "--header", "bad", status=2).stderr
    assert re.match(rf"t/bad\.hpp\.j2:2:3: error: .*{message}", errors)
    assert not OUT.exists()


def test_every_built_in_template_has_this_versions_stamp():
    stamps = {file.read_text().partition("\n")[0] for file in (ROOT / "templates").rglob("*.j2")}
    assert stamps == {f"{{# gfxgen {__version__} #}}"}


@pytest.mark.parametrize(
    ("name", "stamp", "origin"),
    [("fence.hpp.j2", "{# gfxgen 0.2.9 #}", "gfxgen 0.2.9"), ("fence.hpp.j2", "", "an older gfxgen"),
     ("amdgcn/policy.j2", "", "an older gfxgen")],
)  # fmt: skip
def test_a_template_copied_from_another_version_is_refused(name, stamp, origin):
    copy = (ROOT / "templates/fence.hpp.j2").read_text()
    write("t/fence.hpp.j2", "\ufeff" + copy.replace("\n", "\r\n"))
    gfxgen("generate", "--template-dir", "t", "--header", "fence", "--list-outputs")
    write(f"t/{name}", stamp + copy.partition("#}")[2])
    errors = gfxgen("generate", "--template-dir", "t", status=2).stderr
    assert errors.startswith(f"t/{name}:1:1: error: this template is from {origin}")
    assert not OUT.exists()


def test_generate_and_check_need_nothing_that_windows_lacks():
    program = """import os, signal, sys
for module, names in ((signal, "pthread_sigmask SIGPIPE SIGKILL SIGHUP alarm"), (os, "fork killpg getuid fchmod")):
    for name in names.split():
        delattr(module, name)
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "termios"]))
from gfxgen.__main__ import main
main()"""
    run(sys.executable, "-c", program, "generate", "--depfile", "d")
    assert "up to date" in run(sys.executable, "-c", program, "generate", "--check").stderr
