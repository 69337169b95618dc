// A road that is run in pieces, with text in between, ends where one run does.
// RUN: mir-opt %s -t ptx --no-line-info -o %t.ptx
// RUN: mir-opt %s --llvm-simplify -o %t.first.mlir
// RUN: mir-opt %t.first.mlir --generate-ptx --no-line-info -o %t.unrepaired.ptx
// RUN: mir-opt %t.unrepaired.ptx -t ptx | diff - %t.ptx
// RUN: filecheck %s --input-file %t.ptx
// RUN: filecheck %s --input-file %t.first.mlir --check-prefix=FIRST
// RUN: mir-opt %t.first.mlir -t nvvm | filecheck %s --check-prefix=LIBNVVM

// CHECK: atom.acq_rel.sys

// What is read back keeps the source's lines, and was legalized before LLVM saw it.
// FIRST: source.file = "k.rs"
// FIRST-NOT: llvm.frem
// FIRST: llvm.atomicrmw {{.*}} loc("k.rs":7:5)
// FIRST-NOT: llvm.frem

// LIBNVVM: atom.acq_rel.sys

// RUN: mir-opt %s -t llvm-cpu -o %t.ll
// RUN: mir-opt %s --lower-to-llvm=device=cpu -p host-check-modelled,host-drop-unreached,host-export-symbols -o %t.host.mlir
// RUN: mir-opt %t.host.mlir -t llvm-cpu | diff - %t.ll
// RUN: not mir-opt %t.host.mlir -t ptx 2>&1 | filecheck %s --check-prefix=NO-GPU
// RUN: not mir-opt %t.host.mlir --host-wrap-kernels -t llvm-cpu 2>&1 | filecheck %s --check-prefix=ORDER

// NO-GPU: error: expected a module for the GPU, got one that has had 'host-check-modelled'
// ORDER: error: expected the passes for cpu in their order: 'host-map-large-statics', got 'host-wrap-kernels'

module attributes {source.file = "k.rs"} {
  mir.func kernel @k(%count: !mir.ptr<mut ui32>, %out: !mir.ptr<mut f32>, %x: f32, %y: f32) {
    %one = mir.constant 1 : ui32
    %old = mir.atomic_rmw add acq_rel system %count, %one : !mir.ptr<mut ui32>, ui32 loc("k.rs":7:5)
    %rest = mir.rem %x, %y : f32
    mir.store %rest, %out : !mir.ptr<mut f32>
    mir.return
  }
}
