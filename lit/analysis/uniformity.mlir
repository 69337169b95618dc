// RUN: mir-opt %s --split-input-file --print-uniformity -o %t 2>&1 | filecheck %s --match-full-lines

!p = !mir.ptr<mut ui32>
!pair = !mir.tuple<ui32, ui32>
mir.static private mut shared @FLAG : ui32

// CHECK-LABEL: @groups
// CHECK: %n: grid
// CHECK: %cluster: cluster
// CHECK: %block: block
// CHECK: %tid: thread
// CHECK: %row: grid
// CHECK: %sum: block
// CHECK: %warp: warp
// CHECK: %warpgroup: warpgroup
// CHECK: %half: thread
// CHECK: %first: warp
// CHECK: %one_more: thread
// CHECK: %votes: warp
// CHECK: %some_votes: thread
mir.func kernel @groups(%n: ui32) attributes {launch_contract = #mir.launch_contract<dimensions = 1>} {
  %cluster = mir.intrinsic "special_register"["clusterid.x"]() : () -> ui32
  %block = mir.intrinsic "special_register"["ctaid.x"]() : () -> ui32
  %tid = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %row = mir.intrinsic "special_register"["tid.y"]() : () -> ui32
  %sum = mir.add %n, %block : ui32
  %lanes = mir.constant 32 : ui32
  %seven = mir.constant 7 : ui32
  %sixteen = mir.constant 16 : ui32
  %warp = mir.div %tid, %lanes : ui32
  %warpgroup = mir.shr %tid, %seven : ui32, ui32
  %half = mir.div %tid, %sixteen : ui32
  %first = mir.cmp lt %tid, %lanes : ui32
  %one_more = mir.cmp le %tid, %lanes : ui32
  %votes = mir.intrinsic "ballot"(%n, %one_more) : (ui32, i1) -> ui32
  %some_votes = mir.intrinsic "ballot"(%tid, %first) : (ui32, i1) -> ui32
  mir.return
}

// In a block of 48 by 2, the second warp has threads from both ends of a row.
// CHECK-LABEL: @any_shape
// CHECK: %warp: thread
mir.func kernel @any_shape() {
  %tid = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %lanes = mir.constant 32 : ui32
  %warp = mir.div %tid, %lanes : ui32
  mir.return
}

// CHECK-LABEL: @branches
// CHECK: ^then: thread
// CHECK-NEXT: %inside: grid
// CHECK: ^merge: grid
// CHECK-NEXT: %chosen: thread
// CHECK-NEXT: %same: grid
// CHECK-NEXT: %stored: thread
// CHECK-NEXT: %beside: grid
// CHECK: ^checked: grid
// CHECK: ^rest: thread
// CHECK: ^fail: thread
mir.func kernel @branches(%a: ui32, %b: ui32) {
  %slot = mir.alloca !pair
  %tid = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %pair = mir.aggregate (%a, %b) : (ui32, ui32) -> !pair
  mir.store %pair, %slot : !mir.ptr<mut !pair>
  %left = mir.field %slot[0] : !mir.ptr<mut !pair> -> !p
  %right = mir.field %slot[1] : !mir.ptr<mut !pair> -> !p
  %some = mir.cmp lt %tid, %a : ui32
  mir.cond_br %some, ^then, ^merge(%a, %b : ui32, ui32)
^then:
  %inside = mir.add %a, %b : ui32
  mir.store %b, %left : !p
  mir.br ^merge(%inside, %b : ui32, ui32)
^merge(%chosen: ui32, %same: ui32):
  %stored = mir.load %left : !p
  %beside = mir.load %right : !p
  mir.cond_br %some, ^checked, ^fail
^checked:
  mir.cond_br %some, ^rest, ^early
^rest:
  mir.return
^early:
  mir.return
^fail:
  mir.panic "no"
}

// Threads on the same trip have the same count, but they leave with different ones.
// CHECK-LABEL: @loops
// CHECK: ^loop: thread
// CHECK-NEXT: %i: grid
// CHECK: ^after: grid
// CHECK-NEXT: %left: thread
// CHECK-NEXT: %invariant: grid
// CHECK: ^together: grid
// CHECK: ^done: grid
// CHECK-NEXT: %kept: grid
mir.func kernel @loops(%n: ui32) {
  %tid = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  mir.br ^loop(%n : ui32)
^loop(%i: ui32):
  %one = mir.constant 1 : ui32
  %next = mir.add %i, %one : ui32
  %more = mir.cmp lt %next, %tid : ui32
  mir.cond_br %more, ^loop(%next : ui32), ^after
^after:
  %left = mir.add %i, %n : ui32
  %invariant = mir.add %one, %n : ui32
  mir.br ^together(%one : ui32)
^together(%j: ui32):
  %following = mir.add %j, %one : ui32
  %again = mir.cmp lt %following, %n : ui32
  mir.cond_br %again, ^together(%following : ui32), ^done
^done:
  %kept = mir.add %j, %n : ui32
  mir.return
}

