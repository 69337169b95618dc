// RUN: mir-opt %s --canonicalize | filecheck %s

// CHECK-LABEL: @no_case_matches(
// CHECK-NEXT: mir.return %y
mir.func @no_case_matches(%x: f32, %y: f32) -> f32 {
  %five = mir.constant 5 : ui8
  mir.switch %five : ui8 [1: ^done(%x : f32), 2: ^done(%x : f32), default: ^done(%y : f32)]
^done(%result: f32):
  mir.return %result : f32
}

// CHECK-LABEL: @same_either_way(
// CHECK-NEXT: mir.return %x
mir.func @same_either_way(%x: f32, %c: i1) -> f32 {
  mir.cond_br %c, ^done(%x : f32), ^done(%x : f32)
^done(%result: f32):
  mir.return %result : f32
}

// A chain of empty blocks is skipped, but one that carries a hint stays.
// CHECK-LABEL: @empty_blocks(
// CHECK-NEXT: mir.cond_br %c, ^join(%x : f32), ^join(%y : f32)
// CHECK-NEXT: ^join(
// CHECK-NEXT: "use"
// CHECK-NEXT: mir.cond_br %c, ^latch, ^done
// CHECK-NEXT: ^latch:
// CHECK-NEXT: unroll 2
mir.func @empty_blocks(%x: f32, %y: f32, %c: i1) {
  mir.cond_br %c, ^first, ^join(%y : f32)
^first:
  mir.br ^second
^second:
  mir.br ^join(%x : f32)
^join(%value: f32):
  mir.intrinsic "use"(%value) : (f32) -> ()
  mir.cond_br %c, ^latch, ^done
^latch:
  mir.br ^join(%value : f32) unroll 2
^done:
  mir.return
}

// A loop that only enters itself is gone, and what it passed on decides nothing.
// CHECK-LABEL: @dead_loop(
// CHECK-NEXT: mir.return %x
mir.func @dead_loop(%x: f32, %y: f32, %c: i1) -> f32 {
  %no = mir.constant false
  mir.cond_br %no, ^loop, ^done(%x : f32)
^loop:
  mir.cond_br %c, ^loop, ^done(%y : f32)
^never:
  mir.br ^done(%y : f32)
^done(%result: f32):
  mir.return %result : f32
}

// Each edge's arguments are found after those of the edges before it.
// CHECK-LABEL: @arguments_by_edge(
// CHECK-NEXT: mir.cond_br %c, ^left, ^right
// CHECK: "left"(%x, %y)
// CHECK: "right"(%z)
mir.func @arguments_by_edge(%x: f32, %y: f32, %z: f32, %c: i1) {
  mir.cond_br %c, ^left(%x, %y : f32, f32), ^right(%z : f32)
^left(%a: f32, %b: f32):
  mir.intrinsic "left"(%a, %b) : (f32, f32) -> ()
  mir.return
^right(%d: f32):
  mir.intrinsic "right"(%d) : (f32) -> ()
  mir.return
}

// A slot that only its markers use goes with them.
// CHECK-LABEL: @markers(
// CHECK-NEXT: %used = mir.alloca
// CHECK-NEXT: mir.storage_live %used
// CHECK-NEXT: "use"
// CHECK-NEXT: mir.return
mir.func @markers() {
  %unused = mir.alloca f32
  %used = mir.alloca f32
  mir.storage_live %unused : !mir.ptr<mut f32>
  mir.storage_live %used : !mir.ptr<mut f32>
  mir.intrinsic "use"(%used) : (!mir.ptr<mut f32>) -> ()
  mir.storage_dead %unused : !mir.ptr<mut f32>
  mir.return
}

// Dropping an argument empties a block. Skipping that makes both edges alike, which takes a third round.
// CHECK-LABEL: @several_rounds(
// CHECK-NEXT: mir.return
mir.func @several_rounds(%x: f32, %y: f32, %c: i1) {
  mir.cond_br %c, ^left(%x : f32), ^right(%y : f32)
^left(%a: f32):
  mir.br ^done
^right(%b: f32):
  mir.br ^done
^done:
  mir.return
}
