// RUN: mir-opt %s -p 'specialize{kernel=rows block=32,8,1 rank=2 most_blocks=1000 small=2,3 tiny=3 ones=4 multiples_of_4=2,3 multiples_of_16=0,1,2}' | filecheck %s
// RUN: mir-opt %s -p 'specialize{kernel=rows rank=1}' | filecheck %s --check-prefix=RANK
// RUN: mir-opt %s -p 'specialize{kernel=rows}' | filecheck %s --check-prefix=NONE
// RUN: not mir-opt %s -p specialize 2>&1 | filecheck %s --check-prefix=WHICH
// RUN: not mir-opt %s -p 'specialize{kernel=rows small=0}' 2>&1 | filecheck %s --check-prefix=POINTER
// RUN: not mir-opt %s -p 'specialize{kernel=rows multiples_of_16=7}' 2>&1 | filecheck %s --check-prefix=BYVAL
// RUN: not mir-opt %s -p 'specialize{kernel=rows ones=8}' 2>&1 | filecheck %s --check-prefix=COUNT
// RUN: not mir-opt %s -p 'specialize{kernel=rows block=32}' 2>&1 | filecheck %s --check-prefix=BLOCK

// WHICH: error: expected 'kernel' to name one llvm.func that is a kernel; there is other, rows
// POINTER: error: expected parameter 0 to be an integer of 32 bits or more, got !llvm.ptr
// BYVAL: error: expected parameter 7 to be an integer of 32 bits or more, got !llvm.ptr
// COUNT: error: expected the number of one of 8 parameters, got 8
// BLOCK: error: expected 'block' to be three extents from 1 to 1024, got (32,)

// The other kernel goes, with what only it reaches.
// CHECK-NOT: @table
// CHECK-NOT: @other
llvm.mlir.global internal constant @table("ab") {addr_space = 1 : i32}

llvm.func @other() attributes {nvvm.kernel} {
  %table = llvm.mlir.addressof @table : !llvm.ptr<1>
  llvm.call @place() : () -> ()
  llvm.return
}

llvm.func @use(i32, i32, i32, i32, i32, i32, i32, i32)

// The facts hold in a helper too, so nothing else may call it.
// CHECK-LABEL: llvm.func internal @place
// CHECK-NEXT: tid.x range <i32, 0, 32>
// CHECK-NEXT: tid.y range <i32, 0, 4>
// CHECK-NEXT: llvm.mlir.constant(32 : i32)
// CHECK-NEXT: ctaid.x range <i32, 0, 1000>
// CHECK-NEXT: nctaid.x range <i32, 1, 1001>
// CHECK-NEXT: ctaid.y : i32
// CHECK-NEXT: llvm.mlir.constant(0 : i32)
// CHECK-NEXT: llvm.mlir.constant(1 : i32)

// RANK-LABEL: @place
// RANK-NEXT: tid.x : i32
// RANK-NEXT: llvm.mlir.constant(0 : i32)
// RANK-NEXT: ntid.x : i32
// RANK-NEXT: ctaid.x : i32
// RANK-NEXT: nctaid.x : i32
// RANK-NEXT: llvm.mlir.constant(0 : i32)

// NONE-LABEL: @place
// NONE-NOT: llvm.mlir.constant
// NONE: llvm.return
llvm.func @place() {
  %tid_x = nvvm.read.ptx.sreg.tid.x : i32
  %tighter = nvvm.read.ptx.sreg.tid.y range <i32, 0, 4> : i32
  %ntid_x = nvvm.read.ptx.sreg.ntid.x : i32
  %ctaid_x = nvvm.read.ptx.sreg.ctaid.x : i32
  %nctaid_x = nvvm.read.ptx.sreg.nctaid.x : i32
  %ctaid_y = nvvm.read.ptx.sreg.ctaid.y : i32
  %ctaid_z = nvvm.read.ptx.sreg.ctaid.z : i32
  %nctaid_z = nvvm.read.ptx.sreg.nctaid.z : i32
  llvm.call @use(%tid_x, %tighter, %ntid_x, %ctaid_x, %nctaid_x, %ctaid_y, %ctaid_z, %nctaid_z) : (i32, i32, i32, i32, i32, i32, i32, i32) -> ()
  llvm.return
}

// A greater alignment stays, and so do the parameters of which nothing is known.
// CHECK-LABEL: llvm.func @rows
// CHECK-SAME: %data: !llvm.ptr {llvm.noalias, llvm.align = 16 : i64}
// CHECK-SAME: %pages: !llvm.ptr {llvm.align = 64 : i64}
// CHECK-SAME: %width: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483648>, llvm.noundef}
// CHECK-SAME: %height: i32 {llvm.range = #llvm.constant_range<i32, 0, 32768>, llvm.noundef}
// CHECK-SAME: %stride: i64, %seed: i64, %view: !llvm.ptr, %options
// CHECK-NEXT: %[[ONE:[a-zA-Z0-9_]+]] = llvm.mlir.constant(1 : i64)
// CHECK-NEXT: %[[FIFTEEN:[a-zA-Z0-9_]+]] = llvm.mlir.constant(15 : i64)
// CHECK-NEXT: %[[LOW:[a-zA-Z0-9_]+]] = llvm.and %width, %[[FIFTEEN]]
// CHECK-NEXT: %[[ZERO:[a-zA-Z0-9_]+]] = llvm.mlir.constant(0 : i64)
// CHECK-NEXT: %[[DIVIDES:[a-zA-Z0-9_]+]] = llvm.icmp "eq" %[[LOW]], %[[ZERO]]
// CHECK-NEXT: llvm.intr.assume %[[DIVIDES]]
// CHECK-NEXT: %[[THREE:[a-zA-Z0-9_]+]] = llvm.mlir.constant(3 : i32)
// CHECK-NEXT: llvm.and %height, %[[THREE]]
// CHECK: llvm.mul %seed, %[[ONE]]

// NONE-LABEL: llvm.func @rows
// NONE-SAME: %data: !llvm.ptr {llvm.noalias, llvm.align = 4 : i64}
// NONE-SAME: %width: i64, %height: i32
// NONE-NEXT: llvm.mul %seed, %stride
llvm.func @rows(
  %data: !llvm.ptr {llvm.noalias, llvm.align = 4 : i64}, %pages: !llvm.ptr {llvm.align = 64 : i64},
  %width: i64, %height: i32, %stride: i64, %seed: i64, %view: !llvm.ptr,
  %options: !llvm.ptr {llvm.byval = i64}
) attributes {nvvm.kernel} {
  %offset = llvm.mul %seed, %stride : i64
  llvm.store %offset, %data : i64, !llvm.ptr
  llvm.call @place() : () -> ()
  llvm.return
}
