"""Compiles LLVM-dialect text for the GPU, and runs it there or on the host, without the runtime."""

import ctypes
import re

import numpy as np
import pytest

from support import host
from xmir import pipeline
from xmir.backends import gpu
from xmir.backends.host import HostProgram
from xmir.options import Options
from xmir.stages import Compilation

ROUTES = {
    "llvm": {},
    "llvm-O0": {"opt_level": 0},
    "libnvvm": {"backend": "libnvvm"},
    "libnvvm-O0": {"backend": "libnvvm", "opt_level": 0},
}
each_route = pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
each_dialect = pytest.mark.parametrize(
    "route",
    [{}, {"backend": "libnvvm"}, {"backend": "libnvvm", "arch": "sm_120"}],
    ids=["llvm", "libnvvm-typed", "libnvvm-opaque"],
)


def kernel(body, parameters="%p: !llvm.ptr", name="k"):
    return f"llvm.func @{name}({parameters}) attributes {{nvvm.kernel}} {{\n{body}\nllvm.return\n}}\n"


def build(text, **choices):
    options = Options(**choices)
    compilation = Compilation(options, "cubin")
    return gpu.assemble(pipeline.finish(host.parse(text), compilation), options, compilation.generated)


def generate(text, target, **options):
    return pipeline.emit(host.parse(text), target, Options(**options))


def entry(ptx, name):
    """The body of the function or kernel whose name holds `name`."""
    return re.search(rf"\.(?:entry|func)[^;{{]*{name}[^;{{]*\{{.*?^}}", ptx, re.DOTALL | re.MULTILINE)[0]


def _drop_moves(module):
    """The host runs no PTX, and a move from one register to another changes nothing."""
    for op in list(module.walk()):
        if op.name == "llvm.inline_asm" and re.fullmatch(
            r"mov\.b\d+ \$0, \$1;", op.properties["asm_string"].data
        ):
            op.results[0].replace_all_uses_with(op.operands[0])
            op.parent.erase_op(op)


def run_on_host(text, threads, *arrays, passes=()):
    """Runs `@k` in one block, after these passes."""
    module = pipeline.run(host.parse(text), passes, Compilation(), verify=True)
    _drop_moves(module)
    host.launch(HostProgram(host.build(module)), "k", 1, threads, *arrays)


def run_cubin(cubin, name, threads, *arguments):
    """Runs one block. Arrays are copied there and back; bytes are passed by value."""
    from cuda.bindings import driver

    def check(result):
        assert result[0] == driver.CUresult.CUDA_SUCCESS, result[0]
        return result[-1]

    check(driver.cuInit(0))
    check(driver.cuCtxPushCurrent(check(driver.cuDevicePrimaryCtxRetain(check(driver.cuDeviceGet(0))))))
    try:
        module = check(driver.cuModuleLoadData(cubin))
        copies, slots = [], []
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                copies.append((argument, check(driver.cuMemAlloc(argument.nbytes))))
                check(driver.cuMemcpyHtoD(copies[-1][1], argument.ctypes.data, argument.nbytes))
                argument = int(copies[-1][1]).to_bytes(8, "little")
            slots.append(ctypes.create_string_buffer(argument))
        table = (ctypes.c_void_p * len(slots))(*map(ctypes.addressof, slots))
        function = check(driver.cuModuleGetFunction(module, name.encode()))
        check(driver.cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, 0, ctypes.addressof(table), 0))
        check(driver.cuCtxSynchronize())
        for array, address in copies:
            check(driver.cuMemcpyDtoH(array.ctypes.data, address, array.nbytes))
            check(driver.cuMemFree(address))
        check(driver.cuModuleUnload(module))
    finally:
        driver.cuCtxPopCurrent()


class Table:
    """A kernel that computes many cases on many rows. Each case makes `%r` from `%a`, `%b` and `%c`."""

    def __init__(self, cases, rows, prelude=""):
        """`cases` maps a name to (operand type, result type, ops). `rows` are triples of 128-bit integers."""
        self.names, self.rows = list(cases), rows
        lines = [
            "%t = nvvm.read.ptx.sreg.tid.x : i32",
            "%row = llvm.getelementptr %in[%t] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<3 x i128>",
            f"%results = llvm.getelementptr %out[%t] : (!llvm.ptr, i32) -> !llvm.ptr, "
            f"!llvm.array<{len(cases)} x i128>",
        ]
        for number, (operand, result, ops) in enumerate(cases.values()):
            case = [
                f"%at{name} = llvm.getelementptr %row[{index}] : (!llvm.ptr) -> !llvm.ptr, i128\n"
                f"%{name} = llvm.load %at{name} : !llvm.ptr -> {operand}"
                for index, name in enumerate("abc")
            ]
            case.append(f"%slot = llvm.getelementptr %results[{number}] : (!llvm.ptr) -> !llvm.ptr, i128")
            case += [ops, f"llvm.store %r, %slot : {result}, !llvm.ptr"]
            lines.append(re.sub(r"%(?!row\b|results\b)(\w+)", rf"%\1_{number}", "\n".join(case)))
        self.text = prelude + kernel("\n".join(lines), "%in: !llvm.ptr, %out: !llvm.ptr")

    def _run(self, launch):
        data = b"".join((value % 2**128).to_bytes(16, "little") for row in self.rows for value in row)
        out = np.zeros((len(self.rows), len(self.names), 2), np.uint64)
        launch(len(self.rows), np.frombuffer(data, np.uint64).copy(), out)
        return {
            name: [low | high << 64 for low, high in out[:, i].tolist()] for i, name in enumerate(self.names)
        }

    def on_host(self, *passes):
        return self._run(lambda *arguments: run_on_host(self.text, *arguments, passes=passes))

    def on_gpu(self, **options):
        return self._run(lambda *arguments: run_cubin(build(self.text, **options).cubin, "k", *arguments))
