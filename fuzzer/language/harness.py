"""The ordinary Rust around a program: alone, or with many to a file so that they share one run of rustc."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

TRACE_LENGTH = 128
"""A trace is this many `u128`: the hash, the count of dumps, and then the values, in a ring."""
BATCH_FILE = "batch.rs"

_HEAD = """\
#![feature(core_intrinsics, custom_mir)]
#![allow(warnings)]
use std::{hint::black_box, intrinsics::mir::*};
#[cfg(xmir)] use cuda_device::{gpu_printf as print, kernel};
"""
_DUMP = f"""\
#[inline(never)] unsafe fn dump<T>(trace: *mut [u128; {TRACE_LENGTH}], value: T) {{
    let ([hash, count, log @ ..], mut bits) = (&mut *trace, 0u128);
    *(&raw mut bits as *mut T) = value;
    #[cfg(verbose)] print!("{{}}: {{:016x}}{{:016x}}\\n", *count as u64, (bits >> 64) as u64, bits as u64);
    log[*count as usize % {TRACE_LENGTH - 2}] = bits;
    (*hash, *count) = ((*hash ^ *hash >> 67 ^ bits).wrapping_mul(0x9e3779b97f4a7c15f39cc0605cedc835), *count + 1);
}}
"""
_MAIN = f"""\
fn main() {{ let mut t = [0; {TRACE_LENGTH}]; run(&mut t); print!("hash {{:016x}}\\n", (t[0] >> 64) as u64); }}
"""
_BATCH_MAIN = f"""\
#[cfg(not(xmir))]
fn main() {{
    let mut trace = [0; {TRACE_LENGTH}];
    let index: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    KERNELS.iter().find(|kernel| kernel.0 == index).unwrap().1(&mut trace);
    println!("{{trace:?}}");
}}
"""


def with_harness(items: Sequence[str], entry_call: str) -> str:
    kernel = f"#[cfg_attr(xmir, kernel)] pub fn run(t: &mut [u128; {TRACE_LENGTH}]) {{ unsafe {{ {entry_call} }}; }}"
    return _HEAD + "".join(f"{line}\n" for line in (*items, kernel)) + _DUMP + _MAIN


def kernel_name(index: int) -> str:
    return f"run{index}"


def batch_source(sources: Mapping[int, str]) -> str:
    """Each program is a module. Built natively, the file prints the trace of the one that its argument names."""
    modules = [
        f"mod m{index} {{ use super::*;\n{_items(source).replace(' fn run(', f' fn {kernel_name(index)}(')}}}\n"
        for index, source in sources.items()
    ]
    kernels = ", ".join(f"({index}, m{index}::{kernel_name(index)})" for index in sources)
    table = f"const KERNELS: &[(usize, fn(&mut [u128; {TRACE_LENGTH}]))] = &[{kernels}];\n"
    return "".join([_HEAD, *modules, _DUMP, table, _BATCH_MAIN])


def _items(source: str) -> str:
    return source.removeprefix(_HEAD).removesuffix(_DUMP + _MAIN)


def with_own_lines(message: str, sources: Mapping[int, str], index: int) -> str:
    """Renumbers the lines of a batch that `message` names, as lines of one program alone."""
    lengths = {other: _items(source).count("\n") + 2 for other, source in sources.items()}
    before = sum(length for other, length in lengths.items() if other < index) + 1
    end = _HEAD.count("\n") + sum(lengths.values())

    def renumber(found: re.Match[str]) -> str:
        line = int(found[1])
        return f"line {line - (before if line <= end else sum(lengths.values()) - lengths[index] + 2)}"

    return re.sub(rf"\S*{re.escape(BATCH_FILE)}:(\d+)(?::\d+)?", renumber, message)
