// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: mir-opt %s -t cubin -o %t.cubin

!p = !mir.ptr<mut ui8>

// One global serves every use, with the largest alignment.
// CHECK: @__xmir_dynamic_shared = external addrspace(3) global [0 x i8], align 128

// CHECK-LABEL: @addresses(
mir.func kernel @addresses(%p: !p, %rank: ui32) {
  // CHECK: addrspacecast ptr addrspace(3) @__xmir_dynamic_shared to ptr
  %0 = mir.intrinsic "dynamic_shared"[128]() : () -> !p
  // CHECK-NEXT: addrspacecast ptr addrspace(3) @__xmir_dynamic_shared to ptr
  %1 = mir.intrinsic "dynamic_shared"[8]() : () -> !p
  // CHECK-NEXT: [[SHARED:%.+]] = addrspacecast ptr %a0 to ptr addrspace(3)
  // CHECK-NEXT: [[ADDRESS:%.+]] = ptrtoint ptr addrspace(3) [[SHARED]] to i32
  %2 = mir.intrinsic "shared_address"(%p) : (!p) -> ui32
  // CHECK-NEXT: call ptr asm "mapa.u64 $0, $1, $2;", "=l,l,r"(ptr %a0, i32 %a1)
  %3 = mir.intrinsic "map_shared"(%p, %rank) : (!p, ui32) -> !p
  mir.return
}
