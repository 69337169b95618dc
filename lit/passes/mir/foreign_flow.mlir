// A function with another dialect's branches or regions is not ours to rewrite. Its plain ops are no hindrance.
// RUN: mir-opt %s --canonicalize --allow-unregistered-dialect | filecheck %s

// CHECK-LABEL: @has_a_region(
// CHECK-NEXT: %unused = mir.constant
mir.func @has_a_region() {
  %unused = mir.constant 1 : ui8
  "other.region"() ({}) : () -> ()
  mir.return
}

// CHECK-LABEL: @has_a_branch(
// CHECK-NEXT: %unused = mir.constant
mir.func @has_a_branch() {
  %unused = mir.constant 1 : ui8
  cf.br ^next
^next:
  mir.return
}

// CHECK-LABEL: @has_a_plain_op(
// CHECK-NEXT: "other.op"
mir.func @has_a_plain_op() {
  %unused = mir.constant 1 : ui8
  "other.op"() : () -> ()
  mir.return
}
