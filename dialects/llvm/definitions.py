"""Builds functions and globals. Each is returned detached, to be added to a module."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import (
    ArrayAttr,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    LocationAttr,
    StringAttr,
    TensorType,
    i8,
)
from xdsl.ir import Attribute, Block, Region, SSAValue

from .attributes import LinkageAttr, array_attr, integer_attr
from .builder import Builder
from .constants import ConstantOp
from .parameters import Facts, store_facts
from .symbols import KERNEL, FuncOp, GlobalOp
from .syntax import UNIT
from .types import GENERIC, ArrayType, FunctionType, ptr

FUNCTION_KEYWORDS = {
    "alwaysinline": "always_inline",
    "noinline": "no_inline",
    "inlinehint": "inline_hint",
    "convergent": "convergent",
    "nounwind": "no_unwind",
    "willreturn": "will_return",
}
"""LLVM's function attributes that have a property of their own. Others go in `passthrough`."""
OTHER_FUNCTION_KEYWORDS = (
    *("cold", "hot", "minsize", "optsize", "noreturn", "norecurse", "nosync", "nofree", "nocallback"),
    *("mustprogress", "speculatable", "nocreateundeforpoison", "nomerge", "noduplicate", "nobuiltin"),
)
"""In `passthrough`, any other string is an attribute in quotes."""


def function(
    symbol: str,
    inputs: Sequence[Attribute],
    result: Attribute | None = None,
    *,
    define: bool = True,
    linkage: str = "external",
    kernel: bool = False,
    keywords: Sequence[str] = (),
    parameter_facts: Sequence[Facts] = (),
    launch_bounds: Mapping[str, int | tuple[int, ...]] | None = None,
    location: LocationAttr | None = None,
) -> FuncOp:
    """A function with an empty entry block, or a declaration.

    `keywords` are LLVM's, such as `inlinehint` or `cold`. `launch_bounds` maps `maxntid`, `reqntid` and
    `cluster_dim` to tuples, and `minctasm` and `maxnreg` to integers.
    """
    properties: dict[str, Attribute] = {
        "sym_name": StringAttr(symbol),
        "function_type": FunctionType.of(inputs, result),
        "linkage": LinkageAttr(linkage),
        **{FUNCTION_KEYWORDS[word]: UNIT for word in keywords if word in FUNCTION_KEYWORDS},
    }
    if others := [StringAttr(word) for word in keywords if word not in FUNCTION_KEYWORDS]:
        properties["passthrough"] = ArrayAttr(others)
    store_facts(properties, "arg_attrs", parameter_facts)
    attributes: dict[str, Attribute] = {KERNEL: UNIT} if kernel else {}
    for name, bound in (launch_bounds or {}).items():
        attributes[f"nvvm.{name}"] = integer_attr(bound, 32) if isinstance(bound, int) else array_attr(bound)
    body = Region(Block(arg_types=inputs)) if define else Region()
    return FuncOp.create(properties=properties, attributes=attributes, regions=[body], location=location)


class Relocation(NamedTuple):
    """Eight bytes of a global that hold a generic pointer to `symbol`, plus `addend`."""

    offset: int
    symbol: str
    address_space: int = GENERIC
    """Where the target lives. Functions are generic."""
    addend: int = 0


def global_variable(
    symbol: str,
    contents: bytes | int,
    align: int,
    *,
    relocations: Sequence[Relocation] = (),
    address_space: int = GENERIC,
    linkage: str = "internal",
    constant: bool = False,
    externally_initialized: bool = False,
    location: LocationAttr | None = None,
) -> GlobalOp:
    """A global of these bytes. Given a size instead, it is uninitialised, or if external a declaration."""
    size = contents if isinstance(contents, int) else len(contents)
    properties: dict[str, Attribute] = {
        "sym_name": StringAttr(symbol),
        "global_type": ArrayType.of(size, i8),
        "linkage": LinkageAttr(linkage),
        "addr_space": integer_attr(address_space, 32),
        "alignment": integer_attr(align),
    }
    if constant:
        properties["constant"] = UNIT
    if externally_initialized:
        properties["externally_initialized"] = UNIT
    body = Region()
    if isinstance(contents, bytes) and not relocations and contents.count(0) < size:
        properties["value"] = _dense(contents)
    elif isinstance(contents, bytes):
        body.add_block(Block())
        build = Builder(body.block, location)
        value = _with_pointers(build, contents, relocations) if relocations else _bytes(build, contents)
        properties["global_type"] = value.type
        build.ret(value)
    return GlobalOp.create(properties=properties, regions=[body], location=location)


def _dense(data: bytes) -> Attribute:
    return DenseIntOrFPElementsAttr(TensorType(i8, [len(data)]), BytesAttr(data))


def _bytes(build: Builder, data: bytes) -> SSAValue:
    type_ = ArrayType.of(len(data), i8)
    if data.count(0) == len(data):
        return build.zero(type_)
    return build.value(ConstantOp, (), type_, {"value": _dense(data)})


def _with_pointers(build: Builder, data: bytes, relocations: Sequence[Relocation]) -> SSAValue:
    fields: list[SSAValue] = []
    done = 0
    for offset, symbol, address_space, addend in sorted(relocations):
        if offset > done:
            fields.append(_bytes(build, data[done:offset]))
        pointer = build.cast("addrspacecast", build.address_of(symbol, address_space), ptr)
        fields.append(build.gep(pointer, [addend]) if addend else pointer)
        done = offset + 8
    if done < len(data):
        fields.append(_bytes(build, data[done:]))
    return build.struct(fields, packed=True)
