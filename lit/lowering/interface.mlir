// What the launcher is told of kernels, types and statics. Fields at their defaults are not shown.
// RUN: python %inputs/lower_for.py cuda %s | filecheck %s --check-prefixes=CHECK,CUDA
// RUN: python %inputs/lower_for.py cpu %s | filecheck %s --check-prefixes=CHECK,CPU

mir.struct @"app::geometry::Point" (x: f32, y: f64)
mir.struct @NonZero size 4 align 4 valid 1 to 4294967295 (ui32 at 0)
mir.struct @Cell unsafe_cell (ui32)
mir.struct @Token device_only (ui32)
mir.struct @HoldsTokens (!mir.array<!mir.adt<@Token>, 1>)
mir.struct @HoldsNoToken (!mir.array<!mir.adt<@Token>, 0>, ui8)
mir.union @Word (bits: ui32, token: !mir.adt<@Token>)
mir.enum @Order size 4 align 2 tag si16 at 2 [Less = -1, Equal(ui8 at 0) = 0]
mir.enum @Niche size 1 align 1 tag ui8 at 0 [None = 0 tag 2, Some(i1 at 0) = 1 untagged, Gone(!mir.never at 0) = 2 uninhabited]
mir.enum @MaybeToken [None, Some(!mir.adt<@Token>)]

// Our runtime fills in the few bytes of a mostly empty static, so PTX need not spell out its zeros.
// CUDA: @SPARSE = addrspace(1) externally_initialized global [4096 x i8] zeroinitializer
// CPU: @SPARSE = internal addrspace(1) constant
mir.static private @SPARSE : !mir.array<ui8, 4096> = zero except [60 = dense<"0x0203">]
// CHECK: @POINTING = internal addrspace(1) constant
mir.static private @POINTING : !mir.array<ui8, 4096> = zero except [60 = dense<"0x01">] relocations [0 = @SPARSE]
// CHECK: @EMPTY = internal addrspace(1) global [1 x i8]
mir.static private mut @EMPTY : !mir.tuple<> = zero
mir.static constant @WEIGHTS : f32 = zero attributes {source_name = "app::filters::WEIGHTS"}
mir.static constant @PLAIN : !mir.array<ui8, 4096> = zero except [60 = dense<"0x01">]
mir.static private constant @OWN : f32 = zero
mir.static @GLOBAL : f32 = zero

mir.func @helper() {
  %0 = mir.address_of @POINTING : !mir.ptr<ui8>
  %1 = mir.address_of @EMPTY : !mir.ptr<ui8>
  mir.return
}

// CHECK: kernel: {name: app::scalars, symbol: scalars, position: {file: interface.mlir, line: {{[0-9]+}}, column: 1}}
// CHECK-NEXT: parameter: {name: a, type: i8, slots: [{kind: int, offset: 0, size: 1, align: 1}]}
// CHECK-NEXT: parameter: {name: b, type: u128, slots: [{kind: int, offset: 0, size: 16, align: 16}]}
// CHECK-NEXT: parameter: {name: c, type: f16, slots: [{kind: float, offset: 0, size: 2, align: 2}]}
// CHECK-NEXT: parameter: {name: d, type: bool, slots: [{kind: int, offset: 0, size: 1, align: 1}]}
// CHECK-NEXT: parameter: {name: e, type: char, slots: [{kind: int, offset: 0, size: 4, align: 4}]}
// CHECK-NEXT: parameter: {name: f, type: (), slots: []}
// CHECK-NEXT: parameter: {name: g, type: Point, slots: [{kind: byval, offset: 0, size: 16, align: 8}]}
mir.func kernel @scalars(%a: si8, %b: ui128, %c: f16, %d: i1, %e: !mir.char, %f: !mir.tuple<>, %g: !mir.adt<@"app::geometry::Point">) attributes {source_name = "app::scalars"} {
  mir.return
}

