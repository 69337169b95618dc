// RUN: mir-opt %s --lower-to-llvm | filecheck %s

// Each slice's first slot, and its element's size. A raw pointer promises no memory, and `()` takes none.
// CHECK-LABEL: llvm.func @checked
// CHECK-SAME: ["xmir-extents", "1:8:0 7:4:0"]
mir.func kernel @checked(%ok: i1, %x: !mir.ref<!mir.slice<f64>>, %raw: !mir.ptr<!mir.slice<f32>>, %units: !mir.ref<!mir.slice<!mir.tuple<>>>, %out: !mir.disjoint_slice<f32>) {
  mir.assert %ok, "no"
  mir.return
}

// CHECK-LABEL: llvm.func @unchecked
// CHECK-NOT: xmir-extents
mir.func kernel @unchecked(%x: !mir.ref<!mir.slice<f64>>) {
  mir.return
}
