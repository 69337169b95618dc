// RUN: mir-opt %s | mir-opt -t llvm | filecheck %s

// An element in hexadecimal is a float's bits, and a signalling NaN stays one.
// CHECK: @mixed = {{.*}} [float 0x3FF8000000000000, float 0x7FF4000000000000, float 0xC024000000000000]
llvm.mlir.global internal constant @mixed(dense<[1.5, 0x7FA00000, -1.0e+01]> : tensor<3xf32>) : !llvm.array<3 x f32>

// CHECK: @splat = {{.*}} <float 0xFFF0000000000000, float 0xFFF0000000000000>
llvm.mlir.global internal constant @splat(dense<0xFF800000> : vector<2xf32>) : vector<2xf32>
