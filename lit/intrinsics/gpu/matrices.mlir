// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: mir-opt %s -t cubin -o %t.cubin

!p = !mir.ptr<mut ui8>

// The groups are the result, A, B and C.
// CHECK-LABEL: @products(
mir.func kernel @products(%a: ui32, %b: ui32, %c: ui32, %s: si32, %f: f32, %d: f64) {
  // CHECK: asm sideeffect "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {$0, $1}, {$2, $3}, {$4}, {$5, $6};", "=r,=r,r,r,r,r,r"
  // CHECK-SAME: (i32 %a0, i32 %a0, i32 %a1, i32 %a2, i32 %a2)
  %0 = mir.intrinsic "mma"["m16n8k8.row.col.f16.f16.f16.f16"](%a, %a, %b, %c, %c)
    : (ui32, ui32, ui32, ui32, ui32) -> !mir.array<ui32, 2>
  // CHECK: asm sideeffect "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {$0, $1, $2, $3}, {$4, $5, $6, $7}, {$8, $9}, {$10, $11, $12, $13};", "=f,=f,=f,=f,r,r,r,r,r,r,f,f,f,f"
  // CHECK-SAME: (i32 %a0, i32 %a0, i32 %a0, i32 %a0, i32 %a1, i32 %a1, float %a4, float %a4, float %a4, float %a4)
  %1 = mir.intrinsic "mma"["m16n8k16.row.col.f32.bf16.bf16.f32"](%a, %a, %a, %a, %b, %b, %f, %f, %f, %f)
    : (ui32, ui32, ui32, ui32, ui32, ui32, f32, f32, f32, f32) -> !mir.array<f32, 4>
  // CHECK: asm sideeffect "mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {$0, $1, $2, $3}, {$4, $5}, {$6}, {$7, $8, $9, $10};", "=f,=f,=f,=f,r,r,r,f,f,f,f"
  // CHECK-SAME: (i32 %a0, i32 %a0, i32 %a1, float %a4, float %a4, float %a4, float %a4)
  %2 = mir.intrinsic "mma"["m16n8k4.row.col.f32.tf32.tf32.f32"](%a, %a, %b, %f, %f, %f, %f)
    : (ui32, ui32, ui32, f32, f32, f32, f32) -> !mir.array<f32, 4>
  // CHECK: asm sideeffect "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32 {$0, $1, $2, $3}, {$4, $5, $6, $7}, {$8, $9}, {$10, $11, $12, $13};", "=f,=f,=f,=f,r,r,r,r,r,r,f,f,f,f"
  // CHECK-SAME: (i32 %a0, i32 %a0, i32 %a0, i32 %a0, i32 %a1, i32 %a1, float %a4, float %a4, float %a4, float %a4)
  %3 = mir.intrinsic "mma"["m16n8k32.row.col.f32.e4m3.e5m2.f32"](%a, %a, %a, %a, %b, %b, %f, %f, %f, %f)
    : (ui32, ui32, ui32, ui32, ui32, ui32, f32, f32, f32, f32) -> !mir.array<f32, 4>
  // CHECK: asm sideeffect "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {$0, $1}, {$2}, {$3}, {$4, $5};", "=d,=d,d,d,d,d"
  // CHECK-SAME: (double %a5, double %a5, double %a5, double %a5)
  %4 = mir.intrinsic "mma"["m8n8k4.row.col.f64.f64.f64.f64"](%d, %d, %d, %d)
    : (f64, f64, f64, f64) -> !mir.array<f64, 2>
  // CHECK: asm sideeffect "mma.sync.aligned.m8n8k16.row.col.satfinite.s32.s8.u8.s32 {$0, $1}, {$2}, {$3}, {$4, $5};", "=r,=r,r,r,r,r"
  // CHECK-SAME: (i32 %a0, i32 %a1, i32 %a3, i32 %a3)
  %5 = mir.intrinsic "mma"["m8n8k16.row.col.satfinite.s32.s8.u8.s32"](%a, %b, %s, %s)
    : (ui32, ui32, si32, si32) -> !mir.array<si32, 2>
  // CHECK: asm sideeffect "mma.sync.aligned.m16n8k64.row.col.s32.u4.s4.s32 {$0, $1, $2, $3}, {$4, $5, $6, $7}, {$8, $9}, {$10, $11, $12, $13};", "=r,=r,=r,=r,r,r,r,r,r,r,r,r,r,r"
  // CHECK-SAME: (i32 %a0, i32 %a0, i32 %a0, i32 %a0, i32 %a1, i32 %a1, i32 %a3, i32 %a3, i32 %a3, i32 %a3)
  %6 = mir.intrinsic "mma"["m16n8k64.row.col.s32.u4.s4.s32"](%a, %a, %a, %a, %b, %b, %s, %s, %s, %s)
    : (ui32, ui32, ui32, ui32, ui32, ui32, si32, si32, si32, si32) -> !mir.array<si32, 4>
  // CHECK: asm sideeffect "mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.and.popc {$0, $1}, {$2}, {$3}, {$4, $5};", "=r,=r,r,r,r,r"
  // CHECK-SAME: (i32 %a0, i32 %a1, i32 %a3, i32 %a3)
  %7 = mir.intrinsic "mma"["m8n8k128.row.col.s32.b1.b1.s32.and.popc"](%a, %b, %s, %s)
    : (ui32, ui32, si32, si32) -> !mir.array<si32, 2>
  mir.return
}

// CHECK-LABEL: @moves(
mir.func kernel @moves(%row: !p, %a: ui32, %b: ui32) {
  // CHECK: [[SHARED:%.+]] = addrspacecast ptr %a0 to ptr addrspace(3)
  // CHECK-NEXT: [[ROW:%.+]] = ptrtoint ptr addrspace(3) [[SHARED]] to i32
  // CHECK-NEXT: call i32 asm sideeffect "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {$0}, [$1];", "=r,r,~{memory}"(i32 [[ROW]])
  %0 = mir.intrinsic "ldmatrix"[false](%row) : (!p) -> ui32
  // CHECK: "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {$0, $1}, [$2];", "=r,=r,r,~{memory}"
  %1 = mir.intrinsic "ldmatrix"[true](%row) : (!p) -> !mir.tuple<ui32, ui32>
  // CHECK: "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {$0, $1, $2, $3}, [$4];"
  %2 = mir.intrinsic "ldmatrix"[false](%row) : (!p) -> !mir.array<ui32, 4>
  // CHECK: call void asm sideeffect "stmatrix.sync.aligned.m8n8.x2.shared.b16 [$0], {$1, $2};", "r,r,r,~{memory}"(i32 %{{.+}}, i32 %a1, i32 %a2)
  mir.intrinsic "stmatrix"[false](%row, %a, %b) : (!p, ui32, ui32) -> ()
  // CHECK: "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [$0], {$1, $2, $3, $4};"
  mir.intrinsic "stmatrix"[true](%row, %a, %b, %a, %b) : (!p, ui32, ui32, ui32, ui32) -> ()
  // CHECK-NEXT: call i32 asm sideeffect "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", "=r,r"(i32 %a1)
  %3 = mir.intrinsic "movmatrix"(%a) : (ui32) -> ui32
  mir.return
}
