"""The Rust that runs a kernel natively, and the file in which many programs share one run of rustc.

Each thread runs alone on fresh arguments, and prints a line of JSON: its launch, its panic, and what it changed.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ..language.harness import BATCH_FILE, kernel_name
from .program import DROPPED_BITS, FLOATS, INTEGERS, MIXER, Program

HEAD = """\
#![allow(warnings, arithmetic_overflow, unconditional_panic)]
#[cfg(xmir)] use cuda_device::{kernel, thread};
#[cfg(not(xmir))] use native::*;
use std::convert::TryInto;
"""
MOST_LINES = 1000
"""Each program of a batch gets this many, so the remainder of a line's number is that of the program alone."""

_REGISTERS = "".join(
    f"        pub fn {name}_{axis}() -> u32 {{ PLACE.get()[{row}][{column}] }}\n"
    for row, name in enumerate(("gridDim", "blockDim", "blockIdx", "threadIdx"))
    for column, axis in enumerate("xyz")
)
NATIVE = f"""\
#[cfg(not(xmir))]
mod native {{
    use std::{{cell::Cell, panic}};
    thread_local! {{
        static PLACE: Cell<[[u32; 3]; 4]> = Cell::default();
        static PANIC: Cell<Option<String>> = Cell::default();
    }}
    pub mod thread {{
        use super::PLACE;
{_REGISTERS}    }}

    pub trait Element: Copy {{
        fn of(number: i64) -> Self;
        fn bits(self) -> u64;
    }}
    macro_rules! elements {{
        ($($type:ty)*) => {{$(impl Element for $type {{
            fn of(number: i64) -> Self {{ number as Self }}
            fn bits(self) -> u64 {{
                let mut bytes = [0; 8];
                bytes[..size_of::<Self>()].copy_from_slice(&self.to_le_bytes());
                u64::from_le_bytes(bytes)
            }}
        }})*}};
    }}
    elements!({" ".join([*INTEGERS, *FLOATS])});

    pub fn filled<T: Element>((length, _, salt, modulus, odd_one): (u64, u64, u64, u64, i64)) -> Vec<T> {{
        let mut elements = Vec::new();
        for position in 0..length {{
            let regular = ((position + salt).wrapping_mul({MIXER:#x}) >> {DROPPED_BITS}) % modulus;
            elements.push(T::of(if position as i64 == odd_one {{ -1 }} else {{ regular as i64 }}));
        }}
        elements
    }}

    pub fn note_changes<T: Element>(name: &str, before: &[T], after: &[T], stores: &mut Vec<String>) {{
        for position in 0..before.len() {{
            if before[position].bits() != after[position].bits() {{
                stores.push(format!("\\"{{name}}[{{position}}]\\": {{}}", after[position].bits()));
            }}
        }}
    }}

    pub fn catch(kernel: &mut dyn FnMut()) {{
        panic::set_hook(Box::new(|info| {{
            let line = info.location().filter(|at| at.file() == file!()).map_or(0, |at| at.line() % {MOST_LINES});
            PANIC.set(Some(format!("[{{line}}, {{:?}}]", info.payload_as_str().unwrap_or(""))));
        }}));
        let _ = panic::catch_unwind(panic::AssertUnwindSafe(kernel));
    }}

    pub fn each_thread(launch: usize, grid: [u32; 3], block: [u32; 3], thread: &mut dyn FnMut(&mut Vec<String>)) {{
        let places = |[x, y, z]: [u32; 3]| (0..x * y * z).map(move |n| [n % x, n / x % y, n / x / y]);
        for block_index in places(grid) {{
            for thread_index in places(block) {{
                PLACE.set([grid, block, block_index, thread_index]);
                let mut stores = Vec::new();
                thread(&mut stores);
                let (panic, stores) = (PANIC.take().unwrap_or("null".into()), stores.join(", "));
                println!("{{{{\\"launch\\": {{launch}}, \\"panic\\": {{panic}}, \\"stores\\": {{{{{{stores}}}}}}}}}}");
            }}
        }}
    }}
}}
"""


class Harness(NamedTuple):
    """What every program of a profile starts and ends with, and what runs one launch natively."""

    head: str
    tail: str
    launch: Callable[[Program], Iterator[str]]
    """The lines that follow the choice of `grid`, `block` and the arguments."""


def _launch_each_thread(program: Program) -> Iterator[str]:
    slices = [one for one in program.parameters if one.reference]
    outputs = [one.name for one in slices if one.is_output]
    passed = ", ".join(one.reference + "changed_" * one.is_output + one.name for one in program.parameters)
    yield from (f"let {one.name} = filled::<{one.type}>({one.name});" for one in slices)
    yield "each_thread(launch, grid, block, &mut |stores| {"
    yield from (f"let mut changed_{name} = {name}.clone();" for name in outputs)
    yield f"catch(&mut || run({passed}));"
    yield from (f'note_changes("{name}", &{name}, &changed_{name}, stores);' for name in outputs)
    yield "});"


THREADS_APART = Harness(HEAD, NATIVE, _launch_each_thread)


def batch_source(sources: Mapping[int, str], harness: Harness = THREADS_APART) -> str:
    """Each program is a module. Built natively, the file runs the one that its argument names."""
    parts = [_padded(harness.head)]
    for index, source in sources.items():
        opening = f"mod m{index} {{ use super::*;" + "\n" * harness.head.count("\n")
        items = source.removesuffix(harness.tail).replace(harness.head, opening)
        parts.append(_padded(re.sub(r"\brun\(", f"{kernel_name(index)}(", items) + "}\n"))
    arms = "".join(f'"{index}" => m{index}::main(), ' for index in sources)
    main = f"fn main() {{ match std::env::args().nth(1).unwrap().as_str() {{ {arms}_ => panic!() }} }}\n"
    return "".join([*parts, harness.tail, "#[cfg(not(xmir))]\n", main])


def _padded(text: str) -> str:
    return text + "\n" * (MOST_LINES - text.count("\n"))


def with_own_lines(message: str) -> str:
    """Renumbers the lines of a batch that `message` names, as lines of one program alone."""
    place = rf"(?:\S*{re.escape(BATCH_FILE)}:|\bline )(\d+)(?::\d+)?"
    return re.sub(place, lambda found: f"line {int(found[1]) % MOST_LINES}", message)
