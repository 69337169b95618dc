"""Finds the user's line for what LLVM, libNVVM or ptxas refused."""

from __future__ import annotations

import re

from xdsl.ir import Operation

from ..dialects.llvm.calls import CallOp
from ..dialects.llvm.rewriting import ops_in
from ..dialects.llvm.symbols import AddressOfOp, FuncOp
from ..dialects.locations import error_at, position_of
from ..errors import CompileError, Diagnostic, Position
from ..lowering.text import Output
from ..options import Options
from .rejection import Rejected

_MAX_CHARACTERS = 400
_UNKNOWN_INTRINSIC = re.compile(r"^\.extern \.func .*?\b(llvm\.[\w.]+)", re.MULTILINE)
_LINE_DIRECTIVE = re.compile(r"\s*\.loc\s+(\d+) ([1-9]\d*) (\d+)")
_FUNCTION = re.compile(r"(?:\.\w+ )*\.(?:entry|func) +(?:\(.*?\) )?([\w$]+)")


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
    if op is not None:
        return error_at(op, _message(rejection))
    kernels = (op for op in output.symbols.values() if isinstance(op, FuncOp) and op.is_kernel)
    anywhere = next(filter(None, map(position_of, (*kernels, *output.symbols.values()))), None)
    note = Diagnostic.note("the tool did not say where, so the cause may be anywhere in the module")
    return CompileError(Diagnostic(_message(rejection), anywhere, (note,)))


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
    for line in reversed(ptx.split("\n")[: rejection.line]):
        if found := _LINE_DIRECTIVE.match(line):
            file = re.search(rf'^\s*\.file\s+{found[1]} "(.*?)"', ptx, re.MULTILINE)
            if file is not None:
                path = output.line_table.paths.get(file[1], file[1])
                return CompileError(
                    Diagnostic(_message(rejection), Position(path, int(found[2]), int(found[3])))
                )
        if found := _FUNCTION.match(line):
            return _error(rejection, _named(found[1], output), output)
    return _error(rejection, None, output)


def refuse_unknown_intrinsics(ptx: str, output: Output, options: Options) -> None:
    """Both back ends take an intrinsic that they do not know for a function defined elsewhere."""
    if found := _UNKNOWN_INTRINSIC.search(ptx):
        tool = "LLVM" if options.backend == "llvm" else "libNVVM"
        raise _error(Rejected(tool, f"there is no intrinsic {found[1]} for {options.arch}"), None, output)
