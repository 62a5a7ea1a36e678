"""Calls as the source of kernels. Most share a kernel, because the compiler takes far longer over many small ones."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from gfxgen.verify.calls.base import Call

_SHARING = 12


class Kernels(NamedTuple):
    """`numbers` has, by each kernel's name, the numbers of its calls."""

    calls: Sequence[Call]
    numbers: dict[str, list[int]]

    def source(self) -> str:
        return "".join(self._kernel(name, numbers) for name, numbers in self.numbers.items())

    def _kernel(self, name: str, numbers: list[int]) -> str:
        lines = [f"CALLS({name.removeprefix('probe')}) {{"]
        for number in numbers:
            call = self.calls[number]
            arguments = "".join(f"const auto {key} = {argument.source}; " for key, argument in call.arguments.items())
            text = f"{{ CALL({number}); {arguments}{call.body} }}"
            lines += [f"#if {call.condition}", text, "#endif"] if call.condition else [text]
        return "\n".join([*lines, 'AT("end"); }\n'])


def _shares(calls: Mapping[int, Call]) -> Iterator[list[int]]:
    yield from ([number] for number, call in calls.items() if call.alone)
    sharing = sorted((number for number, call in calls.items() if not call.alone), key=lambda n: calls[n].lanes)
    for _, group in groupby(sharing, lambda number: calls[number].lanes):
        numbers = list(group)
        yield from (numbers[start : start + _SHARING] for start in range(0, len(numbers), _SHARING))


def kernels_of(calls: Sequence[Call], prefix: str) -> Kernels:
    """With the prefix Own, its kernels count as the compiler's own."""
    shares = _shares(dict(enumerate(calls)))
    return Kernels(calls, {f"probe{prefix}Calls{numbers[0]}": numbers for numbers in shares})
