// An op is listed only with those of its operands of which it knows more than their definitions say.
// RUN: mir-opt %s --print-ranges -o %t 2>&1 | filecheck %s

// CHECK: @after_a_check
// CHECK-NOT: mir.cmp sees
// CHECK: mir.add sees %x: {{[^;]*}}9{{[^;]*$}}
mir.func @after_a_check(%x: ui8, %y: ui8) {
  %ten = mir.constant 10 : ui8
  %fits = mir.cmp lt %x, %ten : ui8
  mir.assert %fits, "too large"
  %sum = mir.add %x, %y : ui8
  mir.return
}
