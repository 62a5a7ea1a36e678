"""The filters that lay lowered operations out as C++."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from gfxgen.backends.lowered import Asm, Builtin, Case
from gfxgen.cpp import COLUMNS, comment_text, wrap
from gfxgen.emit.context import Enumerator

_NEXT_LINE = r"\n\t"
_ASM = "asm volatile("


def _escaped(line: str) -> str:
    return line.replace("\\", "\\\\").replace('"', '\\"')


def literal(lines: Iterable[str]) -> str:
    """One string literal, after which more assembly may follow."""
    return '"' + "".join(_escaped(line) + _NEXT_LINE for line in lines) + '"'


def macro_lines(lines: Iterable[str]) -> str:
    """The middle of a macro, in which a conditional of the assembler's starts a new line."""
    groups: list[list[str]] = []
    for line in lines:
        if line.startswith((".if", ".macro")):
            groups.append([])
        groups[-1].append(literal([line]))
    return "\n".join(f"    {line} \\" for group in groups for line in wrap(group, " ", COLUMNS - 6))


def _asm(text: list[str], operands: Sequence[str], indent: int) -> str:
    """`operands` has the outputs and the inputs, with their colons."""
    margin = " " * (indent + len(_ASM))
    width = COLUMNS - len(margin)
    rest = [*operands, ': "memory");']
    whole = " ".join([*text, *rest])
    lines = [whole] if len(whole) <= width else [*wrap(text, " ", width), *wrap(rest, " ", width)]
    return " " * indent + _ASM + f"\n{margin}".join(lines)


class Printer:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        # Families share much of their code.
        self.cases = cache(self._cases)

    def statement(self, code: Asm | Builtin, indent: int = 4) -> str:
        if isinstance(code, Builtin):
            return "\n".join(" " * indent + line for line in [*(f"// {i}" for i in code.instructions), code.statement])
        *first, last = code.lines()
        text = [self.prefix + code.guard] if code.guard else []
        text += [f'"{line}{_NEXT_LINE}"' for line in first]
        return _asm([*text, f'"{last}"'], [f": {code.outputs}".rstrip(), f": {code.inputs}".rstrip()], indent)

    def _cases(self, cases: tuple[Case, ...], parameter: str, what: str) -> str:
        """A chain that ends in an error, which depends on the template parameter."""
        branches = [f"if constexpr ({case.condition})\n{self.statement(case.code, 8)}\n" for case in cases]
        refusal = f'static_assert(never<{parameter}>, "this GPU has no such {what}");'
        return "    " + "    else ".join([*branches, refusal])

    def separate_cases(self, cases: Iterable[Case]) -> str:
        return "\n".join(f"    if ({case.condition})\n{self.statement(case.code, 8)}" for case in cases)

    def batch_statement(self, count: int, direction: str) -> str:
        """The operands are the data, then each address and its constant offset."""
        data = [f'"=&v"(data[{k}])' if direction == "load" else f'"v"(data[{k}])' for k in range(count)]
        addresses = [f'"v"(base<Fold>(at, {k})), "i"(Fold ? folded(at, {k}) : 0)' for k in range(count)]
        choices = ['[size] "n"(Size), [bits] "n"(Bits), [global] "n"(int{Global})']
        text = [f"{self.prefix}DETAIL_{direction.upper()}_BATCH("]
        for k in range(count):
            address = count + 2 * k
            first, second = (k, address) if direction == "load" else (address, k)
            text.append(literal([f".Lone %{first}, %{second}, %c{address + 1}"]))
        text[-1] += ")"
        outputs, inputs = (data, addresses) if direction == "load" else ([], data + addresses)
        return _asm(text, [*_listed(outputs), *_listed(inputs + choices)], 8)


def _listed(operands: list[str]) -> Iterator[str]:
    yield ":"
    yield from (f"{operand}," for operand in operands[:-1])
    yield from operands[-1:]


def enumerators(rows: Iterable[Enumerator]) -> str:
    lines = []
    for row in rows:
        lines.append(f"    {f'{row.name} = {row.value},':21} // {comment_text(row.comment)}")
        if row.warning:
            lines.append(f"{'':26}// WARNING: {row.warning}")
    return "\n".join(lines)
