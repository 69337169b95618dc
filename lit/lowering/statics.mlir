// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

// CHECK: llvm.mlir.global internal constant @BYTES(dense<{{.*}}addr_space = 1 : i32, alignment = 4 : i64
mir.static private @BYTES : ui32 = dense<"0x2a000000">

// CHECK: llvm.mlir.global internal @POINTERS()
// CHECK: %[[TARGET:[a-z0-9_]+]] = llvm.mlir.addressof @BYTES : !llvm.ptr<1>
// CHECK: %[[GENERIC:[a-z0-9_]+]] = llvm.addrspacecast %[[TARGET]]
// CHECK: llvm.getelementptr %[[GENERIC]][2]
// CHECK: llvm.mlir.addressof @POINTERS
mir.static private mut @POINTERS : !mir.array<!mir.ptr<ui8>, 2> = zero relocations [0 = @BYTES + 2, 8 = @POINTERS]

// The host may set it, so its initial value is never folded.
// CHECK: llvm.mlir.global external @WEIGHTS(){{.*}}addr_space = 4{{.*}}externally_initialized
mir.static constant @WEIGHTS : !mir.array<f32, 4> = zero

// CHECK: llvm.mlir.global internal @TILE(){{.*}}addr_space = 3 : i32, alignment = 128
mir.static private mut shared @TILE : !mir.array<f32, 8> align 128

// CHECK-LABEL: @addresses(
// CHECK: llvm.mlir.addressof @POINTERS
// CHECK: %[[TILE:[a-z0-9_]+]] = llvm.mlir.addressof @TILE : !llvm.ptr<3>
// CHECK: llvm.addrspacecast %[[TILE]] : !llvm.ptr<3> to !llvm.ptr
mir.func @addresses() {
  %pointers = mir.address_of @POINTERS : !mir.ptr<ui8>
  %tile = mir.address_of @TILE : !mir.ptr<mut f32>
  mir.return
}

// Runs of zeros are never spelled out.
// CHECK: llvm.mlir.global external @HUGE(){{.*}} : !llvm.array<3000000000 x i8>
// CHECK-NEXT: llvm.mlir.zero
mir.static mut @HUGE : !mir.array<ui8, 3000000000> = zero

// CHECK: llvm.mlir.global external @FEW(){{.*}} : !llvm.struct<packed (array<8 x i8>, array<2 x i8>, array<6 x i8>, ptr, array<2999999976 x i8>)>
mir.static mut @FEW : !mir.array<ui8, 3000000000> = zero except [8 = dense<"0x0102">] relocations [16 = @BYTES]
