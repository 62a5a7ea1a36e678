"""The manual's snippets build and are clean, and its links lead somewhere."""

import re

import pytest

from support import gfxgen, write
from support.toolchain import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# What a snippet takes from HIP.
PRELUDE = """
#define __global__ __attribute__((global))
#define __shared__ SHARED
struct thread_index { int x; };
#define threadIdx thread_index{THREAD}
typedef int int4 __attribute__((ext_vector_type(4)));
"""


def snippets():
    """A snippet is either declarations or a kernel's body."""
    found = [text for page in PAGES for text in re.findall(r"```(?:cpp|c\+\+)\n(.*?)```", page.read_text(), re.DOTALL)]
    for number, text in enumerate(found):
        if text.startswith("#include"):
            yield f"namespace snippet{number} {{ {re.sub('#include.*', '', text)} }}"
        elif text.startswith("struct"):
            yield text
        else:
            yield f"KERNEL snippet{number}(int* data, int* out, int* flag, int n) {{\n{text}}}"


@pytest.mark.parametrize(
    ("compiler", "target"),
    [("clang-20", "gfx90a"), ("clang-22", "gfx942"), ("clang-22", "gfx1201"), ("clang-23", "gfx950"),
     ("clang-23", "gfx1250")],
)  # fmt: skip
def test_every_snippet_builds_and_audits_clean(build, compiler, target):
    built = build.device(PRELUDE + "\n".join(snippets()), target, "-Wall", "-Werror", compiler=compiler)
    kernels = sum("KERNEL" in text or "__global__" in text for text in snippets())
    assert f"0 errors and 0 warnings in {kernels} functions" in gfxgen("audit", "--strict", built).stdout


def test_the_sample_config_generates():
    write("gfxgen.yaml", re.search(r"```yaml\n(.*?)```", (ROOT / "docs/generate.md").read_text(), re.DOTALL)[1])
    assert "include/mylib/gpu/gfxgen.hpp" in gfxgen("generate", "--list-outputs").stdout


def test_every_header_is_listed(headers):
    row = re.search(r"^\| `--header NAME`(.*)", (ROOT / "docs/generate.md").read_text(), re.MULTILINE)[1]
    assert set(re.findall(r"`(\w+)`", row)) == {file.stem for file in headers.iterdir() if "detail" not in file.stem}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