// CHECK-NEXT: kernel: {name: pointers, symbol: pointers, position
// CHECK-NEXT: parameter: {name: a, type: &mut [f32], slots: [{kind: pointer, offset: 0, size: 8, align: 8}, {kind: int, offset: 8, size: 8, align: 8}]}
// CHECK-NEXT: parameter: {name: b, type: &dyn Any, slots: [{kind: pointer, offset: 0, size: 8, align: 8}, {kind: pointer, offset: 8, size: 8, align: 8}]}
// CHECK-NEXT: parameter: {name: c, type: DisjointSlice<f64>, slots: [{kind: pointer, {{.*}}}, {kind: int, offset: 8, {{.*}}}, {kind: int, offset: 16, size: 4, align: 4}]}
// CHECK-NEXT: parameter: {name: d, type: fn(u8, i8) -> !, slots: [{kind: pointer, offset: 0, size: 8, align: 8}]}
// CHECK-NEXT: parameter: {name: e, type: &str,
// CHECK-NEXT: parameter: {name: f, type: *const (u8,),
// CHECK-NEXT: parameter: {name: g, type: *mut [u8; 3],
mir.func kernel @pointers(%a: !mir.ref<mut !mir.slice<f32>>, %b: !mir.ref<!mir.dyn<"core::any::Any">>, %c: !mir.disjoint_slice<f64, rows>, %d: !mir.fn<(ui8, si8) -> !mir.never>, %e: !mir.ref<!mir.str>, %f: !mir.ptr<!mir.tuple<ui8>, shared>, %g: !mir.ptr<mut !mir.array<ui8, 3>, global>) {
  mir.return
}

// CHECK-NEXT: kernel: {name: definitions,
mir.func kernel @definitions(%a: !mir.adt<@NonZero>, %b: !mir.adt<@Cell>, %c: !mir.adt<@HoldsTokens>, %d: !mir.adt<@HoldsNoToken>, %e: !mir.adt<@Word>, %f: !mir.adt<@Order>, %g: !mir.adt<@Niche>, %h: !mir.adt<@MaybeToken>, %i: !mir.tuple<!mir.adt<@Token>, !mir.adt<@Cell>>, %j: !mir.ptr<!mir.never>) {
  mir.return
}

// CHECK: kernel: {name: contract, symbol: contract, contract: {max_threads: 256, min_blocks: 2, block: [64, 1, 1], dimensions: 1, u32_coordinates: true,
// CHECK-SAME: cluster: [2, 1, 1], dynamic_shared: [16, 32], min_compute_capability: 80, requires: [n > 0]}, position
mir.func kernel @contract(%n: ui32) attributes {launch_contract = #mir.launch_contract<max_threads = 256, min_blocks = 2, block = [64, 1, 1], dimensions = 1, u32_coordinates, cluster = [2, 1, 1], dynamic_shared = [16, 32], min_compute_capability = 80, requires = ["n > 0"]>} {
  mir.return
}

// A barrier of the grid needs a cooperative launch, and an atomic write makes its parameter writable.
// CHECK: kernel: {name: inferred, symbol: inferred, contract: {min_blocks: 1, cooperative: true}, position
// CHECK-NEXT: parameter: {name: read, {{.*}}align: 8}]}
// CHECK-NEXT: parameter: {name: written, {{.*}}reaches_atomic_write: true}
// CHECK-NEXT: parameter: {name: map, {{.*}}stored_maps: [0]}
mir.func kernel @inferred(%read: !mir.ptr<ui32>, %written: !mir.ptr<mut ui32>, %map: !mir.ptr<ui8>, %tile: !mir.ptr<ui8>, %at: !mir.array<si32, 1>) attributes {launch_contract = #mir.launch_contract<min_blocks = 1>} {
  %x = mir.atomic_load relaxed device %read : !mir.ptr<ui32>
  mir.atomic_store relaxed device %x, %written : !mir.ptr<mut ui32>
  mir.intrinsic "sync_grid"() : () -> ()
  mir.intrinsic "tensor_store"(%tile, %map, %at) : (!mir.ptr<ui8>, !mir.ptr<ui8>, !mir.array<si32, 1>) -> ()
  mir.return
}

