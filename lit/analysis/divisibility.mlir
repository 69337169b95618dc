// RUN: mir-opt %s --split-input-file --print-divisibility -o %t 2>&1 | filecheck %s --match-full-lines

// Three does not divide a product that has wrapped, so only the 4 in 12 is kept.
// CHECK-LABEL: @numbers
// CHECK: %product: 4n
// CHECK: %odd: 4n + 1
// CHECK: %i: 4n + 1
// CHECK-NEXT: %drifting: any
// CHECK: %checked: 16n
// CHECK: %half: 8n
// CHECK: %unchecked: any
mir.func @numbers(%x: ui32, %y: ui32, %again: i1) {
  %zero = mir.constant 0 : ui32
  %one = mir.constant 1 : ui32
  %twelve = mir.constant 12 : ui32
  %sixteen = mir.constant 16 : ui32
  %product = mir.mul %x, %twelve : ui32
  %odd = mir.add %product, %one : ui32
  mir.br ^loop(%odd, %odd : ui32, ui32)
^loop(%i: ui32, %drifting: ui32):
  %next = mir.add %i, %sixteen : ui32
  %drifted = mir.add %drifting, %one : ui32
  mir.cond_br %again, ^loop(%next, %drifted : ui32, ui32), ^test
^test:
  %rest = mir.rem %y, %sixteen : ui32
  mir.switch %rest : ui32 [0: ^whole(%y : ui32), default: ^ragged(%y : ui32)]
^whole(%checked: ui32):
  %half = mir.shr %checked, %one : ui32, ui32
  mir.return
^ragged(%unchecked: ui32):
  mir.return
}

// CHECK-LABEL: @addresses
// CHECK: %slot: 8n
// CHECK: %array: 8n + 2
// CHECK: %element: 2n
// CHECK: %fourth: 8n + 2
mir.func @addresses(%i: ui64) {
  %slot = mir.alloca !mir.tuple<ui64, ui16, !mir.array<ui16, 64>>
  %array = mir.field %slot[2] : !mir.ptr<mut !mir.tuple<ui64, ui16, !mir.array<ui16, 64>>> -> !mir.ptr<mut !mir.array<ui16, 64>>
  %element = mir.index %array[%i] : !mir.ptr<mut !mir.array<ui16, 64>> -> !mir.ptr<mut ui16>
  %four = mir.constant 4 : ui64
  %j = mir.mul %i, %four : ui64
  %fourth = mir.index %array[%j] : !mir.ptr<mut !mir.array<ui16, 64>> -> !mir.ptr<mut ui16>
  mir.return
}

// -----

// CHECK-LABEL: @alignment
// CHECK: %p: 16n
// CHECK: %any: 4n
// CHECK: %row: 16n
// CHECK: %field: 16n + 4
// CHECK: %table: 32n
// CHECK: %before: any
// CHECK: %after: 16n + 8
llvm.mlir.global internal @TABLE() {alignment = 32 : i64} : !llvm.array<64 x i8>
llvm.func @alignment(%p: !llvm.ptr {llvm.align = 16 : i64}, %q: !llvm.ptr, %i: i64) {
  %two = llvm.mlir.constant(2 : i64) : i64
  %j = llvm.shl %i, %two : i64
  %any = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %row = llvm.getelementptr %p[%j] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %field = llvm.getelementptr %p[%i, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, i32, i64)>
  %table = llvm.mlir.addressof @TABLE : !llvm.ptr
  %before = llvm.getelementptr %q[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %zero = llvm.mlir.constant(0 : i64) : i64
  %mask = llvm.mlir.constant(15 : i64) : i64
  %address = llvm.ptrtoint %q : !llvm.ptr to i64
  %low = llvm.and %address, %mask : i64
  %aligned = llvm.icmp "eq" %low, %zero : i64
  llvm.intr.assume %aligned : i1
  %after = llvm.getelementptr %q[8] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}
