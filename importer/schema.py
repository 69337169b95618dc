"""The JSON that the exporter writes: one program, monomorphized, with rustc's layouts.

Types, functions, allocations and spans live in tables and refer to each other by index. What this
module calls a tuple is a JSON array, so take it apart with `match`. Sizes and offsets are in bytes.
Lifetimes are erased, cleanup blocks are gone, and so are blocks that constants make unreachable.
"""

from __future__ import annotations

from typing import Literal, NotRequired, TypeAlias, TypedDict

VERSION = 1

TypeId: TypeAlias = int
FunctionId: TypeAlias = int
AllocationId: TypeAlias = int
SpanId: TypeAlias = int
BlockId: TypeAlias = int
Local: TypeAlias = int

Span: TypeAlias = tuple[int, int, int, SpanId | None]
"""File index, line, column, and the call that this code was inlined at or the macro call that made it.

Following the last item leads outwards, to a place in the function's own text. Line 0 is nowhere.
"""

Caller: TypeAlias = SpanId | None
"""What `Location::caller()` gives here: this span, or with `None` the function's own hidden argument."""


class ScalarLayout(TypedDict):
    kind: Literal["int", "float", "pointer"]
    size: int
    signed: bool
    valid: tuple[int, int] | None
    """An inclusive range of unsigned values, which may wrap. `None` if it may be uninitialised."""


class Niche(TypedDict):
    """Variant `v` in `first..=last` has the tag `v - first + start`, wrapped. Others mean `untagged`."""

    untagged: int
    first: int
    last: int
    start: int


class Tag(TypedDict):
    offset: int
    scalar: ScalarLayout
    niche: Niche | None
    """Without a niche, the tag is the discriminant, truncated."""


class Field(TypedDict):
    name: str
    type: TypeId
    offset: int
    """For a `dyn` tail, the offset before rounding up to the value's alignment."""


class Variant(TypedDict):
    name: str
    discriminant: int
    """Negative where the discriminant's type is signed and it is."""
    fields: list[Field]
    absent: bool
    """Uninhabited, and left out of the layout. Its offsets are 0."""


class Type(TypedDict):
    """`kind` says which of the optional keys are present. Pattern types are structs of one field."""

    kind: Literal[
        "bool", "char", "int", "float", "never", "str", "dyn", "foreign", "array", "slice", "ref", "ptr",
        "fn_ptr", "fn_def", "tuple", "closure", "struct", "union", "enum", "coroutine", "unsupported",
    ]  # fmt: skip
    name: str
    """With full paths and generic arguments. Two types may share a name."""
    size: int
    align: int
    sized: bool
    uninhabited: bool
    freeze: bool
    unpin: bool
    """Both `Unpin` and `UnsafeUnpin`."""
    scalars: list[ScalarLayout]
    """One or two if rustc treats the type as a scalar or a pair, else none."""
    signed: NotRequired[bool]  # int
    element: NotRequired[TypeId]  # array, slice
    length: NotRequired[int]  # array
    pointee: NotRequired[TypeId]  # ref, ptr
    mutable: NotRequired[bool]  # ref, ptr
    parameters: NotRequired[list[TypeId]]  # fn_ptr
    result: NotRequired[TypeId]  # fn_ptr
    fields: NotRequired[list[Field]]  # tuple, closure, struct, union
    variants: NotRequired[list[Variant]]  # enum
    tag: NotRequired[Tag | None]  # enum, coroutine; None if at most one variant is present
    offsets: NotRequired[list[int]]  # coroutine: of its captures, whose types only projections give
    states: NotRequired[list[list[int]]]  # coroutine: the offsets of each state's fields
    discriminant: NotRequired[TypeId]  # enum
    path: NotRequired[str]  # struct, union, enum: where it is defined, such as `core::cell::UnsafeCell`
    attributes: NotRequired[list[str]]  # struct, union, enum: as for functions
    arguments: NotRequired[list[GenericArgument]]  # struct, union, enum
    pack: NotRequired[int | None]  # struct, union, enum
    simd: NotRequired[bool]  # struct, union, enum
    transparent: NotRequired[bool]  # struct, union, enum
    trait: NotRequired[str | None]  # dyn: the principal trait, with its type arguments


GenericArgument: TypeAlias = (
    tuple[Literal["type"], TypeId] | tuple[Literal["const"], TypeId, int | bool | str | list[int] | None]
)
"""A constant is a signed or unsigned integer, a bool, a string, an array of integers, or the name of a
variant without fields (`"SeqCst"`). Any other is `None`."""


