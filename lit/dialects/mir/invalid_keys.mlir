// RUN: mir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{has no attribute `mir.inline_intent`: did you mean `inline_intent`?}}
mir.func @f() attributes {mir.inline_intent = #mir.inline_intent<never>}

// -----

// expected-error @+1 {{has no attribute `launch_contrakt`: did you mean `launch_contract`?}}
mir.func kernel @k() attributes {launch_contrakt = #mir.launch_contract<max_threads = 32>} {
  mir.return
}

// -----

// expected-error @+1 {{has no attribute `Clod`: did you mean `cold`?}}
mir.func @f() attributes {Clod}

// -----

// expected-error @+1 {{has no attribute `inline`}}
mir.func @f() attributes {inline = #mir.inline_intent<never>}

// -----

// expected-error @+1 {{has no attribute `facts`}}
mir.func kernel @k(%x: !mir.ref<f32>) attributes {facts = [#mir.reference_param_validity<argument = 0, nonnull>]} {
  mir.return
}

// -----

// expected-error @+1 {{has no attribute `mir.hot`}}
mir.func @f() attributes {mir.hot}

// -----

// expected-error @+1 {{has no attribute `kernel`: `kernel` is a part of the op's own syntax}}
mir.func @f() attributes {kernel} {
  mir.return
}

// -----

// expected-error @+1 {{expected convention to be a string attribute, got 1 : i64}}
mir.func @f() attributes {convention = 1}

// -----

// expected-error @+1 {{has no attribute `own_api`: did you mean `own_abi`?}}
mir.struct @S (ui32) attributes {own_api}

// -----

// expected-error @+1 {{expected own_abi to be a unit attribute, got false}}
mir.struct @S (ui32) attributes {own_abi = false}

// -----

// expected-error @+1 {{has no attribute `mir.own_abi`}}
mir.union @U (ui32) attributes {mir.own_abi}

// -----

// expected-error @+1 {{expected vtable_for to be a list of mir.dyn attributes}}
mir.static @V : ui64 = zero attributes {vtable_for = ["Shape"]}

// -----

// expected-error @+1 {{expected source_name to be a string attribute}}
mir.static @V : ui64 = zero attributes {source_name = 1}

// -----

mir.func @f(%p: !mir.ptr<mut f32>) {
  // expected-error @+1 {{has no attribute `volatil`: `volatile` is a part of the op's own syntax}}
  %x = mir.load %p {volatil} : !mir.ptr<mut f32>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut f32>) {
  // expected-error @+1 {{has no attribute `volatile`}}
  mir.copy %p to %p {volatile} : !mir.ptr<mut f32>, !mir.ptr<mut f32>
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{has no attribute `inline_intent`}}
  mir.call @f() {inline_intent = #mir.inline_intent<never>} : () -> ()
  mir.return
}

// -----

mir.func @f(%g: !mir.fn<() -> ()>) {
  // expected-error @+1 {{has no attribute `convension`: did you mean `convention`?}}
  mir.call_indirect %g() {convension = "C"} : !mir.fn<() -> ()>
  mir.return
}

// -----

mir.func @f(%g: !mir.fn<() -> ()>) {
  // expected-error @+1 {{expected convention to be a string attribute}}
  mir.call_indirect %g() {convention} : !mir.fn<() -> ()>
  mir.return
}

// -----

mir.func @f() {
  mir.br ^loop
^loop:
  // expected-error @+1 {{has no attribute `unroll`: `unroll` is a part of the op's own syntax}}
  mir.br ^loop {unroll = 4}
}

// -----

// expected-error @+1 {{has no attribute `mir.as_writen`: expected mir.version or mir.as_written}}
module attributes {mir.as_writen} {}

// -----

// expected-error @+1 {{expected mir.as_written to be a unit attribute, got false}}
module attributes {mir.as_written = false} {}

// -----

// expected-error @+1 {{expected llvm.optimizer_rounds to be 0, 1 or 2, got "two"}}
module attributes {llvm.optimizer_rounds = "two"} {}

// -----

// expected-error @+1 {{expected llvm.optimizer_rounds to be 0, 1 or 2, got 3}}
module attributes {llvm.optimizer_rounds = 3} {}

// -----

// expected-error @+1 {{expected llvm.optimizer_rounds only on a module of the llvm dialect, got mir}}
module attributes {llvm.optimizer_rounds = 2} {
  mir.func @f() { mir.return }
}

// -----

// expected-error @+1 {{expected xmir.host_passes to be a list of strings, got [1 : i64]}}
module attributes {xmir.host_passes = [1]} {}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected the unit attribute xmir.exact, got xmir.exact = false}}
  llvm.inline_asm {xmir.exact = false} "", "" : () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected the unit attribute xmir.exact, got xmir.exakt}}
  llvm.inline_asm {xmir.exakt} "", "" : () -> ()
  llvm.return
}

// -----

// Each function is reported.
// expected-error @+1 {{did you mean `inline_intent`?}}
mir.func @f() attributes {inline_intnet = #mir.inline_intent<never>} { mir.return }
// expected-error @+1 {{did you mean `launch_contract`?}}
mir.func kernel @k() attributes {lanch_contract = #mir.launch_contract<max_threads = 32>} { mir.return }

// -----

// Near misses: notes, and the attributes of other dialects.
mir.struct @S (ui32) attributes {note = "kept", pointer = !mir.ptr<f32>}
mir.func @f(%x: f32) attributes {source_line = 3, code = 1, my.cold, my.intent = #mir.inline_intent<never>} {
  %sum = mir.add %x, %x {kept, llvm.volatile} : f32
  mir.return
}
