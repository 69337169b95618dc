"""Keeps ptxas from converting a float of which a store wants the low bits."""

from __future__ import annotations

from ...dialects import ptx
from ...dialects.ptx.registers import Names, Register, instructions_with_names, unused_prefix
from ...dialects.ptx.roles import FLOAT_BITS, INTEGER_BITS, types_of, written_by

_NARROWEST_REGISTER = 16
_LANES = {"v2": "xy", "v4": "xyzw"}


class TruncateStoresPass:
    """Move the low bits of a float to an integer register, and store that.

    A store from a wider register means its low bits. But if a float instruction wrote the register, ptxas
    converts the number instead, so that `(x * y).to_bits() as u8` becomes `(x * y) as u8`.
    Inline PTX is repaired too.
    """

    name = "ptx-truncate-stores"

    def apply(self, program: ptx.Program) -> None:
        for function in program.functions:
            stores = {
                instruction: values
                for instruction, names in instructions_with_names(function)
                if instruction.opcode == "st" and (values := _wider_values(instruction, names))
            }
            floats = _written_as_floats(function) if stores else set[Register]()
            function.replace(
                {
                    store: _truncated(store, values)
                    for store, values in stores.items()
                    if not floats.isdisjoint(values.values())
                }
            )


def _written_as_floats(function: ptx.Function) -> set[Register]:
    floats: set[Register] = set()
    for instruction, names in instructions_with_names(function):
        if not FLOAT_BITS.keys().isdisjoint(instruction.modifiers):
            floats.update(names.registers(written_by(instruction)))
    return floats


def _stored_bits(store: ptx.Instruction) -> int | None:
    """Of each element, if they are integers."""
    types = types_of(store)
    return INTEGER_BITS.get(types[0]) if types else None


def _stored_values(store: ptx.Instruction) -> tuple[ptx.Operand, ...]:
    """They follow the address. What may follow them, a cache policy or a barrier, is not stored."""
    if len(store.operands) < 2:
        return ()
    if isinstance(value := store.operands[1], ptx.Vector):
        return value.elements
    for shape, lanes in _LANES.items():
        if shape in store.modifiers:
            return tuple(ptx.Name(f"{value}.{lane}") for lane in lanes)
    return (value,)


def _wider_values(store: ptx.Instruction, names: Names) -> dict[ptx.Operand, Register]:
    bits = _stored_bits(store)
    wider: dict[ptx.Operand, Register] = {}
    for value in _stored_values(store):
        register = names.register(value.names[0]) if isinstance(value, ptx.Name) else None
        if bits and register and register.bits > bits:
            wider[value] = register
    return wider


def _truncated(store: ptx.Instruction, wider: dict[ptx.Operand, Register]) -> list[ptx.Statement]:
    """All the elements of a vector are narrowed alike, since they must have one size."""
    bits = INTEGER_BITS[types_of(store)[0]]
    held = max(bits, _NARROWEST_REGISTER)
    low, copy = unused_prefix("%low", store), unused_prefix("%bits", store)
    steps = [f".reg .b{held} {low}<{len(wider)}>;"]
    narrowed: dict[ptx.Operand, ptx.Operand] = {}
    for number, (value, register) in enumerate(wider.items()):
        narrowed[value] = ptx.Name(f"{low}{number}")
        source = str(value)
        if register.type in FLOAT_BITS:
            # An integer `cvt` takes no register that was declared as a float.
            source = f"{copy}{number}"
            steps += [f".reg .b{register.bits} {source};", f"mov.b{register.bits} {source}, {value};"]
        steps.append(f"cvt.u{held}.u{bits} {narrowed[value]}, {source};")
    values = tuple(narrowed.get(value, value) for value in _stored_values(store))
    address, _, *rest = store.operands
    stored = values[0] if len(values) == 1 else ptx.Vector(values)
    steps.append(store.respelled(store.mnemonic, address, stored, *rest))
    return ptx.parse_statements(f"{{ {' '.join(steps)} }}")
