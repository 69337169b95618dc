// RUN: mir-opt %s --host-use-plain-registers | filecheck %s

// CHECK-LABEL: llvm.func @hides
// CHECK-NEXT: "", "=r,0,r,~{memory}"
// CHECK-NEXT: "", "=&r,r,n"
// CHECK-NEXT: "", "r,r,=*r,x"
// A near miss: it has an instruction.
// CHECK-NEXT: "mov.b64 $0, $1;", "=l,l"
llvm.func @hides(%x: f32, %y: i64, %z: i16) {
  %a = llvm.inline_asm has_side_effects "", "=f,0,l,~{memory}" %x, %y : (f32, i64) -> f32
  %b = llvm.inline_asm "", "=&d,h,n" %z, %y : (i16, i64) -> f64
  llvm.inline_asm "", "b,c,=*l,x" %z, %z, %y, %y : (i16, i16, i64, i64) -> ()
  %c = llvm.inline_asm "mov.b64 $0, $1;", "=l,l" %y : (i64) -> i64
  llvm.return
}
