"""What the subset cannot say, in LLVM IR. This is all of the machine-dependent code."""

from __future__ import annotations

from ....passes.host.conventions import CONSTANT_RANGES
from .language import Words, primitive
from .records import Context, Frame

MACHINES = ("x86_64", "aarch64")
SLOT_SHIFT = "xmir.slot_bits"
LIBC_ROUTINES = {name: f"xmir.libc.{name}" for name in ("memmove", "memset")}
"""Under their own names, kernels get the versions in `bulk`."""

DECLARATIONS = f"""
@{SLOT_SHIFT} = external constant i64
@{CONSTANT_RANGES} = external constant i64
declare i32 @clock_gettime(i32, ptr)
declare i64 @{LIBC_ROUTINES["memmove"]}(i64, i64, i64)
declare i64 @{LIBC_ROUTINES["memset"]}(i64, i32, i64)
"""


def _switch(instructions: list[str], source: str, target: str, clobbered: list[str]) -> str:
    """Every other register is declared clobbered, so LLVM saves just those that hold something."""
    clobbers = ",".join(f"~{{{name}}}" for name in [*clobbered, "memory"])
    constraints = f"={{{source}}},={{{target}}},0,1,{clobbers}"
    text = "\\0A".join(instructions)
    return f'call {{i64, i64}} asm sideeffect "{text}", "{constraints}"(i64 %source, i64 %target)\nret i64 0'


@primitive(
    x86_64=_switch(
        [
            "leaq 1f(%rip), %rax",
            "movq %rsp, (%rdi)",
            "movq %rbp, 8(%rdi)",
            "movq %rax, 16(%rdi)",
            "movq (%rsi), %rsp",
            "movq 8(%rsi), %rbp",
            "jmpq *16(%rsi)",
            "1:",
        ],
        "rdi",
        "rsi",
        [
            "rax",
            "rbx",
            "rcx",
            "rdx",
            "flags",
            *(f"r{n}" for n in range(8, 16)),
            *(f"xmm{n}" for n in range(16)),
        ],
    ),
    aarch64=_switch(
        [
            "adr x3, 1f",
            "mov x2, sp",
            "stp x2, x29, [x0]",
            "str x3, [x0, #16]",
            "ldp x2, x29, [x1]",
            "ldr x3, [x1, #16]",
            "mov sp, x2",
            "br x3",
            "1:",
        ],
        "x0",
        "x1",
        ["lr", "cc", *(f"x{n}" for n in range(2, 29)), *(f"v{n}" for n in range(32))],
    ),
)
def switch(source: Context, target: Context) -> None:
    """Suspend the caller in `source`, and go on in `target`."""


@primitive(x86_64="ret i64 8", aarch64="ret i64 0")
def return_address_bytes() -> int:
    """What a call pushes, and so what a new stack must leave to be aligned as a function expects."""
    ...


@primitive(
    x86_64='%sp = call i64 asm "movq %rsp, $0", "=r"() nounwind willreturn memory(none)\nret i64 %sp',
    aarch64='%sp = call i64 asm "mov $0, sp", "=r"() nounwind willreturn memory(none)\nret i64 %sp',
)
def somewhere_on_stack() -> int:
    """Pure, so LLVM may move and merge it: a function never changes stacks."""
    ...


@primitive("%sp = call ptr @llvm.stacksave.p0()\n%word = ptrtoint ptr %sp to i64\nret i64 %word")
def stack_pointer() -> int: ...


@primitive("%fp = call ptr @llvm.frameaddress.p0(i32 0)\n%word = ptrtoint ptr %fp to i64\nret i64 %word")
def own_frame() -> Frame: ...


@primitive(f"%shift = load i64, ptr @{SLOT_SHIFT}\nret i64 %shift")
def slot_shift() -> int:
    """The base-2 logarithm of the size of this program's stack slots."""
    ...


@primitive(f"ret i64 ptrtoint (ptr @{CONSTANT_RANGES} to i64)")
def constant_ranges() -> Words[int]:
    """The address and size of each static in constant memory, then 0."""
    ...


@primitive("%f = inttoptr i64 %function to ptr\ncall void %f(i64 %argument)\nret i64 0")
def call(function: int, argument: int) -> None: ...


@primitive("""
%f = inttoptr i64 %rule to ptr
%result = call i64 %f(i64 %members, i64 %values, i64 %own)
ret i64 %result""")
def apply_rule(rule: int, members: int, values: Words[int], own: int) -> int:
    """Calls the model of a warp operation, which is part of the kernels' code."""
    ...


@primitive("%p = inttoptr i64 %address to ptr\n%old = atomicrmw add ptr %p, i64 1 monotonic\nret i64 %old")
def fetch_increment(address: int) -> int: ...


@primitive("%n = call i64 @llvm.cttz.i64(i64 %bits, i1 false)\nret i64 %n")
def lowest_bit(bits: int) -> int: ...


@primitive("%n = call i64 @llvm.ctlz.i64(i64 %bits, i1 false)\n%bit = sub i64 63, %n\nret i64 %bit")
def highest_bit(bits: int) -> int: ...


@primitive(f"call i64 @{LIBC_ROUTINES['memmove']}(i64 %target, i64 %source, i64 %size)\nret i64 0")
def copy(target: int, source: int, size: int) -> None:
    """The two may overlap."""


@primitive(f"""
%pattern = trunc i64 %byte to i32
call i64 @{LIBC_ROUTINES["memset"]}(i64 %target, i32 %pattern, i64 %size)
ret i64 0""")
def fill(target: int, byte: int, size: int) -> None: ...


@primitive("""
%time = alloca [2 x i64]
call i32 @clock_gettime(i32 1, ptr %time)
%seconds = load i64, ptr %time
%rest = getelementptr i64, ptr %time, i64 1
%fraction = load i64, ptr %rest
%whole = mul i64 %seconds, 1000000000
%sum = add i64 %whole, %fraction
ret i64 %sum""")
def nanoseconds() -> int:
    """Linux's monotonic clock."""
    ...
