// RUN: mir-opt %s --lower-to-llvm | filecheck %s

mir.struct @In tensor (!mir.ptr<f32>, !mir.array<ui64, 2>, !mir.array<si64, 2>)
mir.struct @Out tensor (!mir.ptr<mut f32>, !mir.array<ui64, 1>, !mir.array<si64, 1>)
mir.struct @Unmarked (!mir.ptr<mut f32>, !mir.array<ui64, 1>, !mir.array<si64, 1>)

// A tensor is a pointer, its extents and its strides. The same fields without the mark are one value.
// CHECK-LABEL: llvm.func @alone(
// CHECK-SAME: !llvm.ptr {llvm.noalias, llvm.readonly, llvm.align = 4 : i64}, %{{[a-zA-Z0-9_]+}}: i64, %{{[a-zA-Z0-9_]+}}: i64, %{{[a-zA-Z0-9_]+}}: i64, %{{[a-zA-Z0-9_]+}}: i64,
// CHECK-SAME: !llvm.ptr {llvm.noalias, llvm.align = 4 : i64}, %{{[a-zA-Z0-9_]+}}: i64, %{{[a-zA-Z0-9_]+}}: i64,
// CHECK-SAME: !llvm.ptr {llvm.byval = !llvm.array<24 x i8>
mir.func kernel @alone(%x: !mir.adt<@In>, %y: !mir.adt<@Out>, %z: !mir.adt<@Unmarked>) {
  mir.return
}

// Threads may exchange data through what they can write.
// CHECK-LABEL: llvm.func @together(
// CHECK-SAME: !llvm.ptr {llvm.noalias, llvm.readonly, llvm.align = 4 : i64},
// CHECK-SAME: !llvm.ptr {llvm.align = 4 : i64},
mir.func kernel @together(%x: !mir.adt<@In>, %y: !mir.adt<@Out>) {
  mir.intrinsic "sync_threads"() : () -> ()
  mir.return
}
