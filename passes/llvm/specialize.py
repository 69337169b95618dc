"""Makes a variant: one kernel, with what its launcher has checked stated in LLVM's terms."""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, IntegerType, ModuleOp, UnitAttr, i32
from xdsl.ir import Attribute, Block, BlockArgument, Operation
from xdsl.passes import ModulePass

from ...analysis.interfaces.llvm import bounds_in
from ...analysis.references import reach
from ...dialects.llvm.attributes import ConstantRangeAttr, LinkageAttr, array_attr, integer_attr, integer_of
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.fields import IntegerField, fields_of
from ...dialects.llvm.metadata import attach
from ...dialects.llvm.parameters import facts_at, store_facts
from ...dialects.llvm.rewriting import defined_functions, ops_in, replace
from ...dialects.llvm.symbols import EXACT_BLOCK, LARGEST_BLOCK, AddressOfOp, FuncOp, GlobalValue
from ...dialects.llvm.types import is_pointer
from ...dialects.locations import error_at
from ...dialects.nvvm.registers import REGISTERS, SpecialRegisterOp
from ...facts import MOST_BLOCKS, SMALL, TINY, Facts


@dataclass(frozen=True, kw_only=True)
class SpecializePass(Facts, ModulePass):
    """Keep one kernel and what it reaches, and state facts that hold in each launch of it.

    That is legal only for launches with those facts, so the runtime checks them first. Parameters count from 0,
    and `small` and `tiny` may also name the fields that the kernel lists in `xmir-fields`:

    specialize{kernel=k block=32,8,1 rank=2 small=1,2 tiny=2 ones=3 multiples_of_4=2 multiples_of_16=0}
    """

    name = "specialize"

    kernel: str = ""
    """Its symbol, which a module with one kernel does not need."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        kernel = self._find_kernel(op)
        _keep_only(kernel, op)
        self._state_parameters(kernel)
        bounds = self._register_bounds(kernel)
        if self.block and not {EXACT_BLOCK, LARGEST_BLOCK} & kernel.attributes.keys():
            # ptxas weighs registers against occupancy by it.
            kernel.attributes[EXACT_BLOCK] = array_attr(self.block)
        for function in defined_functions(op):
            for read in ops_in(function, *bounds):
                _bound(read, bounds[type(read)])

    def _find_kernel(self, module: ModuleOp) -> FuncOp:
        kernels = [function for function in defined_functions(module) if function.is_kernel]
        named = [kernel for kernel in kernels if self.kernel in ("", kernel.symbol)]
        if len(named) != 1:
            symbols = ", ".join(kernel.symbol for kernel in kernels) or "none"
            raise error_at(
                module, f"expected 'kernel' to name one llvm.func that is a kernel; there is {symbols}"
            )
        return named[0]

    def _state_parameters(self, kernel: FuncOp) -> None:
        entry = kernel.body.blocks[0]
        build = Builder.ahead_of(cast(Operation, entry.first_op))
        stated = [dict(facts_at(kernel, "arg_attrs", index)) for index in range(len(entry.args))]
        fields = fields_of(kernel)
        for slot, bound in (dict.fromkeys(self.small, SMALL) | dict.fromkeys(self.tiny, TINY)).items():
            if slot in fields:
                _bound_field(fields[slot], bound, entry, build)
                continue
            width = _width_of(kernel, slot)
            stated[slot]["llvm.range"] = ConstantRangeAttr((width, 0, bound))
            # Or LLVM would freeze it ahead of a division, which hides its range.
            stated[slot]["llvm.noundef"] = UnitAttr()
        divisors = dict.fromkeys(self.multiples_of_4, 4) | dict.fromkeys(self.multiples_of_16, 16)
        for slot, divisor in divisors.items():
            parameter = _parameter(kernel, slot)
            if is_pointer(parameter.type) and "llvm.byval" not in stated[slot]:
                _align(stated[slot], divisor)
            else:
                _width_of(kernel, slot)
                low_bits = build.binary("and", parameter, build.constant(divisor - 1, parameter.type))
                build.assume(build.icmp("eq", low_bits, build.constant(0, parameter.type)))
        for slot in self.ones:
            _width_of(kernel, slot)
            build = Builder.ahead_of(cast(Operation, entry.first_op))
            entry.args[slot].replace_all_uses_with(build.constant(1, entry.args[slot].type))
        store_facts(kernel.properties, "arg_attrs", stated)

    def _register_bounds(self, kernel: FuncOp) -> dict[type[SpecialRegisterOp], range]:
        if len(self.block) not in (0, 3) or not all(0 < extent <= 1024 for extent in self.block):
            raise error_at(kernel, f"expected 'block' to be three extents from 1 to 1024, got {self.block}")
        if self.rank not in (1, 2, 3) or not 0 < self.most_blocks <= MOST_BLOCKS:
            raise error_at(kernel, "expected 'rank' from 1 to 3, and 'most_blocks' from 1 to 2^31 - 1")
        bounds: dict[str, range] = {}
        for axis, extent in zip("xyz", self.block, strict=False):
            bounds[f"tid.{axis}"] = range(extent)
            bounds[f"ntid.{axis}"] = range(extent, extent + 1)
        if self.most_blocks < MOST_BLOCKS:
            bounds["ctaid.x"] = range(self.most_blocks)
            bounds["nctaid.x"] = range(1, self.most_blocks + 1)
        for axis in "xyz"[self.rank :]:
            bounds[f"tid.{axis}"] = bounds[f"ctaid.{axis}"] = range(1)
            bounds[f"ntid.{axis}"] = bounds[f"nctaid.{axis}"] = range(1, 2)
        return {REGISTERS[name]: values for name, values in bounds.items()}


def _keep_only(kernel: FuncOp, module: ModuleOp) -> None:
    """The facts hold for no other caller, so what is left is the kernel's own."""
    symbols = {op.symbol: op for op in module.ops if isinstance(op, GlobalValue)}
    reached = _symbols_reached(kernel.symbol, symbols)
    for name, symbol in symbols.items():
        if name not in reached:
            symbol.detach()
        elif isinstance(symbol, FuncOp) and not (symbol.is_kernel or symbol.is_declaration):
            symbol.linkage_attr = LinkageAttr("internal")
    for user in reached.values():
        for use in ops_in(user, CallOp, AddressOfOp):
            if isinstance(used := symbols.get(use.symbol or ""), FuncOp) and used.is_kernel:
                raise error_at(use, f"cannot specialise a kernel that uses the kernel @{used.symbol}")


