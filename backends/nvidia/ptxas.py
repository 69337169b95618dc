"""PTX to a cubin."""

from __future__ import annotations

import functools
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from ...dialects.limits import collect_recent_garbage
from ...errors import CompileError
from ...options import Options
from ...plumbing.processes import describe_status, quick_allocation, run_tool
from ..rejection import Rejected
from ..tools import PTXAS

_COMPLAINT = re.compile(r"ptxas (?:\S+, line (\d+); )?\s*(?:error|fatal)\s*: (.*)")
_NOTE = re.compile(r"\((C\d+)\) (?:Potential Performance Loss: )?(.*)")
_SPILLS = re.compile(r"Function properties for (\S+)\n.*?(\d+) bytes spill stores")


class Resources(NamedTuple):
    """What a kernel uses: registers and stack for each thread, static shared memory for each block."""

    registers: int
    shared_bytes: int
    stack_bytes: int
    spill_bytes: int
    """What its code, and that of the functions that it calls, stores to the stack for want of registers."""


class Note(NamedTuple):
    """Something that costs speed, such as `C7510`."""

    code: str
    text: str
    function: str | None
    line: int
    """Of the PTX, or 0."""


class Report(NamedTuple):
    """What ptxas says of code that it accepts."""

    resources: dict[str, Resources]
    """By kernel."""
    notes: list[Note]
    spills: dict[str, int]
    """The bytes of each function that spills any."""


def assemble(ptx: str, options: Options) -> tuple[bytes, Report]:
    ptxas = PTXAS.path()
    command = [
        str(ptxas),
        f"--gpu-name={options.arch}",
        f"--opt-level={options.opt_level}",
        f"--fmad={'true' if options.fp_contract == 'fast' else 'false'}",
        *(["--generate-line-info"] if options.line_info else []),
        *("--verbose", "--output-file=module.cubin", "module.ptx"),
    ]
    try:
        with tempfile.TemporaryDirectory(prefix="xmir-") as folder:
            Path(folder, "module.ptx").write_bytes(ptx.encode())
            # Only the youngest: what is still in use would grow too old for any but a full collection.
            collect = functools.partial(collect_recent_garbage, generation=0)
            done = run_tool(command, folder=folder, variables=quick_allocation(), meanwhile=collect)
            log = (done.stderr + done.stdout).decode(errors="replace")
            if done.status == 0:
                return Path(folder, "module.cubin").read_bytes(), report_in(log)
    except OSError as error:
        raise CompileError(f"cannot run {ptxas}: {error.strerror}") from None
    if found := _COMPLAINT.search(log):
        raise Rejected("ptxas", found[2], int(found[1] or 0))
    raise Rejected("ptxas", log.strip()[-400:] or describe_status(done.status))


def version_for(arch: str) -> str | None:
    """The newest version of PTX that ptxas reads, such as `9.5`, if it knows `arch`."""
    return _version_for(arch, PTXAS.path())


@functools.cache
def _version_for(arch: str, ptxas: Path) -> str | None:
    try:
        version = run_tool([ptxas, "--list-version"]).stdout.decode().split()[-1]
        assemble(f".version {version}\n.target {arch}\n", Options(arch=arch))
    except (OSError, IndexError, Rejected):
        return None
    return version


def report_in(log: str) -> Report:
    notes: list[Note] = []
    for code, text in _NOTE.findall(log):
        function, line = re.search(r"function '(.*)'", text), re.search(r"around line (\d+)", text)
        notes.append(Note(code, text.strip(), function and function[1], int(line[1]) if line else 0))
    spills = {name: int(size) for name, size in _SPILLS.findall(log) if int(size)}
    return Report(_resources_in(log), notes, spills)


def _resources_in(log: str) -> dict[str, Resources]:
    kernels: dict[str, Resources] = {}
    for section in log.split("Compiling entry function '")[1:]:
        patterns = (
            r"Used (\d+) registers",
            r"(\d+) bytes smem",
            r"(\d+) bytes stack",
        )
        found = (re.search(pattern, section) for pattern in patterns)
        used = (int(match[1]) if match else 0 for match in found)
        spilled = sum(map(int, re.findall(r"(\d+) bytes spill stores", section)))
        kernels[section.partition("'")[0]] = Resources(*used, spill_bytes=spilled)
    return kernels
