"""Takes bounds checks out of the way of memory traffic, in optimised LLVM IR. llvmlite offers no way to add a pass.

A check ends a basic block, and ptxas moves no load across one. So after `a[i]` is read and used, `a[j]` waits for
it, where C++ would have both in flight. This moves reads, and what is computed from them, below the checks that follow.

That is legal because a failed check never returns: what is moved still runs, in order, wherever it could be seen.
Stores to shared memory move too, since nothing reads that memory after a launch has failed. Other stores never do.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

_MOST_CHECKS_CROSSED = 8
"""Each one keeps an index in registers for longer."""

_FUNCTION = re.compile(r"^(define .*\{\n)((?:.*\n)*?)\}$", re.MULTILINE)
_LABEL = re.compile(r"^([\w.$-]+):.*\n", re.MULTILINE)
_VALUE = re.compile(r"%[\w.$-]+")
_BRANCH = re.compile(r"  br i1 %\S+, label %([^\s,]+), label %([^\s,]+)")
_TARGET = re.compile(r"label %([\w.$-]+)")
_FAILURE = re.compile(r"@(llvm\.trap|__xmir_panic\w*)\(")
_INSTRUCTION = re.compile(r"  (?:(%\S+) = )?(?:tail )?(\w+) (.*)")
_CALLEE = re.compile(r"@([\w.$]+)\(")
_DECLARATION = re.compile(r"^declare .*?@([\w.$]+)\(.* (#\d+)$", re.MULTILINE)
_SPECULATABLE = re.compile(r"^attributes (#\d+) = \{.* speculatable ", re.MULTILINE)
_WITH_EFFECTS = frozenset(
    ("call", "fence", "atomicrmw", "cmpxchg", "va_arg", "alloca", "phi", "load", "store")
)


class _Block(NamedTuple):
    label: str
    lines: list[str]


def rearrange(llvm_ir: str) -> str:
    """Every value and block must have a name: numbered ones could not change places."""
    groups = set(_SPECULATABLE.findall(llvm_ir))
    pure = {name for name, group in _DECLARATION.findall(llvm_ir) if group in groups}

    def rewritten(function: re.Match[str]) -> str:
        if not _FAILURE.search(function[2]):
            return function[0]
        _, *parts = _LABEL.split(function[2])
        blocks = [
            _Block(label, text.strip("\n").split("\n"))
            for label, text in zip(parts[::2], parts[1::2], strict=True)
        ]
        if not _Sinker(blocks, pure).run():
            return function[0]
        lines = (line for block in blocks for line in (f"{block.label}:", *block.lines))
        return function[1] + "\n".join(lines) + "\n}"

    return _FUNCTION.sub(rewritten, llvm_ir)


class _Sinker:
    """Works on one function."""

    def __init__(self, blocks: list[_Block], pure: set[str]) -> None:
        self._blocks = {block.label: block for block in blocks}
        self._pure = pure
        lines = [line for block in blocks for line in block.lines]
        self._entries = Counter(label for line in lines for label in _TARGET.findall(line))
        self._definitions = {
            found[1]: found for line in lines if (found := _INSTRUCTION.match(line)) and found[1]
        }

    def run(self) -> bool:
        """Whether anything moved."""
        changed = False
        following = {
            label: way for label, block in self._blocks.items() if (way := self._check_at_end(block))
        }
        for start in following.keys() - {passed.label for passed, _ in following.values()}:
            label, crossed = start, 0
            while label in following:
                passed, failed = following[label]
                moved = crossed < _MOST_CHECKS_CROSSED and self._sink(self._blocks[label], passed, failed)
                label, crossed = passed.label, crossed + 1 if moved else 0
                changed |= moved
        return changed

    def _check_at_end(self, block: _Block) -> tuple[_Block, _Block] | None:
        """The blocks that a check goes to when it passes and when it fails."""
        branch = _BRANCH.match(block.lines[-1])
        targets = [self._blocks.get(label) for label in branch.groups()] if branch else []
        for passed, failed in zip(targets, reversed(targets), strict=True):
            if passed and failed and self._entries[passed.label] == 1 and " = phi " not in passed.lines[0]:
                fails = failed.lines[-1].startswith("  unreachable") and any(
                    map(_FAILURE.search, failed.lines)
                )
                if fails and all(self._cannot_read(line) for line in failed.lines):
                    return passed, failed
        return None

    def _cannot_read(self, line: str) -> bool:
        """Of a line on the way to a panic, which must not need a store that has moved."""
        return (
            self._effect(line) == "none"
            or " = phi " in line
            or "llvm.nvvm.exit" in line
            or bool(_FAILURE.search(line))
        )

    def _sink(self, block: _Block, passed: _Block, failed: _Block) -> bool:
        needed = {value for line in (block.lines[-1], *failed.lines) for value in _VALUE.findall(line)}
        staying, moving = [block.lines[-1]], list[str]()
        blocked: set[str] = set()
        for line in reversed(block.lines[:-1]):
            effect, result = self._effect(line), line.split()[0]
            if effect != "other" and effect not in blocked and result not in needed:
                moving.append(line)
                continue
            staying.append(line)
            needed.update(_VALUE.findall(line))
            if effect != "none" and not re.search(r" = phi |@llvm\.(assume|sideeffect)", line):
                blocked.update(("shared store",) if effect == "load" else ("load", "shared store"))
        if not any(self._effect(line) == "load" for line in moving):
            return False
        block.lines[:] = reversed(staying)
        passed.lines[:0] = reversed(moving)
        return True

    def _effect(self, line: str) -> str:
        """`none`, `load`, `shared store` or `other`."""
        instruction = _INSTRUCTION.match(line)
        if instruction is None:
            return "none" if line.lstrip().startswith("unreachable") else "other"
        _, opcode, rest = instruction.groups()
        if opcode not in _WITH_EFFECTS:
            return "none"
        if opcode == "call":
            callee = _CALLEE.search(rest)
            return "none" if callee and callee[1] in self._pure and " asm " not in rest else "other"
        if opcode not in ("load", "store") or rest.startswith(("volatile", "atomic")):
            return "other"
        if opcode == "load":
            return "load"
        return "shared store" if any(map(_is_shared, self._bases(rest.rpartition(", ptr")[2]))) else "other"

    def _bases(self, address: str) -> Iterator[str]:
        """An address's text, then that of each pointer that it is an offset from."""
        while True:
            yield address
            name = _VALUE.match(address.strip())
            definition = self._definitions.get(name[0]) if name else None
            if definition is None or definition[2] != "getelementptr":
                return
            address = definition[3].partition(", ptr")[2]


def _is_shared(address: str) -> bool:
    return bool(re.match(r" (?:getelementptr [^%]*?ptr )?(?:addrspacecast \(ptr )?addrspace\(3\)", address))
