"""LLVM's metadata that has no property of its own, as an op carries it from the reader back to the printer.

    %x = llvm.load %p {llvm.metadata = {range = [0 : i32, 4 : i32], noundef = []}} : !llvm.ptr -> i32

A node is an array of strings, numbers and nodes. One that LLVM tells apart by identity, such as an alias scope,
is `{id = 7, items = [...]}`. A pass that runs an op where it did not run before must drop these promises.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import cast

from xdsl.dialects.builtin import DictionaryAttr, ModuleOp
from xdsl.ir import Attribute, Operation

from ..sources import ROUNDS_ATTRIBUTE
from .attributes import integer_of

METADATA = "llvm.metadata"
LOOP_OPTIONS = "llvm.loop"
"""The kind that lists a loop's options, but for the one that `loop_annotation` holds."""
ARGUMENT = "argument"
"""The kind that holds the one argument of an intrinsic that takes metadata."""
KINDS = (
    *("range", "nonnull", "noundef", "align", "dereferenceable", "dereferenceable_or_null"),
    *("tbaa", "tbaa.struct", "alias.scope", "noalias", "noalias.addrspace", "captures"),
    *("prof", "unpredictable", "fpmath", "nontemporal", "invariant.load"),
)


def metadata_of(op: Operation) -> Mapping[str, Attribute]:
    return cast(DictionaryAttr, op.attributes[METADATA]).data if METADATA in op.attributes else {}


def attach(op: Operation, kind: str, node: Attribute) -> None:
    op.attributes[METADATA] = DictionaryAttr({**metadata_of(op), kind: node})


def rounds_of(module: ModuleOp) -> int:
    return integer_of(module.attributes.get(ROUNDS_ATTRIBUTE))
