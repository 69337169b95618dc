// xDSL's generic passes and our own go by the same declarations, and agree.
// RUN: xdsl-opt %s -p cse,dce | filecheck %s
// RUN: mir-opt %s --cse --canonicalize | filecheck %s

!Pair = !mir.tuple<f32, f32>

// CHECK-LABEL: @merged
// CHECK-NEXT: %root = mir.intrinsic "sqrt"
// CHECK-NEXT: %thread = mir.intrinsic "special_register"["tid.x"]
// CHECK-NEXT: %reversed = mir.intrinsic "inline_ptx"
// CHECK-NEXT: %first = mir.load
// CHECK-NEXT: %floor = mir.intrinsic "floor"
// CHECK-NEXT: mir.intrinsic "use"(%root, %root, %thread, %thread, %reversed, %reversed, %floor, %first)
mir.func @merged(%x: f32, %p: !mir.ptr<f32>) {
  %root = mir.intrinsic "sqrt"(%x) : (f32) -> f32
  %root_again = mir.intrinsic "sqrt"(%x) : (f32) -> f32
  %thread = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %thread_again = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %reversed = mir.intrinsic "inline_ptx"["brev.b32 $0, $1;", "=r,r", false, ""](%thread) : (ui32) -> ui32
  %reversed_again = mir.intrinsic "inline_ptx"["brev.b32 $0, $1;", "=r,r", false, ""](%thread) : (ui32) -> ui32
  %first = mir.load %p : !mir.ptr<f32>
  %floor = mir.intrinsic "floor"(%first) : (f32) -> f32
  %second = mir.load %p : !mir.ptr<f32>
  mir.intrinsic "use"(%root, %root_again, %thread, %thread_again, %reversed, %reversed_again, %floor, %second)
    : (f32, f32, ui32, ui32, ui32, ui32, f32, f32) -> ()
  mir.return
}

// CHECK-LABEL: @not_merged
// CHECK: mir.intrinsic "use"(%tag, %new_tag, %time, %later, %before, %after, %old_place, %new_place)
mir.func @not_merged(%p: !mir.ptr<f32>) {
  %slot = mir.alloca !Pair
  %tag = mir.borrow %p : !mir.ptr<f32> to !mir.ref<f32>
  %new_tag = mir.borrow %p : !mir.ptr<f32> to !mir.ref<f32>
  %time = mir.intrinsic "special_register"["clock"]() : () -> ui32
  %later = mir.intrinsic "special_register"["clock"]() : () -> ui32
  %before = mir.load %p : !mir.ptr<f32>
  mir.intrinsic "sync_threads"() : () -> ()
  %after = mir.load %p : !mir.ptr<f32>
  mir.storage_live %slot : !mir.ptr<mut !Pair>
  %old_place = mir.field %slot[1] : !mir.ptr<mut !Pair> -> !mir.ptr<mut f32>
  mir.storage_live %slot : !mir.ptr<mut !Pair>
  %new_place = mir.field %slot[1] : !mir.ptr<mut !Pair> -> !mir.ptr<mut f32>
  mir.intrinsic "use"(%tag, %new_tag, %time, %later, %before, %after, %old_place, %new_place)
    : (!mir.ref<f32>, !mir.ref<f32>, ui32, ui32, f32, f32, !mir.ptr<mut f32>, !mir.ptr<mut f32>) -> ()
  mir.return
}

// Other lanes may be present in the second block.
// CHECK-LABEL: @convergent
// CHECK: mir.intrinsic "use"(%all, %some)
mir.func @convergent(%c: i1) {
  %all = mir.intrinsic "inline_ptx"["activemask.b32 $0;", "=r", false, ""]() : () -> ui32
  mir.cond_br %c, ^inner, ^done
^inner:
  %some = mir.intrinsic "inline_ptx"["activemask.b32 $0;", "=r", false, ""]() : () -> ui32
  mir.intrinsic "use"(%all, %some) : (ui32, ui32) -> ()
  mir.br ^done
^done:
  mir.return
}

// CHECK-LABEL: @dropped
// CHECK-NEXT: mir.return
mir.func @dropped(%x: f32, %n: ui32, %p: !mir.ptr<f32>) {
  %slot = mir.alloca f32
  %sine = mir.intrinsic "sin"(%x) : (f32) -> f32
  %quotient = mir.div %n, %n : ui32
  %loaded = mir.load %p : !mir.ptr<f32>
  %tag = mir.borrow %p : !mir.ptr<f32> to !mir.ref<f32>
  %same = mir.intrinsic "raw_eq"(%p, %p) : (!mir.ptr<f32>, !mir.ptr<f32>) -> i1
  mir.return
}

// CHECK-LABEL: @not_dropped
// CHECK-NEXT: mir.load volatile
// CHECK-NEXT: mir.atomic_load
// CHECK-NEXT: mir.expose_address
// CHECK-NEXT: mir.intrinsic "ballot"
// CHECK-NEXT: mir.intrinsic "inline_ptx"
// CHECK-NEXT: mir.intrinsic "a_users_own"
// CHECK-NEXT: mir.intrinsic "assume"
// CHECK-NEXT: mir.assert
// CHECK-NEXT: mir.fence
mir.func @not_dropped(%n: ui32, %c: i1, %d: i1, %p: !mir.ptr<ui32>) {
  %0 = mir.load volatile %p : !mir.ptr<ui32>
  %1 = mir.atomic_load relaxed device %p : !mir.ptr<ui32>
  %2 = mir.expose_address %p : !mir.ptr<ui32> to ui64
  %3 = mir.intrinsic "ballot"(%n, %c) : (ui32, i1) -> ui32
  %4 = mir.intrinsic "inline_ptx"["brev.b32 $0, $1;", "=r,r", true, ""](%n) : (ui32) -> ui32
  %5 = mir.intrinsic "a_users_own"(%n) : (ui32) -> ui32
  mir.intrinsic "assume"(%c) : (i1) -> ()
  mir.assert %d, "fails"
  mir.fence seq_cst device
  mir.return
}