def copy_of_kernel(module: ModuleOp, symbol: str) -> ModuleOp:
    """All that the pass would keep, which costs less than a copy of the whole module."""
    symbols = {op.symbol: op for op in module.ops if isinstance(op, GlobalValue)}
    copy = ModuleOp(
        [op.clone() for op in _symbols_reached(symbol, symbols).values()], dict(module.attributes)
    )
    copy.location = module.location
    return copy


def _symbols_reached(root: str, symbols: dict[str, GlobalValue]) -> dict[str, GlobalValue]:
    """In the order of `symbols`. Code that cannot run counts too, since it stays."""

    def ways(name: str) -> list[tuple[Operation, str]]:
        return [(use, use.symbol) for use in ops_in(symbols[name], CallOp, AddressOfOp) if use.symbol]

    reached = reach([root], ways)
    return {name: symbol for name, symbol in symbols.items() if name in reached}


def _parameter(kernel: FuncOp, slot: int) -> BlockArgument:
    parameters = kernel.body.blocks[0].args
    if not 0 <= slot < len(parameters):
        raise error_at(kernel, f"expected the number of one of {len(parameters)} parameters, got {slot}")
    return parameters[slot]


def _width_of(kernel: FuncOp, slot: int) -> int:
    type_ = _parameter(kernel, slot).type
    if not isinstance(type_, IntegerType) or type_.bitwidth < 32:
        raise error_at(kernel, f"expected parameter {slot} to be an integer of 32 bits or more, got {type_}")
    return type_.bitwidth


def _bound_field(field: IntegerField, bound: int, entry: Block, build: Builder) -> None:
    """LLVM merges the kernel's own loads of the field with this one."""
    address = build.gep(entry.args[field.parameter], [field.offset])
    value = build.load(address, IntegerType(8 * field.size), 1)
    attach(cast(Operation, value.owner), "noundef", ArrayAttr([]))
    build.assume(build.icmp("ult", value, build.constant(bound, value.type)))


def _align(stated: dict[str, Attribute], align: int) -> None:
    """On the parameter: an assumption about the address would cost its loads their `.nc`."""
    stated["llvm.align"] = integer_attr(max(align, integer_of(stated.get("llvm.align"), 1)))


def _bound(read: SpecialRegisterOp, values: range) -> None:
    if len(values) == 1:
        replace(read, [Builder.ahead_of(read).constant(values.start, i32)])
    elif (known := bounds_in(read.range)) is None or len(known) > len(values):
        read.range = ConstantRangeAttr((32, values.start, values.stop))
