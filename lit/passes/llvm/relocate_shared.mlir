// RUN: mir-opt %s --split-input-file --verify-diagnostics --remarks -p lower-to-llvm,relocate-shared | filecheck %s

!p = !mir.ptr<mut !mir.array<ui8, 40000>>
mir.static private mut shared @A : !mir.array<ui8, 40000> attributes {relocatable}
mir.static private mut shared @B : !mir.array<ui8, 40000> attributes {relocatable}
mir.static private mut shared @C : !mir.array<ui8, 40000> attributes {relocatable}

// The third array fits as a static.
// CHECK: llvm.mlir.global internal @A
// CHECK-NOT: @B
// CHECK-NOT: @C
// CHECK-LABEL: @three
// CHECK: llvm.mlir.addressof @A
// CHECK: %[[B:[a-zA-Z0-9_]+]] = llvm.mlir.addressof @__xmir_relocated_shared
// CHECK-NEXT: llvm.getelementptr %[[B]][40000]
// CHECK: %[[C:[a-zA-Z0-9_]+]] = llvm.mlir.addressof @__xmir_relocated_shared
// CHECK-NEXT: llvm.getelementptr %[[C]][0]
// expected-remark @below {{arrays take 80000 bytes of dynamic shared memory}}
mir.func kernel @three() {
  %a = mir.address_of @A : !p
  %b = mir.address_of @B : !p
  %c = mir.address_of @C : !p
  mir.return
}

// -----

// Near misses: the arrays are in different kernels, or may not move.
!p = !mir.ptr<mut !mir.array<ui8, 40000>>
mir.static private mut shared @A : !mir.array<ui8, 40000> attributes {relocatable}
mir.static private mut shared @B : !mir.array<ui8, 40000> attributes {relocatable}
mir.static private mut shared @FIXED : !mir.array<ui8, 80000>

// CHECK-NOT: @__xmir_relocated_shared
// CHECK: llvm.mlir.addressof @A
// CHECK: llvm.mlir.addressof @B
// CHECK: llvm.mlir.addressof @FIXED
mir.func kernel @one() {
  %a = mir.address_of @A : !p
  mir.return
}

mir.func kernel @other() {
  %b = mir.address_of @B : !p
  mir.return
}

mir.func kernel @fixed() {
  %fixed = mir.address_of @FIXED : !mir.ptr<mut !mir.array<ui8, 80000>>
  mir.return
}

// -----

// expected-error @below {{expected at most 49152 bytes of other shared memory in a kernel that uses a `DynamicSharedArray`}}
mir.static private mut shared @A : !mir.array<ui8, 50000> attributes {relocatable}

mir.func kernel @both() {
  %a = mir.address_of @A : !mir.ptr<mut !mir.array<ui8, 50000>>
  %dynamic = mir.intrinsic "dynamic_shared"[16]() : () -> !mir.ptr<mut ui8>
  mir.return
}
