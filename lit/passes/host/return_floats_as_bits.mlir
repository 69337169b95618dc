// RUN: mir-opt %s --host-return-floats-as-bits | filecheck %s

// CHECK-LABEL: llvm.func @three(%s: !llvm.struct<(f32, ptr, array<2 x f64>)>) -> !llvm.struct<(i32, ptr, array<2 x i64>)>
// CHECK: %[[FIRST:.*]] = llvm.extractvalue %s[0]
// CHECK-NEXT: %[[BITS:.*]] = llvm.bitcast %[[FIRST]] : f32 to i32
// CHECK-NEXT: llvm.insertvalue %[[BITS]], %{{.*}}[0]
// CHECK-COUNT-2: llvm.bitcast %{{.*}} : f64 to i64
// CHECK: llvm.return %{{.*}} : !llvm.struct<(i32, ptr, array<2 x i64>)>
llvm.func @three(%s: !llvm.struct<(f32, ptr, array<2 x f64>)>) -> !llvm.struct<(f32, ptr, array<2 x f64>)> {
  llvm.return %s : !llvm.struct<(f32, ptr, array<2 x f64>)>
}

// CHECK-LABEL: llvm.func @lanes(%v: vector<3xf64>) -> vector<3xi64> {
llvm.func @lanes(%v: vector<3xf64> {llvm.returned}) -> (vector<3xf64> {llvm.nofpclass = "inf"}) {
  llvm.return %v : vector<3xf64>
}

// CHECK-LABEL: llvm.func @calls
// CHECK-NEXT: %[[DIRECT:.*]] = llvm.call @lanes(%v) : (vector<3xf64>) -> vector<3xi64>
// CHECK-NEXT: %[[FLOATS:.*]] = llvm.bitcast %[[DIRECT]] : vector<3xi64> to vector<3xf64>
// CHECK-NEXT: llvm.call %f(%[[FLOATS]]) : !llvm.ptr, (vector<3xf64>) -> !llvm.array<3 x i16>
// CHECK-COUNT-3: llvm.bitcast %{{.*}} : i16 to f16
llvm.func @calls(%f: !llvm.ptr, %v: vector<3xf64>) {
  %direct = llvm.call @lanes(%v) : (vector<3xf64>) -> vector<3xf64>
  %indirect = llvm.call %f(%direct) : !llvm.ptr, (vector<3xf64>) -> !llvm.array<3 x f16>
  llvm.store %indirect, %f : !llvm.array<3 x f16>, !llvm.ptr
  llvm.return
}

// A near miss: two floats come back in vector registers.
// CHECK-LABEL: llvm.func @two(%f: !llvm.ptr) -> !llvm.struct<(f32, i32, f64)>
// CHECK-NEXT: %s = llvm.call %f() : !llvm.ptr, () -> !llvm.struct<(f32, i32, f64)>
// CHECK-NEXT: llvm.return %s
llvm.func @two(%f: !llvm.ptr) -> !llvm.struct<(f32, i32, f64)> {
  %s = llvm.call %f() : !llvm.ptr, () -> !llvm.struct<(f32, i32, f64)>
  llvm.return %s : !llvm.struct<(f32, i32, f64)>
}

// A call keeps its variable arguments and its attributes, but not what only floats can promise.
// CHECK-LABEL: llvm.func @variadic(
// CHECK-SAME: ...) -> !llvm.struct<packed (i32, array<1 x i8>, vector<2xi16>)>
// CHECK-NEXT: llvm.call %f() vararg(!llvm.func<vector<3xi32> (...)>) {other.note} : !llvm.ptr, () -> vector<3xi32>{{$}}
llvm.func @variadic(%f: !llvm.ptr, ...) -> !llvm.struct<packed (f32, array<1 x i8>, vector<2xf16>)> {
  %v = llvm.call %f() vararg(!llvm.func<vector<3xf32> (...)>) {fastmathFlags = #llvm.fastmath<nnan>, other.note}
    : !llvm.ptr, () -> (vector<3xf32> {llvm.nofpclass = "inf"})
  llvm.unreachable
}
