"""Stack checks and time checks, added to optimised IR.

Added earlier, they would be copied by inlining and unrolling, and would stop loops being vectorised.
llvmlite cannot edit instructions, so this works on the text, as LLVM itself prints it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from .models import inserted_name
from .scheduler import fibers

_ENTER, _RESERVE, _BURN = map(inserted_name, (fibers.enter_function, fibers.reserve_stack, fibers.burn))
_DECLARATIONS = f"declare i64 @{_ENTER}()\ndeclare void @{_RESERVE}(i64)\ndeclare void @{_BURN}(i64, i64)\n"
_WORKER = "%xmir.worker"
_STACK_ALIGNMENT = 16
_SMALL_FRAME = 16 << 10
"""Such a frame fits in the stack's slack, so it can be checked after it is made."""

_NAME = r'(?:"[^"]*"|[-\w$.]+)'
_LABEL = re.compile(rf"({_NAME}):")
_TARGET = re.compile(rf"label %({_NAME})")
_ALLOCA = re.compile(rf"  %{_NAME} = alloca (.+?)(?:, (i\d+) (\d+|%{_NAME}))?, align (\d+)")
_FUNCTION = re.compile(r"^(define .*\{\n)((?:.*\n)*?)\}$", re.MULTILINE)
_ATTRIBUTES = re.compile(r"^(attributes #\d+ = \{)", re.MULTILINE)


def add_checkpoints(text: str, size_of: Callable[[str], int]) -> str:
    def rewrite(function: re.Match[str]) -> str:
        body = _check_loops(list(_check_stack(function[2].splitlines(), size_of)))
        return "\n".join([function[1], *body, "}"])

    # The chain of frames is how `activemask` tells which lanes are together.
    text = _ATTRIBUTES.sub(r'\1 "frame-pointer"="all" "disable-tail-calls"="true"', text)
    return _FUNCTION.sub(rewrite, text) + _DECLARATIONS


def _check_stack(lines: list[str], size_of: Callable[[str], int]) -> Iterator[str]:
    """A large frame is checked first. The check ends the entry block, so its slots then come off the stack."""
    start = 1 if _LABEL.match(lines[0]) else 0
    entry_end = lines.index("") if "" in lines else len(lines)
    allocas = {i: found for i, line in enumerate(lines) if (found := _ALLOCA.match(line))}
    fixed = {i for i, found in allocas.items() if i < entry_end and not (found[3] or "").startswith("%")}
    frame = sum(size_of(allocas[i][1]) * int(allocas[i][3] or 1) + _padding(allocas[i]) for i in fixed)
    checks = [f"  {_WORKER} = call i64 @{_ENTER}()"]
    if frame > _SMALL_FRAME:
        checks.append(f"  call void @{_RESERVE}(i64 {min(frame, 1 << 62)})")
        checks_at = start
    else:
        checks_at = max(fixed, default=start - 1) + 1
    for i, line in enumerate(lines):
        if i == checks_at:
            yield from checks
        if i in allocas and i not in fixed:
            yield from _check_alloca(f"%xmir.size{i}", allocas[i], size_of)
        yield line


def _padding(alloca: re.Match[str]) -> int:
    return int(alloca[4]) + _STACK_ALIGNMENT


def _check_alloca(name: str, alloca: re.Match[str], size_of: Callable[[str], int]) -> Iterator[str]:
    held, count_type, count, _ = alloca.groups()
    count_type = count_type or "i64"
    yield f"  {name}.count = zext {count_type} {count or 1} to i256"
    yield f"  {name}.data = mul i256 {name}.count, {size_of(held)}"
    yield f"  {name}.padded = add i256 {name}.data, {_padding(alloca)}"
    yield f"  {name}.huge = icmp ugt i256 {name}.padded, {1 << 62}"
    yield f"  {name}.low = trunc i256 {name}.padded to i64"
    yield f"  {name} = select i1 {name}.huge, i64 {1 << 62}, i64 {name}.low"
    yield f"  call void @{_RESERVE}(i64 {name})"


def _check_loops(lines: list[str]) -> Iterator[str]:
    """Every cycle has a branch to a block that is printed no later than its own."""
    seen: set[str] = set()
    for i, line in enumerate(lines):
        if label := _LABEL.match(line):
            seen.add(label[1])
        elif line.startswith(("  br ", "  switch ")):
            end = i + 1
            while line.endswith("[") and not lines[end].startswith("  ]"):
                end += 1
            if not seen.isdisjoint(_TARGET.findall("".join(lines[i:end]))):
                yield f"  call void @{_BURN}(i64 {_WORKER}, i64 1)"
        yield line
