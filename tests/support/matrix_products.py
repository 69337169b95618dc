"""The device library's `mma` functions, and kernels that call them."""

import re
from typing import NamedTuple

from support.device_library import CRATE


class Product(NamedTuple):
    name: str
    rows: int
    depth: int
    c: str
    a: str
    b: str

    @property
    def kernel(self):
        """Each lane's operands are the first bytes of its rows of `registers`, for C, A and B."""
        return f"""#[kernel]
pub unsafe fn {self.name}(registers: *mut [[u64; 2]; 3]) {{
    unsafe {{
        let c = registers.add(threadIdx_x() as usize).cast::<[u64; 2]>();
        let result = wmma::{self.name}(*c.cast(), *c.add(1).cast(), *c.add(2).cast());
        *c.cast() = result;
    }}
}}
"""


def _products():
    pattern = r'(mma_m(\d+)n8k(\d+)\w+) "(?:satfinite\.)?(\w+)\.(\w+)\.(\w+)'
    for name, rows, depth, *types in re.findall(pattern, (CRATE / "wmma.rs").read_text()):
        yield Product(name, int(rows), int(depth), *types)


PRODUCTS = list(_products())
