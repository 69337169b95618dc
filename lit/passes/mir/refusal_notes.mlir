// Refusals come in the source's order, each with the way that leads to it.
// RUN: not mir-opt %s --lower-to-llvm 2>&1 | grep -e error: -e note: | filecheck %s

// CHECK: a.rs:9:1: error: first
// CHECK-NEXT: a.rs:20:1: note: inlined into `pointed_to` from here
// CHECK-NEXT: note: `pointed_to` is used by `TABLE`
// CHECK-NEXT: note: `TABLE` is used by `app::kernel`
mir.func private @pointed_to() {
  mir.unsupported "first" loc(callsite("a.rs":9:1 at "a.rs":20:1))
}
mir.static private @TABLE : !mir.ptr<ui8> = zero relocations [0 = @pointed_to]

// CHECK-NEXT: b.rs:1:1: error: in a library
// CHECK-NEXT: /rustc/inner.rs:1:1: note: reached in `inner`
// CHECK-NEXT: /rustc/outer.rs:1:1: note: reached in `outer`
mir.func private @inner() {
  mir.call @inner() : () -> () loc("/rustc/inner.rs":2:1)
  mir.unsupported "in a library" loc("/rustc/inner.rs":1:1)
}
mir.func private @outer() {
  mir.call @inner() : () -> () loc("/rustc/outer.rs":1:1)
  mir.return
}

// A chain of more than thirteen calls loses its middle.
// CHECK-NEXT: b.rs:1:2: error: deep
// CHECK-NEXT: `f1` is called from `f2`
// CHECK: `f6` is called from `f7`
// CHECK-NEXT: note: and 2 more calls
// CHECK-NEXT: `f9` is called from `f10`
// CHECK: `f14` is called from `app::kernel`
// CHECK-NEXT: b.rs:2:1: error: the intrinsic `less_deep` is not supported
// CHECK-NOT: more calls
// CHECK: `f14` is called from `app::kernel`
mir.func private @f1() {
  mir.unsupported "deep" loc("b.rs":1:2)
}
mir.func private @f2() {
  mir.call @f1() : () -> ()
  mir.intrinsic "less_deep"() : () -> () loc("b.rs":2:1)
  mir.return
}
mir.func private @f3() {
  mir.call @f2() : () -> ()
  mir.return
}
mir.func private @f4() {
  mir.call @f3() : () -> ()
  mir.return
}
mir.func private @f5() {
  mir.call @f4() : () -> ()
  mir.return
}
mir.func private @f6() {
  mir.call @f5() : () -> ()
  mir.return
}
mir.func private @f7() {
  mir.call @f6() : () -> ()
  mir.return
}
mir.func private @f8() {
  mir.call @f7() : () -> ()
  mir.return
}
mir.func private @f9() {
  mir.call @f8() : () -> ()
  mir.return
}
mir.func private @f10() {
  mir.call @f9() : () -> ()
  mir.return
}
mir.func private @f11() {
  mir.call @f10() : () -> ()
  mir.return
}
mir.func private @f12() {
  mir.call @f11() : () -> ()
  mir.return
}
mir.func private @f13() {
  mir.call @f12() : () -> ()
  mir.return
}
mir.func private @f14() {
  mir.call @f13() : () -> ()
  mir.return
}

mir.func kernel @kernel() attributes {source_name = "app::kernel"} {
  mir.call @f14() : () -> ()
  mir.call @outer() : () -> () loc("b.rs":1:1)
  %table = mir.address_of @TABLE : !mir.ptr<ui8>
  mir.return
}
