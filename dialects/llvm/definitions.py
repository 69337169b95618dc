"""Builds functions and globals. Each is returned detached, to be added to a module."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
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
    *(
        "cold",
        "hot",
        "minsize",
        "optsize",
        "optnone",
        "noreturn",
        "norecurse",
        "nosync",
        "nofree",
        "nocallback",
    ),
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


class Sparse(NamedTuple):
    """`size` bytes, which are zeros but for these pieces, each at its offset."""

    size: int
    pieces: Sequence[tuple[int, bytes]] = ()


def global_variable(
    symbol: str,
    contents: Sparse | int,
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
    size = contents if isinstance(contents, int) else contents.size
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
    if isinstance(contents, Sparse) and not relocations and _is_dense(contents):
        properties["value"] = _dense(contents.pieces[0][1])
    elif isinstance(contents, Sparse):
        body.add_block(Block())
        build = Builder(body.block, location)
        fields = list(_fields(build, contents, relocations))
        value = build.struct(fields, packed=True) if relocations or len(fields) > 1 else fields[0]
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


def _is_dense(contents: Sparse) -> bool:
    return any(data.count(0) < len(data) == contents.size for _, data in contents.pieces)


def _fields(build: Builder, contents: Sparse, relocations: Sequence[Relocation]) -> Iterator[SSAValue]:
    """A pointer for each relocation, and between them an array for each piece and each run of zeros."""
    pointers = {relocation.offset: relocation for relocation in relocations}
    pieces = dict(contents.pieces)
    edges = {0, contents.size, *pieces, *(start + len(data) for start, data in pieces.items())}
    edges -= {offset + inside for offset in pointers for inside in range(1, 8)}
    edges |= {*pointers, *(offset + 8 for offset in pointers)}
    starts = sorted(pieces)
    for start, end in pairwise(sorted(edges)):
        if start in pointers:
            _, symbol, address_space, addend = pointers[start]
            pointer = build.cast("addrspacecast", build.address_of(symbol, address_space), ptr)
            yield build.gep(pointer, [addend]) if addend else pointer
            continue
        index = bisect_right(starts, start) - 1
        data = pieces[starts[index]][start - starts[index] : end - starts[index]] if index >= 0 else b""
        yield _bytes(build, data) if data else build.zero(ArrayType.of(end - start, i8))
