// Under our runtime, a panic fills the launch's record. `signature.py` gives the record's offsets.
// RUN: python %inputs/lower_for.py cuda %s | filecheck %s

// Whatever can panic takes the record last, and so is hidden from other code.
// CHECK-LABEL: define internal void @checks(i8 %a0, ptr %a1)
// CHECK: call void @__xmir_panic(ptr %a1, i32 0)
// CHECK-NEXT: unreachable
mir.func @checks(%holds: i1) {
  mir.assert %holds, "first" loc("k.rs":3:5)
  mir.return
}

// CHECK-LABEL: define void @quiet()
mir.func @quiet() {
  mir.return
}

// CHECK-LABEL: define ptx_kernel void @kernel(i8 %a0, ptr %a1, i64 %a2, ptr %a3, ptr %a4)
mir.func kernel @kernel(%holds: i1, %text: !mir.ref<!mir.str>, %where: !mir.ptr<ui8>) {
  // CHECK: call void @checks(i8 %{{.+}}, ptr %a4)
  mir.call @checks(%holds) : (i1) -> ()
  // CHECK-NEXT: call void @quiet()
  mir.call @quiet() : () -> ()
  // CHECK: call void @__xmir_panic_with(ptr %a4, i32 1, ptr null, i64 0, ptr %a3)
  mir.assert %holds, "placed"(%where : !mir.ptr<ui8>) loc("k.rs":4:5)
  // CHECK: call void @__xmir_panic_with(ptr %a4, i32 2, ptr %a1, i64 %a2, ptr null)
  mir.assert %holds, "worded"(%text : !mir.ref<!mir.str>) loc("k.rs":5:5)
  // The same message at the same place is the same site.
  // CHECK: call void @__xmir_panic(ptr %a4, i32 0)
  mir.panic "first" loc("k.rs":3:5)
}

// If one function that a pointer may name can panic, all that are defined here take the record.
// CHECK-LABEL: define ptx_kernel void @through_pointers(ptr %a0)
// CHECK: call void @harmless(ptr %a0)
mir.func kernel @through_pointers() {
  %fails = mir.address_of @fails : !mir.fn<() -> ()>
  %harmless = mir.address_of @harmless : !mir.fn<() -> ()>
  %outside = mir.address_of @outside : !mir.fn<() -> ()>
  mir.call_indirect %harmless() : !mir.fn<() -> ()>
  mir.return
}
// CHECK: define internal void @fails(ptr %a0)
mir.func private @fails() {
  mir.panic "first" loc("k.rs":3:5)
}
// CHECK: define internal void @harmless(ptr %a0)
mir.func private @harmless() {
  mir.return
}
// CHECK: declare void @outside()
mir.func private @outside()

// The first thread to swap the state from 0 fills the record, and every thread exits.
// CHECK-LABEL: define internal void @__xmir_panic(ptr %a0, i32 %a1)
// CHECK-SAME: noinline
// CHECK-SAME: cold noreturn "xmir-fails-launch"
// CHECK: [[RECORD:%.+]] = addrspacecast ptr %a0 to ptr addrspace(1)
// CHECK-NEXT: [[STATE:%.+]] = getelementptr i8, ptr addrspace(1) [[RECORD]], i32 0
// CHECK-NEXT: [[SEEN:%.+]] = load volatile i32, ptr addrspace(1) [[STATE]], align 4
// CHECK-NEXT: [[FREE:%.+]] = icmp eq i32 [[SEEN]], 0
// CHECK-NEXT: br i1 [[FREE]], label %[[CLAIM:.+]], label %[[LEAVE:.+]]
// CHECK-NEXT: [[CLAIM]]:
// CHECK-NEXT: [[SWAP:%.+]] = cmpxchg ptr addrspace(1) [[STATE]], i32 0, i32 1 syncscope("device") monotonic monotonic, align 4
// CHECK-NEXT: [[WON:%.+]] = extractvalue { i32, i1 } [[SWAP]], 1
// CHECK-NEXT: br i1 [[WON]], label %[[FILL:.+]], label %[[LEAVE]]
// CHECK-NEXT: [[FILL]]:
// CHECK-NEXT: [[BLOCK_X:%.+]] = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
// CHECK: [[THREAD_Z:%.+]] = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
// CHECK-NEXT: [[RECORD]], i32 4
// CHECK-NEXT: store volatile i32 %a1, ptr addrspace(1) %{{.+}}, align 4
// CHECK-NEXT: [[RECORD]], i32 8
// CHECK-NEXT: store volatile i32 [[BLOCK_X]],
// CHECK: [[RECORD]], i32 28
// CHECK-NEXT: store volatile i32 [[THREAD_Z]],
// CHECK-NEXT: br label %[[LEAVE]]
// CHECK-NEXT: [[LEAVE]]:
// CHECK-NEXT: @llvm.nvvm.exit()
// CHECK-NEXT: unreachable

// CHECK-LABEL: define internal void @__xmir_panic_with(
// CHECK: , i32 32
// CHECK-NEXT: store volatile ptr %a2, ptr addrspace(1) %{{.+}}, align 8
// CHECK-NEXT: , i32 40
// CHECK-NEXT: store volatile i64 %a3,
// CHECK-NEXT: , i32 48
// CHECK-NEXT: store volatile ptr %a4,

// CHECK: kernel: {name: kernel, symbol: kernel, can_panic: true,
// CHECK: panic_site: {message: first, position: {file: k.rs, line: 3, column: 5}}
// CHECK-NEXT: panic_site: {message: placed,
// CHECK-NEXT: panic_site: {message: worded,
// CHECK-NOT: panic_site
