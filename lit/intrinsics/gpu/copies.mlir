// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: mir-opt %s -t cubin -o %t.cubin

!p = !mir.ptr<mut ui8>

// CHECK-LABEL: @copies(
mir.func kernel @copies(%tile: !p, %source: !p, %present: ui32) {
  // CHECK: [[SHARED:%.+]] = addrspacecast ptr %a0 to ptr addrspace(3)
  // CHECK-NEXT: [[TILE:%.+]] = ptrtoint ptr addrspace(3) [[SHARED]] to i32
  // CHECK-NEXT: [[SOURCE:%.+]] = addrspacecast ptr %a1 to ptr addrspace(1)
  // CHECK-NEXT: call void asm sideeffect "cp.async.cg.shared.global [$0], [$1], 16;", "r,l,~{memory}"(i32 [[TILE]], ptr addrspace(1) [[SOURCE]])
  mir.intrinsic "cp_async"["cg", 16](%tile, %source) : (!p, !p) -> ()
  // CHECK: "cp.async.ca.shared.global [$0], [$1], 8;"
  mir.intrinsic "cp_async"["ca", 8](%tile, %source) : (!p, !p) -> ()
  // CHECK: call void asm sideeffect "cp.async.ca.shared.global [$0], [$1], 4, $2;", "r,l,r,~{memory}"(i32 %{{.+}}, ptr addrspace(1) %{{.+}}, i32 %a2)
  mir.intrinsic "cp_async_zfill"["ca", 4](%tile, %source, %present) : (!p, !p, ui32) -> ()
  // CHECK-NEXT: call void asm sideeffect "cp.async.commit_group;", ""()
  mir.intrinsic "cp_async_commit"() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "cp.async.wait_group 2;", "~{memory}"()
  mir.intrinsic "cp_async_wait"[2]() : () -> ()
  mir.return
}
