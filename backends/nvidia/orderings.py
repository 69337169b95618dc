"""Marks each `atomicrmw` in LLVM's optimised text, as `mark-atomic-orderings` does in the `llvm` dialect."""

from __future__ import annotations

import re

from ...dialects.ptx_names import ORDER_MARK, PTX_SCOPES

_UPDATE = re.compile(
    r'^  %\S+ = atomicrmw .*?(?: syncscope\("(\w*)"\))? (monotonic|acquire|release|acq_rel|seq_cst), align',
    re.MULTILINE,
)


def mark(llvm_ir: str) -> str:
    def marked(update: re.Match[str]) -> str:
        text = f"{ORDER_MARK}.{update[2]}.{PTX_SCOPES[update[1] or '']};"
        return f'  call void asm sideeffect "{text}", ""()\n{update[0]}'

    return _UPDATE.sub(marked, llvm_ir)
