// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

builtin.module attributes {llvm.data_layout = "E", llvm.target_triple = "other", llvm.ident = "by hand", llvm.module_asm = []} {

// Globals come before functions.
llvm.func @first()

// A name that PTX reserves or cannot spell changes, and stays clear of every other.
// CHECK: @_WARP_SZ$1$ = internal global i1 true
llvm.mlir.global internal @WARP_SZ(true) : i1
// CHECK-NEXT: @_WARP_SZ$1 = internal global i8 -128
llvm.mlir.global internal @"_WARP_SZ$1"(128 : i8) : i8
// CHECK-NEXT: @_function_name$3 = private global i8 127
llvm.mlir.global private @function_name(127 : i8) : i8
// CHECK-NEXT: @_inlined_at$4 = internal global [2 x [2 x i8]] [{{\[}}2 x i8] zeroinitializer, [2 x i8] c" ~"]
llvm.mlir.global internal @inlined_at(dense<[[0, 0], [32, 126]]> : tensor<2x2xi8>) : !llvm.array<2 x array<2 x i8>>
// CHECK-NEXT: @controls = internal global [2 x i8] c"\1F\7F"
llvm.mlir.global internal @controls("\1F\7F")

// CHECK-NEXT: @zero = internal global float 0x0000000000000000
llvm.mlir.global internal @zero() : f32 {
  %zero = llvm.mlir.zero : f32
  llvm.return %zero : f32
}

// CHECK-NEXT: @unset = internal addrspace(3) global i32 poison
llvm.mlir.global internal @unset() {addr_space = 3 : i32} : i32 {
  %poison = llvm.mlir.poison : i32
  llvm.return %poison : i32
}

// The last insertion wins, and members that get none keep the filler.
// CHECK-NEXT: @nested = internal global { [2 x i8], { i8 }, i16 } { [2 x i8] [i8 0, i8 2], { i8 } undef, i16 0 }
llvm.mlir.global internal @nested() : !llvm.struct<(array<2 x i8>, struct<(i8)>, i16)> {
  %one = llvm.mlir.constant(1 : i8) : i8
  %two = llvm.mlir.constant(2 : i8) : i8
  %undefined = llvm.mlir.undef : !llvm.struct<(i8)>
  %0 = llvm.mlir.zero : !llvm.struct<(array<2 x i8>, struct<(i8)>, i16)>
  %1 = llvm.insertvalue %one, %0[0, 1] : !llvm.struct<(array<2 x i8>, struct<(i8)>, i16)>
  %2 = llvm.insertvalue %two, %1[0, 1] : !llvm.struct<(array<2 x i8>, struct<(i8)>, i16)>
  %3 = llvm.insertvalue %one, %2[1, 0] : !llvm.struct<(array<2 x i8>, struct<(i8)>, i16)>
  %4 = llvm.insertvalue %undefined, %3[1] : !llvm.struct<(array<2 x i8>, struct<(i8)>, i16)>
  llvm.return %4 : !llvm.struct<(array<2 x i8>, struct<(i8)>, i16)>
}

// CHECK-NEXT: @lanes = internal global <2 x i32> <i32 undef, i32 1>
llvm.mlir.global internal @lanes() : vector<2xi32> {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %0 = llvm.mlir.undef : vector<2xi32>
  %1 = llvm.insertelement %zero, %0[%one : i32] : vector<2xi32>
  %2 = llvm.insertelement %one, %1[%one : i32] : vector<2xi32>
  llvm.return %2 : vector<2xi32>
}

// CHECK: declare void @first()

// A GPU aligns functions by itself. The others are address spaces that NVPTX has.
// CHECK: @spaces(ptr addrspace(6), ptr addrspace(7), ptr addrspace(101)) convergent nounwind{{$}}
llvm.func @spaces(!llvm.ptr<6>, !llvm.ptr<7>, !llvm.ptr<101>) attributes {alignment = 16 : i64}
}
