// The code of a look, of an announcement and of a departure. The other files say where each goes.
// RUN: mir-opt %s --end-waits-on-panic -t llvm --no-line-info | filecheck %s

// CHECK: @__xmir_failed_launches = addrspace(1) externally_initialized global [{{[0-9]+}} x i8] zeroinitializer, align 8
// CHECK: @__xmir_departures = internal addrspace(3) global [4 x i8] undef, align 4

// The count starts at 0, the loop keeps its argument and its hint, and every 256th trip looks.
// CHECK-LABEL: @spin(
// CHECK-SAME: cold
// CHECK: br label %[[LOOP:b[0-9]+]]
// CHECK: [[LOOP]]:
// CHECK-NEXT: phi i32 [ %{{.+}}, %b{{[0-9]+}} ], [ %{{.+}}, %[[AGAIN:b[0-9]+]] ]
// CHECK-NEXT: [[TRIPS:%.+]] = phi i32 [ 0, %b{{[0-9]+}} ], [ [[NEXT:%[a-z0-9_]+]], %[[AGAIN]] ]
// CHECK: br i1 %{{.+}}, label %b{{[0-9]+}}, label %b{{[0-9]+}}{{$}}
// CHECK: [[NEXT]] = add i32 [[TRIPS]], 1
// CHECK-NEXT: [[SINCE:%.+]] = and i32 [[NEXT]], 255
// CHECK-NEXT: [[DUE:%.+]] = icmp eq i32 [[SINCE]], 0
// CHECK-NEXT: br i1 [[DUE]], label %[[LOOK:b[0-9]+]], label %[[AGAIN]], !prof ![[RARELY:[0-9]+]]
// CHECK-NEXT: [[LOOK]]:
// CHECK-NEXT: [[ADDRESS:%.+]] = ptrtoint ptr %a2 to i64
// CHECK-NEXT: [[NUMBER:%.+]] = udiv i64 [[ADDRESS]],
// CHECK-NEXT: [[INDEX:%.+]] = urem i64 [[NUMBER]],
// CHECK-NEXT: [[WORD:%.+]] = getelementptr i64, ptr addrspace(1) @__xmir_failed_launches, i64 [[INDEX]]
// CHECK-NEXT: [[LATEST:%.+]] = load atomic i64, ptr addrspace(1) [[WORD]] syncscope("device") monotonic, align 8
// CHECK-NEXT: [[LAUNCH:%.+]] = call i64 asm "mov.u64 $0, %gridid;", "=l"() nounwind willreturn memory(none)
// CHECK-NEXT: [[FAILED:%.+]] = icmp uge i64 [[LATEST]], [[LAUNCH]]
// CHECK-NEXT: br i1 [[FAILED]], label %[[CONFIRM:b[0-9]+]], label %[[GO_ON:b[0-9]+]], !prof ![[RARELY]]
// CHECK-NEXT: [[CONFIRM]]:
// CHECK: [[STATE:%.+]] = load volatile i32, ptr addrspace(1) %{{.+}}, align 4
// CHECK-NEXT: [[FILLED:%.+]] = icmp ne i32 [[STATE]], 0
// CHECK-NEXT: br i1 [[FILLED]], label %[[OUT:b[0-9]+]], label %[[GO_ON]]
// CHECK: [[AGAIN]]:
// CHECK-NEXT: br label %[[LOOP]], !llvm.loop
// CHECK: [[OUT]]:
// CHECK-NEXT: fence syncscope("device") acq_rel
// CHECK-NEXT: @llvm.nvvm.exit()
// CHECK-NEXT: unreachable
llvm.func @spin(%p: !llvm.ptr, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["cold", "xmir-may-wait"]} {
  %seven = llvm.mlir.constant(7 : i32) : i32
  llvm.cond_br %ok, ^loop(%seven : i32), ^failed
^loop(%carried: i32):
  %is_set = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.cond_br %is_set, ^done, ^loop(%carried : i32) {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^done:
  llvm.return
}

// A helper becomes private, keeps its parameters' facts, and looks only if it is given a record.
// CHECK-LABEL: define internal void @waits(ptr nonnull %a0, ptr %a1)
// CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
// CHECK-NEXT: [[WATCHED:%.+]] = icmp ne ptr %a1, null
// CHECK-NEXT: br i1 [[WATCHED]],
// CHECK: syncscope("block") monotonic
// It serves a cluster, so a thread that leaves in it is counted, if this launch has more than one block.
// CHECK: [[BLOCKS:%.+]] = call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
// CHECK-NEXT: icmp ugt i32 [[BLOCKS]], 1
// CHECK: atomicrmw add ptr addrspace(3) @__xmir_departures, i32 65537
llvm.func @waits(%p: !llvm.ptr {llvm.nonnull}) {
  nvvm.barrier0
  llvm.return
}

// The last thread to go stays for many barriers and a while, if any has failed.
// CHECK-LABEL: @cluster(
// CHECK: store volatile i32 0, ptr addrspace(3) @__xmir_departures, align 4
// CHECK: call void @waits(ptr nonnull %a0, ptr %a2)
// CHECK-NEXT: [[BEFORE:%.+]] = atomicrmw add ptr addrspace(3) @__xmir_departures, i32 1 syncscope("block") monotonic, align 4
// CHECK-NEXT: [[NOW:%.+]] = add i32 [[BEFORE]], 1
// CHECK-NEXT: [[GONE:%.+]] = and i32 [[NOW]], 65535
// CHECK-NEXT: [[X:%.+]] = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
// CHECK-NEXT: [[Y:%.+]] = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
// CHECK-NEXT: [[AREA:%.+]] = mul i32 [[X]], [[Y]]
// CHECK-NEXT: [[Z:%.+]] = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
// CHECK-NEXT: [[THREADS:%.+]] = mul i32 [[AREA]], [[Z]]
// CHECK-NEXT: [[LAST:%.+]] = icmp eq i32 [[GONE]], [[THREADS]]
// CHECK-NEXT: [[ANY:%.+]] = icmp ne i32 [[NOW]], [[GONE]]
// CHECK-NEXT: [[STAYS:%.+]] = and i1 [[LAST]], [[ANY]]
// CHECK-NEXT: br i1 [[STAYS]], label %[[STAY:b[0-9]+]], label %[[DONE:b[0-9]+]], !prof ![[RARELY]]
// CHECK-NEXT: [[STAY]]:
// CHECK-NEXT: [[DUE:%.+]] = phi i32 [ 256,
// CHECK-NEXT: "barrier.cluster.arrive;"
// CHECK-NEXT: "barrier.cluster.wait;"
// CHECK-NEXT: [[LEFT:%.+]] = sub i32 [[DUE]], 1
// CHECK-NEXT: [[MORE:%.+]] = icmp ne i32 [[LEFT]], 0
// CHECK-NEXT: br i1 [[MORE]], label %[[AGAIN:b[0-9]+]], label %[[SLEEP:b[0-9]+]]
// CHECK-NEXT: [[AGAIN]]:
// CHECK-NEXT: br label %[[STAY]], !llvm.loop
// CHECK-NEXT: [[SLEEP]]:
// CHECK-NEXT: asm sideeffect "nanosleep.u32 200000;"
// CHECK-NEXT: br label %[[DONE]]
llvm.func @cluster(%p: !llvm.ptr, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 2, 1, 1>, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  llvm.call @waits(%p) : (!llvm.ptr {llvm.nonnull}) -> ()
  llvm.return
}

// This kernel cannot panic, but its threads may leave in the same helper, so it counts them too.
// CHECK-LABEL: @shares_the_helper(
// CHECK: store volatile i32 0, ptr addrspace(3) @__xmir_departures
// CHECK: call void @waits(ptr %a0, ptr null)
llvm.func @shares_the_helper(%p: !llvm.ptr) attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 2, 1, 1>} {
  llvm.call @waits(%p) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func internal @report(%record: !llvm.ptr) attributes {passthrough = ["noreturn", "xmir-fails-launch"]} {
  nvvm.exit
  llvm.unreachable
}

// CHECK-LABEL: define internal void @report_to_waiters(
// CHECK: fence syncscope("device") acq_rel
// CHECK-NEXT: ptrtoint ptr %a0 to i64
// CHECK: [[LAUNCH:%.+]] = call i64 asm "mov.u64 $0, %gridid;"
// CHECK-NEXT: atomicrmw umax ptr addrspace(1) %{{.+}}, i64 [[LAUNCH]] syncscope("device") monotonic, align 8
// CHECK-NOT: @__xmir_departures
// CHECK-LABEL: define internal void @report_to_cluster(
// CHECK: @__xmir_departures, i32 65537

// CHECK: ![[RARELY]] = !{!"branch_weights", i32 1, i32 2000}
// CHECK-NOT: llvm.loop.unroll.enable
