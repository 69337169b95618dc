"""Functions, calls and intrinsics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Self, TypeVar, cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    FileLineColLoc,
    FunctionType,
    ModuleOp,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
)
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import HasParent, IsolatedFromAbove, SymbolOpInterface
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from ..effects import WORST, Declares
from ..scope import Scope
from .attributes import (
    Contract,
    InlineIntent,
    InlineIntentAttr,
    LaunchContractAttr,
    Param,
    ParamsAttr,
    ReferenceFacts,
    ReferenceParamValidity,
)
from .base import MirOp, expect_types
from .contracts import verify_contract, verify_reference_facts
from .definitions import ItemOp
from .intrinsics import DECLARATIONS, effects_of_call
from .keys import Keys, ListOf, verify_attributes
from .layouts import Layouts
from .syntax import parse_flag, parse_text, print_types
from .types import FnType

_Attr = TypeVar("_Attr", bound=Attribute)


def flat_symbol(reference: SymbolRefAttr) -> str:
    if reference.nested_references.data:
        raise VerifyException(f"expected a symbol of this module, got {reference}")
    return reference.root_reference.data


@irdl_op_definition
class FuncOp(ItemOp):
    """A function with at most one result; a declaration if it has no body. A `kernel` is launched, never called.

    Only the module can reach a `private` one. Its attributes: `inline_intent`; `source_name`, the Rust path;
    `cold`; `convention`; and on a kernel `reference_param_validity` (a list), `launch_contract` and `parameter_names`.
    A kernel's `index_1d` and `index_2d` locate a thread's index that is not valid in a launch of more dimensions.

    mir.func private @twice(%x: f32) -> f32 attributes {inline_intent = #mir.inline_intent<hint>} { ... }
    """

    name = "mir.func"
    KEYS: ClassVar[Keys] = {
        "inline_intent": InlineIntentAttr,
        "source_name": StringAttr,
        "cold": UnitAttr,
        "convention": StringAttr,
        "reference_param_validity": ListOf(ReferenceParamValidity),
        "launch_contract": LaunchContractAttr,
        "parameter_names": ListOf(StringAttr),
        "index_1d": FileLineColLoc,
        "index_2d": FileLineColLoc,
    }
    function_type = prop_def(FunctionType)
    kernel = opt_prop_def(UnitAttr)
    private = opt_prop_def(UnitAttr)
    body = region_def()
    traits = traits_def(SymbolOpInterface(), HasParent(ModuleOp), IsolatedFromAbove())

    @classmethod
    def declare(
        cls,
        name: str,
        inputs: Sequence[Attribute],
        outputs: Sequence[Attribute] = (),
        *,
        kernel: bool = False,
        private: bool = False,
        body: Region | None = None,
    ) -> Self:
        """A function that has no body until `add_entry` is called."""
        properties: dict[str, Attribute] = {
            "sym_name": StringAttr(name),
            "function_type": FunctionType.from_lists(inputs, outputs),
        }
        properties |= {flag: UnitAttr() for flag, on in (("kernel", kernel), ("private", private)) if on}
        return cls.create(properties=properties, regions=[body or Region()])

    def add_entry(self) -> Block:
        entry = Block(arg_types=self.inputs)
        self.body.add_block(entry)
        return entry

    @property
    def inputs(self) -> tuple[Attribute, ...]:
        return self.function_type.inputs.data

    @property
    def outputs(self) -> tuple[Attribute, ...]:
        return self.function_type.outputs.data

    @property
    def pointer_type(self) -> FnType:
        return FnType(self.inputs, self.outputs)

    @property
    def is_kernel(self) -> bool:
        return "kernel" in self.properties

    @property
    def is_private(self) -> bool:
        return "private" in self.properties

    @property
    def is_declaration(self) -> bool:
        return self.body.first_block is None

    @property
    def is_cold(self) -> bool:
        return self._attribute("cold", UnitAttr) is not None

    @property
    def source_name(self) -> str:
        name = self._attribute("source_name", StringAttr)
        return name.data if name else self.symbol

    @property
    def inline_intent(self) -> InlineIntent | None:
        intent = self._attribute("inline_intent", InlineIntentAttr)
        return intent.data if intent else None

    @property
    def launch_contract(self) -> Contract | None:
        contract = self._attribute("launch_contract", LaunchContractAttr)
        return contract.data if contract else None

    @property
    def index_sites(self) -> dict[int, FileLineColLoc]:
        """Where a kernel takes a thread's index that is valid in no launch of more dimensions, by that number."""
        sites = {rank: self._attribute(f"index_{rank}d", FileLineColLoc) for rank in (1, 2)}
        return {rank: site for rank, site in sites.items() if site}

    @property
    def reference_facts(self) -> list[ReferenceFacts]:
        return [facts.data for facts in self._list("reference_param_validity", ReferenceParamValidity)]

    @property
    def parameter_names(self) -> list[str]:
        """From the attribute of that name, else from the entry block's arguments."""
        if "parameter_names" in self.attributes or self.body.first_block is None:
            return [name.data for name in self._list("parameter_names", StringAttr)]
        return [argument.name_hint or f"arg{argument.index}" for argument in self.body.first_block.args]

    def _attribute(self, key: str, kind: type[_Attr]) -> _Attr | None:
        found = self.attributes.get(key)
        return found if isinstance(found, kind) else None

    def _list(self, key: str, kind: type[_Attr]) -> Sequence[_Attr]:
        found = self.attributes.get(key)
        return [item for item in found.data if isinstance(item, kind)] if isa(found, ArrayAttr) else ()

    def verify_(self) -> None:
        verify_attributes(self, self.KEYS)
        if not self.symbol or "\0" in self.symbol:
            raise VerifyException("expected a name that is not empty and has no NUL")
        if entry := self.body.first_block:
            expect_types("entry block argument", self.inputs, entry.arg_types)
        if "parameter_names" in self.attributes and len(self.parameter_names) != len(self.inputs):
            raise VerifyException(
                f"expected {len(self.inputs)} parameter names, got {len(self.parameter_names)}"
            )
        intent = self.inline_intent
        if not self.is_kernel:
            for key in ("reference_param_validity", "launch_contract", "index_1d", "index_2d"):
                if key in self.attributes:
                    raise VerifyException(f"expected {key} only on a kernel")
        elif intent is not None:
            raise VerifyException(f"expected no inline intent on a kernel, got {intent}")
        elif self.outputs or self.is_declaration or self.is_private:
            raise VerifyException("expected a kernel to have a body and no result, and not to be private")
        elif contract := self.launch_contract:
            verify_contract(contract)

    def verify_in(self, scope: Scope) -> None:
        layouts = scope.analysis(Layouts)
        layouts.check(self.pointer_type)
        for block in self.body.blocks:
            layouts.check_values(block.arg_types)
            for op in block.ops:
                if not isinstance(op, MirOp):
                    layouts.check_values(op.result_types)
        verify_reference_facts(self.reference_facts, self.inputs, layouts)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        private, kernel = parse_flag(parser, "private"), parse_flag(parser, "kernel")
        name = parser.parse_symbol_name().data
        start = parser.pos

        def parse_input() -> Parser.Argument | Attribute:
            argument = parser.parse_optional_argument()
            parser.parse_optional_location()
            return argument or parser.parse_type()

        inputs = parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_input)
        outputs: Sequence[Attribute] = []
        if parser.parse_optional_punctuation("->"):
            listed = parser.parse_optional_comma_separated_list(parser.Delimiter.PAREN, parser.parse_type)
            outputs = [parser.parse_type()] if listed is None else listed
        attributes = parser.parse_optional_attr_dict_with_keyword()
        arguments = [item for item in inputs if isinstance(item, Parser.Argument)]
        body = parser.parse_optional_region(arguments)
        if len(arguments) != (len(inputs) if body else 0):
            parser.raise_error("expected named arguments if there is a body, and bare types if not", start)
        types = [item.type if isinstance(item, Parser.Argument) else item for item in inputs]
        op = cls.declare(name, types, outputs, kernel=kernel, private=private, body=body)
        op.attributes.update(attributes.data if attributes else {})
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" " + "private " * self.is_private + "kernel " * self.is_kernel)
        printer.print_symbol_name(self.symbol)
        entry = self.body.first_block
        with printer.in_parens():
            if entry:
                printer.print_list(entry.args, printer.print_block_argument)
            else:
                print_types(printer, self.inputs)
        if self.outputs:
            printer.print_string(" -> ")
            print_types(printer, self.outputs)
        printer.print_op_attributes(self.attributes, print_keyword=True)
        if entry:
            printer.print_string(" ")
            printer.print_region(self.body, print_entry_block_args=False, print_empty_block=False)


