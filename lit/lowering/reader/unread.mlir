// A function with an instruction that the reader does not know goes to LLVM and back as text.
// RUN: mir-opt %s --llvm-optimize | mir-opt | filecheck %s
// RUN: mir-opt %s -t ptx --remarks 2> %t | filecheck %s --check-prefix=PTX
// RUN: filecheck %s --check-prefix=REMARK < %t
// RUN: not mir-opt %s -t nvvm 2>&1 | filecheck %s --check-prefix=LIBNVVM

// CHECK-LABEL: llvm.func {{.*}}@odd(
// CHECK-NEXT: "llvm.unread"() <{reason = "the instruction 'ptrtoaddr' is not known"
// CHECK-SAME: !range !
// CHECK-SAME: = !{i64 1, i64 9}

// PTX: .func {{.*}} odd(
// PTX: ld.volatile.b64

// REMARK: remark: 'sink-below-checks' left @odd alone: the instruction 'ptrtoaddr' is not known
// LIBNVVM: error: only LLVM's GPU back end takes a function that is still text
llvm.func @odd(%p: !llvm.ptr) -> i64 {
  "llvm.unread"() <{
    reason = "written by hand",
    words = [],
    lines = [
      "define i64 @odd(ptr %p) #0 {",
      "  %address = ptrtoaddr ptr %p to i64",
      "  %x = load volatile i64, ptr %p, !range !0",
      "  %y = mul i64 %address, %x",
      "  ret i64 %y",
      "}"
    ],
    definitions = ["attributes #0 = { noinline }", "!0 = !{i64 1, i64 9}"]
  }> : () -> ()
}

// Its neighbour is read.
// CHECK-LABEL: llvm.func {{.*}}@k(
// CHECK-NEXT: llvm.call tail @odd(
// PTX: .entry k(
llvm.func @k(%p: !llvm.ptr) attributes {nvvm.kernel} {
  %x = llvm.call @odd(%p) : (!llvm.ptr) -> i64
  llvm.store %x, %p : i64, !llvm.ptr
  llvm.return
}