// CHECK: type: {kind: int, name: i8, size: 1, align: 1}
// CHECK-NEXT: type: {kind: uint, name: u128, size: 16, align: 16}
// CHECK-NEXT: type: {kind: float, name: f16, size: 2, align: 2}
// CHECK-NEXT: type: {kind: bool, name: bool, size: 1, align: 1}
// CHECK-NEXT: type: {kind: char, name: char, size: 4, align: 4}
// CHECK-NEXT: type: {kind: tuple, name: (), size: 0, align: 1}
// CHECK-NEXT: type: {kind: struct, name: Point, size: 16, align: 8, fields: [{name: x, offset: 0, type: f32}, {name: y, offset: 8, type: f64}]}
// CHECK-NEXT: type: {kind: ref, name: &mut [f32], size: 16, align: 8, element: [f32], mutable: true}
// CHECK-NEXT: type: {kind: ref, name: &dyn Any, size: 16, align: 8, element: dyn Any}
// CHECK-NEXT: type: {kind: disjoint_slice, name: DisjointSlice<f64>, size: 24, align: 8, element: f64,
// CHECK-SAME: fields: [{name: ptr, offset: 0, type: *mut f64}, {name: len, offset: 8, type: u64}, {name: row_width, offset: 16, type: u32}]}
// CHECK-NEXT: type: {kind: opaque, name: fn(u8, i8) -> !, size: 8, align: 8}
// CHECK-NEXT: type: {kind: ref, name: &str, size: 16, align: 8, element: str}
// A host has no address in shared memory.
// CHECK-NEXT: type: {kind: opaque, name: *const (u8,), size: 8, align: 8}
// CHECK-NEXT: type: {kind: ptr, name: *mut [u8; 3], size: 8, align: 8, element: [u8; 3], mutable: true}
// CHECK-NEXT: type: {kind: struct, name: NonZero, size: 4, align: 4, fields: [{name: 0, offset: 0, type: u32}], valid_range: [1, 4294967295]}
// CHECK-NEXT: type: {kind: struct, name: Cell, {{.*}}has_cell: true}
// CHECK-NEXT: type: {kind: opaque, name: HoldsTokens,
// CHECK-NEXT: type: {kind: struct, name: HoldsNoToken,
// CHECK-NEXT: type: {kind: union, name: Word,
// CHECK-NEXT: type: {kind: enum, name: Order, size: 4, align: 2, variants: [{name: Less, discriminant: -1, tag: 65535},
// CHECK-SAME: {name: Equal, discriminant: 0, tag: 0, fields: [{name: 0, offset: 0, type: u8}]}], tag_offset: 2, tag_size: 2}
// CHECK-NEXT: type: {kind: enum, name: Niche, size: 1, align: 1, variants: [{name: None, discriminant: 0, tag: 2},
// CHECK-SAME: {name: Some, discriminant: 1, tag: null, fields: [{name: 0, offset: 0, type: bool}]}], tag_size: 1}
// CHECK-NEXT: type: {kind: enum, name: MaybeToken, {{.*}}variants: [{name: None, discriminant: 0, tag: 0}], tag_size
// CHECK-NEXT: type: {kind: opaque, name: (Token, Cell), size: 8, align: 4, has_cell: true}
// CHECK: type: {kind: slice, name: [f32], size: 0, align: 4, element: f32}
// CHECK-NEXT: type: {kind: opaque, name: dyn Any, size: 0, align: 1,
// CHECK: type: {kind: str, name: str, size: 0, align: 1, element: u8}
// CHECK-NEXT: type: {kind: array, name: [u8; 3], size: 3, align: 1, element: u8, count: 3}
// CHECK: type: {kind: opaque, name: !, size: 0, align: 1}

// The host may set public constant memory, which it names by its path in the crate.
// CHECK: static: {name: filters::WEIGHTS, symbol: WEIGHTS, type: f32}
// CHECK-NEXT: static: {name: PLAIN, symbol: PLAIN, type: [u8; 4096]}
// CUDA-NEXT: fill: {symbol: SPARSE, offset: 60, digits: 0203}
// CHECK-NOT: {{static|fill}}:
