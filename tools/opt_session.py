"""One run of `mir-opt` over the stages, with the dumps, timings and reproducer that it was asked for."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
import time
import traceback
from collections import defaultdict
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from .. import loading, pipeline
from ..dialects.context import new_context
from ..dialects.printing import print_module
from ..errors import Diagnostic, Error
from ..stages import Code, Compilation, Stage
from .opt_arguments import Request


class Bug(Error):
    """A pass failed on valid input."""


def _dump(when: str, step: Stage, text: str) -> None:
    title = "".join(word.capitalize() for word in step.name.split("-"))
    print(f"// -----// IR Dump {when} {title} ({step.name}) //----- //\n{text}", file=sys.stderr)


class Session(pipeline.Observer):
    def __init__(self, request: Request) -> None:
        self.request = request
        self.flags = request.flags
        self.context = new_context(allow_unregistered=self.flags.allow_unregistered_dialect)
        self.seconds: dict[str, float] = defaultdict(float)
        self.running = ""
        self.remarks: list[Diagnostic] = []
        """Of the latest compile."""
        self.files_read: list[Path] = []
        self._started = 0.0
        self._text_before: str | None = None

    def compile(self, source: loading.Source) -> bytes:
        try:
            return self._compile(source)
        except (Error, OSError, MemoryError):
            raise
        except Exception as error:
            path = self._write_reproducer(source)
            raise Bug(
                f"internal error in {self.running}: {type(error).__name__}: {error}\n"
                f"note: this is a bug in the compiler, not in your input; please report it with {path}"
            ) from error

    def _compile(self, source: loading.Source) -> bytes:
        flags, steps = self.flags, self.request.steps
        compilation = Compilation(self.request.options, flags.target, context=self.context)
        self.remarks = compilation.remarks
        with self._timed("Parser"):
            code = self._read(source)
        if checks := [step for step in steps if step.needs_rust_as_written]:
            self._check_as_written(checks, source, compilation)
        code = pipeline.run_named(code, steps, compilation, verify=flags.verify_each, observer=self)
        code = pipeline.run(code, pipeline.remaining(code, compilation), compilation, observer=self)
        with self._timed("Output"):
            output = pipeline.write(
                code, compilation, generic=flags.mlir_print_op_generic, locations=flags.mlir_print_debuginfo
            )
        return output.encode() if isinstance(output, str) else output

    def _read(self, source: loading.Source) -> Code:
        if isinstance(source, loading.MlirSource) and Path(source.name).suffix.lower() == ".ptx":
            from ..dialects.ptx import parse_ptx

            return parse_ptx("\n" * (source.first_line - 1) + source.text, source.name)
        loaded = loading.load(source, self.request.options, context=self.context)
        self.files_read += loaded.inputs.files
        return loaded.module

    def _check_as_written(
        self, checks: list[Stage], source: loading.Source, compilation: Compilation
    ) -> None:
        options = self.request.options
        if loading.is_rust(self.flags.file) and not options.imports_as_written:
            with self._timed("Checks of the source as written"):
                module = loading.load(source, replace(options, as_written=True), context=self.context).module
                pipeline.run(module, checks, compilation)

    def before(self, step: Stage, code: Code) -> None:
        if self.flags.mlir_print_ir_before_all:
            _dump("Before", step, self._text(code))
        if self.flags.mlir_print_ir_after_change:
            self._text_before = self._text(code)
        self.running = step.name
        self._started = time.perf_counter()

    def after(self, step: Stage, code: Code) -> None:
        self.seconds[step.name] += time.perf_counter() - self._started
        flags = self.flags
        if flags.mlir_print_ir_after:
            is_chosen = step.name in flags.mlir_print_ir_after
        else:
            is_chosen = flags.mlir_print_ir_after_all or flags.mlir_print_ir_after_change
        if is_chosen and (text := self._text(code)) != self._text_before:
            _dump("After", step, text)

    def _text(self, code: Code) -> str:
        if not isinstance(code, ModuleOp):
            return str(code)
        flags = self.flags
        return print_module(code, generic=flags.mlir_print_op_generic, locations=flags.mlir_print_debuginfo)

    @contextmanager
    def _timed(self, name: str) -> Generator[None]:
        self.running = name
        start = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[name] += time.perf_counter() - start

    def report_timing(self) -> None:
        if not self.flags.mlir_timing:
            return
        total = sum(self.seconds.values())
        rule = f"==={'-' * 73}==="
        lines = [rule, "... Execution time report ...".center(79).rstrip(), rule]
        lines += [f"  Total Execution Time: {total:.4f} seconds", "", "  ----Wall Time----  ----Name----"]
        for name, seconds in [*self.seconds.items(), ("Total", total)]:
            lines.append(f"  {seconds:8.4f} ({seconds / total:6.1%})  {name}")
        print("\n".join(lines), file=sys.stderr)

    def _write_reproducer(self, source: loading.Source) -> Path:
        """The input as it was before any pass, under the command line and the traceback as comments."""
        report = f"{shlex.join(['mir-opt', *self.request.argv])}\n\n{traceback.format_exc()}"
        suffix = ".mlir"
        if isinstance(source, Path):
            try:
                text = print_module(loading.load(source, self.request.options).module)
            except Exception:
                text, suffix = source.read_text(errors="replace"), source.suffix
        else:
            assert not isinstance(source, ModuleOp | str | os.PathLike)
            text, suffix = source.text, ".mlir" if isinstance(source, loading.MlirSource) else ".rs"
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", errors="replace", prefix="xmir-reproducer-", suffix=suffix, delete=False
        ) as file:
            file.writelines(f"// {line}\n" for line in report.splitlines())
            file.write(text)
        return Path(file.name)
