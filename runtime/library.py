"""All the code of one compiled module: what was compiled at once, and each instance that was made later.

An instance is a program of its own on the device. So that the whole still acts as one program, a constant that
the host sets is written to every part, and an instance is refused if it would need a second copy of a static that
may change.
"""

from __future__ import annotations

import threading
from collections.abc import Callable

from ..errors import CompileError
from ..outline import instance_name
from ..signature import Layout, Static
from .arguments.type_table import TypeTable
from .build import Build
from .device import Program
from .kernel import Kernel


class Library:
    def __init__(self, build: Build, open_program: Callable[[Build], Program]) -> None:
        self.build = build
        self.program = open_program(build)
        self.kernels = _kernels_of(build, self.program, build)
        """Those that were compiled at once."""
        self._open_program = open_program
        self._instances: dict[str, Kernel] = {}
        self._programs = [self.program]
        self._constants: dict[str, bytes] = {}
        self._users = dict.fromkeys(build.outline.variables, "a kernel that was compiled with the module")
        """Of each static that may change."""
        self._lock = threading.Lock()

    def without_variants(self) -> Library:
        """The same code, loaded again, whose launches all run the general kernels."""
        return Library(self.build.without_variants(), self._open_program)

    def instance(self, request: str) -> Kernel:
        name = instance_name(request)
        if found := self.kernels.get(name) or self._instances.get(name):
            return found
        if not (build := self.build.instances.get(name) or self.build.instance(request)):
            raise self._not_saved(name)
        # Threads compile side by side. If two make the same instance, the first to finish wins.
        program = self._open_program(build)
        (kernel,) = _kernels_of(build, program, self.build).values()
        with self._lock:
            if name not in self._instances:
                self._admit(name, build, program)
            return self._instances.setdefault(name, kernel)

    def _admit(self, name: str, build: Build, program: Program) -> None:
        for variable in build.outline.variables:
            if user := self._users.get(variable):
                raise CompileError(
                    f"cannot compile `{name}` at its first use: it would not share the static "
                    f"`{variable.partition('::')[2]}` with {user}; name every instance that uses it in `instantiate`"
                )
        for static in program.interface.statics:
            if static.symbol in self._constants:
                program.write_static(static.symbol, self._constants[static.symbol])
        self._users |= dict.fromkeys(build.outline.variables, f"`{name}`")
        self._programs.append(program)
        self.build.instances[name] = build

    def _not_saved(self, name: str) -> CompileError:
        path = name.partition("<")[0]
        others = [
            f"`{other}`" for other in (*self.kernels, *self.build.instances) if other.startswith(f"{path}<")
        ]
        return CompileError(
            f"the saved module has no instance `{name}`, and cannot compile one; it has {', '.join(others) or 'none'}. "
            "Launch it before saving, or name it in `instantiate`"
        )

    def constants(self) -> list[tuple[Static, TypeTable, Layout]]:
        """The statics that the host may set, each with its type."""
        found: dict[str, tuple[Static, TypeTable, Layout]] = {}
        for program in self._programs.copy():
            types = TypeTable(program.interface.types)
            for static in program.interface.statics:
                found.setdefault(static.symbol, (static, types, types[static.type]))
        return list(found.values())

    def write_constant(self, symbol: str, data: bytes) -> None:
        """No launch is pending."""
        with self._lock:
            self._constants[symbol] = data
            programs = self._programs.copy()
        for program in programs:
            if any(static.symbol == symbol for static in program.interface.statics):
                program.write_static(symbol, data)


def _kernels_of(build: Build, program: Program, module: Build) -> dict[str, Kernel]:
    types = TypeTable(program.interface.types)
    return {one.name: Kernel(build, program, types, one, module) for one in program.interface.kernels}
