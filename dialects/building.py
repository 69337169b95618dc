"""Builds `mir` from Python, for other compilers' front ends."""

from __future__ import annotations

import inspect
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal

from xdsl.dialects.builtin import ArrayAttr, LocationAttr, ModuleOp, StringAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.traits import IsTerminator
from xdsl.utils.exceptions import VerifyException

from ..errors import CompileError, Diagnostic, Position
from . import mir
from .locations import location_at
from .verify import verify_module

_PACKAGE = __name__.partition(".")[0]


def _callers_position() -> Position:
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in (_PACKAGE, "contextlib"):
        frame = frame.f_back
    return Position(frame.f_code.co_filename, frame.f_lineno, 1) if frame else Position("<builder>")


class ModuleBuilder:
    """Defines types, statics and functions. An op is located at the Python line that built it, unless `at` says."""

    def __init__(self) -> None:
        self._module = ModuleOp([])
        self._layouts = mir.Layouts()

    def _add(self, op: Operation) -> None:
        op.location = location_at(_callers_position())
        self._module.body.block.add_op(op)
        self._layouts.define(op)

    def struct(
        self,
        name: str,
        fields: Mapping[str, Attribute],
        *,
        offsets: Sequence[int] | None = None,
        size: int | None = None,
        align: int | None = None,
    ) -> mir.AdtType:
        """With C's layout, or with all of `offsets`, `size` and `align`."""
        if (offsets is None) != (size is None) or (offsets is not None and len(offsets) != len(fields)):
            message = "expected a size and an offset for each field, or neither"
            raise CompileError(Diagnostic(message, _callers_position()))
        placed = tuple(map(mir.Field, fields.values(), offsets or [0] * len(fields), fields))
        self._add(mir.StructOp.define(name, mir.Shape((mir.Variant(placed),), size, align)))
        return mir.AdtType(name)

    def union(self, name: str, fields: Mapping[str, Attribute]) -> mir.AdtType:
        placed = tuple(mir.Field(type_, 0, field) for field, type_ in fields.items())
        self._add(mir.UnionOp.define(name, mir.Shape((mir.Variant(placed),))))
        return mir.AdtType(name)

    def enum(self, name: str, variants: Mapping[str, Sequence[Attribute]]) -> mir.AdtType:
        """With the layout of `#[repr(i32)]`, and discriminants that count from 0."""
        numbered = tuple(
            mir.Variant(tuple(map(mir.Field, types)), variant, discriminant=index, tag=index)
            for index, (variant, types) in enumerate(variants.items())
        )
        self._add(mir.EnumOp.define(name, mir.Shape(numbered)))
        return mir.AdtType(name)

    def layout(self, type_: Attribute) -> mir.Layout:
        """Its `size`, its `align`, and its `fields`, each with a `type` and an `offset`."""
        try:
            return self._layouts.of(type_)
        except VerifyException as error:
            raise CompileError(Diagnostic(str(error), _callers_position())) from None

    def static(
        self, name: str, type_: Attribute, data: bytes = b"", *, mutable: bool = False, shared: bool = False
    ) -> None:
        """No data means zeros. A `shared` static is one for each block, mutable, and starts uninitialised."""
        space = mir.AddressSpace.SHARED if shared else mir.AddressSpace.GLOBAL
        initial = None if shared and not data else data
        storage = mir.Storage(type_, initial, mutable=mutable or shared, space=space, private=True)
        self._add(mir.StaticOp.define(name, storage))

    def function(
        self,
        name: str,
        parameters: Mapping[str, Attribute],
        result: Attribute | None = None,
        *,
        inline: Literal["hint", "always", "never"] | None = None,
    ) -> FunctionBuilder:
        outputs = [] if result is None else [result]
        function = mir.FuncOp.declare(name, list(parameters.values()), outputs, private=True)
        if inline:
            function.attributes["inline_intent"] = mir.InlineIntentAttr(mir.InlineIntent(inline))
        self._add(function)
        return FunctionBuilder(function, list(parameters), self._layouts)

    def kernel(self, name: str, parameters: Mapping[str, Attribute]) -> FunctionBuilder:
        """A parameter that is a reference carries the promises of a Rust reference. A raw pointer carries none."""
        function = mir.FuncOp.declare(name, list(parameters.values()), kernel=True)
        function.attributes["parameter_names"] = ArrayAttr(map(StringAttr, parameters))
        function.attributes["reference_param_validity"] = ArrayAttr(
            mir.ReferenceParamValidity(self._facts(index, type_))
            for index, type_ in enumerate(parameters.values())
            if isinstance(type_, mir.RefType)
        )
        self._add(function)
        return FunctionBuilder(function, list(parameters), self._layouts)

    def _facts(self, index: int, reference: mir.RefType) -> mir.ReferenceFacts:
        pointee = self.layout(reference.pointee)
        plain = not (pointee.has_cell or pointee.pinned)
        readonly = plain and not reference.mutable
        return mir.ReferenceFacts(index, nonnull=True, align=pointee.align, noalias=plain, readonly=readonly)

    def finish(self) -> ModuleOp:
        """The module, verified."""
        verify_module(self._module)
        return self._module


