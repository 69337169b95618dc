// A module keeps its Rust lines through text, so a later error names them.
// RUN: mir-opt %s -o %t.mlir
// RUN: filecheck %s --input-file %t.mlir
// RUN: mir-opt %t.mlir | diff - %t.mlir
// RUN: not mir-opt %t.mlir --lower-to-llvm 2>&1 | filecheck %s --check-prefix=ERROR
// RUN: mir-opt %t.mlir --mlir-print-debuginfo=false | not grep "loc("

// CHECK: builtin.module attributes {mir.version = 1 : i64, source.file = "rust_locations.rs"}
// CHECK: mir.intrinsic "missing"{{.*}} loc("{{.*}}rust_locations.rs":18:5)
// ERROR: rust_locations.rs:18:5: error:
// ERROR-NEXT: missing();
unsafe extern "C" {
    #[link_name = "xmir.missing"]
    safe fn missing();
}
#[cuda_device::kernel]
pub fn k() {
    missing();
}
