// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: mir-opt %s -t cubin -o %t.cubin

// CHECK-LABEL: @barriers(
mir.func kernel @barriers(%time: ui32) {
  // CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  mir.intrinsic "sync_threads"() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "barrier.cluster.arrive;", "~{memory}"()
  mir.intrinsic "cluster_barrier"["arrive"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "barrier.cluster.arrive.aligned;", "~{memory}"()
  mir.intrinsic "cluster_barrier"["arrive.aligned"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "barrier.cluster.arrive.relaxed;", "~{memory}"()
  mir.intrinsic "cluster_barrier"["arrive.relaxed"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "barrier.cluster.arrive.relaxed.aligned;", "~{memory}"()
  mir.intrinsic "cluster_barrier"["arrive.relaxed.aligned"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "barrier.cluster.wait;", "~{memory}"()
  mir.intrinsic "cluster_barrier"["wait"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "barrier.cluster.wait.aligned;", "~{memory}"()
  mir.intrinsic "cluster_barrier"["wait.aligned"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "fence.proxy.async.shared::cta;", "~{memory}"()
  mir.intrinsic "async_fence"["proxy.async.shared::cta"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "fence.mbarrier_init.release.cluster;", "~{memory}"()
  mir.intrinsic "async_fence"["mbarrier_init.release.cluster"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "fence.proxy.async::generic.acquire.sync_restrict::shared::cluster.cluster;", "~{memory}"()
  mir.intrinsic "async_fence"["proxy.async::generic.acquire.sync_restrict::shared::cluster.cluster"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "fence.proxy.async::generic.release.sync_restrict::shared::cta.cluster;", "~{memory}"()
  mir.intrinsic "async_fence"["proxy.async::generic.release.sync_restrict::shared::cta.cluster"]() : () -> ()
  // CHECK-NEXT: call void asm sideeffect "nanosleep.u32 $0;", "r"(i32 %a0)
  mir.intrinsic "nanosleep"(%time) : (ui32) -> ()
  mir.return
}

// Thread 0 of each block adds to the driver's counter. The shares sum to 2^31, so the last one flips the top bit.
// CHECK-LABEL: @grid(
// CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
// CHECK: sreg.tid.z()
// CHECK-NEXT: [[THREAD:%.+]] = or i32
// CHECK-NEXT: icmp eq i32 [[THREAD]], 0
// CHECK: [[HIGH:%.+]] = call i32 asm "mov.u32 $0, %envreg1;"
// CHECK-NEXT: [[WIDE:%.+]] = zext i32 [[HIGH]] to i64
// CHECK-NEXT: %envreg2;
// CHECK: shl i64 [[WIDE]], 32
// CHECK: [[COUNTER:%.+]] = getelementptr i8, ptr %{{.+}}, i32 4
// CHECK: sreg.nctaid.z()
// CHECK-NEXT: [[BLOCKS:%.+]] = mul i32
// CHECK-NEXT: [[REST:%.+]] = sub i32 -2147483647, [[BLOCKS]]
// CHECK: [[SHARE:%.+]] = select i1 %{{.+}}, i32 [[REST]], i32 1
// CHECK: atomicrmw add ptr [[COUNTER]], i32 [[SHARE]] syncscope("device") release
// CHECK: load atomic i32, ptr [[COUNTER]] syncscope("device") acquire
// CHECK: [[CHANGED:%.+]] = xor i32
// CHECK-NEXT: icmp slt i32 [[CHANGED]], 0
// CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
mir.func kernel @grid() {
  mir.intrinsic "sync_grid"() : () -> ()
  mir.return
}