@irdl_op_definition
class CallOp(MirOp):
    """Calls a function of this module. Arguments and the result are passed by value.

    %y = mir.call @twice(%x) : (f32) -> f32
    """

    name = "mir.call"
    callee = prop_def(SymbolRefAttr)
    arguments = var_operand_def()
    outputs = var_result_def()
    traits = traits_def(Declares(WORST))
    assembly_format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $outputs)"

    @property
    def symbol(self) -> str:
        return flat_symbol(self.callee)

    def verify_in(self, scope: Scope) -> None:
        super().verify_in(scope)
        callee = scope.lookup(self.symbol, FuncOp, "a function")
        if callee.is_kernel:
            raise VerifyException(f"expected a function that can be called, got the kernel @{self.symbol}")
        expect_types("argument", callee.inputs, self.operand_types)
        expect_types("result", callee.outputs, self.result_types)


@irdl_op_definition
class CallIndirectOp(MirOp):
    """Calls through a pointer. UB unless it points to a function whose signature is ABI-compatible, as Rust defines it.

    If it has the attribute `convention`, that must be the function's, which is `"Rust"` unless it has one too.

    %y = mir.call_indirect %f(%x) : !mir.fn<(f32) -> f32>
    """

    name = "mir.call_indirect"
    KEYS: ClassVar[Keys] = {"convention": StringAttr}
    callee = operand_def(FnType)
    arguments = var_operand_def()
    outputs = var_result_def()
    traits = traits_def(Declares(WORST))

    @property
    def signature(self) -> FnType:
        return cast(FnType, self.callee.type)

    def verify_(self) -> None:
        expect_types("argument", self.signature.inputs, self.operand_types[1:])
        expect_types("result", self.signature.outputs, self.result_types)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        operands = [parser.parse_unresolved_operand(), *parser.parse_op_args_list()]
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        signature = parser.parse_type()
        if not isinstance(signature, FnType):
            parser.raise_error(f"expected a !mir.fn type, got {signature}", start)
        resolved = parser.resolve_operands(operands, [signature, *signature.inputs], start)
        return cls.create(operands=resolved, result_types=signature.outputs, attributes=attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.callee)
        printer.print_operands(self.arguments)
        printer.print_op_attributes(self.attributes)
        printer.print_string(" : ")
        printer.print_attribute(self.signature)


