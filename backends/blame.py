"""Finds the user's line for what LLVM, libNVVM or ptxas refused."""

from __future__ import annotations

import re
from dataclasses import replace

from xdsl.ir import Operation

from ..dialects.llvm.calls import CallOp
from ..dialects.llvm.rewriting import ops_in
from ..dialects.llvm.symbols import AddressOfOp, FuncOp
from ..dialects.locations import error_at, position_of
from ..dialects.ptx import Program, UnreadablePtx
from ..dialects.ptx.origins import line_as_read, origin_of
from ..errors import CompileError, Diagnostic, Position, ToolCrashed
from ..lowering.text import Output
from ..options import Options
from .rejection import Rejected

_MAX_CHARACTERS = 400


def _message(rejection: Rejected) -> str:
    return " ".join(str(rejection.diagnostics[0].message).split())[:_MAX_CHARACTERS]


def _named(text: str, output: Output) -> Operation | None:
    """The first use of an intrinsic or a declaration that `text` names, else a definition that it names."""
    words = set(re.findall(r"[\w$.]+", text, re.ASCII))
    for name, (_, caller) in output.intrinsics.items():
        if name in words or any(word.startswith(f"{name}.") for word in words):
            return caller
    named = [op for symbol, op in output.symbols.items() if output.names[symbol] in words]
    declared = {op.symbol for op in named if op.is_declaration}
    uses = (op for symbol in output.symbols.values() for op in ops_in(symbol, CallOp, AddressOfOp))
    use = next((op for op in uses if op.symbol in declared), None)
    return use or next(iter(named), None)


def _error(rejection: Rejected, op: Operation | None, output: Output) -> CompileError:
    op = op or _named(rejection.complaint, output)
    kind = ToolCrashed if isinstance(rejection, ToolCrashed) else CompileError
    if op is not None:
        return kind(*error_at(op, _message(rejection)).diagnostics)
    kernels = (op for op in output.symbols.values() if isinstance(op, FuncOp) and op.is_kernel)
    anywhere = next(filter(None, map(position_of, (*kernels, *output.symbols.values()))), None)
    note = Diagnostic.note("the tool did not say where, so the cause may be anywhere in the module")
    return kind(Diagnostic(_message(rejection), anywhere, (note,)))


def for_llvm_ir(rejection: Rejected, output: Output) -> CompileError:
    for printed, path in output.line_table.paths.items():
        # libNVVM's way of citing the line table.
        if found := re.search(rf"{re.escape(printed)}\((\d+)\)[: ]*", rejection.complaint):
            return CompileError(
                Diagnostic(_message(rejection).replace(found[0], ""), Position(path, int(found[1]), 1))
            )
    known = 0 < rejection.line <= len(output.origins)
    return _error(rejection, output.origins[rejection.line - 1] if known else None, output)


def for_ptx(rejection: Rejected, ptx: str, output: Output) -> CompileError:
    function, source = origin_of(ptx, rejection.line)
    if source is not None:
        path = output.line_table.paths.get(source.file, source.file)
        return CompileError(Diagnostic(_message(rejection), replace(source, file=path)))
    return _error(rejection, _named(function, output) if function else None, output)


def for_ptx_file(rejection: Rejected, program: Program) -> CompileError:
    line = line_as_read(program, rejection.line)
    return CompileError(Diagnostic(_message(rejection), Position(program.name, line, 1)))


def for_unreadable_ptx(error: UnreadablePtx, ptx: str, output: Output) -> CompileError:
    return for_ptx(Rejected("invalid PTX", error.complaint, error.position.line), ptx, output)


def refuse_unknown_intrinsics(program: Program, output: Output, options: Options) -> None:
    """Both back ends take an intrinsic that they do not know for a function defined elsewhere."""
    for function in program.functions:
        # LLVM reserves this prefix for intrinsics.
        if function.body is None and function.name.startswith("llvm."):
            tool = "LLVM" if options.backend == "llvm" else "libNVVM"
            complaint = f"there is no intrinsic {function.name} for {options.arch}"
            raise _error(Rejected(tool, complaint), None, output)
