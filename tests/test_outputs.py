"""No command destroys a file, and each ends cleanly."""

import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from gfxgen.errors import UserError
from gfxgen.toolchain.jobs import in_parallel
from support import contents, gfxgen, need, write
from support.audited import FAULT, assembled
from support.toolchain import GFXGEN

OUTPUTS = ["audit k.o --sarif", "audit k.o --write-baseline", "verify --junit", "generate --depfile"]


@pytest.mark.parametrize("command", OUTPUTS)
@pytest.mark.parametrize(
    ("path", "message"), [("other.o", "another kind"), ("link", "another kind"), ("", "folder"), (".", "folder")]
)
def test_an_output_replaces_no_file_of_another_kind(command, path, message):
    write("k.o", b"\x7fELF"), write("other.o", b"\x7fELF"), Path("link").symlink_to("other.o")
    before = contents(".")
    assert message in gfxgen(*command.split(), path, status=2).stderr
    assert contents(".") == before


@pytest.mark.parametrize("flag", ["--sarif", "--write-baseline"])
@pytest.mark.parametrize("path", ["b.json", "hard", "k.o"])
def test_an_output_replaces_no_input(flag, path):
    write("k.o", ""), os.link(write("b.json", '{"format": 1, "accepted": []}'), "hard")
    before = contents(".")
    assert "a file of its own" in gfxgen("audit", "k.o", "--baseline", "b.json", flag, path, status=2).stderr
    assert contents(".") == before


def test_a_link_a_pipe_and_standard_output_are_written_through():
    assembled("k.o", "gfx942", {"k": FAULT})
    printed = gfxgen("audit", "k.o", "--sarif", "-", status=1)
    assert (json.loads(printed.stdout)["version"], "1 error" in printed.stderr) == ("2.1.0", True)
    Path("link").symlink_to("real.sarif")
    for _ in range(2):
        gfxgen("audit", "k.o", "--sarif", "link", status=1)
    assert (Path("link").is_symlink(), Path("real.sarif").read_text()) == (True, printed.stdout)
    os.mkfifo("pipe")
    with subprocess.Popen(["cat", "pipe"], stdout=subprocess.PIPE, text=True) as reader:
        gfxgen("audit", "k.o", "--sarif", "pipe", status=1)
        assert (reader.stdout.read(), Path("pipe").is_fifo()) == (printed.stdout, True)
    assert "cannot share" in gfxgen("audit", "k.o", "--sarif", "-", "--json", status=2).stderr


def test_a_link_to_a_header_of_ours_is_written_through():
    gfxgen("generate", "--header", "wave", "-o", "real")
    Path("linked").mkdir(), Path("linked/wave.hpp").symlink_to("../real/wave.hpp")
    gfxgen("generate", "--header", "wave", "-o", "linked", "--namespace", "other")
    assert (Path("linked/wave.hpp").is_symlink(), "namespace other" in Path("real/wave.hpp").read_text()) == (
        True,
        True,
    )


@pytest.mark.parametrize("flags", ["k.o --baseline huge", "huge.s"])
def test_a_huge_text_is_refused_within_2_gb(flags):
    name = flags.split()[-1]
    os.truncate(write(name, "// é\n" * 2000), 3 << 30)
    result = gfxgen(
        "audit", *flags.split(), status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30,) * 2)
    )
    assert "limit for text, 64 MiB" in result.stderr


def test_a_full_temporary_folder_is_not_a_damaged_object(tmp_path, monkeypatch):
    assembled("k.o", "gfx942", {"k": FAULT})
    fault = "*--syms*) echo No space left on device >&2; exit 1"
    script = f'#!/bin/sh\ncase "$*" in {fault};; esac\nexec {need("llvm-objdump-22")} "$@"\n'
    write("bin/llvm-objdump-99", script).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    assert "is full; make room" in gfxgen("audit", "k.o", status=2).stderr


def test_ctrl_c_stops_verify_and_its_compiler(tmp_path):
    fault = f"*.hip*) echo $$ > {tmp_path}/pid; exec sleep 600"
    script = f'#!/bin/sh\ncase "$*" in {fault};; esac\nexec {need("clang-22")} "$@"\n'
    write("cc", script).chmod(0o755)
    (scratch := tmp_path / "tmp").mkdir()
    command = [*GFXGEN, "verify", "-j1", "--compiler", "./cc", "--arch", "gfx942"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": str(scratch)}) as process:
        while not Path("pid").exists() or not Path("pid").read_text():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")
    assert not list(scratch.iterdir())
    assert not Path("/proc", Path("pid").read_text().strip()).exists()


def test_a_job_that_fails_ends_the_others_at_any_moment():
    def work(number):
        if number == 0:
            raise UserError("first")
        return bytes(1 << 20)

    for _ in range(50):
        with pytest.raises(UserError, match="first"):
            in_parallel(work, range(9), 3)
    assert in_parallel(abs, [-3, 2, -1], 2) == [3, 2, 1]
    with pytest.raises(UserError, match="was killed"):
        in_parallel(lambda _: os._exit(1), [1], 1)