class FunctionBuilder(mir.OpBuilder):
    """Appends ops to `block`, with a method for each op. Assign to `block` to continue in another."""

    def __init__(self, function: mir.FuncOp, names: Sequence[str], layouts: mir.Layouts) -> None:
        super().__init__(layouts, function.add_entry())
        self._function = function
        self._location: LocationAttr | None = None
        self.arguments: Sequence[SSAValue] = self.block.args
        for argument, name in zip(self.arguments, names, strict=True):
            argument.name_hint = name if SSAValue.is_valid_name(name) else None

    @property
    def location(self) -> LocationAttr:
        return self._location or location_at(_callers_position())

    @location.setter
    def location(self, location: LocationAttr) -> None:  # pyright: ignore[reportIncompatibleVariableOverride]
        self._location = location

    def at(self, file: str, line: int, column: int = 1) -> None:
        """Errors and panics in the ops that follow name this place in the user's source."""
        self._location = location_at(Position(file, line, column))

    def new_block(self, *argument_types: Attribute) -> Block:
        block = Block(arg_types=argument_types)
        self._function.body.add_block(block)
        return block

    def element(self, sequence: SSAValue, index: SSAValue) -> SSAValue:
        """The place `sequence[index]` in a slice or an array, after a bounds check that panics."""
        array = mir.pointee_of(sequence)
        fixed = isinstance(array, mir.ArrayType)
        length = self.constant(array.length, mir.USIZE) if fixed else self.metadata(sequence)
        super().assert_(self.cmp(mir.Predicate.LT, index, length), "index out of bounds")
        return self.index(sequence, index)

    def global_index(self) -> SSAValue:
        """`blockIdx.x * blockDim.x + threadIdx.x`, as a `ui64`."""
        block, width, thread = (
            self.cast(mir.IntCastOp, self.intrinsic("special_register", [], [mir.U32], [name])[0], mir.USIZE)
            for name in ("ctaid.x", "ntid.x", "tid.x")
        )
        return self.binary(mir.AddOp, self.binary(mir.MulOp, block, width), thread)

    @contextmanager
    def if_(self, condition: SSAValue) -> Generator[None]:
        """The ops built inside run only if `condition` holds."""
        inside, after = self.new_block(), Block()
        self.cond_br(condition, mir.Edge(inside), mir.Edge(after))
        self.block = inside
        yield
        if not self._is_ended():
            self.br(after)
        self._continue_in(after)

    @contextmanager
    def for_(self, start: SSAValue, stop: SSAValue) -> Generator[SSAValue]:
        """The ops built inside run for each integer from `start` up to `stop`. Keep other state in slots."""
        head, inside, after = self.new_block(start.type), self.new_block(), Block()
        (counter,) = head.args
        self.br(head, [start])
        self.block = head
        self.cond_br(self.cmp(mir.Predicate.LT, counter, stop), mir.Edge(inside), mir.Edge(after))
        self.block = inside
        yield counter
        if not self._is_ended():
            self.br(head, [self.binary(mir.AddOp, counter, self.constant(1, start.type), unchecked=True)])
        self._continue_in(after)

    def _is_ended(self) -> bool:
        return self.block.last_op is not None and self.block.last_op.has_trait(IsTerminator)

    def _continue_in(self, block: Block) -> None:
        self._function.body.add_block(block)
        self.block = block
