"""From an operation to its PTX. The hardware guards registers itself, and ptxas sees into asm, so nothing waits."""

from gfxgen.backends.lowered import Asm, Builtin, Lowered, Unsupported
from gfxgen.operations import Operation
from gfxgen.spec.model import SIZES, Direction, Family, Fences, Ordered, Scope

# The names by which a spec's `waits` choose a fence.
WAIT_SCOPES: dict[str, Scope] = {"block": "group", "group": "group", "device": "device", "system": "system"}

_CONSTRAINTS = {2: "h", 4: "r", 8: "l"}


def _fences(family: Family) -> Fences:
    assert family.fences, "the rules require it"
    return family.fences


def _ordered(family: Family) -> Ordered:
    assert family.ordered, "the rules require it"
    return family.ordered


def fence_for_wait(family: Family, name: str) -> str:
    """A spec may also give the instruction itself, under `counters`."""
    if name in family.waits.counters:
        return str(family.waits.counters[name].instruction)
    return _fences(family).instructions[WAIT_SCOPES[name]]


def _filled(mnemonic: str, scope: str, space: str, hint: str = "") -> str:
    return mnemonic.replace("{scope}", scope).replace("{space}", space).replace("{hint}", hint)


def _space(family: Family, operation: Operation) -> str:
    return family.atomics.space if operation.space == "global" else ""


def _order_and_scope(family: Family, operation: Operation) -> str:
    ordered = _ordered(family)
    return ordered.orders[operation.order] + ordered.scopes[operation.scope]


def _mnemonic(family: Family, operation: Operation, direction: Direction) -> str:
    ordered, policy = _ordered(family), family.policy.of(direction)
    size = next(size for size in SIZES if size == operation.size)
    any_form = (ordered.load if direction == "load" else ordered.store)[size]
    space, hint = _space(family, operation), policy.of(operation.hint)
    wide_load = direction == "load" and size == max(SIZES)
    if operation.order != "relaxed":
        # When ptxas narrows a wide load that has a hint, it loses the scope.
        return _filled(any_form, _order_and_scope(family, operation), space, "" if wide_load else hint)
    if operation.space == "generic":
        return _filled(any_form, ordered.any_memory, space)
    if wide_load and operation.scope == "wave":
        return _filled(any_form, "", space, hint)
    relaxed_form = family.access.of(direction)[size]
    return _filled(relaxed_form, policy.of(operation.scope), space, hint)


def access(family: Family, operation: Operation) -> Asm | Builtin:
    loads = operation.kind.startswith("load")
    if operation == Operation(operation.kind, operation.size, operation.space):
        return Builtin(
            "data = load_ordinary<Size>(p);" if loads else "store_ordinary<Size>(p, static_cast<word<Size>>(data));"
        )
    mnemonic = _mnemonic(family, operation, "load" if loads else "store")
    if operation.size < max(SIZES):
        data = f'{_CONSTRAINTS[max(operation.size, 4)]}"(data)'
        if loads:
            return Asm((f"{mnemonic} %0, [%1];",), f'"={data}', '"l"(at)')
        return Asm((f"{mnemonic} [%0], %1;",), "", f'"l"(at), "{data}')
    declare, move = f"{{ .reg {family.access.pair['type']} pair;", family.access.pair["move"]
    if loads:
        body = (declare, f"{mnemonic} pair, [%2];", f"{move} {{ %0, %1 }}, pair; }}")
        return Asm(body, '"=l"(data.low), "=l"(data.high)', '"l"(at)')
    body = (declare, f"{move} pair, {{ %1, %2 }};", f"{mnemonic} [%0], pair; }}")
    return Asm(body, "", '"l"(at), "l"(data.low), "l"(data.high)')


def reduction(family: Family, operation: Operation) -> Lowered:
    name = operation.hardware_atomic
    form = next((text for known, text in family.atomics.pointer.items() if known == name), None)
    if form is None:
        return Unsupported("the hardware lacks it")
    mnemonic = _filled(form, family.policy.atomic[operation.scope], _space(family, operation))
    return Asm((f"{mnemonic} [%0], %1;",), "", f'"l"(at), "{_CONSTRAINTS[operation.size]}"(value)')


def fetch(family: Family, operation: Operation) -> Lowered:
    """ptxas makes a reduction of one whose result is unused."""
    register = _CONSTRAINTS[operation.size]
    operands, inputs = "%0, [%1], %2", f'"l"(at), "{register}"(value)'
    if operation.kind == "compare_exchange":
        form = next((text for size, text in family.atomics.swap.items() if size == operation.size), None)
        operands, inputs = "%0, [%1], %2, %3", f'"l"(at), "{register}"(guess), "{register}"(value)'
    else:
        name = operation.hardware_atomic
        form = next((text for known, text in _ordered(family).fetch.items() if known == name), None)
    if form is None:
        return Unsupported("the hardware lacks it")
    mnemonic = _filled(form, _order_and_scope(family, operation), _space(family, operation))
    return Asm((f"{mnemonic} {operands};",), f'"={register}"(old)', inputs)


def fence(family: Family, operation: Operation) -> Asm:
    if operation.order == "seq_cst":
        ordered = _ordered(family)
        return Asm((_filled(ordered.total_fence, ordered.scopes[operation.scope], "") + ";",))
    return Asm((_fences(family).instructions[operation.scope] + ";",))


def wait(family: Family, operation: Operation) -> Asm:
    """What a wait adds here is order, which a fence gives. That of stores is the widest."""
    waits = family.waits
    names = {"wait_loads": waits.loads, "wait_lds": waits.lds, "wait_lds_copies": waits.lds}
    return Asm((fence_for_wait(family, names.get(operation.kind, waits.stores)) + ";",))


def special(lines: tuple[str, ...], outputs: str = "", inputs: str = "") -> Asm:
    """The spec's own text, with its one operand."""
    escaped = (line.replace("%", "%%").replace("{result}", "%0").replace("{count}", "%0") for line in lines)
    return Asm(tuple(f"{line};" for line in escaped), outputs, inputs)
