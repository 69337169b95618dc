// Which registers hold a type, as a function's parameters show.
// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

mir.union @Word (bits: ui32, real: f32)
mir.union @Address (bits: ui64, pointer: !mir.ptr<ui8>)
mir.union @Uneven (wide: ui32, narrow: ui16)
mir.union @Same (a: f32, b: f32)
mir.union @Truth (flag: i1)
mir.enum @Only size 4 align 4 [Gone(!mir.never at 0, ui64 at 0) uninhabited, Here(ui32 at 0) = 7]
mir.struct @Bytes align 16 (!mir.array<ui8, 64>)
mir.struct @Doubles align 16 (!mir.array<f64, 2>)
mir.struct @Long align 16 (!mir.array<f32, 20>)
mir.struct @Flags align 16 (!mir.array<i1, 16>)
mir.struct @Mixed align 16 (!mir.array<f32, 2>, ui64)

// CHECK: @four_parts(i8 %a0, half %a1, i128 %a2, i32 %a3)
mir.func @four_parts(%x: !mir.tuple<i1, f16, si128, !mir.char>) {
  mir.return
}

// CHECK: @five_parts(ptr %a0)
mir.func @five_parts(%x: !mir.tuple<ui8, ui8, ui8, ui8, ui8>) {
  mir.return
}

// CHECK: @no_bytes()
mir.func @no_bytes(%unit: !mir.tuple<>, %empty: !mir.array<ui64, 0>) {
  mir.return
}

// CHECK: @pointers(ptr %a0, i64 %a1, ptr %a2, ptr %a3, ptr %a4)
mir.func @pointers(%slice: !mir.ref<!mir.str>, %object: !mir.ref<!mir.dyn<"Any">>, %f: !mir.fn<() -> ()>) {
  mir.return
}

// Parts that coincide share a register, which is a pointer if either is. Others that overlap go to memory.
// CHECK: @overlaid(i32 %a0, ptr %a1, float %a2, ptr %a3, i32 %a4)
mir.func @overlaid(%a: !mir.adt<@Word>, %b: !mir.adt<@Address>, %c: !mir.adt<@Same>, %d: !mir.adt<@Uneven>, %e: !mir.adt<@Only>) {
  mir.return
}

// A union's byte may hold any value, so it is never narrowed to a truth.
// CHECK-LABEL: @byte_in_a_union(
// CHECK-NOT: trunc
// CHECK: ret i8 %a0
mir.func @byte_in_a_union(%x: !mir.adt<@Truth>) -> !mir.adt<@Truth> {
  mir.return %x : !mir.adt<@Truth>
}

// Up to 64 bytes of one scalar, aligned to 16, are copied as a vector.
// CHECK-LABEL: @vectors(
mir.func @vectors(%a: !mir.ptr<!mir.adt<@Bytes>>, %b: !mir.ptr<!mir.adt<@Doubles>>, %c: !mir.ptr<!mir.adt<@Long>>, %d: !mir.ptr<!mir.adt<@Flags>>, %e: !mir.ptr<!mir.adt<@Mixed>>, %f: !mir.ptr<!mir.array<ui128, 2>>) {
  // CHECK: load <64 x i8>, ptr %a0
  %0 = mir.load %a : !mir.ptr<!mir.adt<@Bytes>>
  // CHECK: load <2 x double>, ptr %a1
  %1 = mir.load %b : !mir.ptr<!mir.adt<@Doubles>>
  // CHECK: @llvm.memcpy{{.*}}%a2, i64 80,
  %2 = mir.load %c : !mir.ptr<!mir.adt<@Long>>
  // CHECK-NEXT: @llvm.memcpy{{.*}}%a3, i64 16,
  %3 = mir.load %d : !mir.ptr<!mir.adt<@Flags>>
  // CHECK-NEXT: @llvm.memcpy{{.*}}%a4, i64 16,
  %4 = mir.load %e : !mir.ptr<!mir.adt<@Mixed>>
  // CHECK-NEXT: @llvm.memcpy{{.*}}%a5, i64 32,
  %5 = mir.load %f : !mir.ptr<!mir.array<ui128, 2>>
  %end = mir.constant true
  mir.return
}