class Bytes(TypedDict):
    data: str
    """Hexadecimal. Under a relocation lies the offset into its target."""
    size: NotRequired[int]
    pieces: NotRequired[list[tuple[int, str]]]
    """With `size`, instead of `data`, where that would have many zeros: the other bytes, by their offsets."""
    relocations: list[tuple[int, AllocationId]]
    uninitialized: list[tuple[int, int]]
    """Half-open ranges."""


class Allocation(TypedDict):
    """`memory` is anonymous. A `vtable` holds drop (or null), size, align, then methods and supertraits.

    A method that no code calls through a vtable is null.
    """

    kind: Literal["memory", "vtable", "static", "function", "foreign"]
    function: NotRequired[FunctionId]  # function
    bytes: NotRequired[Bytes]  # memory, vtable, static
    align: NotRequired[int]  # memory, vtable, static
    mutable: NotRequired[bool]  # memory, vtable, static; true with interior mutability too
    name: NotRequired[str]  # static, foreign: the path
    symbol: NotRequired[str]  # static, foreign
    type: NotRequired[TypeId]  # static, foreign; vtable: the concrete type
    trait: NotRequired[str | None]  # vtable
    span: NotRequired[SpanId]  # static, foreign
    attributes: NotRequired[list[str]]  # static, foreign: as for functions


Projection: TypeAlias = (
    tuple[Literal["deref"], TypeId]
    | tuple[Literal["field"], TypeId, int]
    | tuple[Literal["index"], TypeId, Local]
    | tuple[Literal["constant_index"], TypeId, int, bool]  # offset, from the end
    | tuple[Literal["subslice"], TypeId, int, int, bool]  # from, to, `to` counts from the end
    | tuple[Literal["downcast"], TypeId, int]
    | tuple[Literal["cast"], TypeId]
)
"""The type is that of the place after the projection."""

Place: TypeAlias = tuple[Local, list[Projection]]

Operand: TypeAlias = (
    tuple[Literal["copy", "move"], Place]
    | tuple[Literal["scalar"], TypeId, int]  # the unsigned bits of a bool, char, integer or float
    | tuple[Literal["zero_sized"], TypeId]
    | tuple[Literal["bytes"], TypeId, Bytes]
)

Unsizing: TypeAlias = (
    tuple[Literal["length"], int]
    | tuple[Literal["vtable"], AllocationId]
    | tuple[Literal["upcast"], int]  # the new vtable is in this slot of the old one
    | tuple[Literal["same"]]
)
"""Where the new metadata comes from."""

Rvalue: TypeAlias = (
    tuple[Literal["use"], Operand]
    | tuple[Literal["repeat"], Operand, int]
    | tuple[Literal["ref"], Literal["shared", "mut", "two_phase"], Place]
    | tuple[Literal["raw"], Literal["const", "mut", "metadata"], Place]
    | tuple[Literal["binary"], str, Operand, Operand]  # rustc's `BinOp`: `Add`, `ShlUnchecked`, `Cmp`, ...
    | tuple[Literal["overflowing"], Literal["Add", "Sub", "Mul"], Operand, Operand]
    | tuple[Literal["unary"], Literal["Not", "Neg", "PtrMetadata"], Operand]
    | tuple[Literal["cast"], str, Operand]  # see below
    | tuple[Literal["unsize"], Operand, Unsizing]
    | tuple[Literal["function"], FunctionId]  # a pointer to a function or closure
    | tuple[Literal["discriminant"], Place]
    | tuple[Literal["aggregate"], int, list[Operand]]  # the variant, or a union's field, or 0
    | tuple[Literal["raw_parts"], Operand, Operand]  # a raw pointer from its address and metadata
    | tuple[Literal["unsupported"], str]
)
"""Its type is that of the place assigned to.

Casts are `IntToInt`, `IntToFloat`, `FloatToInt`, `FloatToFloat`, `PtrToPtr`, `FnPtrToPtr`, `Transmute`,
`PointerExposeAddress` and `PointerWithExposedProvenance`.
"""

Statement: TypeAlias = (
    tuple[Literal["assign"], SpanId, Place, Rvalue]
    | tuple[Literal["set_discriminant"], SpanId, Place, int]
    | tuple[Literal["live", "dead"], SpanId, Local]
    | tuple[Literal["mention"], SpanId, Place]
    | tuple[Literal["assume"], SpanId, Operand]
    | tuple[Literal["copy_nonoverlapping"], SpanId, Operand, Operand, Operand]  # source, destination, count
)

Callee: TypeAlias = (
    tuple[Literal["direct"], FunctionId]
    | tuple[Literal["pointer"], Operand]
    | tuple[Literal["virtual"], int, bool]  # the vtable's slot; whether it takes the caller's location
)


class Call(TypedDict):
    callee: Callee
    arguments: list[Operand]
    spread: bool
    """The `rust-call` ABI: the last argument is a tuple, whose fields are the callee's last parameters."""
    destination: Place
    target: BlockId | None
    caller: Caller