// Every thread comes to the test in the end, but on different trips.
// CHECK-LABEL: @skipping
// CHECK: ^test: thread
// CHECK: %left: thread
mir.func kernel @skipping(%n: ui32) {
  %tid = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  mir.br ^loop(%n : ui32)
^loop(%i: ui32):
  %next = mir.add %i, %n : ui32
  %skips = mir.cmp lt %i, %tid : ui32
  mir.cond_br %skips, ^loop(%next : ui32), ^test
^test:
  %more = mir.cmp lt %i, %n : ui32
  mir.cond_br %more, ^loop(%next : ui32), ^done
^done:
  %left = mir.add %i, %n : ui32
  mir.return
}

// CHECK-LABEL: @two_entries
// CHECK: %x: thread
mir.func kernel @two_entries(%n: ui32, %again: i1) {
  %tid = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %some = mir.cmp lt %tid, %n : ui32
  mir.cond_br %some, ^a(%n : ui32), ^b(%n : ui32)
^a(%x: ui32):
  %more = mir.add %x, %n : ui32
  mir.br ^b(%more : ui32)
^b(%y: ui32):
  mir.cond_br %again, ^a(%y : ui32), ^done
^done:
  mir.return
}

mir.func private @advance(%counter: !p) -> ui32 {
  %old = mir.load %counter : !p
  %new = mir.add %old, %old : ui32
  mir.store %new, %counter : !p
  mir.return %old : ui32
}
mir.func private @wait() {
  mir.intrinsic "sync_threads"() : () -> ()
  mir.return
}

// CHECK-LABEL: @calls
// CHECK: %common: grid
// CHECK: %own: thread
// CHECK: %address: thread
// CHECK: in @wait
// CHECK-NEXT: ^bb0: thread
mir.func kernel @calls(%n: ui32) {
  %a = mir.alloca ui32
  %b = mir.alloca ui32
  %c = mir.alloca ui32
  %tid = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  mir.store %n, %a : !p
  mir.store %tid, %b : !p
  %common = mir.call @advance(%a) : (!p) -> ui32
  %own = mir.call @advance(%b) : (!p) -> ui32
  %address = mir.transmute %c : !p to ui64
  %some = mir.cmp lt %tid, %n : ui32
  mir.cond_br %some, ^then, ^done
^then:
  mir.call @wait() : () -> ()
  mir.br ^done
^done:
  mir.return
}

// After an acquiring access, threads may have seen different writes, until they meet at a barrier.
// CHECK-LABEL: @memory
// CHECK: %global: grid
// CHECK: %shared: block
// CHECK: %ticket: thread
// CHECK: %locked: thread
// CHECK: %met: block
mir.func kernel @memory(%p: !p, %lock: !p, %n: ui32) {
  %global = mir.load %p : !p
  %flag = mir.address_of @FLAG : !p
  mir.call @wait() : () -> ()
  %shared = mir.load %flag : !p
  %ticket = mir.atomic_rmw add acquire device %lock, %n : !p, ui32
  %locked = mir.load %p : !p
  mir.call @wait() : () -> ()
  %met = mir.load %p : !p
  mir.return
}

// CHECK-LABEL: @not_a_kernel
// CHECK: %x: thread
mir.func @not_a_kernel(%x: ui32) {
  mir.return
}

// -----

!pair = !llvm.struct<(i32, i32)>
llvm.func @unknown(!llvm.ptr) -> i32

// CHECK-LABEL: @in_llvm
// CHECK: %warp: warp
// CHECK: %row: warp
// CHECK: %own: thread
// CHECK: %common: block
// CHECK: %kept: block
// CHECK: %answer: thread
// CHECK: %changed: thread
// CHECK: ^then: warp
// CHECK: ^merge: grid
// CHECK-NEXT: %chosen: warp
// CHECK: ^checked: grid
llvm.func @in_llvm(%n: i32) attributes {nvvm.kernel, nvvm.reqntid = array<i32: 64, 4, 1>} {
  %five = llvm.mlir.constant(5 : i32) : i32
  %slot = llvm.alloca %five x i32 : (i32) -> !llvm.ptr
  %lent = llvm.alloca %five x i32 : (i32) -> !llvm.ptr
  %tid = nvvm.read.ptx.sreg.tid.x : i32
  %block = nvvm.read.ptx.sreg.ctaid.x : i32
  %warp = llvm.lshr %tid, %five : i32
  %row = nvvm.read.ptx.sreg.tid.y : i32
  %empty = llvm.mlir.poison : !pair
  %half = llvm.insertvalue %tid, %empty[0] : !pair
  %pair = llvm.insertvalue %block, %half[1] : !pair
  %own = llvm.extractvalue %pair[0] : !pair
  %common = llvm.extractvalue %pair[1] : !pair
  llvm.store %pair, %slot : !pair, !llvm.ptr
  %second = llvm.getelementptr %slot[4] : (!llvm.ptr) -> !llvm.ptr, i8
  %kept = llvm.load %second : !llvm.ptr -> i32
  llvm.store %n, %lent : i32, !llvm.ptr
  %answer = llvm.call @unknown(%lent) : (!llvm.ptr) -> i32
  %changed = llvm.load %lent : !llvm.ptr -> i32
  %first = llvm.icmp "eq" %warp, %n : i32
  llvm.cond_br %first, ^then, ^merge(%n : i32)
^then:
  llvm.br ^merge(%five : i32)
^merge(%chosen: i32):
  %ok = llvm.icmp "ult" %tid, %n : i32
  llvm.cond_br %ok, ^checked, ^fail
^checked:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}
