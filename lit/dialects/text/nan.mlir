// A signalling NaN keeps its bits.
// RUN: mir-opt %s | filecheck %s

// CHECK: a.half = 0x7D01 : f16, a.single = 0xFFA00001 : f32, a.double = 0x7{{[Ff][Ff]}}4000000000001 : f64
module attributes {a.half = 0x7D01 : f16, a.single = 0xFFA00001 : f32, a.double = 0x7FF4000000000001 : f64} {}
