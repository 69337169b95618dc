"""Puts host code in the place of what only a GPU has."""

from __future__ import annotations

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block

from ...dialects.llvm.attributes import LinkageAttr
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallIntrinsicOp
from ...dialects.llvm.definitions import function as new_function
from ...dialects.llvm.intrinsics import IntrinsicOperation
from ...dialects.llvm.rewriting import Declarations, defined_functions, ops_in, replace
from ...dialects.llvm.symbols import FuncOp
from ...dialects.llvm.syntax import UNIT
from ...dialects.llvm.types import FunctionType
from ...dialects.nvvm.base import NVVMOperation
from .models import Model, Models, intrinsic_of, signature_of
from .symbols import rename

_PREFIX = "model."


def apply_models(module: ModuleOp, models: Models) -> None:
    """Each model becomes one function, which LLVM inlines."""
    users = defined_functions(module)
    declared = {
        op: model
        for op in module.ops
        if isinstance(op, FuncOp) and op.is_declaration
        if (model := _model_for(models, op.symbol, op.function_type))
    }
    if declared:
        # Under its own name, LLVM would take `vprintf` for the C library's.
        rename(module, {function.symbol: _PREFIX + function.symbol for function in declared})
    declarations = Declarations(module)
    for function, model in declared.items():
        _define(function, model, declarations)

    symbols: dict[tuple[str, FunctionType], str] = {}
    for user in users:
        for op in ops_in(user, CallIntrinsicOp, IntrinsicOperation, NVVMOperation):
            name, signature = intrinsic_of(op), signature_of(op)
            if (model := _model_for(models, name, signature)) is None:
                continue
            if (name, signature) not in symbols:
                symbol = symbols[name, signature] = declarations.unused_name(_PREFIX + name)
                function = new_function(symbol, signature.inputs, signature.result, define=False)
                declarations.add(function)
                _define(function, model, declarations)
            replace(op, Builder.ahead_of(op).call(symbols[name, signature], op.operands, signature.result))


def _model_for(models: Models, name: str, signature: FunctionType) -> Model | None:
    model = models(name)
    return model if model is not None and model.accepts(signature) else None


def _define(function: FuncOp, model: Model, declarations: Declarations) -> None:
    function.body.add_block(Block(arg_types=function.function_type.inputs))
    function.linkage_attr = LinkageAttr("internal")
    function.no_inline = None
    function.always_inline = UNIT
    model.define(function, declarations)
