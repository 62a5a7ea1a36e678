"""What may be written into C++: names, and text in comments."""

import re

from gfxgen.errors import UserError, quoted

KEYWORDS = frozenset(
    """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl
    concept const const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default delete
    do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
    requires return short signed sizeof static static_assert static_cast struct switch template this thread_local throw
    true try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor xor_eq""".split()  # noqa: SIM905
)
# Compilers define the first three unless told to be strict, and the C library the rest.
_MACROS = ("linux", "unix", "i386", "errno", "stdin", "stdout", "stderr", "NULL", "EOF")
COLUMNS = 120
NAMESPACE = r"[A-Za-z_][A-Za-z0-9_]{0,63}(::[A-Za-z_][A-Za-z0-9_]{0,63}){0,15}"


def check_namespace(namespace: str) -> None:
    if not re.fullmatch(NAMESPACE, namespace):
        raise UserError(f"the namespace {quoted(namespace)} is not a C++ name such as gfxgen or mylib::gpu")
    for part in namespace.split("::"):
        if part in KEYWORDS:
            raise UserError(f"the namespace cannot have {part!r} in it, which is a C++ keyword")
        if part in _MACROS:
            raise UserError(f"the namespace cannot have {part!r} in it, which is a macro in most builds")


def macro_prefix(namespace: str) -> str:
    return namespace.upper().replace("::", "_") + "_"


def comment_text(text: object) -> str:
    """One line that cannot end a comment, or splice the next line into it."""
    line = " ".join(str(text).split())
    if not line.isprintable():
        line = "".join(c if c.isprintable() else "?" for c in line)
    line = line.replace("*/", "* /").replace("/*", "/ *").replace("??/", "?? /")
    return line + "." if line.endswith("\\") else line


def wrap(items: list[str], separator: str, width: int) -> list[str]:
    """Lines of whole items."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(separator) + len(item) <= width:
            lines[-1] += separator + item
        else:
            lines.append(item)
    return lines