class Panic(TypedDict):
    """A call of one of `core`'s panic functions, without the code that only prepared its formatting."""

    function: str
    """Its path, such as `core::option::unwrap_failed`."""
    message: str | None
    """The literal that was passed, if any. A format string keeps a `{}` for each argument."""
    text: Operand | None
    """Failing that, the `&str` that was passed, if any."""
    caller: Caller


Terminator: TypeAlias = (
    tuple[Literal["goto"], SpanId, BlockId]
    | tuple[Literal["switch"], SpanId, Operand, list[tuple[int, BlockId]], BlockId]  # unsigned bits
    | tuple[Literal["return", "unreachable"], SpanId]
    | tuple[Literal["call"], SpanId, Call]
    | tuple[Literal["drop"], SpanId, Place, FunctionId | None, BlockId]  # None: a `dyn`, by vtable slot 0
    | tuple[Literal["assert"], SpanId, Operand, bool, str, Caller, BlockId]  # expected value, message
    | tuple[Literal["panic"], SpanId, Panic]
    | tuple[Literal["asm"], SpanId, str, BlockId | None]  # the template
)

Block: TypeAlias = tuple[list[Statement], Terminator]


class Body(TypedDict):
    locals: list[TypeId]
    """The result, then the arguments, then the rest. One that nothing mentions is a `bool`."""
    argument_count: int
    spread_argument: Local | None
    """This argument is a tuple, which arrives as one parameter per field."""
    names: list[tuple[Local, str]]
    blocks: list[Block]


class ReferenceFacts(TypedDict):
    """What rustc would tell LLVM about a pointer parameter."""

    nonnull: bool
    noalias: bool
    readonly: bool
    size: int
    align: int | None


class Function(TypedDict):
    kind: Literal["item", "shim", "intrinsic", "foreign"]
    name: str
    """With generic arguments: `core::option::Option::<u32>::unwrap`."""
    path: str
    """Without them, from the crate that defines it. For an intrinsic, just its name."""
    symbol: str
    """rustc's mangled name, which is unique. For a foreign function, its link name."""
    arguments: list[GenericArgument]
    parameters: list[TypeId]
    """After spreading, and without the caller's location."""
    result: TypeId
    abi: str
    """`Rust`, `C`, ..."""
    variadic: bool
    track_caller: bool
    """It takes a hidden last argument, a `&'static Location`."""
    inline: Literal["hint", "always", "never"] | None
    attributes: list[str]
    """The text inside each `#[xmir::...]`, such as `kernel`."""
    span: SpanId
    body: Body | None
    """`None` for foreign functions, `cuda_device::__intrinsics`, intrinsics with no fallback, and when
    the MIR is missing."""
    missing: NotRequired[str]
    """Why the MIR is missing, and what to do about it, as a message for the user."""
    crate: NotRequired[str]
    """The crate that does not ship this function's MIR."""
    definition: NotRequired[FunctionId]
    """The crate's own function that has this foreign one's symbol."""
    replacement: NotRequired[FunctionId | None]
    """Our own version of it. `missing_mir.py` turns these two keys into `body` or `missing`."""


class Root(TypedDict):
    """A kernel, or `fn main`."""

    function: FunctionId
    name: str
    """Its path without the crate, with the generic arguments if it has any: `m::f::<f32, 256>`."""
    facts: list[ReferenceFacts | None]
    """For each parameter that is a reference."""


Pattern: TypeAlias = tuple[str, str, list["Pattern"]]
"""As `xmir/outline.py` defines it."""


class GenericKernel(TypedDict):
    name: str
    span: SpanId
    attributes: list[str]
    generics: list[tuple[str, bool]]
    """The name of each that is no lifetime, and whether it is a constant."""
    parameters: list[tuple[str, Pattern]]
    """The name of each one's type, and its pattern."""


class Program(TypedDict):
    version: int
    roots: list[Root]
    device_functions: list[FunctionId]
    """In a crate with no roots, the `#[device]` functions that are not generic."""
    requested: list[tuple[str, Root | None]]
    """By the function that asks for it, each instance, or `None` if it is no kernel. They join `roots`."""
    generic_kernels: list[GenericKernel]
    constants: list[AllocationId]
    """Statics in constant memory that belong in the module even if no kernel reaches them."""
    functions: list[Function]
    types: list[Type]
    allocations: list[Allocation]
    spans: list[Span]
    files: list[str]
    """Those of `core`, `std` and `cuda_device` start with `/rustc/`."""
    upcasts: list[tuple[str | None, str | None]]
    """From one trait to another, where the vtable stays the same."""
    location_type: TypeId | None
    """`&'static Location<'static>`, if any function takes one."""
