// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

// CHECK-LABEL: @integers(
// CHECK: llvm.sext %{{[a-z0-9_]+}} : i8 to i32
// CHECK: llvm.zext %{{[a-z0-9_]+}} : i8 to i32
// CHECK: llvm.zext %{{[a-z0-9_]+}} : i1 to i64
// CHECK: llvm.trunc %{{[a-z0-9_]+}} : i32 to i16
// CHECK: llvm.sitofp
// CHECK: llvm.uitofp
mir.func @integers(%s: si8, %u: ui8, %b: i1, %c: !mir.char) {
  %0 = mir.int_cast %s : si8 to ui32
  %1 = mir.int_cast %u : ui8 to si32
  %2 = mir.int_cast %b : i1 to si64
  %3 = mir.int_cast %c : !mir.char to ui16
  %4 = mir.int_to_float %s : si8 to f32
  %5 = mir.int_to_float %u : ui8 to f32
  mir.return
}

// CHECK-LABEL: @floats(
// CHECK: llvm.fpext
// CHECK: llvm.fptrunc
// CHECK: llvm.fptoui.sat
// CHECK: llvm.fptosi.sat
mir.func @floats(%x: f32) {
  %0 = mir.float_cast %x : f32 to f64
  %1 = mir.float_cast %x : f32 to f16
  %2 = mir.float_to_int %x : f32 to ui8
  %3 = mir.float_to_int %x : f32 to si64
  mir.return
}

// CHECK-LABEL: @pointers(
// CHECK-SAME: %[[DATA:[a-z0-9_]+]]: !llvm.ptr, %{{[a-z0-9_]+}}: i64) -> !llvm.ptr
// CHECK-NEXT: %[[ADDRESS:[a-z0-9_]+]] = llvm.ptrtoint %[[DATA]]
// CHECK-NEXT: llvm.inttoptr %[[ADDRESS]]
mir.func @pointers(%text: !mir.ref<!mir.str>) -> !mir.ptr<ui8> {
  %data = mir.ptr_cast %text : !mir.ref<!mir.str> to !mir.ptr<ui8>
  %address = mir.expose_address %data : !mir.ptr<ui8> to ui64
  %again = mir.from_exposed %address : ui64 to !mir.ptr<ui8>
  mir.return %again : !mir.ptr<ui8>
}

// CHECK-LABEL: @transmute_in_registers(
// CHECK-NEXT: llvm.bitcast %{{[a-z0-9_]+}} : f32 to i32
mir.func @transmute_in_registers(%x: f32) -> ui32 {
  %bits = mir.transmute %x : f32 to ui32
  mir.return %bits : ui32
}

// The bytes are only as aligned as their own type.
// CHECK-LABEL: @transmute_from_memory(
// CHECK-NEXT: llvm.load %{{[a-z0-9_]+}} {alignment = 1 : i64} : !llvm.ptr -> i32
mir.func @transmute_from_memory(%bytes: !mir.array<ui8, 4>) -> ui32 {
  %word = mir.transmute %bytes : !mir.array<ui8, 4> to ui32
  mir.return %word : ui32
}

// CHECK-LABEL: @transmute_through_memory(
// CHECK: %[[SLOT:[a-z0-9_]+]] = llvm.alloca {{.*}} !llvm.array<8 x i8> {alignment = 8 : i64}
// CHECK: llvm.store %{{[a-z0-9_]+}}, %[[SLOT]] {{.*}} : i64
// CHECK: llvm.load %[[SLOT]] {{.*}} -> f32
mir.func @transmute_through_memory(%word: ui64) -> !mir.tuple<f32, f32> {
  %pair = mir.transmute %word : ui64 to !mir.tuple<f32, f32>
  mir.return %pair : !mir.tuple<f32, f32>
}
