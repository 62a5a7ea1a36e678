"""What an arithmetic instruction or a branch does in one lane, from the statements in the spec."""

import ast
import re
from functools import cache, cached_property, lru_cache
from itertools import product
from types import CodeType, FunctionType
from typing import NamedTuple

from gfxgen.isa.decoding.operands import Operand, Read, Unknown, operand_of, options_of
from gfxgen.isa.decoding.patterns import stem_of
from gfxgen.isa.decoding.registers import EXEC, SCC, VCC, Registers
from gfxgen.isa.evaluation.numbers import FUNCTIONS
from gfxgen.spec.instructions import instructions

_SOURCES = ("a", "b", "c")


class Lane(NamedTuple):
    """`size` is the wave's, and `next_address` that of the instruction after this one."""

    number: int = 0
    size: int = 64
    next_address: int = 0


class Outcome(NamedTuple):
    """`bit` is this lane's part of the mask that goes to `Effect.masks`."""

    registers: dict[int, int]
    bit: bool
    taken: bool


class _Statement(NamedTuple):
    """`code` is that of a function from the values of `parameters` to those of `results`."""

    code: CodeType
    parameters: tuple[str, ...]
    results: tuple[str, ...]
    reads: frozenset[str]
    writes: frozenset[str]


@cache
def _texts() -> dict[str, str]:
    known = instructions()
    texts: dict[str, str] = {}
    for mnemonics, text in known.arithmetic.items():
        tests = known.tests.items() if "{test}" in mnemonics else [("", "")]
        for (test, sign), kind in product(tests, known.types if "{type}" in mnemonics else [""]):
            wide = re.sub(r"\b[a-d]\b", lambda name: name[0].upper(), text) if kind.endswith("64") else text
            names = mnemonics.format(test=test, type=kind).split()
            texts |= dict.fromkeys(names, wide.format(test=sign, type=kind))
    return texts


@cache
def _statement(stem: str) -> _Statement:
    if stem not in _texts():
        raise Unknown(stem)
    tree = ast.parse(_texts()[stem])
    reads: set[str] = set()
    writes: set[str] = set()
    for step in tree.body:
        names = [node for node in ast.walk(step) if isinstance(node, ast.Name)]
        reads |= {name.id for name in names if isinstance(name.ctx, ast.Load)} - writes
        writes |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    parameters, results = tuple(sorted(reads - {*FUNCTIONS, "select", "option"})), tuple(sorted(writes))
    source = f"def in_lane({', '.join(parameters)}): {_texts()[stem]}; return {', '.join(results)},"
    code = next(constant for constant in compile(source, stem, "exec").co_consts if isinstance(constant, CodeType))
    return _Statement(code, parameters, results, frozenset(reads), frozenset(writes))


@cache
def _plain_function(code: CodeType) -> FunctionType:
    """One for all the instructions with the same operation, so that their results can be cached together."""
    return FunctionType(code, FUNCTIONS | {"__builtins__": {}})


