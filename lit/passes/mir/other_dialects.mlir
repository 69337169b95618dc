// Without `mir` functions, these names run xDSL's passes. Any other pass of xDSL's can be named too.
// RUN: mir-opt %s --cse --canonicalize --symbol-dce --convert-scf-to-cf | filecheck %s

// CHECK-NOT: @unused
// CHECK: @f
// CHECK-NEXT: arith.muli %x, %x
// CHECK-NEXT: cf.cond_br
func.func private @unused()
func.func @f(%x: i32, %go: i1) -> i32 {
  %zero = arith.constant 0 : i32
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %c = arith.addi %b, %zero : i32
  scf.if %go {
    func.call @use(%a, %c) : (i32, i32) -> ()
  }
  func.return %c : i32
}
func.func private @use(i32, i32)
