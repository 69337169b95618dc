"""Keeps the ordering and scope of `atomicrmw`, both of which LLVM 22's NVPTX drops.

Inline PTX would keep them too, but would hide the pointer from address-space inference. So each optimised
`atomicrmw` is followed by a comment that names its result's register, and the `atom` that sets that
register gets its qualifiers back in the PTX.
"""

from __future__ import annotations

import re

from ...dialects.ptx_names import PTX_SCOPES, PTX_SEMANTICS
from ..rejection import Rejected

_INTEGER = ("xchg", "add", "sub", "and", "or", "xor", "max", "min", "umax", "umin")
# LLVM turns all others into loops of `cmpxchg`, which do keep their orderings.
_NATIVE = {
    "i32": ("r", (*_INTEGER, "uinc_wrap", "udec_wrap")),
    "i64": ("l", _INTEGER),
    "ptr": ("l", ("xchg",)),
    "float": ("r", ("fadd", "xchg")),
    "double": ("l", ("fadd", "xchg")),
    "half": ("h", ("fadd",)),
    "bfloat": ("h", ("fadd",)),
}
_UPDATE = re.compile(
    r"^  (?P<result>%\S+) = atomicrmw (?:volatile )?(?P<operation>\w+) (?P<operands>ptr.*?)"
    r'(?P<scope> syncscope\("(?P<scope_name>\w*)"\))? (?P<ordering>monotonic|acquire|release|acq_rel|seq_cst),'
    r".*$",
    re.MULTILINE,
)
_PARENTHESES = re.compile(r"\([^()]*\)")
_MARK = re.compile(r"\s*// xmir\.atom (%\w+) (\S+)")
_BLOCK_START = re.compile(r"\$L__BB|\{|\s*(@\S+ +)?bra\b")
_DEFINITION = re.compile(r"\s*(?P<opcode>[a-z][\w.:]*)\s+(?P<target>%\w+),\s*(?P<source>%\w+;)?")


def _value_type(operands: str) -> str:
    while "(" in operands:
        operands = _PARENTHESES.sub("", operands)
    return operands.split(", ")[1].split()[0]


def mark(llvm_ir: str) -> str:
    def marked(update: re.Match[str]) -> str:
        type_ = _value_type(update["operands"])
        constraint, operations = _NATIVE.get(type_, ("", ()))
        qualifiers = f"{PTX_SEMANTICS[update['ordering']]}.{PTX_SCOPES[update['scope_name'] or '']}"
        if update["operation"] not in operations or qualifiers == "relaxed.gpu":
            return update[0]
        fence = f"  fence{update['scope'] or ''} seq_cst\n" if update["ordering"] == "seq_cst" else ""
        comment = f'asm sideeffect "// xmir.atom $0 {qualifiers}", "{constraint}"'
        return f"{fence}{update[0]}\n  call void {comment}({type_} {update['result']})"

    return _UPDATE.sub(marked, llvm_ir)


def restore(ptx: str) -> str:
    lines = ptx.split("\n")
    for index, line in enumerate(lines):
        if found := _MARK.fullmatch(line):
            _qualify(lines, index, *found.groups())
            lines[index - 1 : index + 2] = ["\0"] * 3
    return "\n".join(line for line in lines if line != "\0")


def _qualify(lines: list[str], mark_index: int, register: str, qualifiers: str) -> None:
    """The `atom` is the last one before the mark, in the same block.

    There is none if LLVM found the pointer to be local, and made the update plain.
    """
    for index in range(mark_index - 1, -1, -1):
        line = lines[index]
        if line == "\0" or _BLOCK_START.match(line):
            return
        if (definition := _DEFINITION.match(line)) is None:
            continue
        opcode, sets_it = definition["opcode"], definition["target"] == register
        if opcode.startswith("atom."):
            if ".cas." in opcode:
                return
            if not sets_it:
                raise Rejected("LLVM", "an atomic operation lost its ordering")
            lines[index] = line.replace("atom.", f"atom.{qualifiers}.", 1)
            return
        if sets_it and opcode.startswith("mov.") and definition["source"]:
            register = definition["source"].removesuffix(";")
