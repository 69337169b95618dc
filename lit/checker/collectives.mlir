// Barriers, clusters and the operations that threads make together, where they are misused.
// RUN: mir-run %s --device check --verify-diagnostics

mir.static mut shared @BARRIER : ui64
mir.static mut shared @TILE : !mir.array<ui32, 4> align 16

// launch: two_kinds_of_barrier --block 1
// launch: two_kinds_of_barrier --block 2
mir.func kernel @two_kinds_of_barrier() {
  %thread = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  mir.switch %thread : ui32 [0: ^block, default: ^warp]
^block:
  // expected-error @below {{deadlock at a divergent barrier: it needs a thread that waits elsewhere}}
  mir.intrinsic "sync_threads"() : () -> ()
  mir.return
^warp:
  %both = mir.constant 3 : ui32
  // expected-note @below {{block (0, 0, 0), thread (1, 0, 0) waits here, at a warp collective}}
  mir.intrinsic "sync_warp"(%both) : (ui32) -> ()
  mir.return
}

// launch: block_that_skips_the_grid_barrier --grid 1
// launch: block_that_skips_the_grid_barrier --grid 2
mir.func kernel @block_that_skips_the_grid_barrier() attributes {launch_contract = #mir.launch_contract<cooperative>} {
  %block = mir.intrinsic "special_register"["ctaid.x"]() : () -> ui32
  mir.switch %block : ui32 [0: ^wait, default: ^done]
^wait:
  // expected-error @below {{divergent grid barrier: the threads it needs have finished without reaching it}}
  mir.intrinsic "sync_grid"() : () -> ()
  mir.br ^done
^done:
  mir.return
}

// launch: second_arrival
mir.func kernel @second_arrival() {
  mir.intrinsic "cluster_barrier"["arrive"]() : () -> ()
  mir.intrinsic "cluster_barrier"["wait"]() : () -> ()
  mir.intrinsic "cluster_barrier"["arrive"]() : () -> ()
  // expected-error @below {{the thread arrives at the cluster barrier again without having waited}}
  mir.intrinsic "cluster_barrier"["arrive"]() : () -> ()
  mir.return
}

// launch: wait_without_arrival
mir.func kernel @wait_without_arrival() {
  // expected-error @below {{the thread waits at the cluster barrier without having arrived}}
  mir.intrinsic "cluster_barrier"["wait"]() : () -> ()
  mir.return
}

// launch: rank_outside_the_cluster 0
// launch: rank_outside_the_cluster 1
mir.func kernel @rank_outside_the_cluster(%rank: ui32) {
  %own = mir.address_of @BARRIER : !mir.ptr<mut ui64>
  // expected-error @below {{expected a block rank below the cluster's size, 1, got 1}}
  %theirs = mir.intrinsic "map_shared"(%own, %rank) : (!mir.ptr<mut ui64>, ui32) -> !mir.ptr<mut ui64>
  mir.return
}

// launch: map_of_global_memory '[0]' 0
mir.func kernel @map_of_global_memory(%global: !mir.ptr<ui64>, %rank: ui32) {
  // expected-error @below {{expected a pointer to the shared memory of this cluster}}
  %theirs = mir.intrinsic "map_shared"(%global, %rank) : (!mir.ptr<ui64>, ui32) -> !mir.ptr<ui64>
  mir.return
}

// launch: shared_address_of_global_memory '[0]'
mir.func kernel @shared_address_of_global_memory(%global: !mir.ptr<ui64>) {
  // expected-error @below {{expected a pointer to shared memory}}
  %address = mir.intrinsic "shared_address"(%global) : (!mir.ptr<ui64>) -> ui32
  mir.return
}

// launch: part_of_a_warp --block 32
// launch: part_of_a_warp --block 31
mir.func kernel @part_of_a_warp() {
  %zero = mir.constant 0 : ui32
  // expected-error @below {{`movmatrix` needs all 32 lanes of the warp, got 31}}
  %transposed = mir.intrinsic "movmatrix"(%zero) : (ui32) -> ui32
  mir.return
}

// launch: barrier_for_nobody 1
// launch: barrier_for_nobody 0
mir.func kernel @barrier_for_nobody(%count: ui32) {
  %barrier = mir.address_of @BARRIER : !mir.ptr<mut ui64>
  // expected-error @below {{a barrier's count must be from 1 to 1048575, got 0}}
  mir.intrinsic "mbarrier_init"(%barrier, %count) : (!mir.ptr<mut ui64>, ui32) -> ()
  mir.return
}

// launch: barrier_in_global_memory '[0]' 1
mir.func kernel @barrier_in_global_memory(%barrier: !mir.ptr<mut ui64>, %count: ui32) {
  // expected-error @below {{`mbarrier_init` expects a pointer to shared memory, got one to global memory}}
  mir.intrinsic "mbarrier_init"(%barrier, %count) : (!mir.ptr<mut ui64>, ui32) -> ()
  mir.return
}

// launch: barrier_without_init
mir.func kernel @barrier_without_init() {
  %barrier = mir.address_of @BARRIER : !mir.ptr<mut ui64>
  %zero = mir.constant 0 : ui64
  mir.store %zero, %barrier : !mir.ptr<mut ui64>
  // expected-error @below {{`mbarrier_inval` is given memory that is not an initialised barrier}}
  mir.intrinsic "mbarrier_inval"(%barrier) : (!mir.ptr<mut ui64>) -> ()
  mir.return
}

// The first arrival announces bytes that never come, so its phase stays open.
// launch: arrival_too_many 0
// launch: arrival_too_many 16
mir.func kernel @arrival_too_many(%bytes: ui32) {
  %barrier = mir.address_of @BARRIER : !mir.ptr<mut ui64>
  %one = mir.constant 1 : ui32
  mir.intrinsic "mbarrier_init"(%barrier, %one) : (!mir.ptr<mut ui64>, ui32) -> ()
  %first = mir.intrinsic "mbarrier_arrive"["expect"](%barrier, %bytes) : (!mir.ptr<mut ui64>, ui32) -> ui64
  // expected-error @below {{more threads arrive at a barrier than it expects}}
  %second = mir.intrinsic "mbarrier_arrive"["expect"](%barrier, %bytes) : (!mir.ptr<mut ui64>, ui32) -> ui64
  mir.return
}

// launch: copy_of_too_much '[0; 4]' 4
// launch: copy_of_too_much '[0; 4]' 5
mir.func kernel @copy_of_too_much(%source: !mir.ptr<ui32>, %present: ui32) {
  %tile = mir.address_of @TILE : !mir.ptr<mut ui32>
  // expected-error @below {{a copy of 4 bytes cannot read 5}}
  mir.intrinsic "cp_async_zfill"["ca", 4](%tile, %source, %present) : (!mir.ptr<mut ui32>, !mir.ptr<ui32>, ui32) -> ()
  mir.return
}
