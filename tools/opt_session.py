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
from ..errors import Error
from .opt_arguments import Request


class Bug(Error):
    """A pass failed on valid input."""


class Session:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.flags = request.flags
        self.context = new_context(allow_unregistered=self.flags.allow_unregistered_dialect)
        self.seconds: dict[str, float] = defaultdict(float)
        self.running = ""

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
        flags = self.flags
        with self._timed("Parser"):
            module = loading.load(source, self.request.options, context=self.context).module
        compilation = pipeline.Compilation(self.request.options, context=self.context)
        for stage in self.request.stages:
            if stage.name == "mir-check-escapes":
                self._check_as_written(stage, source, compilation)
            module = self._run(stage, module, compilation)
        if flags.target == "mlir":
            with self._timed("Output"):
                compilation.require_complete(module)
                return self._text(module).encode()
        for stage in (*compilation.remaining(module), *compilation.legalizers(flags.target)):
            module = self._run(stage, module, compilation)
        with self._timed("Output"):
            code = pipeline.generate(module, flags.target, self.request.options)
        return code.encode() if isinstance(code, str) else code

    def _check_as_written(
        self, check: pipeline.Stage, source: loading.Source, compilation: pipeline.Compilation
    ) -> None:
        """rustc's inlining merges the frames that the check is about, so it sees the unoptimised program too."""
        if loading.is_rust(self.flags.file) and self.request.options.opt_level:
            with self._timed(check.name):
                options = replace(self.request.options, opt_level=0)
                compilation.run(check, loading.load(source, options, context=self.context).module)

    def _run(self, stage: pipeline.Stage, module: ModuleOp, compilation: pipeline.Compilation) -> ModuleOp:
        if self.flags.mlir_print_ir_before_all:
            self._dump("Before", stage, module)
        with self._timed(stage.name):
            module = compilation.run(stage, module)
        # The dump comes first, so that it shows what failed to verify.
        if self.flags.mlir_print_ir_after_all:
            self._dump("After", stage, module)
        if self.flags.verify_each and (stage in self.request.stages or self.flags.target == "mlir"):
            with self._timed("Verifier"):
                self.running = stage.name
                stage.verify_result(module)
        return module

    def _text(self, module: ModuleOp) -> str:
        flags = self.flags
        return print_module(module, generic=flags.mlir_print_op_generic, locations=flags.mlir_print_debuginfo)

    def _dump(self, when: str, stage: pipeline.Stage, module: ModuleOp) -> None:
        title = "".join(word.capitalize() for word in stage.name.split("-"))
        print(
            f"// -----// IR Dump {when} {title} ({stage.name}) //----- //\n{self._text(module)}",
            file=sys.stderr,
        )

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
