"""The outline of an imported program."""

from __future__ import annotations

import re

from xdsl.dialects.builtin import ModuleOp, StringAttr

from ..dialects import mir
from ..outline import Generic, GenericParameter, GenericSignature, Outline, Pattern
from .schema import GenericKernel, Program

_NAMES_MARK = "parameters("


def outline_of(program: Program, module: ModuleOp) -> Outline:
    return Outline(tuple(map(_signature, program["generic_kernels"])), _variables(module))


def _signature(kernel: GenericKernel) -> GenericSignature:
    names = _parameter_names(kernel)
    return GenericSignature(
        kernel["name"],
        tuple(Generic(*generic) for generic in kernel["generics"]),
        tuple(
            GenericParameter(name, re.sub(r"\w+::(?=\w)|'\w+,? ", "", type_name), Pattern.from_json(pattern))
            for name, (type_name, pattern) in zip(names, kernel["parameters"], strict=True)
        ),
    )


def _parameter_names(kernel: GenericKernel) -> list[str]:
    """`#[kernel]` lists them, with any that a `cfg` then removes. As in an instance, a pattern has a number."""
    mark = next((mark for mark in kernel["attributes"] if mark.startswith(_NAMES_MARK)), "")
    names = [name.strip().removeprefix("r#") for name in mark[len(_NAMES_MARK) : -1].split(",")[:-1]]
    if len(names) != len(kernel["parameters"]):
        names = ["_"] * len(kernel["parameters"])
    return [f"arg{index}" if name == "_" else name for index, name in enumerate(names)]


def _variables(module: ModuleOp) -> tuple[str, ...]:
    statics = {op.symbol: op for op in module.ops if isinstance(op, mir.StaticOp)}
    names = {
        symbol: name.data
        for symbol, op in statics.items()
        if isinstance(name := op.attributes.get("source_name"), StringAttr)
    }

    def may_change(symbol: str) -> bool:
        """Its own bytes, or memory with no name that only it leads to."""
        reached = [symbol]
        seen = {symbol}
        for one in reached:
            storage = statics[one].storage.data
            if storage.mutable and storage.space is mir.AddressSpace.GLOBAL:
                return True
            targets = {relocation.symbol for relocation in storage.relocations} - seen
            reached += (target for target in targets if target in statics and target not in names)
            seen |= targets
        return False

    # The library's own, such as the counter of a grid's barrier, carry nothing from one launch to the next.
    of_user = {symbol: name for symbol, name in names.items() if not name.startswith("cuda_device::")}
    return tuple(name for symbol, name in of_user.items() if may_change(symbol))