@irdl_op_definition
class IntrinsicOp(MirOp):
    """Calls an intrinsic. Constants go in the brackets.

    The call must fit the intrinsic's declaration. A name that xmir does not declare may be one that an embedder
    supplies: such a call is checked when the module is compiled, and may have any effect.

    %n = mir.intrinsic "ctpop"(%x) : (ui64) -> ui32
    """

    name = "mir.intrinsic"
    callee = prop_def(StringAttr)
    constants = opt_prop_def(ParamsAttr, prop_name="params")
    arguments = var_operand_def()
    outputs = var_result_def()
    traits = traits_def(Declares(effects_of_call))

    @classmethod
    def call(
        cls,
        name: str,
        arguments: Sequence[SSAValue],
        outputs: Sequence[Attribute],
        params: Sequence[Param] = (),
    ) -> Self:
        properties: dict[str, Attribute] = {"callee": StringAttr(name)}
        if params:
            properties["params"] = ParamsAttr(tuple(params))
        return cls.create(operands=arguments, result_types=outputs, properties=properties)

    @property
    def intrinsic(self) -> str:
        return self.callee.data

    @property
    def params(self) -> tuple[Param, ...]:
        return self.constants.data if self.constants else ()

    def verify_layouts(self, layouts: Layouts) -> None:
        for param in self.params:
            if isinstance(param, Attribute):
                layouts.check(param)
        if mismatch := self.mismatch(layouts):
            raise VerifyException(mismatch)

    def mismatch(self, layouts: Layouts) -> str | None:
        """How this call departs from its declaration, if it has one."""
        declaration = DECLARATIONS.get(self.intrinsic)
        return declaration.mismatch(self, layouts) if declaration else None

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        name, params = parse_text(parser), ParamsAttr.parse_list(parser)
        operands = parser.parse_op_args_list()
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        signature = parser.parse_function_type()
        arguments = parser.resolve_operands(operands, signature.inputs.data, start)
        op = cls.call(name, arguments, signature.outputs.data, params or ())
        op.attributes.update(attributes)
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_string_literal(self.intrinsic)
        if self.constants and self.params:
            self.constants.print_list(printer)
        printer.print_operands(self.operands)
        printer.print_op_attributes(self.attributes)
        printer.print_string(" : ")
        printer.print_function_type(self.operand_types, self.result_types)


OPS = [FuncOp, CallOp, CallIndirectOp, IntrinsicOp]
