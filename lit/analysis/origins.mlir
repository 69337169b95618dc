// RUN: mir-opt %s --split-input-file --print-origins -o %t 2>&1 | filecheck %s --match-full-lines

!p = !mir.ptr<mut f32>
!pair = !mir.tuple<!p, !p>
!row = !mir.array<f32, 8>
mir.static private mut @KEPT : !p = zero

// CHECK-LABEL: @fields
// CHECK: %third: slot %slot + 8
// CHECK: %some: slot %slot + 0..32
// CHECK: %either: argument %a + 0, slot %slot + 8
// CHECK: %second: argument %b + 0
// CHECK: %loaded: argument %b + 0
// CHECK: %moving: argument %a + 0..
// CHECK: escaped: none
// CHECK-NEXT: written: %b
mir.func kernel @fields(%a: !p, %b: !p, %i: ui64, %c: i1, %x: f32) {
  %slot = mir.alloca !row
  %home = mir.alloca !pair
  %third = mir.field %slot[2] : !mir.ptr<mut !row> -> !p
  %some = mir.index %slot[%i] : !mir.ptr<mut !row> -> !p
  %either = mir.select %c, %a, %third : !p
  %pair = mir.aggregate (%a, %b) : (!p, !p) -> !pair
  %second = mir.extract %pair[1] : !pair -> !p
  mir.store %pair, %home : !mir.ptr<mut !pair>
  %place = mir.field %home[1] : !mir.ptr<mut !pair> -> !mir.ptr<mut !p>
  %loaded = mir.load %place : !mir.ptr<mut !p>
  mir.store %x, %loaded : !p
  mir.br ^loop(%a : !p)
^loop(%moving: !p):
  %read = mir.load %moving : !p
  %next = mir.offset %moving, %i : !p, ui64
  mir.cond_br %c, ^loop(%next : !p), ^done
^done:
  mir.return
}

mir.func private @same(%given: !p) -> !p {
  mir.return %given : !p
}
mir.func private @other(%ignored: !p) -> !p {
  %kept = mir.address_of @KEPT : !mir.ptr<mut !p>
  %old = mir.load %kept : !mir.ptr<mut !p>
  mir.return %old : !p
}

// Each call has its own answer, and a known function pointer reaches no other function.
// CHECK-LABEL: @calls
// CHECK: %first: argument %a + 0
// CHECK: %second: argument %b + 0
// CHECK: %indirect: argument %b + 0
// CHECK: in @same
// CHECK-NEXT: %given: argument %a + 0, argument %b + 0
// CHECK-NEXT: escaped: none
// CHECK-NEXT: written: %a
mir.func kernel @calls(%a: !p, %b: !p, %x: f32) {
  %first = mir.call @same(%a) : (!p) -> !p
  %second = mir.call @same(%b) : (!p) -> !p
  %unused = mir.address_of @other : !mir.fn<(!p) -> !p>
  %function = mir.address_of @same : !mir.fn<(!p) -> !p>
  %indirect = mir.call_indirect %function(%b) : !mir.fn<(!p) -> !p>
  mir.store %x, %first : !p
  mir.return
}

// What comes back from a number may be any address that went into one. Comparing pointers lets none escape.
// CHECK-LABEL: @escapes
// CHECK: %back: outside, slot %slot + 0
// CHECK: %forged: exposed
// CHECK: escaped: %slot, %a
// CHECK-NEXT: written: %a
mir.func kernel @escapes(%a: !p, %b: !p, %x: f32) {
  %slot = mir.alloca f32
  %private = mir.alloca f32
  %kept = mir.address_of @KEPT : !mir.ptr<mut !p>
  mir.store %slot, %kept : !mir.ptr<mut !p>
  %back = mir.load %kept : !mir.ptr<mut !p>
  %equal = mir.cmp eq %private, %b : !p
  %address = mir.expose_address %a : !p to ui64
  %forged = mir.from_exposed %address : ui64 to !p
  mir.store %x, %forged : !p
  mir.return
}

// An intrinsic writes the operands that its effects name.
// CHECK-LABEL: @intrinsics
// CHECK: written: %to
mir.func kernel @intrinsics(%from: !p, %to: !p, %n: ui64) {
  mir.intrinsic "copy"(%from, %to, %n) : (!p, !p, ui64) -> ()
  mir.return
}

// -----

!pair = !llvm.struct<(ptr, ptr)>
llvm.mlir.global internal @TILE() {addr_space = 3 : i32} : !llvm.array<64 x i8>
llvm.func @unknown(!llvm.ptr)

// CHECK-LABEL: @in_llvm
// CHECK: %copy: slot %copy + 0
// CHECK: %generic: @TILE + 0
// CHECK: %second: argument %b + 0
// CHECK: %place: slot %target + 8
// CHECK: %loaded: argument %b + 0
// CHECK: %inner: outside
// CHECK: %changed: exposed
// CHECK: escaped: %lent
// CHECK-NEXT: written: %b
llvm.func @in_llvm(%a: !llvm.ptr, %b: !llvm.ptr, %copy: !llvm.ptr {llvm.byval = !pair}) attributes {nvvm.kernel} {
  %one = llvm.mlir.constant(1 : i64) : i64
  %size = llvm.mlir.constant(16 : i64) : i64
  %source = llvm.alloca %one x !pair : (i64) -> !llvm.ptr
  %target = llvm.alloca %one x !pair : (i64) -> !llvm.ptr
  %lent = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  %tile = llvm.mlir.addressof @TILE : !llvm.ptr<3>
  %generic = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  %empty = llvm.mlir.poison : !pair
  %half = llvm.insertvalue %a, %empty[0] : !pair
  %pair = llvm.insertvalue %b, %half[1] : !pair
  %second = llvm.extractvalue %pair[1] : !pair
  llvm.store %pair, %source : !pair, !llvm.ptr
  "llvm.intr.memcpy"(%target, %source, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %place = llvm.getelementptr %target[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
  %loaded = llvm.load %place : !llvm.ptr -> !llvm.ptr
  llvm.store %one, %loaded : i64, !llvm.ptr
  %inner = llvm.load %copy : !llvm.ptr -> !llvm.ptr
  llvm.call @unknown(%lent) : (!llvm.ptr) -> ()
  %changed = llvm.load %lent : !llvm.ptr -> !llvm.ptr
  llvm.return
}
