// Names that xDSL's printer would merge, and that its parser refuses, survive a round trip.
// RUN: mir-opt %s | mir-opt | filecheck %s

// CHECK: @"größe"(%a: i32, %a_1: i32, %a_1_1: i32) -> i32 attributes {text = "π\0A\\"}
func.func @"gr\C3\B6\C3\9Fe"(%a: i32, %a_7: i32, %a_1_2: i32) -> i32 attributes {text = "π\n\\"} {
  // CHECK: cf.br ^bb1
  cf.br ^0
^0:
  // CHECK: cf.br ^bb2
  cf.br ^bb1_1
^bb1_1:
  // CHECK: return %a_1_1
  func.return %a_1_2 : i32
}
