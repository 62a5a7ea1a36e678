"""The manual's snippets build and are clean, and its links lead somewhere."""

import re

import pytest

from gfxgen.operations import by_header
from support import gfxgen
from support.manual import blocks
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
    found = [text for page in PAGES if page.name != "tutorial.md" for text in blocks(page, "cpp")]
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


def test_every_function_has_an_example():
    examples = "".join(blocks("docs/headers.md", "cpp") + blocks("docs/dynamic-buffer.md", "cpp"))
    kinds = {str(operation.kind) for operations in by_header().values() for operation in operations}
    names = {kind.rpartition("::")[2] for kind in kinds if re.fullmatch(r"[\w:]+", kind)}
    in_prose = {"waitcnt_immediate", "half", "GetAddressSpace", "IsStaticBuffer", "IsDynamicBuffer"}
    assert names - set(re.findall(r"\w+", examples)) == in_prose


def test_every_header_is_listed(headers):
    row = re.search(r"^`--header` takes(.*)", (ROOT / "docs/generate.md").read_text(), re.MULTILINE)[1]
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
