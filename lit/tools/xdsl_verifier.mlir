// xDSL's own drivers run our checks too, once, when they reach the module's last `mir` item.
// RUN: not xdsl-opt %s 2>&1 | filecheck %s

mir.func @first() {
  // CHECK: expected @missing to be a function, got no such symbol
  mir.call @missing() : () -> ()
  mir.return
}
func.func private @between()
mir.static @LAST : ui8 = zero
func.func private @after()