class Effect:
    """One operation, bound to its operands. A paired instruction has two."""

    def __init__(self, text: str) -> None:
        mnemonic, _, rest = text.partition(" ")
        stem = stem_of(mnemonic)
        self.statement = statement = _statement(stem)
        self.operands: dict[str, Operand] = {}
        self.masks: list[Registers] = []
        self.selector = Registers(VCC, 2)
        self.keep_rest = True
        texts = [] if "taken" in statement.writes else [operand.partition(" ")[0] for operand in rest.split(", ")]
        floats = re.findall(r"_b?f(\d\d)", stem)
        float_width = int(floats[-1]) if floats else 16 if stem.endswith("16") else 32
        names = statement.reads | statement.writes
        sources = [name for letter in _SOURCES for name in (letter, letter.upper()) if name in names]
        for name in {"d", "D"} & names:
            self.operands[name] = operand_of(texts.pop(0))
        selected = "m" in names and len(texts) > len(sources) + len({"k"} & names)
        if selected:
            self.selector = operand_of(texts.pop()).registers or Registers(-1, 0)
        if "k" in names and len(texts) > len(sources):
            self.masks += filter(None, [operand_of(texts.pop(0)).registers])
        if "cmpx" in stem:
            self.masks.append(Registers(EXEC, 2))
        if len(texts) != len(sources):
            raise Unknown(text)
        for name, operand in zip(sources, texts, strict=True):
            self.operands[name] = operand_of(operand, 64 if name.isupper() else 32, float_width)
        self.functions: dict[str, object] = FUNCTIONS | {"__builtins__": {}}
        self._modify(text, options_of(text))
        is_plain = not {"select", "option"} & statement.reads
        self.in_lane = _plain_function(statement.code) if is_plain else FunctionType(statement.code, self.functions)

    def _modify(self, text: str, options: dict[str, str]) -> None:
        known = instructions()
        names = known.part_modifiers
        for letter, modifier in (("a", names.a), ("b", names.b), ("d", names.d)):
            if modifier in options:
                self.operands[letter] = self.operands[letter]._replace(part=known.parts[options.pop(modifier)])
        self.keep_rest = options.pop(names.rest, "") != names.zeros
        halves = [int(digit) for digit in re.findall(r"\d", options.pop(names.halves, ""))]
        if "select" in self.statement.reads:
            self.functions["select"] = lambda place: halves[place] if halves else 0
        elif any(halves):
            letters = [letter for letter in (*_SOURCES, "d") if letter in self.operands]
            # A comparison has a place for a result that it does not have.
            if len(halves) < len(letters) or any(halves[len(letters) :]):
                raise Unknown(text)
            for letter in (letter for letter, upper in zip(letters, halves, strict=False) if upper):
                self.operands[letter] = self.operands[letter]._replace(part=known.parts["WORD_1"])
        if "option" in self.statement.reads:
            self.functions["option"] = lambda name: int(options.get(name, "0"), 0)
        elif options:
            raise Unknown(text)

    @cached_property
    def inputs(self) -> tuple[int, ...]:
        """The numbers of the registers whose values matter."""
        reads = self.statement.reads
        runs = [self.operands[name].registers for name in self.operands if name in reads or self.operands[name].part]
        special = {"m": self.selector, "scc": Registers(SCC), "vcc": Registers(VCC, 2), "exec": Registers(EXEC, 2)}
        runs += (run for name, run in special.items() if name in reads)
        return tuple({number for run in runs if run for number in run.numbers()})

    def apply(self, read: Read, lane: Lane) -> Outcome:
        reads, writes = self.statement.reads, self.statement.writes
        values = {name: operand.read(read) for name, operand in self.operands.items() if name in reads}
        values |= {"lane": lane.number, "pc": lane.next_address}
        for name, first in (("vcc", VCC), ("exec", EXEC)):
            if name in reads:
                values[name] = Operand(Registers(first, lane.size // 32)).read(read)
        if "scc" in reads:
            values["scc"] = read(SCC) & 1
        if "m" in reads:
            values["m"] = Operand(self.selector).read(read) >> lane.number & 1
        results = self.in_lane(*map(values.__getitem__, self.statement.parameters))
        values.update(zip(self.statement.results, results, strict=True))
        registers: dict[int, int] = {}
        for name, operand in self.operands.items():
            if name in writes:
                registers |= operand.written(values[name], read, keep_rest=self.keep_rest)
        if "exec" in writes:
            registers |= Operand(Registers(EXEC, lane.size // 32)).written(values["exec"], read)
        if "scc" in writes:
            registers[SCC] = 1 if values["scc"] else 0
        return Outcome(registers, bool(values.get("k")), bool(values.get("taken")))


@lru_cache(maxsize=1 << 14)
def effects_of(text: str) -> tuple[Effect, ...]:
    """Raises Unknown."""
    return tuple(map(Effect, text.split(" :: ")))
